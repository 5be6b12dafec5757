//! The results of up to a wave of fights or attempts, and what they add to a tally.
//!
//! The loops are plain, and are left to the compiler to vectorise. Call them with an instruction set chosen.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::engine::simd::with_simd;
use crate::engine::simulation::{Batch, Played, Purpose};
use crate::engine::wave::{Cells, WAVE_FIGHTS};
use crate::engine::{FightOutcome, FightRecord, Histogram, Ints, MemberTotal, Side};

/// A health or a damage of one fight. Most fit 32 bits even when summed over a wave, and are then twice as fast.
pub(in crate::engine) trait Amount:
    Copy + Default + PartialEq + From<u32> + Into<u64>
{
    const MOST: u64;

    /// Keeps only the bits that fit.
    fn from_u64(value: u64) -> Self;

    /// Takes the low 31 bits, and the signed rest.
    #[inline(always)]
    fn from_wide(low: i32, high: i32) -> Self {
        Self::from_u64((i64::from(high) << 31 | i64::from(low)).cast_unsigned())
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self::from_u64(u64::wrapping_add(self.into(), other.into()))
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        Self::from_u64(u64::wrapping_sub(self.into(), other.into()))
    }

    fn sum(values: impl Iterator<Item = Self>) -> u128;
    fn sum_and_squares(values: &[Self]) -> [u128; 2];

    /// Counts the values that come with `true`.
    fn count_in(
        histogram: &mut Histogram,
        level: Level,
        values: impl Iterator<Item = (Self, bool)> + Clone,
    );
}

impl Amount for u32 {
    const MOST: u64 = Self::MAX as u64 / WAVE_FIGHTS as u64;

    #[inline(always)]
    fn from_u64(value: u64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn sum(values: impl Iterator<Item = Self>) -> u128 {
        values.fold(0, Self::wrapping_add).into()
    }

    #[inline(always)]
    fn sum_and_squares(values: &[Self]) -> [u128; 2] {
        let (mut sum, mut squares) = (0_u32, 0_u64);
        for &value in values {
            sum = sum.wrapping_add(value);
            squares = squares.wrapping_add(u64::from(value).wrapping_mul(value.into()));
        }
        [sum.into(), squares.into()]
    }

    #[inline(always)]
    fn count_in(
        histogram: &mut Histogram,
        level: Level,
        values: impl Iterator<Item = (Self, bool)> + Clone,
    ) {
        let (mut lanes, mut len) = (Cells::ZERO, 0);
        for (lane, (value, is_counted)) in lanes.0.iter_mut().zip(values) {
            (*lane, len) = (if is_counted { value.cast_signed() } else { -1 }, len + 1);
        }
        histogram.add_lanes(level, &mut lanes, len);
    }
}

impl Amount for u64 {
    const MOST: u64 = Self::MAX;

    #[inline(always)]
    fn from_u64(value: u64) -> Self {
        value
    }

    fn sum(values: impl Iterator<Item = Self>) -> u128 {
        values.map(u128::from).sum()
    }

    fn sum_and_squares(values: &[Self]) -> [u128; 2] {
        let squares = values.iter().fold(0, |sum, &it| u128::from(it).pow(2).saturating_add(sum));
        [Self::sum(values.iter().copied()), squares]
    }

