//! A wave: fights that are all in the same round, held in columns.

use fearless_simd::prelude::*;

use super::dice::Draw;
use super::generator::Xoshiro;
use super::lanes::lane_numbers;
use super::layout::{GENERATOR, HERO_HEALTH, ROUND_WORD};
use super::ledger::{Ending, Ledger};
use super::{Breakdown, Column, Count, Counter, Ints, Key, Layout, Mask, Roll, Side};

/// Enough to spread the cost of starting a pass, and few enough that its columns stay in the first-level cache.
pub(super) const WAVE_FIGHTS: usize = 1024;

/// A column's storage. The spare vector takes the overhang of a compressed store, and keeps columns from lying a
/// multiple of 4 KiB apart, where the processor confuses their loads and stores.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Cells(pub [i32; WAVE_FIGHTS + 16]);

impl Cells {
    pub const ZERO: Self = Self([0; _]);

    /// Stores the chosen lanes from `len` on, and returns the new length.
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, len: usize, chosen: Mask<S>, values: Ints<S>) -> usize {
        values.compress(chosen).store_slice(&mut self.0[len..len + Ints::<S>::LEN]);
        len + chosen.to_bitmask().count_ones() as usize
    }
}

/// Where one vector of fights lies in the columns.
#[derive(Clone, Copy)]
pub(crate) struct At(pub(super) usize);

