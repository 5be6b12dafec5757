//! The hero's regeneration in fights in a row. Its clocks run on through fights, pauses and rests, so each attempt's
//! ticks come at times of their own.

use fearless_simd::prelude::*;

use super::clock::Occurrence;
use super::regeneration::{Pool, Tick};
use super::replay;
use super::round::PassContext;
use crate::engine::{
    AfterFight, AfterStep, At, Column, Ints, Key, Layout, LookupTable, MaskExt, Observer, Reals,
    SelectedVectors, Wave,
};

/// A rest numbers its ticks from here, so that they have other rolls than those of the pause before it.
const TICKS_OF_A_REST: u64 = 1 << 32;

pub(super) struct Recovery {
    /// HP comes first.
    clocks: Vec<RunningClock>,
    /// After a fight, this counts each lane's ticks.
    due: Column,
}

struct RunningClock {
    tick: Tick,
    period_ms: u64,
    /// The milliseconds since the last tick. During a fight it stays as it was at the start.
    since: Column,
    /// It has every bit set until the stored recovery is spent.
    stored: Option<Column>,
}

impl Recovery {
    pub fn new(layout: &mut Layout) -> Self {
        Self { clocks: Vec::new(), due: layout.add_scratch(0) }
    }

    /// Carries a pool and its clock from fight to fight.
    pub fn add(&mut self, tick: Tick, period_ms: u64, layout: &mut Layout) {
        let since = layout.add_column(0);
        let stored = tick.first.is_some().then(|| layout.add_column(!0));
        let level = (tick.pool != Pool::Health).then_some(tick.column);
        [level, Some(since), stored].into_iter().flatten().for_each(|column| layout.carry(column));
        self.clocks.push(RunningClock { tick, period_ms, since, stored });
    }

    /// Plays the ticks of a fight that come after one time and up to another. `hero` gives the hero's columns.
    #[inline(always)]
    pub fn catch_up<S: Simd, O: Observer>(
        &self,
        [from_ms, to_ms]: [u64; 2],
        hero: PassContext,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let all = SelectedVectors::all(wave);
        let mut due = all;
        for clock in &self.clocks {
            // A tick comes earlier than it would in a fresh fight by `since`, which is less than a period.
            for number in from_ms / clock.period_ms + 1..=to_ms.div_ceil(clock.period_ms) {
                let (latest_ms, column) = (number * clock.period_ms, clock.since);
                let least = latest_ms.saturating_sub(to_ms) as i32;
                let too_long = (latest_ms - from_ms).min(clock.period_ms) as i32;
                let time_ms = latest_ms - wave.watched(column) as u64;
                let pass = PassContext { occurrence: Occurrence { number, time_ms }, ..hero };
                due.select_where::<S>(
                    &all,
                    #[inline(always)]
                    |at| within::<S>(wave.get(column, at), least, too_long),
                );
                let (key, amounts) = (pass.tick_key(clock.tick.pool), clock.tick.amounts.table());
                for at in due.vectors::<S>() {
                    let goes_on = pass.least_health(wave, at).simd_gt(0);
                    let lanes = goes_on.keep(within::<S>(wave.get(column, at), least, too_long));
                    clock.restore((pass, key, amounts), lanes, wave, at, observer);
                }
            }
        }
    }

    #[inline(always)]
    pub fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        round_ms: u64,
        hero: PassContext,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        for clock in &self.clocks {
            let (first_number, rested) = match after.step {
                AfterStep::PayOut => return,
                AfterStep::Recover { .. } => {
                    clock.skip_fight(after, round_ms, wave);
                    (0, None)
                }
                AfterStep::Rest => (TICKS_OF_A_REST, Some(after.rested)),
            };
            let timed = rested.filter(|_| clock.tick.pool == Pool::Health);
            let since_ms = wave.watched(clock.since) as u64;
            for at in wave.vectors() {
                let ticks = clock.count_ticks(after, wave, at);
                wave.set(self.due, at, ticks);
            }
            let mut due = SelectedVectors::all(wave);
            for count in 1.. {
                let (ticks, earlier) = ((self.due, count as i32), due);
                due.select_where::<S>(
                    &earlier,
                    #[inline(always)]
                    |at| clock.lanes_between(ticks, wave, at),
                );
                if due.len() == 0 {
                    break;
                }
                let (number, time_ms) = (first_number + count, count * clock.period_ms - since_ms);
                let pass = PassContext { occurrence: Occurrence { number, time_ms }, ..hero };
                let (key, amounts) = (pass.tick_key(clock.tick.pool), clock.tick.amounts.table());
                for at in due.vectors::<S>() {
                    let lanes = clock.lanes_between(ticks, wave, at);
                    clock.restore((pass, key, amounts), lanes, wave, at, observer);
                    if let Some(time) = timed {
                        wave.set(time, at, wave.get(time, at) + (lanes & clock.period_ms as i32));
                    }
                }
            }
        }
    }
}

