//! The stages of each attack as odds, for `explain`. They are those of a fight's start.

mod fighter;

use self::fighter::{abilities, aftermath, upkeep};
use super::fighters::MatchupFighters;
use super::formulas::{Blow, Quality, Situation, just_below, percent_of};
use super::replay::damage_stages;
use super::skills::{On, Skill, SkillKind, Trigger};
use super::state::FighterState;
use super::stats::StoneshardFighter;
use super::terms::{Ailment, CritBonus, Stat};
use crate::engine::contract::Unit::{Percent, Plain};
use crate::engine::contract::explanation::{CompactNumber, Explanation};

pub(super) fn explain(
    fighters: &MatchupFighters,
    states: &[FighterState],
    explanation: &mut Explanation,
) {
    let name = |fighter: usize| &fighters.all[fighter].name;
    let is_repeat = |fighter| fighter > 0 && (1..fighter).any(|it| name(it) == name(fighter));
    for attacker in (0..states.len()).filter(|&it| !is_repeat(it)) {
        for defender in fighters.opponents(attacker).filter(|&it| !is_repeat(it)) {
            for blow in fighters.attacks(attacker, defender).map(|attack| fighters.blow(attack)) {
                let (who, what, whom) = (name(attacker), blow.name(), name(defender));
                explanation.section(format_args!("{who}: {what} against {whom}"));
                let now = blow.at_start();
                Explainer { blow, now, explanation }.attack(&states[attacker], &states[defender]);
            }
        }
        explanation.section(format_args!("{}: between blows", name(attacker)));
        upkeep(&fighters.all[attacker], &states[attacker], &fighters.constants, explanation);
        abilities(&fighters.all[attacker], explanation);
        if attacker == 0 {
            explanation.section(format_args!("{}: after the fight", name(0)));
            aftermath(&fighters.all[0], &states[0], &fighters.constants, explanation);
        }
    }
}

struct Explainer<'a> {
    blow: Blow<'a>,
    now: Situation,
    explanation: &'a mut Explanation,
}

impl Explainer<'_> {
    /// Notes a chance as it is rolled, and returns it as a share.
    fn chance(&mut self, label: &str, percent: f64, how: std::fmt::Arguments<'_>) -> f64 {
        self.explanation.step(label, Percent, percent.clamp(0.0, 100.0), how) / 100.0
    }

    fn attack(&mut self, attacker: &FighterState, defender: &FighterState) {
        let (blow, now) = (self.blow, self.now);
        if let Some(skill) = blow.skill {
            costs(skill, blow, self.explanation);
        }
        let hit = self.hit(defender);
        let own = CompactNumber(blow.attacker.stat(Stat::Fumble, &now.attacker));
        let penalty = CompactNumber(blow.constants.dual_fumble);
        let plain = format_args!("fumble {own}, of hits");
        let dual = format_args!("fumble {own} + {penalty} for two weapons, of hits");
        let how = if blow.is_dual_wielded() { dual } else { plain };
        let fumble = self.chance("fumble chance", blow.fumble_chance(&now), how);
        let crit =
            self.chance("crit chance", blow.crit_chance(&now), format_args!("of hits not fumbled"));
        let block = self.block();
        let mut mean = 0.0;
        for (quality, name, share) in [
            (Quality::Normal, "normal hit", (1.0 - fumble) * (1.0 - crit)),
            (Quality::Fumble, "fumble", fumble),
            (Quality::Crit, "crit", (1.0 - fumble) * crit),
        ] {
            let now = now.with(quality);
            let power = blow.power_to_block(&now).min(blow.defender.block_power(&now.defender));
            for (power, prefix, share) in
                [(0.0, "", share * (1.0 - block)), (power, "blocked ", share * block)]
            {
                if share > 0.0 {
                    let (stages, size) = damage_stages(&blow, &Situation { power, ..now });
                    let percent = CompactNumber(hit * share * 100.0);
                    let how = format_args!("{}; in {percent}% of attempts", stages.join("; "));
                    self.explanation.step(&format!("{prefix}{name}"), Plain, size, how);
                    mean += hit * share * size;
                }
            }
        }
        let how = format_args!("for each attempt, misses too");
        self.explanation.step("mean damage", Plain, mean, how);
        Ailment::ALL.into_iter().filter(|&it| blow.may_inflict(it)).for_each(|it| self.effect(it));
        for trigger in blow.attacker.triggers.iter().filter(|trigger| blow.sets_off(trigger)) {
            self.trigger(trigger, attacker, defender);
        }
        let counter = blow.defender.stat(Stat::Counter, &now.defender);
        if blow.is_melee() && counter > 0.0 && blow.defender.armed_hands().next().is_some() {
            let how = format_args!("hit or miss, at most once a turn");
            self.chance("counter chance", counter, how);
        }
    }

    fn hit(&mut self, defender: &FighterState) -> f64 {
        let (blow, now) = (self.blow, self.now);
        if blow.weapon.is_none() {
            return self.chance("hit chance", 100.0, format_args!("a spell always hits"));
        }
        let accuracy = CompactNumber(blow.attacker.stat(Stat::Accuracy, &now.attacker));
        let mut note = |label: &str, now: Situation| {
            let how =
                format_args!("accuracy {accuracy} - dodge {}", CompactNumber(blow.dodge(&now)));
            self.chance(label, blow.hit_chance(&now), how)
        };
        let hit = note("hit chance", now);
        if defender.ailment(Ailment::Immobilise).is_some() {
            note("hit chance if immobilised", Situation { immobilised: true, ..now });
        }
        if defender.ailment(Ailment::Stun).is_some() {
            note("hit chance if stunned", Situation { stunned: true, ..now });
        }
        hit
    }

    fn block(&mut self) -> f64 {
        let (blow, now) = (self.blow, self.now);
        if blow.defender.stat(Stat::Block, &now.defender) <= 0.0 {
            return 0.0;
        }
        let power = blow.defender.block_power(&now.defender);
        let how = match blow.weapon {
            None => "a spell cannot be blocked".into(),
            Some(_) if !blow.can_be_blocked() => "only a shield blocks a ranged attack".into(),
            Some(_) if blow.constants.block_pool => {
                format!("of hits, with a pool of {power} power")
            }
            Some(_) => format!("of hits, with {power} power for each block"),
        };
        self.chance("block chance", blow.block_chance(&now), format_args!("{how}"))
    }

    fn trigger(&mut self, trigger: &Trigger, attacker: &FighterState, defender: &FighterState) {
        let missing = trigger.target_has.filter(|&it| defender.ailment(it).is_none());
        let (chance, words) = if let Some(ailment) = missing {
            (0.0, format!("never, as nothing leaves the target {}", ailment.adjective()))
        } else if trigger.energy_below.is_some() && attacker.energy.is_none() {
            (0.0, "never, as no skill spends energy".into())
        } else {
            (trigger.chance, trigger_in_words(trigger, self.blow.attacker))
        };
        self.chance(&trigger.name, chance, format_args!("{words}"));
    }

    fn effect(&mut self, ailment: Ailment) {
        let (blow, normal, crit) = (self.blow, self.now, self.now.with(Quality::Crit));
        let resistance = CompactNumber(blow.effect_resistance(ailment, &normal));
        let figures = |now| (blow.effect_chance(ailment, now), blow.effect_turns(ailment, now));
        let crit_differs = blow.crit_chance(&normal) > 0.0 && figures(&crit) != figures(&normal);
        for (now, suffix) in
            [(normal, "")].into_iter().chain(crit_differs.then_some((crit, " on a crit")))
        {
            let bonus = blow.crit_bonus(CritBonus::Chance(ailment));
            let raw = blow.raw_effect_chance(ailment, &now);
            let raw = if now.quality == Quality::Crit && bonus > 0.0 {
                format!("({} + crit bonus {})", CompactNumber(raw - bonus), CompactNumber(bonus))
            } else {
                CompactNumber(raw).to_string()
            };
            let turns = blow.effect_turns(ailment, &now);
            let plural = if turns == 1.0 { "" } else { "s" };
            let how =
                format_args!("{raw} × (1 - resistance {resistance}%), for {turns} turn{plural}");
            let chance = blow.effect_chance(ailment, &now);
            self.chance(&format!("{} chance{suffix}", ailment.name()), chance, how);
        }
    }
}

