//! A spell's figures, none of which changes during a fight.

use super::duel::{ONE, WHOLE};
use super::figures::Pair;

impl Pair<'_> {
    pub(super) fn magic_hit_ratio(self) -> i64 {
        let Self { me, rules, .. } = self;
        let level = (me.whole("level") + me.whole("rebirth")).min(rules.whole("magic.level_cap"));
        let (circle, mage_level) = (me.whole("spell.circle"), level / 10);
        let mut ratio = me.whole("magic_mastery");
        let mag = me.whole("mag") - rules.whole("magic.mag_above");
        if mag > 0 {
            ratio += (mag * rules.thousandths("magic.hit_per_mag") + ONE / 2) / ONE;
        }
        if circle > mage_level {
            let a = level - 10 * mage_level;
            let b =
                (circle - mage_level) * rules.item("magic.circle_penalties", circle as usize - 1);
            let c = 10 * (circle - mage_level);
            ratio -= b - a * b / c;
        } else {
            ratio += rules.whole("magic.lower_circle_bonus") * (mage_level - circle);
        }
        ratio = (ratio + me.whole("equipment.magic_hit_ratio")).max(1);
        ratio += me.whole("hero_set.magic_hit_ratio") + self.talent("xelima.magic_hit_ratio") / ONE;
        (ratio * (WHOLE + self.talents("magic_hit_percent", &["fencing", "ice"])) / WHOLE).max(1)
    }

    pub(super) fn resistance(self) -> i64 {
        let Self { them, rules, .. } = self;
        if !them.is_character() {
            return them.whole("magic_resistance").max(1);
        }
        let mut resistance = them.whole("equipment.magic_resistance");
        if resistance > rules.whole("resistance.curve_above") {
            let (knee, base) = (rules.whole("resistance.knee"), rules.real("resistance.log_base"));
            let straight = knee * ONE + rules.thousandths("resistance.slope") * (resistance - knee);
            let log = ((resistance - knee) as f32).ln() / (base as f32).ln();
            resistance = (straight as f64 / 1000.0 + f64::from(log)) as i64;
        }
        resistance += them.whole("resistance_mastery");
        resistance += (them.whole("mag") - rules.whole("resistance.mag_above")).max(0);
        (resistance * (WHOLE - self.reversed().talent("xelima.resistance_penalty")) / WHOLE).max(1)
    }

    pub(super) fn spell_damage(self, crush: bool) -> i64 {
        let Self { me, them, rules } = self;
        let mut damage = me.whole("spell.damage");
        damage = (damage * (ONE + rules.thousandths("magic.damage_per_mag") * me.whole("mag"))
            + ONE / 2)
            / ONE;
        for source in ["hero_set", "weapon_effect", "reputation", "equipment"] {
            damage += me.whole(&format!("{source}.magic_damage"));
        }
        if !them.is_character() {
            damage += me.whole("specialty.damage");
            damage = damage * (WHOLE + me.thousandths("specialty.damage_percent")) / WHOLE;
        }
        damage = damage.max(0) * (WHOLE + me.thousandths("equipment.magic_damage_percent")) / WHOLE;
        let mut multiplier = WHOLE + me.thousandths("map_bonus");
        let element = me.word("spell.element").unwrap_or("none");
        if element == "earth" {
            multiplier += self.talent("earth.earth_damage");
        }
        match (element, them.word("element").unwrap_or("none")) {
            ("earth", "lightning") | ("lightning", "ice") | ("ice", "fire") | ("fire", "earth") => {
                multiplier += rules.thousandths("element.weak");
            }
            (mine, theirs) if mine == theirs && mine != "none" => {
                multiplier -= rules.thousandths("element.same");
            }
            _ => {}
        }
        damage = damage * multiplier.max(0) / WHOLE;
        if crush {
            damage = (damage * rules.thousandths("crush.magic") + ONE / 2) / ONE;
        }
        let penetration = if me.has("fire") { self.talent("fire.magic_penetration") } else { ONE };
        if !them.is_character() {
            let percent = them.thousandths("magic_absorption") * penetration / (ONE * ONE);
            return damage * (100 - percent) / 100;
        }
        damage = (damage - them.whole("vit") / rules.whole("resistance.vit_divisor")).max(1);
        let cap = rules.thousandths("resistance.absorption_cap");
        let absorption = them.thousandths("equipment.magic_absorption").min(cap);
        let percent = (absorption * penetration + ONE * ONE / 2) / (ONE * ONE);
        damage - damage * percent / 100
    }
}
