//! Between 32-bit lanes and doubles, and the boundary rule over vectors.

use fearless_simd::prelude::*;

use crate::engine::{Ints, Mask};
use crate::rules::by_hand;
use crate::rules::custom::graph::Rounding;

/// From here up to twice this, a double's low bits are a plain integer. Before AVX-512, converting through it is
/// several times faster than a true conversion.
const TWO_TO_52: f64 = (1_u64 << 52) as f64;
const TWO_TO_31: f64 = (1_u64 << 31) as f64;

/// The vectors' own `from_bits` and `to_bits` are not always inlined into a function as long as a round.
#[inline(always)]
fn from_bits<S: Simd>(bits: S::u64s) -> S::f64s {
    bits.bitcast()
}

#[inline(always)]
fn to_bits<S: Simd>(values: S::f64s) -> S::u64s {
    values.bitcast()
}

/// Each lane plus 2^52.
#[inline(always)]
fn raised<S: Simd>(lanes: S::u32s) -> [S::f64s; 2] {
    let (low, high) = lanes.widen();
    [from_bits::<S>(low | TWO_TO_52.to_bits()), from_bits::<S>(high | TWO_TO_52.to_bits())]
}

#[inline(always)]
pub(super) fn widen<S: Simd>(wholes: Ints<S>) -> [S::f64s; 2] {
    let [low, high] = raised::<S>((wholes ^ i32::MIN).cast_unsigned());
    [low - (TWO_TO_52 + TWO_TO_31), high - (TWO_TO_52 + TWO_TO_31)]
}

/// Exactly `(place + 0.5) / 2^32`.
#[inline(always)]
pub(super) fn unit<S: Simd>(places: S::u32s) -> [S::f64s; 2] {
    let [low, high] = raised::<S>(places);
    [(low - (TWO_TO_52 - 0.5)) * (0.5 / TWO_TO_31), (high - (TWO_TO_52 - 0.5)) * (0.5 / TWO_TO_31)]
}

/// For whole numbers that fit 32 bits.
#[inline(always)]
pub(super) fn narrow<S: Simd>(low: S::f64s, high: S::f64s) -> Ints<S> {
    to_bits::<S>(low + 1.5 * TWO_TO_52).narrow(to_bits::<S>(high + 1.5 * TWO_TO_52)).cast_signed()
}

#[inline(always)]
pub(super) fn narrow_mask<S: Simd>(low: S::mask64s, high: S::mask64s) -> Ints<S> {
    let both: Mask<S> = low.narrow(high);
    both.to_vector()
}

/// Doubles from their low and high 32 bits.
#[inline(always)]
pub(super) fn join<S: Simd>(low_bits: Ints<S>, high_bits: Ints<S>) -> [S::f64s; 2] {
    let (low, high) = (low_bits.cast_unsigned().widen(), high_bits.cast_unsigned().widen());
    [from_bits::<S>(low.0 | (high.0 << 32)), from_bits::<S>(low.1 | (high.1 << 32))]
}

#[inline(always)]
pub(super) fn split<S: Simd>([first, second]: [S::f64s; 2]) -> [Ints<S>; 2] {
    let (first, second) = (to_bits::<S>(first), to_bits::<S>(second));
    [first.narrow(second).cast_signed(), (first >> 32).narrow(second >> 32).cast_signed()]
}

/// Each value raised to the next boundary, if a person would put it there.
#[inline(always)]
pub(super) fn nudged<S: Simd>(values: S::f64s, rounding: Rounding) -> S::f64s {
    let most = if rounding == Rounding::ByHand { by_hand::MOST_SLACK } else { 0.0 };
    values + by_hand::slack_lanes::<S>(values).min(most)
}
