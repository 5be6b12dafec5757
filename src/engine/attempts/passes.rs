//! The engine's vector passes over a group of attempts, before and after their fights.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::course::Course;
use super::pool::{self, CARRIED, WideColumn};
use crate::engine::contract::rounding::{round_lanes, slack_lanes};
use crate::engine::generator::Xoshiro;
use crate::engine::lanes::lane_numbers;
use crate::engine::layout::{GENERATOR, ROUND_WORD};
use crate::engine::wave::{Cells, start};
use crate::engine::{At, Column, FightOutcome, Ints, Layout, Mask, MaskExt, Reals, Side};

/// These tell apart the generators of one fight of an attempt. With 0, a first fight is that of a plain matchup.
const FOR_THE_FIGHT: u32 = 0;
const FOR_THE_LINE_UP: u32 = 1;

/// The three columns that follow a layout's own in the fights' last values.
pub(super) fn further_columns(layout: &Layout) -> [Column; 3] {
    [0, 1, 2].map(|index| Column(layout.columns() + index))
}

/// A group of attempts that meet one line-up, and the last values of their fights.
pub(super) struct Passes<'a, S: Simd> {
    pub simd: S,
    pub course: &'a Course,
    pub layout: &'a Layout,
    pub len: usize,
    /// These two are the group's columns. An array needs no bounds checks.
    pub own: &'a mut [Cells; CARRIED],
    pub carried: &'a mut [Cells],
    pub zeros: &'a mut Range<usize>,
    pub finals: &'a mut [Cells],
}

