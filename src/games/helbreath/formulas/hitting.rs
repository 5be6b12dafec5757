//! Hit ratio against defence ratio.

use super::{DRAWS, HelbreathFormulas, more};
use crate::engine::Chance;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::rounding::{floor, trunc};
use crate::games::helbreath::stats::{PIECES, Style};

/// The draws that one percent of threshold stands for: 2^32 / 100, truncated.
const DRAWS_A_PERCENT: f64 = 42_949_672.0;

/// A whole percentage that a roll to hit must not exceed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::games::helbreath) struct HitThreshold(pub u8);

impl HitThreshold {
    /// QUIRK: the chance is a little under the percentage, and never quite 0 or 1.
    pub fn chance(self) -> Chance {
        Chance::new((DRAWS_A_PERCENT * f64::from(self.0) + 1.0) / DRAWS)
    }
}

impl HelbreathFormulas<'_> {
    pub fn physical_threshold(&mut self, style: Style, defence: f64) -> HitThreshold {
        let hit_ratio = self.hit_ratio(style);
        self.threshold("hit.scale", hit_ratio, defence)
    }

    pub(super) fn threshold(&mut self, scale: &str, hit_ratio: f64, against: f64) -> HitThreshold {
        let [scale, min, max] =
            [scale, "hit.min", "hit.max"].map(|path| self.attacker.constant(path));
        let formula = format_args!("trunc({scale} × {hit_ratio} / {against}), from {min} to {max}");
        let percent =
            self.step("threshold", trunc(scale * hit_ratio / against).clamp(min, max), formula);
        let threshold = HitThreshold(percent as u8);
        let formula = format_args!("({DRAWS_A_PERCENT} × {percent} + 1) / 2^32");
        self.share("hit chance", threshold.chance().probability(), formula);
        threshold
    }

    pub fn hit_ratio(&mut self, style: Style) -> f64 {
        let me = self.attacker;
        if me.is_monster {
            return self.step("hit ratio", me.get("hit_ratio").max(1.0), format_args!(""));
        }
        let (base, span) = (me.constant("hit.skill_base"), me.constant("hit.skill_span"));
        let mastery = me.get("weapon_mastery");
        let formula = format_args!("{base} + floor({span} × {mastery} / 100)");
        let skill = self.step("skill term", base + floor(span * mastery / 100.0), formula);
        let mut ratio = self.add("equipment", skill, me.get("equipment.hit_ratio"));
        ratio = self.add("hero set", ratio, me.get("hero_set.hit_ratio"));
        match style {
            Style::Normal => {}
            Style::Critical => {
                let coefficient = me.skill_figures().number("critical_hit");
                let formula = format_args!("trunc({coefficient} × (100 + {skill}) / 200)");
                let bonus = coefficient * (100.0 + skill) / 200.0;
                ratio = self.add_real("critical", ratio, bonus, formula);
                ratio =
                    self.add("manufacturing", ratio, me.get("manufacturing.critical_hit_ratio"));
            }
            Style::Dash => ratio = self.add("dash", ratio, me.skill_figures().number("dash_hit")),
        }
        ratio = self.add_stat("DEX", ratio, "dex", ["hit.dex_above", "hit.per_dex"]);
        let mut percent = me.talent_sum("hit_percent");
        if self.defender.is_monster {
            ratio = self.add("specialty", ratio, me.get("specialty.hit_ratio"));
            percent += me.get("specialty.hit_percent");
        }
        ratio = self.add("Xelima", ratio, me.talent_sum("hit_ratio"));
        self.final_ratio("hit ratio", ratio, percent)
    }

    /// The last step of a ratio. Unlike the others it is always shown.
    pub(super) fn final_ratio(&mut self, label: &str, ratio: f64, percent: f64) -> f64 {
        let scaled = trunc(ratio * more(percent));
        let formula = format_args!("trunc({ratio} × {})", CompactNumber(more(percent)));
        match (scaled < 1.0, percent == 0.0) {
            (true, _) => self.step(label, 1.0, format_args!("max(1, {scaled})")),
            (false, true) => self.step(label, scaled, format_args!("")),
            (false, false) => self.step(label, scaled, formula),
        }
    }

    pub fn defence_ratio(&mut self) -> f64 {
        let them = self.defender;
        if them.is_monster {
            return self.final_ratio("defence ratio", them.get("defence"), 0.0);
        }
        let (per_dex, dex) = (them.constant("hit.defence_per_dex"), them.get("dex"));
        let mut ratio = self.step("DEX", floor(per_dex * dex), format_args!("{per_dex} × {dex}"));
        let armour = them.values.table("armour");
        let pieces = PIECES.iter().filter_map(|piece| armour.get(piece)?.as_table());
        ratio = self.add("armour", ratio, pieces.map(|piece| piece.number("defence")).sum());
        ratio = self.add("shield", ratio, them.optional("shield.defence").unwrap_or(0.0));
        ratio = self.add("equipment", ratio, them.get("equipment.defence"));
        for (talent, penalty) in them.effects("defence_penalty") {
            ratio = self.scale(talent, ratio, more(-penalty));
        }
        self.final_ratio("defence ratio", ratio, 0.0)
    }
}
