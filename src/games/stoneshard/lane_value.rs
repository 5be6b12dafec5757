//! Numbers and chances that may differ from fight to fight.

use fearless_simd::prelude::*;

use crate::engine::{At, Column, Ints, Mask, OUTCOMES, Roll, Wave};

/// A number that is the same in every fight, or each fight's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LaneValue {
    Fixed(i32),
    Column(Column),
}

impl LaneValue {
    #[inline(always)]
    pub fn read<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        match self {
            Self::Fixed(value) => Ints::<S>::splat(wave.simd(), value),
            Self::Column(column) => wave.get(column, at),
        }
    }

    /// Its value in the lane that an [`Observer`](crate::engine::Observer) watches.
    pub fn watched<S: Simd>(self, wave: &Wave<'_, S>) -> i32 {
        match self {
            Self::Fixed(value) => value,
            Self::Column(column) => wave.watched(column),
        }
    }
}

impl From<i32> for LaneValue {
    fn from(value: i32) -> Self {
        Self::Fixed(value)
    }
}

/// A probability that fits a column: the bits of the single-precision bound that a centred roll must stay below.
///
/// It is right to 2^-24, and the infinities make never and always exact.
pub(super) struct Threshold;

impl Threshold {
    pub const NEVER: i32 = f32::NEG_INFINITY.to_bits().cast_signed();
    pub const ALWAYS: i32 = f32::INFINITY.to_bits().cast_signed();

    /// A probability this close to 0 or 1 is taken for it, since `100.1 - 0.1` is not exactly 100.
    const NOISE: f64 = 1e-12;

    pub fn of(probability: f64) -> i32 {
        if probability <= Self::NOISE {
            Self::NEVER
        } else if probability >= 1.0 - Self::NOISE {
            Self::ALWAYS
        } else {
            (((probability - 0.5) * OUTCOMES) as f32).to_bits().cast_signed()
        }
    }

    pub fn probability(threshold: i32) -> f64 {
        let bound = f64::from(f32::from_bits(threshold.cast_unsigned()));
        (bound / OUTCOMES + 0.5).clamp(0.0, 1.0)
    }

    #[inline(always)]
    pub fn passed<S: Simd>(roll: Roll<S>, thresholds: Ints<S>) -> Mask<S> {
        roll.centred().simd_lt(thresholds.cast_unsigned().bitcast::<S::f32s>())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, i32x4};

    use super::*;

    fn passes(roll: i32, probability: f64) -> bool {
        let simd = Fallback::new();
        let thresholds = i32x4::splat(simd, Threshold::of(probability));
        Threshold::passed(Roll::fixed(simd, roll), thresholds).test(0)
    }

    #[test]
    fn never_and_always_are_exact() {
        for roll in [i32::MIN, -1, 0, i32::MAX] {
            assert!(passes(roll, (100.1 - 0.1) / 100.0) && passes(roll, 7.0));
            assert!(!passes(roll, 0.1 + 0.2 - 0.3) && !passes(roll, -7.0));
        }
    }

    #[test]
    fn the_last_roll_to_pass_lies_where_the_chance_puts_it() {
        for probability in [1e-6, 0.01, 0.37, 0.5, 0.9, 0.999_999] {
            let edge = ((probability - 0.5) * OUTCOMES) as i32;
            assert!(passes(edge - 256, probability) && !passes(edge + 256, probability));
            assert!(
                (Threshold::probability(Threshold::of(probability)) - probability).abs() < 1e-7
            );
        }
    }
}
