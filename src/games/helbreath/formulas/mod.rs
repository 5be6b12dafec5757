//! The rules in scalar code, stage by stage, each noting its arithmetic for `explain`.
//!
//! Totals are whole numbers held in doubles. Every truncation goes through [`rounding`], which gives what integer
//! arithmetic does: `90 × (1 - 0.3)` is 63.

mod armour;
mod hitting;
mod pools;
mod spell;
mod weapon;

use std::fmt::Arguments;

pub(super) use self::armour::{Cover, Hide};
pub(super) use self::hitting::HitThreshold;
use super::stats::FighterView;
use crate::engine::contract::Unit::{Plain, Share};
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::engine::contract::rounding::{self, floor, trunc};
use crate::engine::{Chance, MAX_HEALTH};

/// The outcomes of one of the game's 32-bit draws.
const DRAWS: f64 = (1_u64 << 32) as f64;

pub(super) struct HelbreathFormulas<'a> {
    pub attacker: FighterView<'a>,
    pub defender: FighterView<'a>,
    pub explanation: &'a mut Explanation,
}

impl HelbreathFormulas<'_> {
    /// Runs formulas without noting their steps, for the many cases that `explain` does not show.
    pub fn quietly<T>(&self, work: impl FnOnce(&mut HelbreathFormulas<'_>) -> T) -> T {
        work(&mut HelbreathFormulas { explanation: &mut Explanation::disabled(), ..*self })
    }

    pub fn section(&mut self, subject: Arguments<'_>) {
        self.explanation.section(format_args!("{}: {subject}", self.attacker.name));
    }

    /// Notes a step, and hands its value back.
    pub fn step(&mut self, label: &str, value: f64, formula: Arguments<'_>) -> f64 {
        self.explanation.step(label, Plain, value, formula)
    }

    fn share(&mut self, label: &str, value: f64, formula: Arguments<'_>) -> f64 {
        self.explanation.step(label, Share, value, formula)
    }

    /// Adds a flat bonus. One of 0 is not shown.
    fn add(&mut self, label: &str, total: f64, bonus: f64) -> f64 {
        if bonus == 0.0 {
            return total;
        }
        let sign = if bonus < 0.0 { '−' } else { '+' };
        self.step(label, total + bonus, format_args!("{total} {sign} {}", bonus.abs()))
    }

    /// Adds a fractional bonus. The total is truncated as a whole, which matters where a penalty has made it negative.
    fn add_real(&mut self, label: &str, total: f64, bonus: f64, formula: Arguments<'_>) -> f64 {
        let sum = trunc(total + bonus);
        self.step(label, sum, format_args!("{total} + {}, from {formula}", sum - total))
    }

    /// Multiplies by a factor and truncates. A factor of 1 is not shown.
    fn scale(&mut self, label: &str, total: f64, factor: f64) -> f64 {
        if factor == 1.0 {
            return total;
        }
        let formula = format_args!("trunc({total} × {})", CompactNumber(factor));
        self.step(label, trunc(total * factor), formula)
    }

    /// Applies a minimum, which is shown only where it changes the total.
    fn at_least(&mut self, total: f64, least: f64) -> f64 {
        if total >= least {
            return total;
        }
        self.step("minimum", least, format_args!("max({least}, {total})"))
    }

    /// The DEX or MAG term of a hit ratio.
    fn add_stat(&mut self, label: &str, total: f64, stat: &str, constants: [&str; 2]) -> f64 {
        let (stat, [above, per_point]) =
            (self.attacker.get(stat), constants.map(|path| self.attacker.constant(path)));
        if stat <= above {
            return total;
        }
        let formula = format_args!("floor({per_point} × ({stat} − {above}) + 0.5)");
        self.add_real(label, total, per_point * (stat - above) + 0.5, formula)
    }

    /// A character's Vitality against a blow or a spell.
    fn vitality(&mut self, damage: f64, divisor: &str) -> f64 {
        if self.defender.is_monster {
            return damage;
        }
        let (vit, divisor) = (self.defender.get("vit"), self.defender.constant(divisor));
        let (mut left, reduction) = (damage, floor(vit / divisor));
        if reduction > 0.0 {
            let formula = format_args!("{damage} − floor({vit} / {divisor})");
            left = self.step("Vitality", damage - reduction, formula);
        }
        self.at_least(left, if self.attacker.is_monster { 0.0 } else { 1.0 })
    }

    /// The attacker's specialty, which only monsters feel.
    fn specialty(&mut self, damage: f64) -> f64 {
        if !self.defender.is_monster {
            return damage;
        }
        let damage = self.add("specialty", damage, self.attacker.get("specialty.damage"));
        self.scale("specialty %", damage, more(self.attacker.get("specialty.damage_percent")))
    }

    pub fn crush_chance(&mut self) -> Chance {
        let me = self.attacker;
        let (luck, per_luck) = (me.get("luck"), me.constant("crush.per_luck"));
        let talents = me.talent_sum("crush_chance");
        let share = (luck * per_luck + talents) / 100.0;
        // The game skips this draw where the chance is 0.
        let chance = if share > 0.0 { drawn_chance(share) } else { Chance::NEVER };
        let formula = format_args!("{luck} Luck × {per_luck}% + {talents}% from talents");
        self.chance("crush chance", chance, formula)
    }

    fn chance(&mut self, label: &str, chance: Chance, formula: Arguments<'_>) -> Chance {
        self.share(label, chance.probability(), formula);
        chance
    }
}

/// The game's draw against a real chance. QUIRK: it compares inclusively, so even 0 passes once in 2^32.
pub(super) fn drawn_chance(share: f64) -> Chance {
    Chance::new((rounding::floor((DRAWS - 1.0) * share.min(1.0)) + 1.0) / DRAWS)
}

/// Turns a bonus in percent into a factor, which no penalty takes below 0.
fn more(percent: f64) -> f64 {
    ((100.0 + percent) / 100.0).max(0.0)
}

/// Converts a whole amount to a lane's value, capped so that it fits.
pub(super) fn saturated(amount: f64) -> i32 {
    amount.clamp(0.0, MAX_HEALTH.into()) as i32
}