fn costs(skill: &Skill, blow: Blow<'_>, explanation: &mut Explanation) {
    let (user, constants) = (blow.attacker, blow.constants);
    let (energy, fumbles) = (f64::from(skill.energy), skill.kind == SkillKind::Spell);
    let more =
        |amount: f64| if fumbles { format!("{amount} more on a fumble") } else { String::new() };
    let how = if energy > user.energy {
        format!("more than its {} energy, so it is never used", user.energy)
    } else {
        more(percent_of(energy, constants.fumble_spell_energy))
    };
    explanation.step("energy cost", Plain, energy, format_args!("{how}"));
    let how = more(constants.fumble_spell_cooldown.into());
    explanation.step("cooldown", Plain, skill.cooldown.into(), format_args!("{how}"));
}

fn trigger_in_words(trigger: &Trigger, owner: &StoneshardFighter) -> String {
    let mut words = String::from(match trigger.on {
        On::Hit => "on a hit",
        On::Crit => "on a crit",
        On::Kill => "on a kill",
    });
    if let Some(ailment) = trigger.target_has {
        words += &format!(", if the target is {}", ailment.adjective());
    }
    for (name, percent, full) in [
        ("energy", trigger.energy_below, owner.energy),
        ("health", trigger.health_below, owner.health),
    ] {
        words.extend(percent.map(|it| format!(", with {name} {} or less", just_below(it, full))));
    }
    let effects = Ailment::ALL.into_iter().zip(trigger.effects).filter(|&(_, chance)| chance > 0.0);
    let mut gifts: Vec<_> = effects
        .map(|(it, chance)| format!("+{} {} chance", CompactNumber(chance), it.name()))
        .collect();
    gifts.extend(trigger.buff.map(|buff| format!("gains {}", owner.buffs[buff].name)));
    gifts.extend(
        (trigger.restores_energy > 0).then(|| format!("+{} energy", trigger.restores_energy)),
    );
    format!("{words}: {}", listed(&gifts))
}

fn listed(items: &[String]) -> String {
    if items.is_empty() { "nothing".into() } else { items.join(", ") }
}
