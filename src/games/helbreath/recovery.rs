//! The hero's regeneration in fights in a row. Its clocks run on through fights, pauses and rests, so each attempt's
//! ticks come at times of their own.

use fearless_simd::prelude::*;

use super::clock::Occurrence;
use super::regeneration::{Pool, Tick};
use super::replay;
use super::round::PassContext;
use crate::engine::{
    AfterFight, AfterStep, At, Column, FightSelection, Ints, Key, Layout, MaskExt, Observer, Reals,
    Wave,
};

/// A rest numbers its ticks from here, so that they have other rolls than those of the pause before it.
const TICKS_OF_A_REST: u64 = 1 << 32;

pub(super) struct Recovery {
    /// HP comes first.
    clocks: Vec<RunningClock>,
    all_ones: Column,
    /// In a fight this marks the lanes in which a tick is due. After it, it counts each lane's ticks.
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
        Self { clocks: Vec::new(), all_ones: layout.add_scratch(!0), due: layout.add_scratch(0) }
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
        let (all, mut due) =
            (FightSelection::all(wave, self.all_ones), FightSelection::empty(self.due));
        for clock in &self.clocks {
            // A tick comes earlier than it would in a fresh fight by `since`, which is less than a period.
            for number in from_ms / clock.period_ms + 1..=to_ms.div_ceil(clock.period_ms) {
                let (latest_ms, column) = (number * clock.period_ms, clock.since);
                let least = latest_ms.saturating_sub(to_ms) as i32;
                let too_long = (latest_ms - from_ms).min(clock.period_ms) as i32;
                due.select(
                    wave,
                    &all,
                    #[inline(always)]
                    move |wave, at| {
                        let since = wave.get(column, at);
                        (since.simd_gt(least - 1) & since.simd_lt(too_long)).to_vector()
                    },
                );
                let time_ms = latest_ms - wave.watched(column) as u64;
                let pass = PassContext { occurrence: Occurrence { number, time_ms }, ..hero };
                let (key, due, observer) = (pass.tick_key(clock.tick.pool), &due, &mut *observer);
                wave.pass(
                    #[inline(always)]
                    move |wave| {
                        for at in due.vectors::<S>() {
                            let goes_on = pass.least_health(wave, at).simd_gt(0);
                            let lanes = goes_on.keep(wave.get(due.mask(), at));
                            clock.restore((pass, key), lanes, wave, at, observer);
                        }
                    },
                );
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
            for count in 1.. {
                let (number, time_ms) = (first_number + count, count * clock.period_ms - since_ms);
                let pass = PassContext { occurrence: Occurrence { number, time_ms }, ..hero };
                if !clock.tick_between(pass, (self.due, count as i32), timed, wave, observer) {
                    break;
                }
            }
        }
    }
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

    /// Plays a tick where the column of `ticks` has at least `count` and it would change something, and adds its period
    /// to `timed` there. Returns whether there was any such lane.
    #[inline(always)]
    fn tick_between<S: Simd, O: Observer>(
        &self,
        pass: PassContext,
        (ticks, count): (Column, i32),
        timed: Option<Column>,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) -> bool {
        let (key, mut has_ticked) = (pass.tick_key(self.tick.pool), false);
        for at in wave.vectors() {
            let mut lanes = wave.get(self.tick.column, at).simd_lt(self.tick.full).to_vector();
            if let Some(stored) = self.stored {
                lanes |= wave.get(stored, at);
            }
            lanes = wave.get(ticks, at).simd_gt(count - 1).keep(lanes);
            if lanes.simd_lt(0).any_true() {
                has_ticked = true;
                self.restore((pass, key), lanes, wave, at, observer);
                if let Some(time) = timed {
                    wave.set(time, at, wave.get(time, at) + (lanes & self.period_ms as i32));
                }
            }
        }
        has_ticked
    }

    /// Rolls one tick in the lanes that have every bit set.
    #[inline(always)]
    fn restore<S: Simd, O: Observer>(
        &self,
        (pass, key): (PassContext, Key),
        lanes: Ints<S>,
        wave: &mut Wave<'_, S>,
        at: At,
        observer: &mut O,
    ) {
        let roll = pass.dice.draw(wave, key, at).rolls()[0];
        let mut rolled = self.tick.amounts.roll(roll);
        if let (Some(first), Some(column)) = (&self.tick.first, self.stored) {
            let stored = wave.get(column, at);
            rolled = stored.simd_lt(0).select(first.roll(roll), rolled);
            wave.set(column, at, stored & !lanes);
        }
        let restored = self.tick.restore(pass.health, wave, at, rolled & lanes);
        if O::WATCHING && lanes[0] != 0 {
            observer.note(replay::tick(&self.tick, pass, [rolled[0], restored[0]], wave));
        }
    }
}
