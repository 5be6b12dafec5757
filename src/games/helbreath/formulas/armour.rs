//! What stops a physical blow: a monster's hide, or a character's armour and shield.

use super::{HelbreathFormulas, drawn_chance};
use crate::engine::Chance;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::rounding::{ceil, floor};
use crate::games::helbreath::stats::PIECES;

/// A monster's physical absorption, where it has any.
#[derive(Clone, Copy)]
pub(in crate::games::helbreath) struct Hide {
    /// The share that is absorbed at full health.
    pub share: f64,
    /// The part of that share which is lost as health falls to 0.
    pub softening: f64,
}

impl Hide {
    /// `health` is the share of its HP that the monster has before the hit.
    pub fn absorb(self, damage: f64, health: f64) -> f64 {
        floor(damage * (1.0 - self.share * (1.0 - self.softening * (1.0 - health)))).max(1.0)
    }
}

/// A piece of armour, or a shield. The default is nothing, or one that is broken.
#[derive(Clone, Copy, Default)]
pub(in crate::games::helbreath) struct Cover {
    pub reduction: f64,
    pub share: f64,
}

impl Cover {
    /// What gets through this piece and, on a block, a shield. Both shares are of the same damage.
    pub fn absorb(self, shield: Self, damage: f64) -> f64 {
        let damage = (damage - self.reduction - shield.reduction).max(0.0);
        (damage - floor(damage * self.share) - floor(damage * shield.share)).max(damage.min(1.0))
    }
}

impl HelbreathFormulas<'_> {
    pub fn hide(&mut self) -> Option<Hide> {
        let absorption = self.defender.optional("physical_absorption").filter(|&it| it > 0.0)?;
        let share = self.penetrated("absorption", absorption, format_args!("{absorption}%"));
        let me = self.attacker;
        let softening =
            if me.skill() == "hammer" { me.talent_sum("wounded_penetration") } else { 0.0 };
        if softening > 0.0 {
            let percent = CompactNumber(share * 100.0);
            let formula = format_args!("{percent}% × (1 − {softening}); it falls evenly with HP");
            self.share("at no HP", share * (1.0 - softening), formula);
        }
        Some(Hide { share, softening })
    }

    /// Each of [`PIECES`], where it is worn.
    pub fn pieces(&mut self) -> [Option<Cover>; 4] {
        let them = self.defender;
        let (tank, cap) = (them.talent_sum("absorption"), them.constant("armour.cap"));
        PIECES.map(|name| {
            let piece = them.values.get("armour")?.as_table()?.get(name)?.as_table()?;
            let absorption = piece.number("absorption");
            let (label, percent) = (format!("{name} absorption"), (absorption + tank).min(cap));
            let with_tank = format_args!("min({cap}%, {absorption}% + {tank}%)");
            let plain = format_args!("min({cap}%, {absorption}%)");
            let share =
                self.penetrated(&label, percent, if tank > 0.0 { with_tank } else { plain });
            let reduction = piece.number("upgrade") * them.constant("armour.per_upgrade");
            Some(Cover { reduction, share })
        })
    }

    /// A percentage as a share, less the Hammer talent's penetration.
    fn penetrated(&mut self, label: &str, percent: f64, formula: std::fmt::Arguments<'_>) -> f64 {
        let factor = self.attacker.talent_factor("penetration");
        let for_hammer = format_args!("{formula} × {factor} for Hammer");
        let formula = if factor == 1.0 { formula } else { for_hammer };
        self.share(label, percent * factor / 100.0, formula)
    }

    /// The chance that a blow lands on each of the first three pieces or one before it.
    pub fn locations(&mut self) -> [Chance; 3] {
        let last_rolls = PIECES
            .map(|piece| self.defender.constants.table("armour").number(&format!("{piece}_to")));
        // QUIRK: both ends count, so there are 10,001 rolls, and the odd one is the helm's.
        let (rolls, mut first) = (last_rolls[3] + 1.0, 0.0);
        for (piece, last) in PIECES.iter().zip(last_rolls) {
            let formula = format_args!("{} rolls in {rolls}", last + 1.0 - first);
            self.share(&format!("lands on the {piece}"), (last + 1.0 - first) / rolls, formula);
            first = last + 1.0;
        }
        [0, 1, 2].map(|piece| Chance::new((last_rolls[piece] + 1.0) / rolls))
    }

    /// The shield and its chance to block, where one is carried.
    pub fn shield(&mut self) -> Option<(Cover, Chance)> {
        let them = self.defender;
        let (absorption, cap) = (them.optional("shield.absorption")?, them.constant("armour.cap"));
        let formula = format_args!("min({cap}%, {absorption}%)");
        let share = self.share("shield absorption", absorption.min(cap) / 100.0, formula);
        let factor = them.talent_factor("shield_mastery");
        let mastery = self.scale("shield mastery", them.get("shield_mastery"), factor);
        let (base, per_point) =
            (them.constant("shield.block_base"), them.constant("shield.block_per_mastery"));
        let formula = format_args!("{base} + {per_point} × {mastery}");
        let chance = self.chance("block chance", drawn_chance(base + per_point * mastery), formula);
        let reduction = them.get("shield.upgrade") * them.constant("shield.per_upgrade");
        Some((Cover { reduction, share }, chance))
    }

    /// The endurance that a blow costs the struck piece; then, on a block, that piece and the shield.
    /// QUIRK: the last two add up to more than the first.
    pub fn wear(&mut self) -> [f64; 3] {
        let them = self.defender;
        let wear =
            self.step("wear", them.constant("wear.per_hit"), format_args!("off the struck piece"));
        let [armour, shield] =
            [("wear if blocked", "wear.blocked_armour"), ("shield wear", "wear.blocked_shield")]
                .map(|(label, path)| {
                    let share = them.constant(path);
                    self.step(label, ceil(share * wear), format_args!("ceil({share} × {wear})"))
                });
        [wear, armour, shield]
    }

    pub fn show_hide(&mut self, hide: Hide, damage: f64) {
        let formula =
            format_args!("max(1, trunc({damage} × (1 − {}%)))", CompactNumber(hide.share * 100.0));
        self.step("after absorption", hide.absorb(damage, 1.0), formula);
    }

    pub fn show_cover(&mut self, label: &str, piece: Cover, shield: Cover, damage: f64) {
        let reduction = piece.reduction + shield.reduction;
        let left = (damage - reduction).max(0.0);
        let mut formula = if reduction > 0.0 {
            format!("{damage} − {reduction} for upgrades")
        } else {
            damage.to_string()
        };
        for share in [piece.share, shield.share].into_iter().filter(|&share| share > 0.0) {
            formula += &format!(" − trunc({left} × {}%)", CompactNumber(share * 100.0));
        }
        if left > 0.0 && piece.share + shield.share >= 1.0 {
            formula += ", at least 1";
        }
        if reduction + piece.share + shield.share == 0.0 {
            formula.clear();
        }
        self.step(label, piece.absorb(shield, damage), format_args!("{formula}"));
    }
}
