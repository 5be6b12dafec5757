//! Values that are each within bounds, but do not work together.

use super::fields::MOST_BUFFS;
use super::skills::{On, Skill, SkillKind, SpellCrit, Trigger};
use super::stats::{Hand, StoneshardFighter};
use crate::engine::contract::{InvalidValues, Record, Value, Warning};

type Checked = Result<(), InvalidValues>;

pub(super) fn check(fighter: &StoneshardFighter, values: &Record) -> Checked {
    if fighter.buffs.len() > MOST_BUFFS {
        let problem = format!("there are {} buffs", fighter.buffs.len());
        return invalid("buffs", problem, format!("a fighter may have at most {MOST_BUFFS}"));
    }
    if let Some(buff) = fighter.buffs.iter().find(|buff| buff.stacks > buff.max_stacks) {
        return Err(InvalidValues {
            paths: ["max_stacks", "stacks"].map(|key| format!("buffs.{}.{key}", buff.name)).into(),
            problem: format!("the buff `{}` gives more stacks than it can have", buff.name),
            remedy: format!("make `max_stacks` at least {}, or leave it out", buff.stacks),
        });
    }
    for list in ["skills", "triggers"] {
        for (index, item) in values.list(list).iter().filter_map(Value::as_table).enumerate() {
            if let Some(name) = item.get("buff").and_then(Value::as_text) {
                check_buff_name(fighter, name, &format!("{list}[{index}].buff"))?;
            }
        }
    }
    for (index, skill) in fighter.skills.iter().enumerate() {
        check_skill(fighter, skill, &format!("skills[{index}]"))?;
    }
    for (index, trigger) in fighter.triggers.iter().enumerate() {
        check_trigger(fighter, trigger, &format!("triggers[{index}]"))?;
    }
    Ok(())
}

/// It only warns, since a saved run from before `block.pool` must still open. Such a run states the default of 100 too.
pub(super) fn idle_block_recovery(constants: &Record) -> Option<Warning> {
    let is_idle = !constants.flag("block.pool") && constants.number("block.recovery") < 100.0;
    is_idle.then(|| Warning {
        topic: "block recovery".into(),
        severity: 0,
        fighter: None,
        problem: "`block.recovery` changes nothing, since each block has the whole Block Power"
            .into(),
        remedy: "Set the constant `block.pool = true` to make Block Power a pool.".into(),
    })
}

fn check_buff_name(fighter: &StoneshardFighter, name: &str, path: &str) -> Checked {
    let names: Vec<&str> = fighter.buffs.iter().map(|buff| buff.name.as_str()).collect();
    if names.contains(&name) {
        return Ok(());
    }
    let remedy = match names.as_slice() {
        [] => "describe it in the fighter's `buffs` table".into(),
        names => format!("describe it in `buffs`, or choose from {}", listed(names)),
    };
    invalid(path, format!("`{path}` names `{name}`, which is not among its buffs"), remedy)
}

fn check_skill(fighter: &StoneshardFighter, skill: &Skill, path: &str) -> Checked {
    let subject = format!("`{path}` ({})", skill.name);
    let at = |key: &str| format!("{path}.{key}");
    if fighter.hand_for(skill).is_none() {
        if let Some(needed) = &skill.weapon {
            let held: Vec<&str> =
                fighter.armed_hands().filter_map(|(_, weapon)| Some(weapon.kind?.name)).collect();
            let held =
                if held.is_empty() { "no weapon with a `type`".into() } else { listed(&held) };
            let problem = format!("{subject} needs a `{needed}`, and the fighter holds {held}");
            let remedy = format!(
                "give `main_hand` or `off_hand` a weapon with `type = \"{needed}\"`, or change the skill's `weapon`"
            );
            return invalid(&at("weapon"), problem, remedy);
        } else if skill.kind == SkillKind::Weapon {
            let problem = format!("{subject} needs a weapon, and the fighter holds none");
            return invalid(&at("kind"), problem, "add a `main_hand`, or write `kind = \"spell\"`");
        }
    }
    if skill.kind != SkillKind::Spell && skill.crit != SpellCrit::NONE {
        let problem = format!("{subject} has a `crit` of its own, which only a spell can");
        return invalid(&at("crit"), problem, "use a trigger with `on = \"crit\"` instead");
    }
    if skill.kind == SkillKind::Spell && skill.damage.is_none() {
        let percentages = [
            ("damage_percent", skill.damage_percent),
            ("crit.damage_percent", skill.crit.damage_percent),
        ];
        if let Some((key, _)) = percentages.into_iter().find(|&(_, percent)| percent != 100.0) {
            let problem = format!("{subject} has `{key}`, but no damage for it to scale");
            let remedy =
                "a spell uses no weapon's damage: add its own, as in `damage = { fire = 18 }`";
            return invalid(&at(key), problem, remedy);
        }
    }
    if skill.kind == SkillKind::Buff {
        if skill.buff.is_none() {
            let remedy = "add `buff`, with the name of one of the fighter's `buffs`";
            return invalid(&at("kind"), format!("{subject} gives no buff"), remedy);
        }
        let attacking = [
            ("damage", skill.damage.is_some()),
            ("damage_percent", skill.damage_percent != 100.0),
            ("effects", skill.effects.iter().any(|&chance| chance > 0.0)),
        ];
        if let Some((key, _)) = attacking.into_iter().find(|&(_, given)| given) {
            let problem = format!("{subject} has `{key}`, but a `buff` skill makes no attack");
            let remedy = "move it into the buff, or make the `kind` \"weapon\" or \"spell\"";
            return invalid(&at(key), problem, remedy);
        }
    }
    Ok(())
}

fn check_trigger(fighter: &StoneshardFighter, trigger: &Trigger, path: &str) -> Checked {
    let subject = format!("`{path}` ({})", trigger.name);
    if trigger.on == On::Kill && trigger.effects.iter().any(|&chance| chance > 0.0) {
        let problem = format!("{subject} inflicts effects on a target that is dead");
        let remedy = "a kill can give a `buff` or `restores_energy`";
        return invalid(&format!("{path}.effects"), problem, remedy);
    }
    let Some(with) = &trigger.with else { return Ok(()) };
    let attacks = fighter.skills.iter().filter(|skill| skill.kind != SkillKind::Buff);
    let mut choices = vec!["weapon", "spell"];
    choices.extend(Hand::BOTH.map(Hand::key));
    choices.extend(attacks.map(|skill| skill.name.as_str()));
    if choices.contains(&with.as_str()) {
        return Ok(());
    }
    let problem = format!("{subject} waits for `{with}`, which is none of the fighter's attacks");
    invalid(&format!("{path}.with"), problem, format!("choose from {}", listed(&choices)))
}

fn listed(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn invalid(path: &str, problem: String, remedy: impl Into<String>) -> Checked {
    Err(InvalidValues { paths: vec![path.into()], problem, remedy: remedy.into() })
}
