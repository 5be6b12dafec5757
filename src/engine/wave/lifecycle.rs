//! The life cycle of a wave, which only the engine drives: the two ends of each round, and its timeout.

use fearless_simd::prelude::*;

use super::{Cells, WAVE_FIGHTS, Wave};
use crate::engine::generator::Xoshiro;
use crate::engine::kernel::WaveData;
use crate::engine::lanes::lane_numbers;
use crate::engine::layout::{GENERATOR, HERO_HEALTH, ROUND_WORD};
use crate::engine::{Ints, Layout, RuntimeError, Side};

impl<'a, S: Simd> Wave<'a, S> {
    #[inline(always)]
    pub(in crate::engine) fn new(
        simd: S,
        layout: &'a Layout,
        WaveData { columns, recorder, live, round }: WaveData<'a>,
        last_round: u32,
    ) -> Self {
        Self { simd, layout, columns, recorder, live, round, last_round }
    }

    #[inline(always)]
    pub(in crate::engine) fn take_error(&mut self) -> Option<RuntimeError> {
        self.recorder.error.take()
    }

    #[inline(always)]
    pub(in crate::engine) fn begin_round(&mut self) {
        self.round += 1;
        self.pass(
            #[inline(always)]
            |wave| {
                for cells in &mut wave.columns[HERO_HEALTH.0..][..wave.layout.fighters] {
                    cells.clear_from(wave.live);
                }
                if wave.layout.rolls_by_round {
                    wave.step_generators();
                }
            },
        );
    }

    #[inline(always)]
    fn step_generators(&mut self) {
        for at in self.vectors() {
            let [a, b, c, d] = GENERATOR;
            let mut generator = Xoshiro::<S>([
                self.word(a, at),
                self.word(b, at),
                self.word(c, at),
                self.word(d, at),
            ]);
            self.set(ROUND_WORD, at, generator.next().cast_signed());
            for (column, word) in GENERATOR.into_iter().zip(generator.0) {
                self.set(column, at, word.cast_signed());
            }
        }
    }

    /// Records the fights that this round ended, and takes them out of the wave.
    #[inline(always)]
    pub(in crate::engine) fn end_round(&mut self, ended: &mut Cells) {
        let count = self.pass(
            #[inline(always)]
            |wave| match wave.layout.has_plain_endings {
                true => wave.list_plain_endings(ended),
                false => wave.list_endings(ended),
            },
        );
        self.record(&ended.0[..count], self.round);
        if 0 < count && count < self.live {
            fill_gaps(self.layout, self.columns, &ended.0[..count], self.live);
        }
        self.live -= count;
    }

    /// Lists the lanes of the ended fights, and returns how many they are.
    #[inline(always)]
    fn list_endings(&self, ended: &mut Cells) -> usize {
        let (mut count, mut lanes) = (0, lane_numbers(self.simd));
        for at in self.vectors() {
            let forced = match self.layout.ending {
                Some(column) => self.get(column, at),
                None => Ints::<S>::splat(self.simd, 0),
            };
            let over = self.has_fallen(Side::Hero, at)
                | self.has_fallen(Side::Foe, at)
                | forced.simd_gt(0);
            count = ended.append::<S>(count, over & self.holds_fight(at), lanes);
            lanes += Ints::<S>::LEN as i32;
        }
        count
    }

    /// Does the same with less work, for a duel that only damage ends.
    #[inline(always)]
    fn list_plain_endings(&self, ended: &mut Cells) -> usize {
        let (mut count, mut lanes) = (0, lane_numbers(self.simd));
        for at in self.vectors() {
            let over =
                self.get(HERO_HEALTH, at).min(self.get(self.layout.health(1), at)).simd_eq(0);
            // The remainder removes a bounds check.
            count = ended.append::<S>(count % WAVE_FIGHTS, over, lanes);
            lanes += Ints::<S>::LEN as i32;
        }
        let empty_lanes = self.live.next_multiple_of(Ints::<S>::LEN) - self.live;
        count - empty_lanes
    }

    #[inline(always)]
    pub(in crate::engine) fn time_out(&mut self, rounds: u32) {
        let lanes: Vec<i32> = (0..).take(self.live).collect();
        self.record(&lanes, rounds);
        self.live = 0;
    }

    #[inline(always)]
    fn record(&mut self, lanes: &[i32], rounds: u32) {
        if !lanes.is_empty() {
            self.recorder.record(self.layout, self.columns, lanes, rounds);
        }
    }
}

/// Fills the lane of each ended fight with the last fight. That moves a fight's columns at most once for each ending,
/// where keeping their order would move them all in every round.
#[inline(never)]
fn fill_gaps(layout: &Layout, columns: &mut [Cells], ended: &[i32], live: usize) {
    // Several columns go together, so that each gap is looked up once for them all.
    let (mut lasting, mut some) = (layout.lasting(columns.len()), [0; 8]);
    loop {
        macro_rules! move_all {
            ($($count:literal),*) => {
                match some.iter_mut().zip(&mut lasting).map(|(own, column)| *own = column).count() {
                    $($count => move_lanes::<$count>(columns, &some, ended, live),)*
                    _ => return,
                }
            };
        }
        move_all!(1, 2, 3, 4, 5, 6, 7, 8);
    }
}

fn move_lanes<const N: usize>(columns: &mut [Cells], some: &[usize], ended: &[i32], live: usize) {
    let some: [usize; N] = std::array::from_fn(|index| some[index]);
    let mut columns = columns.get_disjoint_mut(some).expect("they differ");
    for (gap, last) in moves(ended, live) {
        columns.iter_mut().for_each(|cells| cells.0[gap] = cells.0[last]);
    }
}

/// Pairs each gap with the fight that fills it. It starts at the back, so that no ended fight is moved.
#[inline(always)]
pub(in crate::engine) fn moves(ended: &[i32], live: usize) -> impl Iterator<Item = (usize, usize)> {
    let pairs = ended.iter().rev().zip((0..live).rev());
    pairs.map(|(&gap, last)| (gap as usize % WAVE_FIGHTS, last % WAVE_FIGHTS))
}
