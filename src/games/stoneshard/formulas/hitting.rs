//! The chances of a swing: to hit, to fumble, to crit and to be blocked.

use super::{Blow, Situation};
use crate::games::stoneshard::terms::Stat;

impl Blow<'_> {
    /// QUIRK: a stun sets dodge to 0, so it helps one whose dodge was negative.
    pub fn dodge(&self, now: &Situation) -> f64 {
        let penalty = if now.immobilised { self.constants.immobilise_dodge } else { 0.0 };
        if now.stunned { 0.0 } else { self.defender.stat(Stat::Dodge, &now.defender) + penalty }
    }

    pub fn hit_chance(&self, now: &Situation) -> f64 {
        match self.weapon {
            Some(_) => self.attacker.stat(Stat::Accuracy, &now.attacker) - self.dodge(now),
            None => 100.0,
        }
    }

    pub fn fumble_chance(&self, now: &Situation) -> f64 {
        let penalty = if self.is_dual_wielded() { self.constants.dual_fumble } else { 0.0 };
        self.attacker.stat(Stat::Fumble, &now.attacker) + penalty
    }

    pub fn crit_chance(&self, now: &Situation) -> f64 {
        self.attacker.stat(Stat::Crit, &now.attacker)
    }

    pub fn block_chance(&self, now: &Situation) -> f64 {
        let able = self.can_be_blocked() && !now.stunned;
        if able { self.defender.stat(Stat::Block, &now.defender) } else { 0.0 }
    }
}