    fn count_in(
        histogram: &mut Histogram,
        _: Level,
        values: impl Iterator<Item = (Self, bool)> + Clone,
    ) {
        histogram.add_all(values.filter_map(|(value, is_counted)| is_counted.then_some(value)));
    }
}

/// There are buffers for amounts of either size.
pub(in crate::engine) type ResultBuffers = (FightResults<u32>, FightResults<u64>);

/// What a batch says of the use of its results.
#[derive(Clone, Copy)]
pub(in crate::engine) struct ResultSettings {
    pub level: Level,
    first_fight: u64,
    /// The fights below this offset fill the histograms of damage.
    sampled: i32,
    keeps_outcomes: bool,
    keeps_records: bool,
}

impl ResultSettings {
    pub fn of(batch: &Batch<'_>) -> Self {
        let sampled = batch.settings.damage_fights.saturating_sub(batch.fights.start);
        Self {
            level: batch.level,
            first_fight: batch.fights.start,
            sampled: sampled.try_into().unwrap_or(i32::MAX),
            keeps_outcomes: batch.purpose == Purpose::Sample,
            keeps_records: batch.purpose == Purpose::Records,
        }
    }
}

/// Each pair is indexed by [`Side`]. The buffers are used again for the next fights.
#[derive(Default)]
pub(in crate::engine) struct FightResults<T> {
    /// These are [codes](FightOutcome::code).
    pub outcomes: Vec<i32>,
    pub health: [Vec<T>; 2],
    /// A side's maximum health is a fixed part, and one that varies unless that is empty.
    pub full_health: [(u64, Vec<T>); 2],
    /// This is the health that the side has removed.
    pub damage: [Vec<T>; 2],
}

impl<T: Amount> FightResults<T> {
    /// Makes room for so many fights, whose values are left as they happen to be.
    #[inline(always)]
    pub fn resize(&mut self, len: usize) {
        self.outcomes.resize(len, 0);
        for values in self.health.iter_mut().chain(&mut self.damage) {
            values.resize(len, T::default());
        }
        for (fixed, varying) in &mut self.full_health {
            *fixed = 0;
            varying.clear();
        }
    }

    /// Adds a member of a side, whose maximum is in these values, or else fixed. Returns its totals.
    #[inline(always)]
    pub fn add_member(
        &mut self,
        (side, position): (Side, usize),
        healths: &[i32],
        (maximums, fixed): (Option<&[i32]>, u64),
    ) -> [(MemberTotal, u128); 3] {
        let [stood, left] = add_values(&mut self.health[side as usize], healths, position > 0);
        let (len, (all_fixed, varying)) =
            (self.outcomes.len(), &mut self.full_health[side as usize]);
        let full = match maximums {
            Some(maximums) => {
                varying.resize(len, T::default());
                add_values(varying, maximums, true)[1]
            }
            None => {
                *all_fixed += fixed;
                u128::from(fixed) * len as u128
            }
        };
        [
            (MemberTotal::Survivals, stood),
            (MemberTotal::HealthLeft, left),
            (MemberTotal::FullHealth, full),
        ]
    }

    #[inline(always)]
    pub fn exchange_sides(&mut self) {
        let [win, loss] = [FightOutcome::Win, FightOutcome::Loss].map(FightOutcome::code);
        for code in &mut self.outcomes {
            *code = if *code <= loss { win + loss - *code } else { *code };
        }
        self.health.reverse();
        self.full_health.reverse();
        self.damage.reverse();
    }

    /// Sums a side's health and its maximum, over the fights that had an outcome. `fights` counts those.
    #[inline(always)]
    pub fn health_after(&self, outcome: FightOutcome, fights: u64, side: Side) -> [u128; 2] {
        let own = |(&code, &value)| if outcome.code() == code { value } else { T::default() };
        let (fixed, varying) = &self.full_health[side as usize];
        let left = T::sum(self.outcomes.iter().zip(&self.health[side as usize]).map(own));
        [
            left,
            u128::from(*fixed) * u128::from(fights)
                + T::sum(self.outcomes.iter().zip(varying).map(own)),
        ]
    }

