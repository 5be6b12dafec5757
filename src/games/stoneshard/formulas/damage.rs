//! The size of a blow, stage by stage.

use super::{Blow, LARGEST, Quality, Situation, percent_of};
use crate::engine::contract::rounding::ceil;
use crate::games::stoneshard::terms::{CritBonus, DamageByType, DamageGroup, PHYSICAL_TYPES, Stat};

/// The steps from a weapon's damage to the health lost, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::games::stoneshard) enum DamageStage {
    Base,
    Hand,
    Percent,
    Quality,
    Block,
    Protection,
    Resistance,
}

impl Blow<'_> {
    pub fn base_damage(&self) -> DamageByType {
        let own = self.skill.and_then(|skill| skill.damage);
        own.or(self.weapon.map(|weapon| weapon.damage)).unwrap_or_default()
    }

    pub fn efficiency(&self) -> f64 {
        let (Some(hand), Some(weapon)) = (self.hand, self.weapon) else { return 100.0 };
        let penalty = self.constants.dual_efficiency[hand as usize];
        (weapon.efficiency + if self.is_dual_wielded() { penalty } else { 0.0 }).max(0.0)
    }

    pub fn damage_percent(&self, now: &Situation) -> f64 {
        let own = self.skill.map_or(100.0, |skill| skill.damage_percent);
        (own + self.attacker.stat(Stat::DamagePercent, &now.attacker)).max(0.0)
    }

    /// What a fumble or a crit makes of a weapon's physical damage, or of all a spell's.
    pub fn quality_percent(&self, now: &Situation) -> f64 {
        match (now.quality, self.weapon) {
            (Quality::Miss, _) => 0.0,
            (Quality::Normal, _) | (Quality::Fumble, None) => 100.0,
            (Quality::Fumble, Some(_)) => self.constants.fumble_damage,
            (Quality::Crit, None) => self.skill.map_or(100.0, |spell| spell.crit.damage_percent),
            (Quality::Crit, Some(_)) => {
                let efficiency = self.attacker.stat(Stat::CritEfficiency, &now.attacker);
                (efficiency + self.crit_bonus(CritBonus::Efficiency)).max(0.0)
            }
        }
    }

    pub fn protection(&self, now: &Situation) -> f64 {
        self.defender.stat(Stat::Protection, &now.defender).max(0.0)
    }

    pub fn resistance(&self, damage_type: usize, now: &Situation) -> f64 {
        let parts = [
            Stat::TypeResistance(damage_type),
            Stat::GroupResistance(DamageGroup::of(damage_type)),
        ];
        let [own, group] = parts.map(|stat| self.defender.stat(stat, &now.defender));
        (own + group).min(self.constants.resistance_cap)
    }

    /// The damage that reaches the defences. `note` is told what remains after each stage.
    fn incoming(
        &self,
        now: &Situation,
        note: &mut impl FnMut(DamageStage, &DamageByType),
    ) -> DamageByType {
        let mut damage = self.base_damage();
        note(DamageStage::Base, &damage);
        scale(&mut damage, |_| self.efficiency());
        note(DamageStage::Hand, &damage);
        scale(&mut damage, |_| self.damage_percent(now));
        note(DamageStage::Percent, &damage);
        let all_types = self.weapon.is_none();
        scale(&mut damage, |kind| {
            if all_types || kind < PHYSICAL_TYPES { self.quality_percent(now) } else { 100.0 }
        });
        note(DamageStage::Quality, &damage);
        damage
    }

    /// The block power that would stop all of the blow.
    pub fn power_to_block(&self, now: &Situation) -> f64 {
        let damage = self.incoming(now, &mut |_, _| ());
        let (physical, other) = damage.split_at(PHYSICAL_TYPES);
        let worth = self.constants.block_other_damage / 100.0;
        let for_other = if worth > 0.0 { ceil(other.iter().sum::<f64>() / worth) } else { 0.0 };
        (physical.iter().sum::<f64>() + for_other).min(LARGEST)
    }

    /// The size of the blow after all defences.
    pub fn damage(&self, now: &Situation) -> f64 {
        self.damage_by_stages(now, |_, _| ())
    }

    pub fn damage_by_stages(
        &self,
        now: &Situation,
        mut note: impl FnMut(DamageStage, &DamageByType),
    ) -> f64 {
        if now.quality == Quality::Miss {
            return 0.0;
        }
        let mut damage = self.incoming(now, &mut note);
        let (physical, other) = damage.split_at_mut(PHYSICAL_TYPES);
        let power_left = absorb(physical, now.power);
        absorb(other, ceil(power_left * self.constants.block_other_damage / 100.0));
        note(DamageStage::Block, &damage);
        absorb(&mut damage[..PHYSICAL_TYPES], self.protection(now));
        note(DamageStage::Protection, &damage);
        scale(&mut damage, |kind| 100.0 - self.resistance(kind, now));
        note(DamageStage::Resistance, &damage);
        damage.iter().sum::<f64>().min(LARGEST)
    }
}

/// Scales each type by its own percentage, and rounds it.
fn scale(damage: &mut DamageByType, percent: impl Fn(usize) -> f64) {
    for (kind, amount) in damage.iter_mut().enumerate().filter(|(_, amount)| **amount > 0.0) {
        *amount = percent_of(*amount, percent(kind));
    }
}

/// Takes up to `pool` off the amounts, in order, and returns what is left of it.
fn absorb(amounts: &mut [f64], mut pool: f64) -> f64 {
    for amount in amounts {
        let taken = amount.min(pool);
        *amount -= taken;
        pool -= taken;
    }
    pool
}
