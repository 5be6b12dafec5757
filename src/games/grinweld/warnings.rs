//! Matchups that can be played, but are probably not what the designer meant.

use super::formulas::GrinweldFormulas;
use super::stats::{GrinweldConstants, GrinweldFighter, Slot, SlotKind, Turn};
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{Fighter, Role, Setup, Value, Warning};

/// A hit chance below this many percent makes a fight all but hopeless.
const LEAST_HIT_PERCENT: i64 = 5;

pub(super) fn find(setup: &Setup<'_>, foe_states: &dyn Fn(&str) -> bool) -> Vec<Warning> {
    let mut warnings =
        Vec::from_iter([setup.heroes[0], setup.foes[0]].iter().filter_map(mixed_slots));
    let is_assumed = |field: &str| setup.foes[0].role == Role::Monster && !foe_states(field);
    if !is_assumed("dex") && !is_assumed("wis") {
        return warnings;
    }
    let constants = &GrinweldConstants::read(setup.constants);
    let [hero, monster] = [&setup.heroes[0], &setup.foes[0]].map(GrinweldFighter::read);
    let Turn::Character { slots, .. } = &hero.turn else { return warnings };
    let explanation = &mut Explanation::disabled();
    let mut formulas =
        GrinweldFormulas { attacker: &hero, defender: &monster, constants, explanation };
    let slots = slots.iter().filter(|slot| is_assumed(slot.kind.pick("dex", "wis")));
    warnings.extend(slots.filter_map(|&slot| rare_hits(slot, &mut formulas)));
    warnings
}

fn mixed_slots(fighter: &Fighter<'_>) -> Option<Warning> {
    if fighter.role == Role::Monster {
        return None;
    }
    let slots = fighter.values.list("slots");
    let tables = slots.iter().filter_map(Value::as_table);
    let weapons = tables.filter(|slot| slot.text("kind") == SlotKind::Weapon.name()).count();
    (0 < weapons && weapons < slots.len()).then(|| Warning {
        topic: "mixed slots".into(),
        severity: 0,
        fighter: Some(fighter.name.into()),
        problem: format!(
            "`{}` uses weapons and spells in one round, which Grinweld does not allow",
            fighter.name
        ),
        remedy: "Make the `slots` all weapons, or all spells, heals and drains.".into(),
    })
}

fn rare_hits(slot: Slot, formulas: &mut GrinweldFormulas<'_>) -> Option<Warning> {
    let percent = (formulas.hit_chance(slot).probability() * 100.0).round() as i64;
    let (hero, monster) = (&formulas.attacker.name, formulas.defender);
    let (stat, field) = slot.kind.pick(("DEX", "dex"), ("WIS", "wis"));
    // Against a stat no higher than the hero's own, it is the constants that make hits rare.
    let is_outmatched =
        slot.kind.pick(formulas.attacker.dex, formulas.attacker.wis) < monster.health;
    (is_outmatched && percent < LEAST_HIT_PERCENT).then(|| Warning {
        topic: format!("assumed {field}"),
        severity: -percent,
        fighter: Some(monster.name.clone()),
        problem: format!(
            "the {stat} of `{}` is assumed to be its health, {}, which leaves `{hero}` a {percent}% chance to hit",
            monster.name, monster.health
        ),
        remedy: format!("Give the monster a `{field}` of its own."),
    })
}
