//! A physical blow, up to the target's absorption.

use super::{HelbreathFormulas, more};
use crate::engine::Chance;
use crate::engine::contract::Value;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::rounding::{floor, trunc};
use crate::games::helbreath::stats::Style;

impl HelbreathFormulas<'_> {
    pub fn critical_charges(&mut self) -> f64 {
        let me = self.attacker;
        let (level, per_charge) = (me.get("level"), me.constant("critical.levels_per_charge"));
        let formula = format_args!("floor({level} / {per_charge})");
        match me.optional("criticals") {
            Some(charges) => self.step("critical charges", charges, format_args!("")),
            None => self.step("critical charges", floor(level / per_charge), formula),
        }
    }

    pub fn dash_chance(&mut self) -> Chance {
        let me = self.attacker;
        let chance = Chance::new(me.get("dash_chance"));
        if chance == Chance::NEVER {
            chance
        } else if me.skill_figures().get("dash_hit").is_none() {
            self.chance("dash chance", Chance::NEVER, format_args!("a {} cannot dash", me.skill()))
        } else {
            let cost = me.constant("dash.sp");
            let formula = format_args!("of noncritical swings, while {cost} SP can be paid");
            self.chance("dash chance", chance, formula)
        }
    }

    /// A monster's blow, from the total of its dice.
    pub fn strike_damage(&mut self, rolled: f64) -> f64 {
        self.vitality(rolled, "damage.vit_divisor")
    }

    /// A swing's damage as it stands when the hit is rolled.
    pub fn damage_before_roll(&mut self, style: Style) -> f64 {
        let me = self.attacker;
        let (start, factor) = (self.starting_damage(), self.style_factor(style));
        let plain = format_args!("trunc({})", CompactNumber(start));
        let scaled = format_args!("trunc({} × {})", CompactNumber(start), CompactNumber(factor));
        let formula = if factor == 1.0 { plain } else { scaled };
        let mut damage = self.step("base damage", trunc(start * factor), formula);
        damage = self.add("hero set", damage, me.get("hero_set.damage"));
        let berserk = me.constants.table("berserk").get(me.values.text("berserk"));
        if let Some(&Value::Number(factor)) = berserk.filter(|_| style != Style::Critical) {
            damage = self.scale("berserk", damage, factor);
        }
        damage = self.add("equipment", damage, me.get("equipment.damage"));
        damage = self.add("upgrade", damage, me.optional("weapon.upgrade").unwrap_or(0.0));
        damage = self.vitality(damage, "damage.vit_divisor");
        damage = self.add("weapon effect", damage, me.get("weapon_effect.damage"));
        self.add("reputation", damage, me.get("reputation.damage"))
    }

    /// The damage stays fractional until the base stage truncates it.
    fn starting_damage(&mut self) -> f64 {
        let me = self.attacker;
        let (skill, strength) = (me.skill(), me.get("str"));
        if skill == "hand" {
            let (base, divisor) =
                (me.constant("damage.hand_base"), me.constant("damage.hand_str_divisor"));
            let formula = format_args!("{base} + floor({strength} / {divisor}), bare-handed");
            return self.step("starting damage", base + floor(strength / divisor), formula);
        }
        let talent = me.talent(if skill == "bow" { "archery" } else { skill });
        let mut weapon = me.get("weapon.damage");
        if let Some(divisor) = talent.and_then(|talent| talent.get("str_divisor")?.as_number()) {
            let formula = format_args!("{weapon} + floor({strength} / {divisor})");
            weapon = self.step("Archery", weapon + floor(strength / divisor), formula);
        }
        let per_str = me.constant("damage.per_str");
        let formula = format_args!("{} × (1 + {per_str} × {strength})", CompactNumber(weapon));
        let start = self.step("starting damage", weapon * (1.0 + per_str * strength), formula);
        let Some(talent) = talent else { return start };
        let factor = more(talent.number("weapon_damage"));
        let formula = format_args!("{} × {}", CompactNumber(start), CompactNumber(factor));
        self.step("weapon talent", start * factor, formula)
    }

    fn style_factor(&mut self, style: Style) -> f64 {
        let me = self.attacker;
        match style {
            Style::Normal => 1.0,
            Style::Dash => me.skill_figures().number("dash_damage"),
            Style::Critical => {
                let [base, levels, least, masteries] =
                    ["base", "level_divisor", "mastery_base", "mastery_divisor"]
                        .map(|name| me.constants.table("critical").number(name));
                let coefficient = me.skill_figures().number("critical_damage");
                let (level, mastery) = (me.get("level"), me.get("weapon_mastery"));
                let formula = format_args!(
                    "{coefficient} × ({base} + {level} / {levels}) × ({least} + {mastery} / {masteries}) / 200"
                );
                let factor =
                    coefficient * (base + level / levels) * (least + mastery / masteries) / 200.0;
                self.step("critical factor", factor, formula)
            }
        }
    }

    /// What the first to fourth hit in a row add.
    pub fn consecutive_bonuses(&self) -> [f64; 4] {
        let me = self.attacker;
        let bonuses = me.talent("short_sword").unwrap_or(me.skill_figures()).list("consecutive");
        let extra = me.get("equipment.consecutive_damage");
        std::array::from_fn(|run| {
            bonuses[run].as_number().expect("a list of numbers") + if run > 0 { extra } else { 0.0 }
        })
    }

    /// The multiplier without and with a crush. A crush adds to it, and does not multiply it.
    pub fn multipliers(&self) -> [f64; 2] {
        let me = self.attacker;
        let percent = me.get("map_bonus") + me.talent_sum("damage_percent");
        let crush = me.constant("crush.fraction") + me.talent_sum("crush_fraction");
        [more(percent), more(percent + 100.0 * crush)]
    }

    /// Takes a blow from [`damage_before_roll`](Self::damage_before_roll) to the absorption stage.
    pub fn damage_after_hit(&mut self, damage: f64, consecutive: f64, multiplier: f64) -> f64 {
        let mut damage = self.add("consecutive", damage, consecutive);
        damage = self.at_least(damage, 0.0);
        damage = self.scale("map and talents", damage, multiplier);
        damage = self.specialty(damage);
        self.at_least(damage, 0.0)
    }
}
