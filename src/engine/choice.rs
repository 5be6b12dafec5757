//! Choosing some of a wave's fights, so that what is rare costs little.

use fearless_simd::prelude::*;

use super::wave::WAVE_FIGHTS;
use super::{At, Column, Ints, Key, MaskExt, Operand, Threshold, Wave};

/// With the narrowest vectors.
const MOST_VECTORS: usize = WAVE_FIGHTS / 4;

/// Some of a wave's fights. A pass visits only the vectors that hold one, from a list, so it has no branch to
/// mispredict.
pub(crate) struct Chosen {
    /// All ones in a chosen lane and 0 in another, but only in the listed vectors.
    mask: Column,
    vectors: [u8; MOST_VECTORS],
    len: usize,
}

impl Chosen {
    /// `all_ones` is a column that holds just that.
    pub(super) fn everyone<S: Simd>(wave: &Wave<'_, S>, all_ones: Column) -> Self {
        let vectors = std::array::from_fn(|vector| vector as u8);
        Self { mask: all_ones, vectors, len: wave.vectors().count() }
    }

    pub(super) fn nobody(mask: Column) -> Self {
        Self { mask, vectors: [0; _], len: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One pass over the vectors that hold a chosen fight.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> impl Iterator<Item = At> {
        // The remainder lets the compiler drop the bounds checks.
        let at = |&vector: &u8| At(usize::from(vector) * Ints::<S>::LEN % WAVE_FIGHTS);
        self.vectors[..self.len].iter().map(at)
    }

    /// The column that is all ones for a chosen fight, and 0 for its neighbours.
    #[inline(always)]
    pub fn mask(&self) -> Column {
        self.mask
    }

    /// Whether the fight that an [`Observer`](super::Observer) watches is among them.
    pub fn is_watched<S: Simd>(&self, wave: &Wave<'_, S>) -> bool {
        self.len > 0 && self.vectors[0] == 0 && wave.watched(self.mask) != 0
    }
}

/// That a column's value lies in a range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Test {
    column: Column,
    /// Moves the range to the bottom of `i32`, so that one comparison does for both of its ends.
    shift: i32,
    top: i32,
}

impl Test {
    /// From `low` up to `high`, round the end of `i32` if need be.
    fn within(column: Column, low: i32, high: i32) -> Self {
        let shift = i32::MIN.wrapping_sub(low);
        Self { column, shift, top: high.wrapping_add(shift) }
    }

    pub fn is(column: Column, value: i32) -> Self {
        Self::within(column, value, value)
    }

    pub fn nonzero(column: Column) -> Self {
        Self::within(column, 1, -1)
    }

    pub fn at_least(column: Column, least: i32) -> Self {
        Self::within(column, least, i32::MAX)
    }

    pub fn at_most(column: Column, most: i32) -> Self {
        Self::within(column, i32::MIN, most)
    }

    /// Whether it holds in the lane that an [`Observer`](super::Observer) watches.
    pub fn watched<S: Simd>(self, wave: &Wave<'_, S>) -> bool {
        wave.watched(self.column).wrapping_add(self.shift) <= self.top
    }
}

/// Tests that must all hold, and perhaps a roll to pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Condition {
    pub tests: Vec<Test>,
    /// The first roll of this key, against a [`Threshold`].
    pub roll: Option<(Key, Operand)>,
}

impl From<Vec<Test>> for Condition {
    fn from(tests: Vec<Test>) -> Self {
        Self { tests, roll: None }
    }
}

impl Condition {
    pub(super) fn always_holds(&self) -> bool {
        self.tests.is_empty() && self.roll.is_none()
    }

    /// Fills `into` with those of `from` for which the condition holds.
    pub(super) fn choose<S: Simd>(&self, wave: &mut Wave<'_, S>, from: &Chosen, into: &mut Chosen) {
        // A pass keeps up to three tests in registers. Any others have passes of their own first.
        let (mut source, mut tests) = (from.mask, self.tests.as_slice());
        while let Some((&first, rest)) = tests.split_first_chunk::<3>()
            && !rest.is_empty()
        {
            sift(first, None, source, wave, from, into);
            (source, tests) = (into.mask, rest);
        }
        match *tests {
            [] => sift([], self.roll, source, wave, from, into),
            [a] => sift([a], self.roll, source, wave, from, into),
            [a, b] => sift([a, b], self.roll, source, wave, from, into),
            [a, b, c, ..] => sift([a, b, c], self.roll, source, wave, from, into),
        }
    }
}

fn sift<S: Simd, const TESTS: usize>(
    tests: [Test; TESTS],
    roll: Option<(Key, Operand)>,
    source: Column,
    wave: &mut Wave<'_, S>,
    from: &Chosen,
    into: &mut Chosen,
) {
    wave.pass(
        #[inline(always)]
        move |wave| {
            let (tests, roll, mask, mut len) = (tests, roll, into.mask, 0);
            for at in from.vectors::<S>() {
                let mut chosen = wave.get(source, at);
                if let Some((key, threshold)) = roll {
                    let roll = wave.draw(key, at).rolls()[0];
                    chosen = Threshold::passed(roll, threshold.read(wave, at)).keep(chosen);
                }
                for test in tests {
                    let shifted = wave.get(test.column, at) + test.shift;
                    chosen = (!shifted.simd_gt(test.top)).keep(chosen);
                }
                wave.set(mask, at, chosen);
                into.vectors[len % MOST_VECTORS] = (at.0 / Ints::<S>::LEN) as u8;
                len += usize::from(chosen.simd_lt(0).any_true());
            }
            into.len = len;
        },
    );
}

/// Takes the fights of `part` out of `whole`, which they were chosen from.
pub(super) fn remove<S: Simd>(wave: &mut Wave<'_, S>, whole: &Chosen, part: &Chosen) {
    wave.pass(
        #[inline(always)]
        |wave| {
            let (left, taken) = (whole.mask, part.mask);
            for at in part.vectors::<S>() {
                wave.set(left, at, wave.get(left, at) ^ wave.get(taken, at));
            }
        },
    );
}
