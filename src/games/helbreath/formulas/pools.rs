//! The attacker's own HP, MP and SP: how much there is, and what a tick of regeneration brings back.

use std::fmt::Arguments;

use super::{HelbreathFormulas, more, saturated};
use crate::engine::Lookup;
use crate::engine::contract::DiceExpression;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::rounding::{ceil, floor, trunc};

impl HelbreathFormulas<'_> {
    pub fn max_health(&mut self) -> i32 {
        let me = self.attacker;
        let health = match me.optional("health") {
            Some(health) => self.step("HP", health, format_args!("")),
            None => self.maximum("HP", "hp", "vit", Some("str")),
        };
        saturated(self.at_least(health, 1.0))
    }

    pub fn max_mana(&mut self) -> i32 {
        saturated(self.maximum("MP", "mp", "mag", Some("int")))
    }

    pub fn max_stamina(&mut self) -> i32 {
        saturated(self.maximum("SP", "sp", "str", None))
    }

    /// Adds up a pool's terms for the level, for `stat` and perhaps for a `minor` stat, each rounded down.
    fn maximum(&mut self, label: &str, pool: &str, stat: &str, minor: Option<&str>) -> f64 {
        let (me, figures) = (self.attacker, self.attacker.constants.table(pool));
        let [(a, b), (c, d)] =
            ["level", stat].map(|stat| (figures.number(&format!("per_{stat}")), me.get(stat)));
        let (sum, formula) =
            (floor(a * b) + floor(c * d), format_args!("floor({a} × {b}) + floor({c} × {d})"));
        let Some(minor) = minor else { return self.step(label, sum, formula) };
        let (e, f) = (me.get(minor), figures.number(&format!("{minor}_divisor")));
        self.step(label, sum + floor(e / f), format_args!("{formula} + floor({e} / {f})"))
    }

    /// `stored` recovery comes with the first tick only.
    pub fn health_tick(&mut self, label: &str, stored: f64) -> Lookup {
        let me = self.attacker;
        let (half, exponent) = ((me.get("vit") + 1.0) / 2.0, me.constant("hp.exponent"));
        let (least, slate) = (floor(half), me.get("recovery.red_slate"));
        let penalty = more(-me.get("recovery.hp_max_penalty"));
        let recovery = more(me.get("equipment.hp_recovery") + me.talent_sum("hp_recovery"));
        let xelima = more(-me.talent_sum("recovery_penalty"));
        let tick = Lookup::new(move |unit| {
            let amount = least + half * (1.0 - libm::pow(unit, exponent));
            saturated(floor(((amount + slate) * penalty + stored) * recovery * xelima))
        });
        let stages = [('+', slate), ('×', penalty), ('+', stored), ('×', recovery), ('×', xelima)];
        let roll = format_args!("{least} + {half} × (1 − U^{exponent})");
        self.show_tick(label, &tick, roll, &stages);
        tick
    }

    /// The most HP ticks that it takes to be full again. It is infinite if a tick can restore nothing.
    pub fn most_health_ticks(&mut self) -> f64 {
        let tick = self.health_tick("HP tick", 0.0);
        match tick.at(0).min(tick.at(u32::MAX)) {
            0 => f64::INFINITY,
            least => ceil(f64::from(self.max_health() - 1) / f64::from(least)),
        }
    }

    pub fn mana_tick(&mut self) -> Lookup {
        let me = self.attacker;
        let [least, span] =
            ["mp.base_divisor", "mp.span_divisor"].map(|it| me.get("mag") / me.constant(it));
        let (exponent, recovery) =
            (me.constant("mp.exponent"), more(me.get("equipment.mp_recovery")));
        let tick = Lookup::new(move |unit| {
            saturated(floor((least + span * (1.0 - libm::pow(unit, exponent))) * recovery))
        });
        let formula =
            format_args!("{} + {} × (1 − U^{exponent})", CompactNumber(least), CompactNumber(span));
        self.show_tick("MP tick", &tick, formula, &[('×', recovery)]);
        tick
    }

    pub fn stamina_tick(&mut self) -> Lookup {
        let me = self.attacker;
        let figure = |name| me.constants.table("sp").number(name);
        let faces = floor(me.get("vit") / figure("vit_divisor")) as u32;
        // Dice without faces roll nothing.
        let count = if faces == 0 { 0 } else { figure("dice") as u32 };
        let dice = DiceExpression { count, faces, bonus: figure("base") as i64 };
        let level_bonus = match me.get("level") {
            level if level <= figure("low_level") => figure("low_level_bonus"),
            level if level <= figure("middle_level") => figure("middle_level_bonus"),
            _ => 0.0,
        };
        let (excess, percent) = (dice.excess(), me.get("equipment.sp_recovery"));
        let tick = Lookup::new(move |unit| {
            let amount = (dice.lowest() + i64::from(excess(unit))) as f64;
            saturated(amount + trunc(amount * percent / 100.0) + level_bonus)
        });
        let stages = [('×', more(percent)), ('+', level_bonus)];
        self.show_tick("SP tick", &tick, format_args!("{dice}"), &stages);
        tick
    }

    /// `stages` follow the roll in order; those that change nothing are not shown.
    fn show_tick(
        &mut self,
        label: &str,
        tick: &Lookup,
        roll: Arguments<'_>,
        stages: &[(char, f64)],
    ) {
        let ends = [tick.at(0), tick.at(u32::MAX)];
        let [least, most] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        let acting = stages.iter().filter(|&&stage| stage != ('+', 0.0) && stage != ('×', 1.0));
        let stages: String =
            acting.map(|&(sign, size)| format!(", then {sign} {}", CompactNumber(size))).collect();
        let median = tick.at(1 << 31).into();
        self.step(label, median, format_args!("the median of {roll}{stages}; {least} to {most}"));
    }
}