/// Tests whether `low <= value < end` with one comparison, by moving the range to the bottom of `i32`.
#[inline(always)]
fn within<S: Simd>(values: Ints<S>, low: i32, end: i32) -> Ints<S> {
    let shift = i32::MIN.wrapping_sub(low);
    (values + shift).simd_lt(end.wrapping_add(shift)).to_vector()
}

impl RunningClock {
    /// Sets the clock to the end of the fight, which has played its own ticks.
    #[inline(always)]
    fn skip_fight<S: Simd>(&self, after: AfterFight, round_ms: u64, wave: &mut Wave<'_, S>) {
        for at in wave.vectors() {
            let rounds = Reals::<S>::from_unsigned(wave.get(after.rounds, at));
            self.advance(rounds * round_ms as f64, wave.get(after.chosen, at), wave, at);
        }
    }

    /// Sets the clock to the end of a pause or a rest, and returns the most ticks that fall in it.
    #[inline(always)]
    fn count_ticks<S: Simd>(&self, after: AfterFight, wave: &mut Wave<'_, S>, at: At) -> Ints<S> {
        let chosen = wave.get(after.chosen, at);
        let milliseconds = match after.step {
            AfterStep::Recover { milliseconds } => {
                Ints::<S>::splat(wave.simd(), milliseconds.cast_signed())
            }
            _ if self.tick.pool != Pool::Health => wave.get(after.rested, at),
            _ => {
                // A rest ends with an HP tick. Each will add its period, of which the first is partly over.
                let since = wave.get(self.since, at);
                wave.set(after.rested, at, -since & chosen);
                wave.set(self.since, at, since & !chosen);
                return chosen & i32::MAX;
            }
        };
        self.advance(Reals::from_unsigned(milliseconds), chosen, wave, at)
    }

    /// Lets time pass in the chosen lanes, and returns how many ticks fall due in it.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        milliseconds: Reals<S>,
        chosen: Ints<S>,
        wave: &mut Wave<'_, S>,
        at: At,
    ) -> Ints<S> {
        let (since, period) = (wave.get(self.since, at), self.period_ms as f64);
        let total = Reals::<S>::from_unsigned(since) + milliseconds;
        let ticks = (total / period).floor();
        wave.set(
            self.since,
            at,
            chosen.simd_lt(0).select((total - ticks * period).to_ints(), since),
        );
        ticks.to_ints() & chosen
    }

    /// Gives the lanes in which the column of `ticks` has at least `count`, and a tick would change something.
    #[inline(always)]
    fn lanes_between<S: Simd>(
        &self,
        (ticks, count): (Column, i32),
        wave: &Wave<'_, S>,
        at: At,
    ) -> Ints<S> {
        let mut lanes = wave.get(self.tick.column, at).simd_lt(self.tick.full).to_vector();
        if let Some(stored) = self.stored {
            lanes |= wave.get(stored, at);
        }
        wave.get(ticks, at).simd_gt(count - 1).keep(lanes)
    }

    /// Rolls one tick in the lanes that have every bit set.
    #[inline(always)]
    fn restore<S: Simd, O: Observer>(
        &self,
        (pass, key, amounts): (PassContext, Key, LookupTable<'_>),
        lanes: Ints<S>,
        wave: &mut Wave<'_, S>,
        at: At,
        observer: &mut O,
    ) {
        let roll = pass.dice.draw(wave, key, at).rolls()[0];
        let mut rolled = amounts.roll_where(roll, lanes);
        if let (Some(first), Some(column)) = (&self.tick.first, self.stored) {
            let spent = wave.get(column, at) & lanes;
            if spent.simd_lt(0).any_true() {
                rolled = rolled & !spent | first.table().roll_where(roll, spent);
                wave.set(column, at, wave.get(column, at) ^ spent);
            }
        }
        let restored = self.tick.restore(pass.health, wave, at, rolled);
        if O::WATCHING && lanes[0] != 0 {
            observer.note(replay::tick(&self.tick, pass, [rolled[0], restored[0]], wave));
        }
    }
}