impl<S: Simd> Passes<'_, S> {
    /// Rolls for each attempt's next line-up. `first` is the number of the batch's first attempt.
    #[inline(always)]
    pub fn roll_line_ups(&mut self, seed: u64, first: u64) {
        for at in self.vectors() {
            let roll = self.generator(seed, first, FOR_THE_LINE_UP, at).0[0];
            self.set(pool::LINE_UP, at, roll.cast_signed());
        }
    }

    /// Sets the dice of the fights, in their `columns`, and those of what follows them.
    #[inline(always)]
    pub fn seed(&mut self, seed: u64, first: u64, columns: &mut [Cells]) {
        for at in self.vectors() {
            let words = self.generator(seed, first, FOR_THE_FIGHT, at).0;
            for (column, word) in GENERATOR.into_iter().zip(words) {
                columns[column.0].set::<S>(at, word.cast_signed());
            }
        }
        // Each loop is one long chain, and the processor overlaps the passes of two short loops better.
        for at in self.vectors() {
            let mut generator = Xoshiro::<S>([self.splat(0).cast_unsigned(); 4]);
            for (column, word) in GENERATOR.into_iter().zip(&mut generator.0) {
                *word = columns[column.0].get(self.simd, at).cast_unsigned();
            }
            start::set_generator(self.layout, columns, at, generator);
            let mut after = generator.scrambled();
            self.set_final(ROUND_WORD, at, after.next().cast_signed());
            start::set_generator(self.layout, self.finals, at, after);
        }
    }

    /// Finds each fight's outcome, adds up its damage, and chooses the won ones.
    #[inline(always)]
    pub fn judge(&mut self) {
        let (layout, [_, chosen, _]) = (self.layout, further_columns(self.layout));
        // Until the outcome is known, its column counts the heroes who stand.
        self.add_losses::<true>(pool::OUTCOME);
        self.add_losses::<false>(pool::FOE_SURVIVORS);
        let [win, loss, _, timeout] = FightOutcome::ALL.map(FightOutcome::code);
        let (win, loss, timeout) = (self.splat(win), self.splat(loss), self.splat(timeout));
        let ending = layout.ending;
        for at in self.vectors() {
            let outcome = self.get(pool::FOE_SURVIVORS, at).simd_eq(0).select(win, timeout);
            let mut outcome = self.get(pool::OUTCOME, at).simd_eq(0).select(loss, outcome);
            if let Some(column) = ending {
                let forced = self.get_final(column, at);
                outcome = forced.simd_gt(0).select(forced, outcome);
            }
            let outcome = self.holds_attempt(at).keep(outcome);
            self.set(pool::OUTCOME, at, outcome);
            self.set_final(chosen, at, outcome.simd_eq(win).to_vector());
        }
    }

    /// Adds the health that the heroes or the foes have lost to the others' damage, and counts who stands in a column.
    #[inline(always)]
    fn add_losses<const OF_HEROES: bool>(&mut self, standing: Column) {
        let (layout, side) = (self.layout, if OF_HEROES { Side::Hero } else { Side::Foe });
        let damage = pool::DAMAGE[side.other() as usize];
        for (position, fighter) in layout.members(side).enumerate() {
            let (health, start) = (layout.health(fighter), self.splat(layout.starts[fighter]));
            let earlier = self.splat(-i32::from(position > 0));
            for at in self.vectors() {
                let left = self.get_final(health, at);
                let before =
                    if OF_HEROES { self.carried[fighter].get(self.simd, at) } else { start };
                self.add(damage, at, before - left);
                self.set(
                    standing,
                    at,
                    (self.get(standing, at) & earlier) - left.simd_gt(0).to_vector(),
                );
            }
        }
        if let Some([low, high]) = layout.regained[side as usize] {
            for at in self.vectors() {
                self.add(damage, at, self.get_final(low, at));
                self.add_high_bits(damage[1], at, self.get_final(high, at));
            }
        }
    }

    /// Moves each attempt to its next stage, finds whether it goes on, and chooses those that go on after a win.
    #[inline(always)]
    pub fn advance(&mut self) {
        let (course, [rounds, chosen, _]) = (self.course, further_columns(self.layout));
        // Copies stay in registers, where a store to a column might change the course for all that the compiler knows.
        let (last_stage, most_times) = (course.stages.len() as i32 - 1, course.times);
        let (outlives_death, clock) = (
            -i32::from(course.death.is_some()),
            course.time_limit.zip(Some(course.round_seconds * 1000.0)),
        );
        for at in self.vectors() {
            self.add(pool::ROUNDS, at, self.get_final(rounds, at));
            let time_left = self.time_left(clock, at);
            let (won, lost) =
                (self.ended(FightOutcome::Win, at), self.ended(FightOutcome::Loss, at));
            let mut times = self.get(pool::TIMES, at) + 1;
            if last_stage > 0 {
                let stage = self.get(pool::STAGE, at);
                let stays = !(lost | stage.simd_eq(last_stage));
                self.set(pool::FURTHEST, at, self.get(pool::FURTHEST, at).max(stage));
                self.set(pool::STAGE, at, stays.keep(stage + 1));
                times += stays.to_vector();
            }
            self.set(pool::FIGHTS, at, self.get(pool::FIGHTS, at) + 1);
            self.set(pool::DEATHS, at, self.get(pool::DEATHS, at) - lost.to_vector());
            self.set(pool::TIMES, at, times);
            let survives = won.to_vector() | (lost.to_vector() & outlives_death);
            let time_left = times.simd_lt(most_times).keep(survives & time_left);
            self.set(pool::TIME_LEFT, at, time_left);
            self.set_final(chosen, at, (won & time_left.simd_gt(0)).to_vector());
        }
    }

    /// Gives the standing heroes of the chosen attempts a share of their maximum.
    #[inline(always)]
    pub fn heal(&mut self, share: f64) {
        let [_, chosen, _] = further_columns(self.layout);
        for hero in self.layout.members(Side::Hero) {
            let column = self.layout.health(hero);
            for at in self.vectors() {
                let (health, full) = (self.get_final(column, at), self.standing_maximum(hero, at));
                let amount = match share {
                    1.0 => full,
                    _ => round_lanes(Reals::<S>::from_unsigned(full) * share).to_ints(),
                };
                let restored = amount.min(full - health) & self.get_final(chosen, at);
                self.set_final(column, at, health + restored);
            }
        }
    }

    /// Narrows the choice to the attempts that must rest, and times their rests if these have a rate.
    #[inline(always)]
    pub fn choose_resting(&mut self) {
        let (course, [_, chosen, rested]) = (self.course, further_columns(self.layout));
        let milliseconds = course.rest_per_second.map_or(0.0, |rate| 1000.0 / rate);
        let zero = Reals::<S>::from_unsigned(self.splat(0));
        for at in self.vectors() {
            let (mut health, mut full, mut most_missing) = (zero, zero, zero);
            for hero in self.layout.members(Side::Hero) {
                let left = Reals::<S>::from_unsigned(self.get_final(self.layout.health(hero), at));
                let most = Reals::<S>::from_unsigned(self.standing_maximum(hero, at));
                (health, full) = (health + left, full + most);
                most_missing.0 = most_missing.0.max((most.0 - left.0) / most.0.max(1.0));
                most_missing.1 = most_missing.1.max((most.1 - left.1) / most.1.max(1.0));
            }
            let rests = is_less(health, full * course.rest_below).keep(self.get_final(chosen, at));
            self.set_final(chosen, at, rests);
            self.set_final(rested, at, round_lanes(most_missing * milliseconds).to_ints() & rests);
        }
    }

    /// Lets the time between fights pass, starts the dead afresh with these values, and keeps the hero's side for the
    /// next fight. Lists the lanes of the attempts that are over, and returns how many they are.
    #[inline(always)]
    pub fn carry_over(&mut self, starts: &[i32], over: &mut Cells) -> usize {
        let (course, [_, chosen, rested]) = (self.course, further_columns(self.layout));
        let (mut count, has_limit) = (0, -i32::from(course.time_limit.is_some()));
        let (pause, after_death) = (course.pause, self.splat(course.death.unwrap_or(0)));
        for at in self.vectors() {
            let time_left = self.get(pool::TIME_LEFT, at);
            let (goes_on, lost) = (time_left.simd_gt(0), self.ended(FightOutcome::Loss, at));
            let after_win = self.get_final(rested, at) + pause;
            let paused = goes_on.keep(lost.select(after_death, after_win));
            self.add(pool::PAUSED, at, paused);
            self.set_final(chosen, at, (goes_on & lost).to_vector());
            let is_over = (time_left - (paused & has_limit)).simd_lt(1) & self.holds_attempt(at);
            count = over.append::<S>(count, is_over, lane_numbers(self.simd) + at.0 as i32);
        }
        for (index, (column, &start)) in self.layout.carried().zip(starts).enumerate() {
            for at in self.vectors() {
                let is_afresh = self.get_final(chosen, at).simd_lt(0);
                let value = is_afresh.select(self.splat(start), self.get_final(column, at));
                self.carried[index].set::<S>(at, value);
            }
        }
        count
    }

    /// The milliseconds in which a fight may still start, or 1 if there is no limit. Pauses that stop at a week's limit
    /// fit their low column. `clock` has the limit, and the length of a round.
    #[inline(always)]
    fn time_left(&self, clock: Option<(i32, f64)>, at: At) -> Ints<S> {
        let Some((limit, round)) = clock else { return self.splat(1) };
        let low = Reals::<S>::from_unsigned(self.get(pool::ROUNDS[0], at));
        let high = Reals::<S>::from_unsigned(self.get(pool::ROUNDS[1], at));
        let fought = (high * f64::from(1_u32 << 31) + low) * round;
        let fought = nudged(fought).floor().at_most(limit.into()).to_ints();
        self.splat(limit) - fought - self.get(pool::PAUSED[0], at)
    }

    #[inline(always)]
    fn generator(&self, seed: u64, first: u64, purpose: u32, at: At) -> Xoshiro<S> {
        let attempts = self.get(pool::ATTEMPT, at).cast_unsigned();
        let within =
            [self.get(pool::FIGHTS, at).cast_unsigned(), S::u32s::splat(self.simd, purpose)];
        Xoshiro::for_lanes(self.simd, seed, first, attempts, within)
    }

    /// A hero's maximum health where it stands, and 0 where it has fallen.
    #[inline(always)]
    fn standing_maximum(&self, hero: usize, at: At) -> Ints<S> {
        let full = match self.layout.maximum(hero) {
            Some(column) => self.get_final(column, at),
            None => self.splat(self.layout.starts[hero]),
        };
        self.get_final(self.layout.health(hero), at).simd_gt(0).keep(full)
    }

    /// Adds amounts of either sign.
    #[inline(always)]
    fn add(&mut self, [low, high]: WideColumn, at: At, amounts: Ints<S>) {
        let (sum, sign) = (self.get(low, at) + amounts, amounts >> 31);
        self.set(low, at, sum & i32::MAX);
        // A negative sum is a carry after a rise, and a borrow after a fall.
        if sum.simd_lt(0).any_true() {
            self.add_high_bits(high, at, sign - ((sum >> 31) ^ sign));
        }
    }

    #[inline(always)]
    fn add_high_bits(&mut self, column: Column, at: At, amounts: Ints<S>) {
        self.set(column, at, self.get(column, at) + amounts);
        self.zeros.end = pool::HIGH_BITS;
    }

    #[inline(always)]
    fn ended(&self, outcome: FightOutcome, at: At) -> Mask<S> {
        self.get(pool::OUTCOME, at).simd_eq(outcome.code())
    }

    #[inline(always)]
    fn holds_attempt(&self, at: At) -> Mask<S> {
        lane_numbers(self.simd).simd_lt(self.len as i32 - at.0 as i32)
    }

    #[inline(always)]
    fn vectors(&self) -> impl Iterator<Item = At> + use<S> {
        At::all::<S>(self.len)
    }

    #[inline(always)]
    fn splat(&self, value: i32) -> Ints<S> {
        Ints::<S>::splat(self.simd, value)
    }

    #[inline(always)]
    fn get(&self, column: Column, at: At) -> Ints<S> {
        self.own[column.0].get(self.simd, at)
    }

    #[inline(always)]
    fn set(&mut self, column: Column, at: At, values: Ints<S>) {
        self.own[column.0].set::<S>(at, values);
    }

    #[inline(always)]
    fn get_final(&self, column: Column, at: At) -> Ints<S> {
        self.finals[column.0].get(self.simd, at)
    }

    #[inline(always)]
    fn set_final(&mut self, column: Column, at: At, values: Ints<S>) {
        self.finals[column.0].set::<S>(at, values);
    }
}

/// Raises each value by the rounding tolerance.
#[inline(always)]
fn nudged<S: Simd>(Reals(low, high): Reals<S>) -> Reals<S> {
    Reals(low + slack_lanes::<S>(low), high + slack_lanes::<S>(high))
}

#[inline(always)]
fn is_less<S: Simd>(values: Reals<S>, others: Reals<S>) -> Mask<S> {
    let values = nudged(values);
    values.0.simd_lt(others.0).narrow(values.1.simd_lt(others.1))
}