/// What a game sees of its fights. Lanes past the last fight have no health on either side, so that rules which
/// leave the dead alone need not know of them.
pub(crate) struct Wave<'a, S: Simd> {
    simd: S,
    layout: &'a Layout,
    columns: &'a mut [Cells],
    ledger: &'a mut Ledger,
    first_fight: u64,
    live: usize,
    round: u32,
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

    /// From 1.
    #[inline(always)]
    pub fn round(&self) -> u32 {
        self.round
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
        // The limit lets the compiler drop the bounds checks.
        (0..self.live.min(WAVE_FIGHTS).div_ceil(Ints::<S>::LEN))
            .map(|vector| At(vector * Ints::<S>::LEN))
    }

    /// Compiles a pass as a function of its own, which keeps a long round quick to build and its loops in registers.
    /// Mark `body` `#[inline(always)]`.
    #[inline(never)]
    pub fn pass<R>(&mut self, body: impl FnOnce(&mut Wave<'_, S>) -> R) -> R {
        self.simd.vectorize(
            #[inline(always)]
            // A copy of its own, which the compiler knows that no store to a column can change.
            || body(&mut Wave { columns: &mut *self.columns, ledger: &mut *self.ledger, ..*self }),
        )
    }

    #[inline(always)]
    pub fn get(&self, column: Column, at: At) -> Ints<S> {
        Ints::<S>::from_slice(self.simd, &self.columns[column.0].0[at.0..at.0 + Ints::<S>::LEN])
    }

    #[inline(always)]
    pub fn set(&mut self, column: Column, at: At, values: Ints<S>) {
        values.store_slice(&mut self.columns[column.0].0[at.0..at.0 + Ints::<S>::LEN]);
    }

    #[inline(always)]
    pub(super) fn cells(&mut self, column: Column) -> &mut Cells {
        &mut self.columns[column.0]
    }

    /// This round's draw for one action: the same key gives the same rolls.
    #[inline(always)]
    pub fn draw(&self, key: Key, at: At) -> Draw<S> {
        Draw::new([self.word(ROUND_WORD, at), self.word(GENERATOR[Xoshiro::<S>::FRESH], at)], key)
    }

    #[inline(always)]
    pub fn add_blows(&mut self, side: Side, blows: Blows<S>) {
        let tally = &mut self.ledger.tally.sides[side as usize];
        tally.attempts += blows.attempts.total();
        tally.hits += blows.hits.total();
        tally.crits += blows.crits.total();
    }

    #[inline(always)]
    pub fn add(&mut self, counter: Counter, amount: u128) {
        self.ledger.tally.counters[counter.0] += amount;
    }

    /// Gives up on the wave, and the game should end its round at once. The engine then plays ever fewer fights to
    /// find the lowest that breaks down, so the account need only be true of the first lane.
    pub fn break_down(&mut self, breakdown: Breakdown) {
        self.ledger.breakdown = Some(breakdown);
    }

    /// Whether [`sample_blows`](Self::sample_blows) keeps anything of these fights. If not, skip it: it is not free.
    #[inline(always)]
    pub fn is_sampled(&self) -> bool {
        self.ledger.is_sampling()
    }

    /// Reports the size of each landed blow, after defences and before it is cut to the target's health.
    #[inline(always)]
    pub fn sample_blows(&mut self, side: Side, landed: Mask<S>, amounts: Ints<S>) {
        self.ledger.sample_blows::<S>(side, landed, amounts);
    }

    /// Reports health that a side got back. Damage is not summed blow by blow: it is the health missing at the end
    /// plus all that was reported here.
    #[inline(always)]
    pub fn note_regained(&mut self, side: Side, at: At, amounts: Ints<S>) {
        let [low, high] =
            self.layout.regained[side as usize].expect("the layout allows this side to heal");
        let sum = self.get(low, at) + amounts;
        self.set(low, at, sum & i32::MAX);
        self.set(high, at, self.get(high, at) - (sum >> 31));
    }

    /// A column's value in the lane that an [`Observer`](super::Observer) watches.
    pub fn watched(&self, column: Column) -> i32 {
        self.columns[column.0].0[0]
    }

    /// The same for the rolls of a key.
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

/// The life of a wave, which only the engine drives.
impl<'a, S: Simd> Wave<'a, S> {
    /// Storage for the waves of a batch. A last column numbers the fights, where their records are kept.
    pub(super) fn storage(layout: &Layout, ledger: &Ledger) -> Vec<Cells> {
        vec![Cells::ZERO; layout.columns() + usize::from(ledger.records.is_some())]
    }

    #[inline(always)]
    pub(super) fn start(
        simd: S,
        layout: &'a Layout,
        columns: &'a mut [Cells],
        ledger: &'a mut Ledger,
        seed: u64,
        fights: std::ops::Range<u64>,
    ) -> Self {
        let live = (fights.end - fights.start) as usize;
        let mut wave =
            Self { simd, layout, columns, ledger, first_fight: fights.start, live, round: 0 };
        for at in wave.vectors() {
            let mut generator = Xoshiro::for_fights(simd, seed, fights.start + at.0 as u64);
            // Keys multiply this word for a whole fight under `Luck`. Were it 0, or nearly all trailing zeros, a few
            // fights in a billion would roll the same numbers over and over.
            generator.0[0] |= u32::from(!layout.rolls_by_round);
            wave.set_generator(at, generator);
        }
        for (cells, &start) in wave.columns[HERO_HEALTH.0..].iter_mut().zip(&layout.starts) {
            cells.0[..live].fill(start);
        }
        if let Some(numbers) = wave.columns.get_mut(layout.columns()) {
            (0..).zip(&mut numbers.0[..live]).for_each(|(number, cell)| *cell = number);
        }
        wave
    }

    #[inline(always)]
    pub(super) fn is_over(&self) -> bool {
        self.live == 0
    }

    #[inline(always)]
    pub(super) fn take_breakdown(&mut self) -> Option<Breakdown> {
        self.ledger.breakdown.take()
    }

    #[inline(always)]
    pub(super) fn begin_round(&mut self) {
        self.round += 1;
        for cells in &mut self.columns[HERO_HEALTH.0..][..self.layout.fighters] {
            cells.0[self.live..self.live + Ints::<S>::LEN].fill(0);
        }
        if !self.layout.rolls_by_round {
            return;
        }
        for at in self.vectors() {
            let [a, b, c, d] = GENERATOR;
            let mut generator = Xoshiro::<S>([
                self.word(a, at),
                self.word(b, at),
                self.word(c, at),
                self.word(d, at),
            ]);
            self.set(ROUND_WORD, at, generator.next().cast_signed());
            self.set_generator(at, generator);
        }
    }

    /// Books the fights that this round ended, and fills each gap with the last fight. That moves a fight's columns
    /// at most once for each ending, where closing ranks would move them all in every round.
    #[inline(always)]
    pub(super) fn end_round(&mut self, ended: &mut Cells) {
        let (mut count, mut lanes) = (0, lane_numbers(self.simd));
        let (first_foe, fighters) = (self.layout.health(1), self.layout.fighters);
        for at in self.vectors() {
            let mut foes_health = self.get(first_foe, at);
            for foe in 2..fighters {
                foes_health |= self.get(self.layout.health(foe), at);
            }
            let over = self.get(HERO_HEALTH, at).min(foes_health).simd_eq(0);
            count = ended.append::<S>(count, over, lanes);
            lanes += Ints::<S>::LEN as i32;
        }
        let empty_lanes = self.live.next_multiple_of(Ints::<S>::LEN) - self.live;
        let ended = &ended.0[..count - empty_lanes];
        self.book(ended, Ending::Decided(self.round));
        let common = self.columns[GENERATOR[0].0..]
            .first_chunk_mut::<6>()
            .expect("a generator and two healths");
        // The columns that every game has go together, so that their loop unrolls.
        for (gap, last) in moves(ended, self.live) {
            common.iter_mut().for_each(|cells| cells.0[gap] = cells.0[last]);
        }
        let numbers = self.layout.columns()..self.columns.len();
        for column in self.layout.kept.iter().map(|column| column.0).chain(numbers) {
            let cells = &mut self.columns[column].0;
            moves(ended, self.live).for_each(|(gap, last)| cells[gap] = cells[last]);
        }
        self.live -= ended.len();
    }

    #[inline(always)]
    pub(super) fn time_out(&mut self) {
        let lanes: Vec<i32> = (0..).take(self.live).collect();
        self.book(&lanes, Ending::TimedOut);
        self.live = 0;
    }

    #[inline(always)]
    fn book(&mut self, lanes: &[i32], ending: Ending) {
        if !lanes.is_empty() {
            self.ledger.book(self.layout, self.columns, self.first_fight, lanes, ending);
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, column: Column, at: At) -> S::u32s {
        self.get(column, at).cast_unsigned()
    }

    #[inline(always)]
    fn set_generator(&mut self, at: At, generator: Xoshiro<S>) {
        for (column, word) in GENERATOR.into_iter().zip(generator.0) {
            self.set(column, at, word.cast_signed());
        }
    }
}

/// Each gap, and the fight that fills it. From the back, so that the fight that moves is never one that has ended.
#[inline(always)]
fn moves(ended: &[i32], live: usize) -> impl Iterator<Item = (usize, usize)> {
    let pairs = ended.iter().rev().zip((0..live).rev());
    pairs.map(|(&gap, last)| (gap as usize % WAVE_FIGHTS, last % WAVE_FIGHTS))
}
