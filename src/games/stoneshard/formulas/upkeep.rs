//! The formulas of one fighter by itself: its pools, its bleeding and its rest.

use super::{LARGEST, percent_of};
use crate::engine::contract::rounding::{ceil, round};
use crate::games::stoneshard::constants::StoneshardConstants;
use crate::games::stoneshard::skills::Stacks;
use crate::games::stoneshard::stats::StoneshardFighter;
use crate::games::stoneshard::terms::Stat;

impl StoneshardFighter {
    pub fn block_power(&self, stacks: &Stacks) -> f64 {
        self.stat(Stat::BlockPower, stacks).clamp(0.0, LARGEST)
    }

    pub fn block_recovery(&self, stacks: &Stacks, constants: &StoneshardConstants) -> f64 {
        percent_of(self.block_power(stacks), constants.block_recovery)
    }

    pub fn bleed_damage(&self, constants: &StoneshardConstants) -> f64 {
        (constants.bleed_damage + percent_of(self.health, constants.bleed_health_share))
            .min(LARGEST)
    }

    /// What an item that restores `amount` does for this fighter.
    pub fn healing(&self, amount: f64, stacks: &Stacks) -> f64 {
        percent_of(amount, self.stat(Stat::HealingEfficiency, stacks)).clamp(0.0, LARGEST)
    }

    /// How many times a turn fills the energy meter.
    pub fn energy_meters(&self, stacks: &Stacks) -> f64 {
        self.stat(Stat::EnergyRestoration, stacks).max(0.0) / 100.0
    }

    /// What a full meter restores.
    pub fn energy_per_meter(&self, constants: &StoneshardConstants) -> f64 {
        at_least_one(self.energy * constants.restoration_share / 100.0)
    }

    /// Pain for each point of health lost.
    pub fn pain_share(&self) -> f64 {
        (1.0 - self.pain_resistance / 100.0).max(0.0)
    }

    /// How resting restores health, or `None` where it restores none. Buffs have ended by then.
    pub fn health_rest(&self, constants: &StoneshardConstants) -> Option<Rest> {
        self.health_recovery(constants, constants.rest_multiplier)
    }

    /// The same out of combat, where the `multiplier` is 1 unless the fighter rests.
    pub fn health_recovery(
        &self,
        constants: &StoneshardConstants,
        multiplier: f64,
    ) -> Option<Rest> {
        let efficiency = self.stats.get(Stat::HealingEfficiency) * multiplier;
        let share = constants.restoration_share / 100.0 * efficiency / 100.0;
        let restoration = self.health_restoration * multiplier;
        Rest::new(self.health, restoration, at_least_one(self.health * share))
    }

    /// How resting restores energy, or `None` where it restores none. Healing efficiency does not scale it.
    pub fn energy_rest(&self, constants: &StoneshardConstants) -> Option<Rest> {
        self.energy_recovery(constants, constants.rest_multiplier)
    }

    pub fn energy_recovery(
        &self,
        constants: &StoneshardConstants,
        multiplier: f64,
    ) -> Option<Rest> {
        let restoration = self.stats.get(Stat::EnergyRestoration) * multiplier;
        Rest::new(self.energy, restoration, self.energy_per_meter(constants))
    }
}

#[derive(Clone, Copy)]
pub(in crate::games::stoneshard) struct Rest {
    full: f64,
    /// This is added to the meter each turn, which is full at 100.
    pub restoration: f64,
    pub per_meter: f64,
}

impl Rest {
    fn new(full: f64, restoration: f64, per_meter: f64) -> Option<Self> {
        (restoration > 0.0 && per_meter > 0.0).then_some(Self { full, restoration, per_meter })
    }

    /// The turns that it takes from what a fight `left` to the maximum. The meter starts empty.
    pub fn turns(self, left: u64) -> u64 {
        ceil(ceil((self.full - left as f64) / self.per_meter) * 100.0 / self.restoration) as u64
    }
}

/// Rounds what a meter restores, but never to nothing.
fn at_least_one(amount: f64) -> f64 {
    if amount > 0.0 { round(amount).max(1.0) } else { 0.0 }
}
