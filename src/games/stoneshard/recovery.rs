//! What the hero regains between two fights: in the turns that pass, and at rest.

use fearless_simd::prelude::*;

use super::constants::StoneshardConstants;
use super::formulas::Rest;
use super::state::FighterState;
use super::stats::StoneshardFighter;
use super::turn::METER;
use crate::engine::contract::Unit::{Percent, Plain, Seconds};
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::rounding::{ceil, floor, round, round_lanes};
use crate::engine::contract::{OwnRest, Timing};
use crate::engine::{
    AfterFight, AfterStep, At, Column, Effect, Event, Ints, Layout, MaskExt, Observer, Reals, Wave,
};

const FULL_METER: f64 = METER as f64;

pub(super) struct Recovery {
    turn_seconds: f64,
    health: Pool,
    /// It is `None` for a hero who spends no energy.
    energy: Option<Pool>,
}

/// Health or energy, with its meter.
#[derive(Clone, Copy)]
struct Pool {
    name: &'static str,
    level: Column,
    meter: Column,
    full: i32,
    /// Each is `None` where it restores nothing.
    walking: Option<Rest>,
    resting: Option<Rest>,
}

pub(super) fn timing(hero: &StoneshardFighter, constants: &StoneshardConstants) -> Timing {
    let seconds = constants.turn_seconds();
    let own_rest = match hero.health_rest(constants) {
        Some(rest) => {
            let meters = ceil((hero.health - 1.0) / rest.per_meter);
            let turns = libm::ceil(meters * FULL_METER / fill_per_turn(rest));
            OwnRest::AtMost(round(turns * seconds * 1000.0) / 1000.0)
        }
        None => {
            let factors = [
                (hero.health_restoration, "the hero's `health_restoration`"),
                (constants.rest_multiplier, "`constants.rest.multiplier`"),
                (constants.restoration_share, "`constants.restoration.share`"),
            ];
            let zero = factors.into_iter().find(|factor| factor.0 == 0.0);
            let name = zero.map_or("the hero's `healing_efficiency`", |factor| factor.1);
            OwnRest::Endless(format!("{name} is 0"))
        }
    };
    Timing { round_seconds: Some(seconds), own_rest }
}

/// What a turn adds to a meter. It is rounded up, as in a fight, so that three turns of a third fill the meter.
fn fill_per_turn(rest: Rest) -> f64 {
    ceil(rest.restoration * (FULL_METER / 100.0) - 0.01).max(1.0)
}

impl Recovery {
    /// Names all that the hero takes into its next fight, too.
    pub fn new(
        hero: &StoneshardFighter,
        state: &FighterState,
        constants: &StoneshardConstants,
        layout: &mut Layout,
    ) -> Self {
        let health = Pool {
            name: "health",
            level: state.health.column,
            meter: layout.add_column(0),
            full: state.health.full,
            walking: hero.health_recovery(constants, 1.0),
            resting: hero.health_rest(constants),
        };
        let energy = state.energy.zip(state.energy_meter).map(|(level, meter)| Pool {
            name: "energy",
            level,
            meter,
            full: hero.energy as i32,
            walking: hero.energy_recovery(constants, 1.0),
            resting: hero.energy_rest(constants),
        });
        let kept =
            [Some(health.meter), state.energy, state.energy_meter, state.bandages, state.medicines];
        kept.into_iter().flatten().for_each(|column| layout.carry(column));
        Self { turn_seconds: constants.turn_seconds(), health, energy }
    }

