//! A spell: magic hit ratio against resistance, then its damage all the way to the target's health.

use super::{HelbreathFormulas, HitThreshold, more};
use crate::engine::contract::Unit::Percent;
use crate::engine::contract::rounding::{floor, round, trunc};
use crate::games::helbreath::stats::ELEMENTS;

impl HelbreathFormulas<'_> {
    pub fn spell_threshold(&mut self) -> HitThreshold {
        let (hit_ratio, resistance) = (self.magic_hit_ratio(), self.magic_resistance());
        self.threshold("magic.scale", hit_ratio, resistance)
    }

    pub fn magic_hit_ratio(&mut self) -> f64 {
        let me = self.attacker;
        let (level, rebirth, cap) =
            (me.get("level"), me.get("rebirth"), me.constant("magic.level_cap"));
        let formula = format_args!("min({cap}, {level} + {rebirth})");
        let adjusted = self.step("adjusted level", (level + rebirth).min(cap), formula);
        let mage =
            self.step("mage level", floor(adjusted / 10.0), format_args!("floor({adjusted} / 10)"));
        let mut ratio = self.step("magic mastery", me.get("magic_mastery"), format_args!(""));
        ratio = self.add_stat("MAG", ratio, "mag", ["magic.mag_above", "magic.hit_per_mag"]);
        let circle = me.get("spell.circle");
        if circle < mage {
            let bonus = me.constant("magic.lower_circle_bonus");
            let formula = format_args!("{ratio} + {bonus} × ({mage} − {circle})");
            ratio = self.step("low circle", ratio + bonus * (mage - circle), formula);
        } else if circle > mage {
            let penalty = &me.constants.list("magic.circle_penalties")[circle as usize - 1];
            let coefficient = penalty.as_number().expect("a list of numbers");
            let (a, b, c) =
                (adjusted - 10.0 * mage, (circle - mage) * coefficient, 10.0 * (circle - mage));
            let formula = format_args!("{ratio} − ({b} − trunc({a} × {b} / {c}))");
            ratio = self.step("high circle", ratio - (b - trunc(a * b / c)), formula);
        }
        ratio = self.add("equipment", ratio, me.get("equipment.magic_hit_ratio"));
        ratio = self.at_least(ratio, 1.0);
        ratio = self.add("hero set", ratio, me.get("hero_set.magic_hit_ratio"));
        ratio = self.add("Xelima", ratio, me.talent_sum("magic_hit_ratio"));
        self.final_ratio("magic hit ratio", ratio, me.talent_sum("magic_hit_percent"))
    }

    pub fn magic_resistance(&mut self) -> f64 {
        let them = self.defender;
        if them.is_monster {
            return self.final_ratio("magic resistance", them.get("magic_resistance"), 0.0);
        }
        let [curve_above, knee, slope, base, mag_above] =
            ["curve_above", "knee", "slope", "log_base", "mag_above"]
                .map(|name| them.constants.table("resistance").number(name));
        let formula = format_args!("");
        let mut resistance =
            self.step("target's equipment", them.get("equipment.magic_resistance"), formula);
        // QUIRK: the curve starts below the straight line, so 261 resists less than 260.
        if resistance > curve_above {
            let excess = resistance - knee;
            let logarithm = libm::logf(excess as f32) / libm::logf(base as f32);
            let formula = format_args!("trunc({knee} + {slope} × {excess} + log{base}({excess}))");
            resistance =
                self.step("curve", trunc(knee + slope * excess + f64::from(logarithm)), formula);
        }
        resistance = self.add("resistance mastery", resistance, them.get("resistance_mastery"));
        resistance = self.add("target's MAG", resistance, (them.get("mag") - mag_above).max(0.0));
        self.final_ratio("magic resistance", resistance, -them.talent_sum("resistance_penalty"))
    }

    /// A spell's damage before a crush and the target's defences.
    pub fn spell_damage(&mut self) -> f64 {
        let me = self.attacker;
        let (base, per_mag, mag) =
            (me.get("spell.damage"), me.constant("magic.damage_per_mag"), me.get("mag"));
        let formula = format_args!("trunc({base} + {base} × {per_mag} × {mag} + 0.5)");
        let mut damage = self.step("base damage", round(base + base * per_mag * mag), formula);
        damage = self.add("hero set", damage, me.get("hero_set.magic_damage"));
        damage = self.add("weapon effect", damage, me.get("weapon_effect.magic_damage"));
        damage = self.add("reputation", damage, me.get("reputation.magic_damage"));
        damage = self.add("equipment", damage, me.get("equipment.magic_damage"));
        damage = self.specialty(damage);
        damage = self.at_least(damage, 0.0);
        damage = self.scale("equipment %", damage, more(me.get("equipment.magic_damage_percent")));
        let percent = me.get("map_bonus") + self.element_percent();
        self.scale("map, talent, element", damage, more(percent))
    }

    fn element_percent(&self) -> f64 {
        let place = |word: &str| ELEMENTS.iter().position(|&element| element == word);
        let (me, element) = (self.attacker, self.attacker.values.text("spell.element"));
        let talent = if element == "earth" { me.talent_sum("earth_damage") } else { 0.0 };
        let target = self.defender.values.get("element").and_then(|word| place(word.as_text()?));
        match place(element).zip(target) {
            Some((mine, theirs)) if mine == theirs => talent - me.constant("element.same"),
            Some((mine, theirs)) if (mine + 1) % ELEMENTS.len() == theirs => {
                talent + me.constant("element.weak")
            }
            _ => talent,
        }
    }

    pub fn crushed_spell(&mut self, damage: f64) -> f64 {
        let factor = self.attacker.constant("crush.magic");
        let formula = format_args!("trunc({damage} × {factor} + 0.5)");
        self.step("on a crush", round(damage * factor), formula)
    }

    /// What the target lets through. The Fire talent penetrates before the percentage becomes whole.
    pub fn spell_after_defences(&mut self, damage: f64) -> f64 {
        let them = self.defender;
        let damage = self.vitality(damage, "resistance.vit_divisor");
        let path = if them.is_monster { "magic_absorption" } else { "equipment.magic_absorption" };
        let absorption = them.get(path);
        if absorption == 0.0 {
            return damage;
        }
        let fire = self.attacker.talent_factor("magic_penetration");
        let times = if fire == 1.0 { String::new() } else { format!(" × {fire} for Fire") };
        if them.is_monster {
            let formula = format_args!("trunc({absorption}{times})");
            let percent =
                self.explanation.step("absorption", Percent, floor(absorption * fire), formula);
            let formula = format_args!("trunc({damage} × (1 − {percent}%))");
            self.step("after absorption", floor(damage * (100.0 - percent) / 100.0), formula)
        } else {
            let cap = them.constant("resistance.absorption_cap");
            let formula = format_args!("round(min({cap}, {absorption}){times})");
            let percent = round(absorption.min(cap) * fire);
            self.explanation.step("absorption", Percent, percent, formula);
            let formula = format_args!("{damage} − trunc({damage} × {percent}%)");
            self.step("after absorption", damage - floor(damage * percent / 100.0), formula)
        }
    }
}
