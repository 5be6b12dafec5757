//! How far each variable can turn, alone, before a target breaks.

use rayon::prelude::*;

use super::arena::Arena;
use super::axis::{Axis, Side};
use super::goal::Room;
use super::part::{Part, Problem};
use super::terrain::{Depth, Terrain, Trial};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::Roundness;

/// Strides start short and grow, but only so far, since a target may break and hold again further on.
const FIRST_STRIDE: f64 = 0.03;
const STRIDES_PER_SPAN: f64 = 16.0;

/// An end is narrowed down to this share of its distance from the designer's value, or to three digits if that is closer.
const PRECISION: f64 = 0.1;

/// One end of a variable's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct End {
    /// The last value at which every target holds.
    pub value: f64,
    pub stop: Stop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// The bound of `[tune]`.
    Bound,
    /// This check of the problem fails at this value.
    Breaks { check: usize, at: f64 },
    /// The game does not allow the next value.
    Invalid,
}

impl Problem {
    /// The lower and upper end for each variable. The targets must hold as the scenario stands.
    pub fn ranges(&self, runner: &Runner) -> Result<Vec<[End; 2]>, Interrupted> {
        let range = |variable: usize| {
            let part = Part {
                variables: vec![variable],
                checks: self.checks_of_variable[variable].clone(),
            };
            let mut axis = self.axis(variable);
            (axis.domain.min, axis.domain.max) =
                (axis.domain.min.min(axis.origin), axis.domain.max.max(axis.origin));
            let goals = Vec::from_iter(0..part.checks.len());
            let mut arena = Arena::new(self, &part, runner, Room::None, self.most_fights());
            let mut breach = |at: f64| {
                let readings =
                    arena.read(&[Trial { point: vec![at], goals: &goals }], Depth::Sharp)?;
                let Some(readings) = &readings[0] else { return Ok(Some(Stop::Invalid)) };
                let broken =
                    readings.iter().zip(&part.checks).filter(|(reading, _)| !reading.holds);
                let worst = broken.max_by(|a, b| a.0.penalty().total_cmp(&b.0.penalty()));
                Ok(worst.map(|(_, &check)| Stop::Breaks { check, at }))
            };
            Ok([end(&axis, Side::Down, &mut breach)?, end(&axis, Side::Up, &mut breach)?])
        };
        runner.install(|| {
            try_map_in_order((0..self.variables.len()).into_par_iter().with_max_len(1), range)
        })
    }
}

/// Walks outwards to the first breach, then halves the last stride.
pub(super) fn end(
    axis: &Axis,
    side: Side,
    breach: &mut dyn FnMut(f64) -> Result<Option<Stop>, Interrupted>,
) -> Result<End, Interrupted> {
    let longest = axis.distance(axis.domain.min, axis.domain.max) / STRIDES_PER_SPAN;
    let (mut safe, mut stride) = (axis.origin, FIRST_STRIDE.min(longest));
    let (mut broken, mut stop) = loop {
        if safe == axis.bound(side) {
            return Ok(End { value: safe, stop: Stop::Bound });
        }
        let next = axis.stride(safe, side, stride, Roundness::ThreeDigits);
        match breach(next)? {
            Some(stop) => break (next, stop),
            None => (safe, stride) = (next, (stride * 1.5).min(longest)),
        }
    };
    for grain in [Roundness::ThreeDigits, Roundness::FourDigits, Roundness::Finest] {
        loop {
            let middle = axis.snap((safe + broken) / 2.0, grain);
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
    Ok(End { value: safe, stop })
}
