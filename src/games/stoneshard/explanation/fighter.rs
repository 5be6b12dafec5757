//! What `explain` says of one fighter by itself: between blows, and after the fight.

use super::listed;
use crate::engine::contract::Unit::{Percent, Plain};
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::games::stoneshard::constants::StoneshardConstants;
use crate::games::stoneshard::formulas::just_below;
use crate::games::stoneshard::skills::{Buff, SkillKind};
use crate::games::stoneshard::state::FighterState;
use crate::games::stoneshard::stats::{Hand, StoneshardFighter};
use crate::games::stoneshard::terms::{Ailment, Stat};

pub(super) fn upkeep(
    fighter: &StoneshardFighter,
    state: &FighterState,
    constants: &StoneshardConstants,
    explanation: &mut Explanation,
) {
    let (stacks, tactics) = (fighter.starting_stacks(), &fighter.tactics);
    explanation.step("health", Plain, fighter.health, format_args!(""));
    if state.ailment(Ailment::Bleed).is_some() {
        let share = CompactNumber(constants.bleed_health_share);
        let how =
            format_args!("{} + {share}% of {}, each turn", constants.bleed_damage, fighter.health);
        explanation.step("bleeding", Plain, fighter.bleed_damage(constants), how);
    }
    if state.power_spent.is_some() {
        let (share, pool) = (CompactNumber(constants.block_recovery), fighter.block_power(&stacks));
        let how = format_args!("{share}% of {pool}, each turn");
        let regained = fighter.block_recovery(&stacks, constants);
        explanation.step("block power regained", Plain, regained, how);
    }
    if state.energy.is_some() {
        let (per_meter, meters) =
            (fighter.energy_per_meter(constants), fighter.energy_meters(&stacks));
        let percent = CompactNumber(meters * 100.0);
        let how = format_args!("{per_meter} for a full meter × {percent}% of one each turn");
        explanation.step("mean energy regained", Plain, per_meter * meters, how);
    }
    let efficiency = CompactNumber(fighter.stat(Stat::HealingEfficiency, &stacks));
    if state.bandages.is_some() {
        let how = format_args!("{} × {efficiency}%, and ends a bleeding", tactics.bandage_restores);
        let restored = fighter.healing(tactics.bandage_restores, &stacks);
        explanation.step("a bandage restores", Plain, restored, how);
    }
    if state.medicines.is_some() {
        let low = just_below(tactics.medicine_below, fighter.health);
        let how =
            format_args!("{} × {efficiency}%, at health {low} or less", tactics.medicine_restores);
        let restored = fighter.healing(tactics.medicine_restores, &stacks);
        explanation.step("a medicine restores", Plain, restored, how);
    }
}

pub(super) fn abilities(fighter: &StoneshardFighter, explanation: &mut Explanation) {
    for (index, (buff, stacks)) in fighter.buffs.iter().zip(fighter.starting_stacks()).enumerate() {
        let how = if buff.at_start || fighter.can_gain(index) {
            buff_in_words(buff)
        } else {
            "never any, without `at_start` or a skill or trigger that gives it".into()
        };
        let label = &format!("stacks of {}", buff.name);
        explanation.step(label, Plain, stacks.into(), format_args!("{how}"));
    }
    for skill in fighter.skills.iter().filter(|skill| skill.kind == SkillKind::Buff) {
        let how = format_args!("energy; cooldown {}", skill.cooldown);
        explanation.step(&format!("cost of {}", skill.name), Plain, skill.energy.into(), how);
    }
    if fighter.dual_wielding_training && fighter.dual_wields() {
        for skill in fighter.skills.iter().filter(|skill| skill.kind == SkillKind::Weapon) {
            let follows = if fighter.hand_for(skill) == Some(Hand::Main) { "off" } else { "main" };
            let how = format_args!("Dual Wielding Training adds the {follows} hand's");
            explanation.step(&format!("blows of {}", skill.name), Plain, 2.0, how);
        }
    }
}

pub(super) fn aftermath(
    hero: &StoneshardFighter,
    state: &FighterState,
    constants: &StoneshardConstants,
    explanation: &mut Explanation,
) {
    let resistance = CompactNumber(hero.pain_resistance);
    let how = format_args!("1 - pain resistance {resistance}%");
    explanation.step("pain for each health lost", Plain, hero.pain_share(), how);
    let multiplier = CompactNumber(constants.rest_multiplier);
    let share = CompactNumber(constants.restoration_share);
    if let Some(rest) = hero.health_rest(constants) {
        let restoration = CompactNumber(hero.health_restoration);
        let how = format_args!("health restoration {restoration} × {multiplier} at rest");
        explanation.step("meter filled each turn", Percent, rest.restoration, how);
        let health = hero.health;
        let efficiency = CompactNumber(hero.stats.get(Stat::HealingEfficiency));
        let how =
            format_args!("{share}% of {health} × healing efficiency {efficiency}% × {multiplier}");
        explanation.step("a full meter restores", Plain, rest.per_meter, how);
    }
    if let Some(rest) = hero.energy_rest(constants).filter(|_| state.energy.is_some()) {
        let restoration = CompactNumber(hero.stats.get(Stat::EnergyRestoration));
        let how = format_args!("energy restoration {restoration} × {multiplier} at rest");
        explanation.step("energy meter filled each turn", Percent, rest.restoration, how);
        let how = format_args!("{share}% of {}", hero.energy);
        explanation.step("a full energy meter restores", Plain, rest.per_meter, how);
    }
}

fn buff_in_words(buff: &Buff) -> String {
    let changes = Stat::all().filter(|(stat, _)| buff.changes.get(*stat) != 0.0);
    let changes: Vec<_> =
        changes.map(|(stat, path)| format!("{path} {:+}", buff.changes.get(stat))).collect();
    let lasts = buff.turns.map_or("the whole fight".into(), |turns| format!("turns {turns}"));
    let (most, changes) = (buff.max_stacks, listed(&changes));
    format!("at the start, of at most {most}; {lasts}; each gives {changes}")
}