    #[inline(always)]
    pub fn play<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        match after.step {
            AfterStep::PayOut | AfterStep::Recover { milliseconds: 0 } => {}
            AfterStep::Recover { milliseconds } => {
                let turns = floor(f64::from(milliseconds) / 1000.0 / self.turn_seconds);
                let turns = Reals::<S>::from_unsigned(Ints::<S>::splat(wave.simd(), turns as i32));
                for pool in self.pools() {
                    let Some(rest) = pool.walking else { continue };
                    let fill = turns * fill_per_turn(rest);
                    for at in wave.vectors() {
                        pool.restore(rest, fill, after.chosen, wave, at, observer);
                    }
                }
            }
            AfterStep::Rest => self.rest(after, wave, observer),
        }
    }

    #[inline(always)]
    fn rest<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let (health, chosen) = (self.health, after.chosen);
        let rest = health.resting.expect("a rest that never ends is refused");
        let energy = self.energy.and_then(|pool| Some((pool, pool.resting?)));
        let health_fill = fill_per_turn(rest);
        let energy_fill = energy.map_or(0.0, |(_, rest)| fill_per_turn(rest));
        for at in wave.vectors() {
            let missing = Reals::<S>::from_unsigned(-wave.get(health.level, at) + health.full);
            let filled = Reals::<S>::from_unsigned(wave.get(health.meter, at));
            let meters = divided_up(missing, rest.per_meter);
            let turns = divided_up(meters * FULL_METER - filled, health_fill);
            let milliseconds = round_lanes(turns * (self.turn_seconds * 1000.0)).to_ints();
            wave.set(after.rested, at, milliseconds & wave.get(chosen, at));
            health.restore(rest, turns * health_fill, chosen, wave, at, observer);
            if let Some((pool, rest)) = energy {
                pool.restore(rest, turns * energy_fill, chosen, wave, at, observer);
            }
        }
    }

    fn pools(&self) -> impl Iterator<Item = Pool> + use<> {
        [Some(self.health), self.energy].into_iter().flatten()
    }

    pub fn explain(&self, hero: &str, explanation: &mut Explanation) {
        explanation.section(format_args!("{hero}: in the turns between fights"));
        explanation.step("a turn takes", Seconds, self.turn_seconds, format_args!(""));
        for Pool { name, walking, .. } in self.pools() {
            let Some(rest) = walking else { continue };
            let how = format_args!("{name} restoration, while not resting");
            explanation.step(&format!("{name} meter filled"), Percent, rest.restoration, how);
            let how = format_args!("for each full meter");
            explanation.step(&format!("{name} regained"), Plain, rest.per_meter, how);
        }
    }
}

impl Pool {
    /// Adds to the meter in the chosen lanes, and restores the pool for each time that it is full.
    #[inline(always)]
    fn restore<S: Simd, O: Observer>(
        self,
        rest: Rest,
        fill: Reals<S>,
        chosen: Column,
        wave: &mut Wave<'_, S>,
        at: At,
        observer: &mut O,
    ) {
        let (level, meter) = (wave.get(self.level, at), wave.get(self.meter, at));
        let (chosen, total) = (wave.get(chosen, at).simd_lt(0), Reals::from_unsigned(meter) + fill);
        let meters = (total / FULL_METER).floor();
        // A total too large for a double to hold exactly may leave a remainder that is out of range.
        let left = (total - meters * FULL_METER).to_ints().min(METER - 1).max(0);
        let amounts = (meters * rest.per_meter).at_most(self.full.into()).to_ints();
        let restored = chosen.keep(amounts.min(-level + self.full));
        wave.set(self.meter, at, chosen.select(left, meter));
        wave.set(self.level, at, level + restored);
        if O::WATCHING && level[0] < self.full {
            observer.note(self.event(restored[0], wave));
        }
    }

    fn event<S: Simd>(self, restored: i32, wave: &Wave<'_, S>) -> Event {
        let Self { name, full, .. } = self;
        let stages = vec![
            format!("{} of {full} {name}", wave.watched(self.level)),
            format!("meter at {}%", wave.watched(self.meter) / (METER / 100)),
        ];
        let is_health = self.level == wave.layout().health(0);
        let healed = Effect::Heal { restored: restored.cast_unsigned() };
        let effect = if is_health { healed } else { Effect::Other };
        wave.event([0, 0], &format!("{name} restoration"), stages, effect)
    }
}

/// Divides whole numbers, and rounds up.
#[inline(always)]
fn divided_up<S: Simd>(values: Reals<S>, divisor: f64) -> Reals<S> {
    ((values + (divisor - 1.0)) / divisor).floor()
}
