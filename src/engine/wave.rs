//! A wave: fights that are all in the same round, held in columns.

mod columns;
mod credit;
mod lifecycle;
mod parked;
pub(super) mod start;

use fearless_simd::prelude::*;

pub(super) use self::columns::Columns;
pub(super) use self::lifecycle::moves;
pub(super) use self::parked::Parked;
use super::dice::{Draw, fine_unit};
use super::generator::Xoshiro;
use super::layout::{GENERATOR, HERO_HEALTH, ROUND_WORD};
use super::recorder::Recorder;
use super::{
    Column, Count, Counter, Ints, Key, LARGEST_BLOCK, Layout, Mask, MemberTotal, Reals, Roll,
    RuntimeError, SelectedVectors, Side, ValueTable,
};

/// This many fights spread the cost of starting a pass, and their columns still fit the first-level cache.
pub(crate) const WAVE_FIGHTS: usize = 1024;

/// A column's storage. The spare block takes the overhang of a store, and keeps columns from lying a multiple of 4 KiB
/// apart, where the processor confuses their loads and stores.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Cells<T = i32>(pub [T; WAVE_FIGHTS + LARGEST_BLOCK]);

impl<T: Copy + Default> Default for Cells<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl Cells {
    pub const ZERO: Self = Self([0; _]);

    /// Zeroes the lanes that may share a block with the last of so many fights.
    #[inline(always)]
    pub fn clear_from(&mut self, fights: usize) {
        self.0[fights..fights + LARGEST_BLOCK].fill(0);
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, at: At) -> Ints<S> {
        Ints::<S>::from_slice(simd, &self.0[at.0..at.0 + Ints::<S>::LEN])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, at: At, values: Ints<S>) {
        values.store_slice(&mut self.0[at.0..at.0 + Ints::<S>::LEN]);
    }

    /// Copies some lanes of another column, to those from `start` on.
    #[inline(always)]
    pub(super) fn gather(&mut self, start: usize, from: &Self, lanes: &[i32]) {
        for (cell, &lane) in self.0[start..].iter_mut().zip(lanes) {
            *cell = from.0[lane as usize % WAVE_FIGHTS];
        }
    }

    /// Stores the chosen lanes from `len` on, and returns the new length.
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, len: usize, chosen: Mask<S>, values: Ints<S>) -> usize {
        values.compress(chosen).store_slice(&mut self.0[len..len + Ints::<S>::LEN]);
        len + chosen.to_bitmask().count_ones() as usize
    }
}

/// Where one vector of fights lies in the columns.
#[derive(Clone, Copy)]
pub(crate) struct At(pub(in crate::engine) usize);

impl At {
    /// The vectors that hold so many fights.
    #[inline(always)]
    pub(super) fn all<S: Simd>(fights: usize) -> impl Iterator<Item = Self> + use<S> {
        // The limit lets the compiler drop the bounds checks.
        (0..fights.min(WAVE_FIGHTS).div_ceil(Ints::<S>::LEN))
            .map(|vector| Self(vector * Ints::<S>::LEN))
    }
}

/// What a game sees of its fights. Lanes past the last fight have no health on either side, so that rules which
/// leave the dead alone need not know of them.
pub(crate) struct Wave<'a, S: Simd> {
    simd: S,
    layout: &'a Layout,
    columns: &'a mut [Cells],
    recorder: &'a mut Recorder,
    live: usize,
    round: u32,
    last_round: u32,
}

/// One side's attempts, hits and crits during one pass.
#[derive(Clone, Copy)]
pub(crate) struct Blows<S: Simd> {
    pub attempts: Count<S>,
    pub hits: Count<S>,
    pub crits: Count<S>,
}

impl<S: Simd> Blows<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { attempts: Count::new(simd), hits: Count::new(simd), crits: Count::new(simd) }
    }
}

