//! From stats to odds, once per matchup.

use std::fmt::Arguments;

use super::amount::{Amount, Range};
use super::stats::{GrinweldConstants, GrinweldFighter, Slot, SlotKind};
use crate::engine::Chance;
use crate::engine::contract::Unit::{Percent, Plain, Share};
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::engine::contract::rounding;

/// Every blow saturates long before this, yet it is finite, so that no product with it is undefined.
const LARGEST_MULTIPLIER: f64 = 1e100;

const ENDS: [&str; 2] = ["lowest", "highest"];

#[derive(Clone, Copy)]
pub(super) struct Odds {
    pub kind: SlotKind,
    pub hit: Chance,
    pub crit: Chance,
    pub amount: Amount,
}

/// One side's view of a matchup.
pub(super) struct GrinweldFormulas<'a> {
    pub attacker: &'a GrinweldFighter,
    pub defender: &'a GrinweldFighter,
    pub constants: &'a GrinweldConstants,
    pub explanation: &'a mut Explanation,
}

impl GrinweldFormulas<'_> {
    pub fn odds(&mut self, slot: Slot) -> Odds {
        let hit = self.hit_chance(slot);
        let multiplier = self.multiplier(slot);
        let range = self.range(slot.kind, multiplier);
        let crit = self.crit_chance(slot);
        let crit_mult = slot.kind.pick(&self.constants.melee, &self.constants.spell).crit_mult;
        let (least, noun) = if slot.kind == SlotKind::Heal { (0, "heal") } else { (1, "damage") };
        let amount = Amount::new(range, crit_mult, least);
        if crit != Chance::ALWAYS {
            let rolls = [range.low(), range.high()].map(CompactNumber);
            for ((end, bound), roll) in ENDS.iter().zip(amount.bounds(false)).zip(rolls) {
                self.step(&format!("{end} {noun}"), bound, format_args!("{roll}, rounded"));
            }
        }
        if crit != Chance::NEVER {
            let rolls = range.rounded().map(CompactNumber);
            for ((end, bound), roll) in ENDS.iter().zip(amount.bounds(true)).zip(rolls) {
                let formula = format_args!("{roll} × {crit_mult}, rounded");
                self.step(&format!("{end} crit"), bound, formula);
            }
        }
        if slot.kind == SlotKind::Drain {
            let share = self.constants.drain_lifesteal;
            let formula = format_args!("of the health removed");
            self.explanation.step("drain heals", Share, share, formula);
        }
        Odds { kind: slot.kind, hit, crit, amount }
    }

    pub fn hit_chance(&mut self, Slot { kind, mastery, .. }: Slot) -> Chance {
        let Self { attacker, defender, constants, .. } = *self;
        let (stat, mine, theirs) =
            kind.pick(("DEX", attacker.dex, defender.dex), ("WIS", attacker.wis, defender.wis));
        let base = kind.pick(&constants.melee, &constants.spell).hit_base;
        let formula =
            format_args!("{stat} {mine} / {theirs} × {base} × (1 + mastery {mastery} / 100)");
        let unshielded = mine / theirs * base * (1.0 + mastery / 100.0);
        let mut figure = self.explanation.step("hit figure", Percent, unshielded, formula);
        if defender.shield_ic > 0.0 {
            let (ic, divisor) = (defender.shield_ic, constants.shield_penalty_divisor);
            let formula = format_args!("{} - shield IC {ic} / {divisor}", CompactNumber(figure));
            figure =
                self.explanation.step("after shields", Percent, figure - ic / divisor, formula);
        }
        // QUIRK: the comparison is strict, so a figure of 55 lands 54 times in 100.
        let landing_rolls = (rounding::ceil(figure) - 1.0).clamp(0.0, 100.0);
        let formula = format_args!("rolls of 1 to 100 below {}", CompactNumber(figure));
        self.chance("hit chance", landing_rolls / 100.0, formula)
    }

    fn multiplier(&mut self, slot: Slot) -> f64 {
        let Self { attacker, defender, constants, .. } = *self;
        let from_mastery = defender.armour_mastery / constants.armour_mastery_divisor;
        let from_shields = rounding::floor(defender.shield_ic * constants.shield_ic_bonus);
        let mut armour = defender.ac;
        if from_mastery + from_shields > 0.0 {
            let formula = format_args!(
                "{armour} + mastery {} + shields {from_shields}, rounded",
                CompactNumber(from_mastery)
            );
            let total = rounding::round(armour + from_mastery + from_shields);
            armour = self.step("target's AC", total, formula);
        }
        let (name, gem) =
            slot.kind.pick(("WC", attacker.gems.dragonfang), ("SC", attacker.gems.demonfang));
        let mut class = slot.class;
        if gem > 0.0 {
            let formula = format_args!("{class} + gems {gem}");
            class = self.step(name, class + gem, formula);
        }
        let base = constants.class_base;
        let multiplier = libm::pow(base, class - armour).min(LARGEST_MULTIPLIER);
        let formula = format_args!("{base} ^ ({name} {class} - AC {armour})");
        self.step("multiplier", multiplier, formula)
    }

    fn range(&mut self, kind: SlotKind, multiplier: f64) -> Range {
        let Self { attacker, constants, .. } = *self;
        let (name, stat) = kind.pick(("STR", attacker.strength), ("NTL", attacker.intellect));
        let name = if attacker.is_monster() { "power" } else { name };
        let divisors = match kind {
            SlotKind::Weapon => constants.melee.divisors,
            SlotKind::Spell | SlotKind::Drain => constants.spell.divisors,
            SlotKind::Heal => constants.heal_divisors,
        };
        let range = Range { stat, per_point: divisors.map(|divisor| multiplier / divisor) };
        for (label, end, divisor) in
            [("roll from", range.low(), divisors[0]), ("roll to", range.high(), divisors[1])]
        {
            let formula = format_args!("{name} {stat} / {divisor} × {}", CompactNumber(multiplier));
            self.step(label, end, formula);
        }
        range
    }

    fn crit_chance(&mut self, slot: Slot) -> Chance {
        let Self { attacker, constants, .. } = *self;
        if attacker.is_monster() && !constants.monster_can_crit {
            return self.chance("crit chance", 0.0, format_args!("monster.can_crit is off"));
        }
        if slot.kind == SlotKind::Heal && !constants.heal_can_crit {
            return self.chance("crit chance", 0.0, format_args!("heal.can_crit is off"));
        }
        let (base, divisor, threshold) =
            (constants.crit_sides, constants.crit_mastery_divisor, constants.crit_threshold);
        let extra = slot.mastery / divisor;
        let floored = constants.crit_whole_steps;
        let (extra, note) =
            if floored { (rounding::floor(extra), ", floored") } else { (extra, "") };
        let formula = format_args!("{base} + mastery {} / {divisor}{note}", slot.mastery);
        let sides = self.step("crit die", base + extra, formula);
        let azurite = attacker.gems.azurite;
        let gems = if azurite > 0.0 { format!(" + gems {azurite}%") } else { String::new() };
        let formula = format_args!("({0} - {threshold}) / {0}{gems}", CompactNumber(sides));
        self.chance("crit chance", (sides - threshold) / sides + azurite / 100.0, formula)
    }

    pub fn doublehit_chance(&mut self, doublehit: f64) -> Chance {
        let jade = self.attacker.gems.jade;
        let formula = format_args!("mastery {doublehit} + gems {jade}, floored; for each slot");
        self.chance("doublehit chance", rounding::floor(doublehit + jade) / 100.0, formula)
    }

    /// The chance of each of a monster's strikes, the first included.
    pub fn strike_chances(&mut self, speed: f64) -> Vec<Chance> {
        let (health, most) = (self.attacker.health, self.constants.max_extra_strikes);
        let formula = format_args!("speed {speed} / health {health} - 1, held to 0..{most}");
        let extra = self.step("extra strikes", (speed / health - 1.0).clamp(0.0, most), formula);
        let certain = rounding::floor(extra);
        let formula = format_args!("1 + {certain}");
        self.step("certain strikes", 1.0 + certain, formula);
        let mut chances = vec![Chance::ALWAYS; 1 + certain as usize];
        if rounding::ceil(extra) > certain {
            let formula = format_args!("{} - {certain}", CompactNumber(extra));
            chances.push(self.chance("chance of one more", extra - certain, formula));
        }
        chances
    }

    fn step(&mut self, label: &str, value: f64, formula: Arguments<'_>) -> f64 {
        self.explanation.step(label, Plain, value, formula)
    }

    pub fn chance(&mut self, label: &str, probability: f64, formula: Arguments<'_>) -> Chance {
        self.explanation.step(label, Share, probability.clamp(0.0, 1.0), formula);
        Chance::new(probability)
    }
}
