//! Converts between 32-bit lanes and doubles, and applies the rounding tolerance to vectors.

use fearless_simd::prelude::*;

use crate::engine::contract::rounding;
use crate::engine::{Ints, Mask, Reals};
use crate::language::ir::graph::Rounding;

const TWO_TO_31: f64 = (1_u64 << 31) as f64;

#[inline(always)]
pub(super) fn widen<S: Simd>(wholes: Ints<S>) -> Reals<S> {
    Reals::from_unsigned(wholes ^ i32::MIN) + -TWO_TO_31
}

/// The values must be whole numbers that fit 32 bits.
#[inline(always)]
pub(super) fn narrow<S: Simd>(wholes: Reals<S>) -> Ints<S> {
    (wholes + TWO_TO_31).to_ints() ^ i32::MIN
}

#[inline(always)]
pub(super) fn narrow_mask<S: Simd>(low: S::mask64s, high: S::mask64s) -> Ints<S> {
    let both: Mask<S> = low.narrow(high);
    both.to_vector()
}

/// Builds doubles from their low and high 32 bits.
#[inline(always)]
pub(super) fn join<S: Simd>(low_bits: Ints<S>, high_bits: Ints<S>) -> Reals<S> {
    let (low, high) = (low_bits.cast_unsigned().widen(), high_bits.cast_unsigned().widen());
    Reals((low.0 | (high.0 << 32)).bitcast(), (low.1 | (high.1 << 32)).bitcast())
}

#[inline(always)]
pub(super) fn split<S: Simd>(Reals(first, second): Reals<S>) -> [Ints<S>; 2] {
    let (first, second): (S::u64s, S::u64s) = (first.bitcast(), second.bitcast());
    [first.narrow(second).cast_signed(), (first >> 32).narrow(second >> 32).cast_signed()]
}

/// Raises each value by the rounding tolerance, or by nothing for exact rounding.
#[inline(always)]
pub(super) fn nudged<S: Simd>(values: S::f64s, rounding: Rounding) -> S::f64s {
    let most = if rounding == Rounding::Tolerant { rounding::MAX_SLACK } else { 0.0 };
    values + rounding::slack_lanes::<S>(values).min(most)
}