    /// Adds the damage and the hero's health, and keeps what the batch asks for of each fight. `offsets` count from its
    /// first fight, and may be missing unless its purpose needs them.
    #[inline(always)]
    pub fn add_to(
        &self,
        played: &mut Played,
        settings: ResultSettings,
        (offsets, wins): (&[i32], u64),
        rounds: impl Iterator<Item = u64>,
    ) {
        let (tally, win) = (&mut played.tally, FightOutcome::Win);
        let won =
            self.health[0].iter().zip(&self.outcomes).map(|(&it, &code)| (it, code == win.code()));
        T::count_in(&mut tally.health_left, settings.level, won);
        let [left, full] = self.health_after(win, wins, Side::Hero);
        tally.health_left_total += left;
        tally.full_health_shortfall += u128::from(tally.full_health) * u128::from(wins) - full;
        for (side, damage) in tally.sides.iter_mut().zip(&self.damage) {
            let [sum, squares] = T::sum_and_squares(damage);
            side.damage += sum;
            let squared = &mut side.health.get_or_insert_default().squared_damage;
            *squared = squared.saturating_add(squares);
            if settings.sampled > 0 {
                let sampled =
                    damage.iter().zip(offsets).map(|(&it, &at)| (it, at < settings.sampled));
                T::count_in(&mut side.damage_per_fight, settings.level, sampled);
            }
        }
        if settings.keeps_outcomes {
            list_by_outcome(settings.level, [offsets, &self.outcomes], &mut played.by_outcome);
        }
        if settings.keeps_records {
            let fights = offsets.iter().map(|&offset| settings.first_fight + offset as u64);
            played.records.extend(fights.zip(rounds).enumerate().map(|it| self.record(it)));
        }
    }

    fn record(&self, (index, (fight, rounds)): (usize, (u64, u64))) -> FightRecord {
        let (fixed, varying) = &self.full_health[Side::Hero as usize];
        FightRecord {
            fight,
            outcome: FightOutcome::from_code(self.outcomes[index]).expect("it has an outcome"),
            rounds,
            hero_health: self.health[Side::Hero as usize][index].into(),
            hero_full_health: fixed + varying.get(index).map_or(0, |&it| it.into()),
            damage: self.damage.each_ref().map(|damage| damage[index].into()),
        }
    }
}

/// Appends each fight's offset to the list of its outcome.
fn list_by_outcome(level: Level, fights: [&[i32]; 2], lists: &mut [Vec<i32>; 4]) {
    let mut left = fights[1].len();
    for (outcome, list) in FightOutcome::ALL.into_iter().zip(lists) {
        if left > 0 {
            left -= with_simd!(level, simd => simd.vectorize(
                #[inline(always)]
                || append_where(simd, fights, outcome.code(), list)
            ));
        }
    }
}

/// Appends the values that come with a code, and returns how many they are.
#[inline(always)]
fn append_where<S: Simd>(
    simd: S,
    [values, codes]: [&[i32]; 2],
    code: i32,
    to: &mut Vec<i32>,
) -> usize {
    let (mut chosen, mut len, before) = (Cells::ZERO, 0, to.len());
    let [mut values, mut codes] = [values, codes].map(|it| it.chunks_exact(Ints::<S>::LEN));
    for (values, codes) in values.by_ref().zip(codes.by_ref()) {
        let is_chosen = Ints::<S>::from_slice(simd, codes).simd_eq(code);
        len = chosen.append::<S>(len, is_chosen, Ints::<S>::from_slice(simd, values));
    }
    to.extend_from_slice(&chosen.0[..len]);
    let last = values.remainder().iter().zip(codes.remainder());
    to.extend(last.filter(|it| *it.1 == code).map(|it| it.0));
    to.len() - before
}

/// Adds values that are not negative to each fight's sum, or else starts it. Returns how many are not 0, and their total.
#[inline(always)]
fn add_values<T: Amount>(sums: &mut [T], values: &[i32], keeps_sums: bool) -> [u128; 2] {
    let (mut count, mut total) = (0_u32, T::default());
    for (sum, &value) in sums.iter_mut().zip(values) {
        let (earlier, amount) =
            (if keeps_sums { *sum } else { T::default() }, T::from(value.cast_unsigned()));
        (*sum, total) = (earlier.wrapping_add(amount), total.wrapping_add(amount));
        count = count.wrapping_add(u32::from(value != 0));
    }
    [count.into(), total.into().into()]
}
