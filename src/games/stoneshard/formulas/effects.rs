//! The conditions that a blow inflicts, and the triggers that it sets off.

use super::{Blow, LARGEST, Quality, Situation, percent_of};
use crate::games::stoneshard::skills::{On, Trigger};
use crate::games::stoneshard::terms::{Ailment, CritBonus, Stat};

impl Blow<'_> {
    /// The chance before resistance. All that can inflict one condition adds up to one roll.
    pub fn raw_effect_chance(&self, ailment: Ailment, now: &Situation) -> f64 {
        let index = ailment as usize;
        let mut chance = self.skill.map_or(0.0, |skill| skill.effects[index]);
        if let Some(weapon) = self.weapon {
            chance +=
                weapon.effects[index] + self.attacker.stat(Stat::Inflicts(ailment), &now.attacker);
        }
        for (trigger, fired) in self.attacker.triggers.iter().zip(now.fired) {
            chance += if fired { trigger.effects[index] } else { 0.0 };
        }
        if now.quality == Quality::Crit {
            chance += self.crit_bonus(CritBonus::Chance(ailment));
            chance += self.skill.map_or(0.0, |skill| skill.crit.effects[index]);
        }
        chance.max(0.0)
    }

    pub fn effect_resistance(&self, ailment: Ailment, now: &Situation) -> f64 {
        self.defender.stat(ailment.resisted_by(), &now.defender).min(100.0)
    }

    pub fn effect_chance(&self, ailment: Ailment, now: &Situation) -> f64 {
        self.raw_effect_chance(ailment, now) * (1.0 - self.effect_resistance(ailment, now) / 100.0)
    }

    pub fn effect_turns(&self, ailment: Ailment, now: &Situation) -> f64 {
        let mut turns = self.constants.turns[ailment as usize];
        if now.quality == Quality::Crit {
            turns += self.skill.map_or(0.0, |skill| skill.crit.extra_turns);
        }
        if ailment.resisted_by() == Stat::ControlResistance {
            turns = percent_of(turns, 100.0 - self.effect_resistance(ailment, now));
        }
        turns.clamp(1.0, LARGEST)
    }

    /// Whether a trigger waits for this kind of blow. What it asks of the fight in progress is the kernel's to test.
    pub fn sets_off(&self, trigger: &Trigger) -> bool {
        let right_attack = trigger.with.as_deref().is_none_or(|with| {
            with == if self.weapon.is_some() { "weapon" } else { "spell" }
                || self.hand.is_some_and(|hand| with == hand.key())
                || self.skill.is_some_and(|skill| with == skill.name)
        });
        let durable = |above| self.weapon.is_some_and(|weapon| weapon.durability > above);
        right_attack && trigger.durability_above.is_none_or(durable) && trigger.chance > 0.0
    }

    /// False only if no fight can see this blow roll the condition, so that the kernel may leave it out.
    pub fn may_inflict(&self, ailment: Ailment) -> bool {
        let mut best = self.at_start();
        best.attacker = self.attacker.stacks_for_most(Stat::Inflicts(ailment), 1.0);
        best.defender = self.defender.stacks_for_most(ailment.resisted_by(), -1.0);
        if self.attacker.most(Stat::Crit) > 0.0 {
            best.quality = Quality::Crit;
        }
        for (fired, trigger) in best.fired.iter_mut().zip(&self.attacker.triggers) {
            *fired =
                self.sets_off(trigger) && (trigger.on != On::Crit || best.quality == Quality::Crit);
        }
        self.effect_chance(ailment, &best) > 0.0
    }
}
