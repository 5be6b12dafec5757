//! Rounding with a tolerance, to give what a person gets by hand: `50 × 1.1` is 55, though as a double it is just
//! above.

use fearless_simd::prelude::*;

use crate::engine::Reals;

/// A value this close to a boundary is on it.
const TOLERANCE: f64 = 1e-9;

/// Above a million or so, a few of a double's own steps exceed [`TOLERANCE`], so they are allowed for as well.
const RELATIVE_TOLERANCE: f64 = 4.0 * f64::EPSILON;

/// The tolerance is capped, so that no whole number, however large, is taken for the next.
pub(crate) const MAX_SLACK: f64 = 0.25;

fn nudged(value: f64) -> f64 {
    value + (TOLERANCE + value.abs() * RELATIVE_TOLERANCE).min(MAX_SLACK)
}

/// Gives how far [`floor`] and [`less`] raise each lane, before the cap of [`MAX_SLACK`].
#[inline(always)]
pub(crate) fn slack_lanes<S: Simd>(values: S::f64s) -> S::f64s {
    values.abs() * RELATIVE_TOLERANCE + TOLERANCE
}

/// A value within the tolerance of the other is equal to it, and so not less.
pub(crate) fn less(value: f64, other: f64) -> bool {
    nudged(value) < other
}

pub(crate) fn floor(value: f64) -> f64 {
    libm::floor(nudged(value))
}

pub(crate) fn ceil(value: f64) -> f64 {
    // Subtracting from zero, unlike negating, never gives -0.
    0.0 - floor(-value)
}

/// Discards the fractional part, whatever the sign.
pub(crate) fn trunc(value: f64) -> f64 {
    if value < 0.0 { ceil(value) } else { floor(value) }
}

/// Halves go up.
pub(crate) fn round(value: f64) -> f64 {
    floor(value + 0.5)
}

/// This is [`round`] for lanes that are not negative.
#[inline(always)]
pub(crate) fn round_lanes<S: Simd>(values: Reals<S>) -> Reals<S> {
    (values * (1.0 + RELATIVE_TOLERANCE) + (0.5 + TOLERANCE)).floor()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_that_doubles_miss_land_where_a_person_puts_them() {
        assert_eq!(ceil(50.0 * 1.1), 55.0);
        assert_eq!(floor(90.0 * (1.0 - 0.3)), 63.0);
        assert_eq!(round(1.15 * 10.0), 12.0);
        assert_eq!(round(1.15 * 1_000_000_010.0), 1_150_000_012.0);
        assert_eq!(
            [floor(2.999_999), ceil(3.000_001), round(2.499_999), round(-2.5)],
            [2.0, 4.0, 2.0, -2.0]
        );
    }
}
