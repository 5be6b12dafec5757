//! How far one value can move from the designer's before a goal breaks.

use serde::Serialize;

use super::axis::{Direction, SearchAxis};
use super::objective::Interruptible;
use crate::scenario::Roundness;

/// Strides start short and grow, but only so far, since a target may break and hold again further on.
const FIRST_STRIDE: f64 = 0.03;
const STRIDES_PER_SPAN: f64 = 16.0;

/// An end is narrowed down to this share of its distance from the designer's value, or to three digits if that is closer.
const PRECISION: f64 = 0.1;

/// An end that is not confirmed first retreats by this share of its distance from the designer's value.
const FIRST_RETREAT: f64 = 1.0 / 64.0;

/// One end of a variable's range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct RangeEnd {
    /// The last value at which every target holds.
    pub value: f64,
    pub stop: RangeStop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RangeStop {
    /// The variable has reached its bound.
    Bound,
    /// The check with this index fails at this value.
    Breaks { check: usize, at: f64 },
    /// The game does not allow the next value.
    Invalid,
}

/// Walks outwards to the first breach, then halves the last stride.
pub(crate) fn range_end(
    axis: &SearchAxis,
    side: Direction,
    breach: &mut dyn FnMut(f64) -> Interruptible<Option<RangeStop>>,
) -> Interruptible<RangeEnd> {
    let longest = axis.distance(axis.domain.min, axis.domain.max) / STRIDES_PER_SPAN;
    let (mut safe, mut stride) = (axis.origin, FIRST_STRIDE.min(longest));
    let (mut broken, mut stop) = loop {
        if safe == axis.bound(side) {
            return Ok(RangeEnd { value: safe, stop: RangeStop::Bound });
        }
        let next = axis.stride(safe, side, stride, Roundness::ThreeDigits);
        match breach(next)? {
            Some(stop) => break (next, stop),
            None => (safe, stride) = (next, (stride * 1.5).min(longest)),
        }
    };
    for roundness in [Roundness::ThreeDigits, Roundness::FourDigits, Roundness::Finest] {
        loop {
            let middle = axis.snap((safe + broken) / 2.0, roundness);
            if (middle - safe) * (broken - middle) <= 0.0 {
                break;
            }
            match breach(middle)? {
                Some(nearer) => (broken, stop) = (middle, nearer),
                None => safe = middle,
            }
        }
        if (broken - safe).abs() <= PRECISION * (safe - axis.origin).abs() {
            break;
        }
    }
    Ok(RangeEnd { value: safe, stop })
}

/// Moves an end back towards the designer's value, in growing strides, until a stricter test finds no breach there.
pub(crate) fn confirmed_end(
    axis: &SearchAxis,
    side: Direction,
    mut end: RangeEnd,
    breach: &mut dyn FnMut(f64) -> Interruptible<Option<RangeStop>>,
) -> Interruptible<RangeEnd> {
    let finest_step = PRECISION * (end.value - axis.origin).abs();
    let roundness = [Roundness::ThreeDigits, Roundness::FourDigits]
        .into_iter()
        .find(|&roundness| axis.domain.step_at(end.value, roundness) <= finest_step)
        .unwrap_or(Roundness::Finest);
    let mut stride = FIRST_RETREAT * axis.distance(axis.origin, end.value);
    while end.value != axis.origin {
        let Some(stop) = breach(end.value)? else { break };
        // A value that was seen to fail says more than one that may only be too close to call.
        if !matches!(end.stop, RangeStop::Breaks { .. }) {
            end.stop = stop;
        }
        let next = axis.stride(end.value, side.other(), stride, roundness);
        let is_between = (next - axis.origin) * (end.value - next) > 0.0;
        end.value = if is_between { next } else { axis.origin };
        stride *= 2.0;
    }
    Ok(end)
}