impl<S: Simd> Wave<'_, S> {
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.simd
    }

    /// The current round, counted from 1.
    #[inline(always)]
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Whether the fights that this round does not end are timeouts. A game that has something to play for every
    /// fight that ends does so at the close of its round: for those that it has ended, or in this round for all.
    #[inline(always)]
    pub fn is_last_round(&self) -> bool {
        self.round == self.last_round
    }

    #[inline(always)]
    pub fn layout(&self) -> &Layout {
        self.layout
    }

    /// How many fights are still going. They fill the lanes from 0.
    #[inline(always)]
    pub fn fights(&self) -> usize {
        self.live
    }

    /// The vector that holds a lane.
    #[inline(always)]
    pub fn vector_at(lane: usize) -> At {
        At(lane & (WAVE_FIGHTS - Ints::<S>::LEN))
    }

    /// One pass over the fights.
    #[inline(always)]
    pub fn vectors(&self) -> impl Iterator<Item = At> + use<S> {
        At::all::<S>(self.live)
    }

    /// Compiles a pass as a function of its own, which keeps a long round quick to build and its loops in registers.
    /// Mark `body` `#[inline(always)]`.
    ///
    /// A round must give its wave to no other function that is not inlined. Once the wave's address is known elsewhere,
    /// any store to a column might change it, and every loop of the round reads its fields and checks its bounds anew.
    #[inline(always)]
    pub fn pass<R>(&mut self, body: impl FnOnce(&mut Wave<'_, S>) -> R) -> R {
        self.copy().play_pass(body)
    }

    #[inline(never)]
    fn play_pass<R>(&mut self, body: impl FnOnce(&mut Wave<'_, S>) -> R) -> R {
        self.simd.vectorize(
            #[inline(always)]
            || body(&mut self.copy()),
        )
    }

    #[inline(always)]
    fn copy(&mut self) -> Wave<'_, S> {
        Wave { columns: &mut *self.columns, recorder: &mut *self.recorder, ..*self }
    }

    #[inline(always)]
    pub fn get(&self, column: Column, at: At) -> Ints<S> {
        self.columns[column.0].get(self.simd, at)
    }

    #[inline(always)]
    pub fn set(&mut self, column: Column, at: At, values: Ints<S>) {
        self.columns[column.0].set::<S>(at, values);
    }

    #[inline(always)]
    pub(super) fn word(&self, column: Column, at: At) -> S::u32s {
        self.get(column, at).cast_unsigned()
    }

    /// One vector of a column, for scalar code.
    #[inline(always)]
    pub fn lanes_mut(&mut self, column: Column, at: At) -> &mut [i32] {
        &mut self.columns[column.0].0[at.0..at.0 + Ints::<S>::LEN]
    }

    /// Neighbouring columns, for code in which each lane chooses its own.
    #[inline(always)]
    pub fn columns_mut(&mut self, first: Column, count: usize) -> &mut [Cells] {
        &mut self.columns[first.0..first.0 + count]
    }

    /// Two such runs of columns, of which the second must lie after the first.
    #[inline(always)]
    pub fn two_runs_mut(&mut self, runs: [(Column, usize); 2]) -> [&mut [Cells]; 2] {
        let [(first, count), (second, second_count)] = runs;
        let (before, after) = self.columns.split_at_mut(second.0);
        [&mut before[first.0..first.0 + count], &mut after[..second_count]]
    }

    /// Writes the entries that one column indexes to another, or to the same, in the listed vectors and perhaps in
    /// others. An index that is negative or too large gives the last entry.
    #[inline(always)]
    pub fn look_up(&mut self, table: &ValueTable, columns: [Column; 2], listed: &SelectedVectors) {
        self.pass(
            #[inline(always)]
            move |wave| table.look_up(wave.simd, wave.columns, columns, listed),
        );
    }

    /// This round's draw for one action: the same key gives the same rolls.
    #[inline(always)]
    pub fn draw(&self, key: Key, at: At) -> Draw<S> {
        Draw::new([self.word(ROUND_WORD, at), self.word(GENERATOR[Xoshiro::<S>::FRESH], at)], key)
    }

    /// The same with a key for each lane.
    #[inline(always)]
    pub fn draw_each(&self, keys: Ints<S>, at: At) -> Draw<S> {
        let fresh = GENERATOR[Xoshiro::<S>::FRESH];
        Draw::of_each([self.word(ROUND_WORD, at), self.word(fresh, at)], keys)
    }

    /// This round's fine roll for each lane's key. It is for rules that read more of a roll than its place in a narrow range.
    #[inline(always)]
    pub fn fine_unit(&self, keys: Ints<S>, at: At) -> Reals<S> {
        // The generator's first and last words are independent of each other and of the two that make a draw.
        let words = [
            self.word(ROUND_WORD, at),
            self.word(GENERATOR[Xoshiro::<S>::FRESH], at),
            self.word(GENERATOR[0], at),
            self.word(GENERATOR[3], at),
        ];
        fine_unit::<S>(words, keys)
    }

    #[inline(always)]
    pub fn add_blows(&mut self, side: Side, blows: Blows<S>) {
        self.add_blow_counts(
            side,
            [blows.attempts.total(), blows.hits.total(), blows.crits.total()],
        );
    }

    #[inline(always)]
    pub fn add_blow_counts(&mut self, side: Side, [attempts, hits, crits]: [u128; 3]) {
        let tally = self.recorder.side(side);
        tally.attempts += attempts;
        tally.hits += hits;
        tally.crits += crits;
    }

    #[inline(always)]
    pub fn add(&mut self, counter: Counter, amount: u128) {
        self.recorder.played.tally.counters[counter.0] += amount;
    }

    /// Adds to what a fighter has dealt, taken or healed. Call it only if [`Layout::tallies_members`].
    #[inline(always)]
    pub fn add_to_member(&mut self, fighter: usize, total: MemberTotal, amount: u128) {
        let side = self.layout.side_of(fighter);
        let position = fighter - self.layout.members(side).start;
        self.recorder.side(side).members[position][total as usize] += amount;
    }

    /// Abandons the wave, and the game should end its round at once. The engine then plays ever fewer fights to
    /// find the lowest that fails, so the error need only describe the first lane.
    pub fn fail(&mut self, error: RuntimeError) {
        self.recorder.error = Some(error);
    }

    /// Records health that a side got back. Damage is not summed blow by blow: it is the health missing at the end
    /// plus all that was recorded here. Games reach this through [`Self::heal`].
    #[inline(always)]
    pub fn note_regained(&mut self, side: Side, at: At, amounts: Ints<S>) {
        let [low, high] =
            self.layout.regained[side as usize].expect("the layout allows this side to heal");
        let sum = self.get(low, at) + amounts;
        self.set(low, at, sum & i32::MAX);
        self.set(high, at, self.get(high, at) - (sum >> 31));
    }

    /// Records that the health of one of a side was set, up or down, which is neither damage nor healing. The caller
    /// stores the health. `before` and `after` are equal where nothing is set.
    #[inline(always)]
    pub fn note_set_health(&mut self, side: Side, at: At, [before, after]: [Ints<S>; 2]) {
        let [low, high] =
            self.layout.regained[side as usize].expect("the layout allows setting this health");
        let change = after - before;
        let (sum, sign) = (self.get(low, at) + change, change >> 31);
        self.set(low, at, sum & i32::MAX);
        // A negative sum is a carry after a rise, and a borrow after a fall.
        self.set(high, at, self.get(high, at) - (((sum >> 31) ^ sign) - sign));
    }

    /// Does the same for the change in one lane.
    #[inline(always)]
    pub fn note_set_health_in(&mut self, side: Side, lane: usize, change: i32) {
        let [low, high] =
            self.layout.regained[side as usize].expect("the layout allows setting this health");
        let sum = i64::from(self.columns[low.0].0[lane]) + i64::from(change);
        self.columns[low.0].0[lane] = sum as i32 & i32::MAX;
        self.columns[high.0].0[lane] += (sum >> 31) as i32;
    }

    /// Returns how much of `amounts` fits between `health` and `full`, and records it as regained. The caller adds it
    /// to the health, wherever it keeps that. `amounts` are 0 where nobody heals. Healing from 0 revives.
    #[inline(always)]
    pub fn heal(
        &mut self,
        side: Side,
        at: At,
        [health, full]: [Ints<S>; 2],
        amounts: Ints<S>,
    ) -> Ints<S> {
        let restored = amounts.min(full - health);
        self.note_regained(side, at, restored);
        restored
    }

    /// A column's value in the lane that an [`Observer`](super::Observer) watches.
    pub fn watched(&self, column: Column) -> i32 {
        self.columns[column.0].0[0]
    }

    /// A key's rolls in the vector that holds the watched lane.
    pub fn watched_rolls(&self, key: Key) -> [Roll<S>; 4] {
        self.draw(key, At(0)).rolls()
    }

    /// Every fighter's health in the lane that an [`Observer`](super::Observer) watches.
    pub fn watched_healths(&self) -> Vec<u32> {
        self.healths().iter().map(|cells| cells.0[0].cast_unsigned()).collect()
    }

    #[inline(always)]
    fn healths(&self) -> &[Cells] {
        &self.columns[HERO_HEALTH.0..][..self.layout.fighters]
    }
}
