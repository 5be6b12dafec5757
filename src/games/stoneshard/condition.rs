//! The conditions of a round's branches.

use fearless_simd::prelude::*;

use super::lane_value::{LaneValue, Threshold};
use crate::engine::{Column, FightSelection, Key, MaskExt, Wave};

/// Tests whether a column's value lies in a range.
#[derive(Clone, Copy, Debug)]
pub(super) struct RangeTest {
    column: Column,
    /// Moves the range to the bottom of `i32`, so that one comparison does for both of its ends.
    shift: i32,
    top: i32,
}

impl RangeTest {
    /// The range runs from `low` up to `high`, and wraps round the end of `i32` if `high` is the lower.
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

    /// Whether it holds in the lane that an [`Observer`](crate::engine::Observer) watches.
    pub fn watched<S: Simd>(self, wave: &Wave<'_, S>) -> bool {
        wave.watched(self.column).wrapping_add(self.shift) <= self.top
    }
}

/// Tests that must all hold, and perhaps a roll to pass.
#[derive(Clone, Debug, Default)]
pub(super) struct BranchCondition {
    pub tests: Vec<RangeTest>,
    /// The first roll of this key, against a [`Threshold`].
    pub roll: Option<(Key, LaneValue)>,
}

impl From<Vec<RangeTest>> for BranchCondition {
    fn from(tests: Vec<RangeTest>) -> Self {
        Self { tests, roll: None }
    }
}

impl BranchCondition {
    pub fn always_holds(&self) -> bool {
        self.tests.is_empty() && self.roll.is_none()
    }

    /// Fills `into` with those of `from` for which the condition holds.
    pub fn choose<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        from: &FightSelection,
        into: &mut FightSelection,
    ) {
        let mut source = from.mask();
        // A pass keeps up to three tests in registers.
        for tests in self.tests.chunks(3) {
            match *tests {
                [a] => select_where([a], source, wave, from, into),
                [a, b] => select_where([a, b], source, wave, from, into),
                _ => select_where([tests[0], tests[1], tests[2]], source, wave, from, into),
            }
            source = into.mask();
        }
        if self.always_holds() {
            select_where([], source, wave, from, into);
        } else if let Some((key, threshold)) = self.roll {
            into.select(
                wave,
                from,
                #[inline(always)]
                move |wave, at| {
                    let roll = wave.draw(key, at).rolls()[0];
                    Threshold::passed(roll, threshold.read(wave, at)).keep(wave.get(source, at))
                },
            );
        }
    }
}

fn select_where<S: Simd, const TESTS: usize>(
    tests: [RangeTest; TESTS],
    source: Column,
    wave: &mut Wave<'_, S>,
    from: &FightSelection,
    into: &mut FightSelection,
) {
    into.select(
        wave,
        from,
        #[inline(always)]
        move |wave, at| {
            let mut selected = wave.get(source, at);
            for test in tests {
                let shifted = wave.get(test.column, at) + test.shift;
                selected = (!shifted.simd_gt(test.top)).keep(selected);
            }
            selected
        },
    );
}
