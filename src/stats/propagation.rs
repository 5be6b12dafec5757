//! Interval arithmetic for an own metric: the values that its formula can take while each part stays in its interval.
//!
//! The result holds whenever the parts' intervals do, however their errors are related, so it adds no risk.

use crate::language::formula::{Arithmetic, CompileError, Primitive};
use crate::metrics::Interval;
use crate::scenario::OwnFormula;

const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug)]
pub(super) struct Propagated {
    pub interval: Interval,
    pub shape: Shape,
}

/// What a formula is like over its parts' intervals, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Smooth,
    /// It may have a corner or a jump there, so a slope says little.
    Rough,
    /// It may be undefined there, so nothing is known of its value.
    Broken,
}

/// Gives `None` if the formula is undefined at the parts' estimates.
pub(super) fn propagate(formula: OwnFormula<'_>, parts: &[Option<Interval>]) -> Option<Propagated> {
    let smooth =
        |part: &Option<_>| part.map(|interval| Propagated { interval, shape: Shape::Smooth });
    formula.evaluate(&Vec::from_iter(parts.iter().map(smooth)))
}

impl Propagated {
    fn new(estimate: f64, ends: Option<(f64, f64)>, shape: Shape) -> Self {
        // Rounding must not carry an end past the estimate.
        let (low, high, shape) = match ends.filter(|_| shape != Shape::Broken) {
            Some((low, high)) => (low.min(estimate), high.max(estimate), shape),
            None => (-INFINITY, INFINITY, Shape::Broken),
        };
        Self { interval: Interval { low, estimate, high }, shape }
    }
}

impl Arithmetic for Option<Propagated> {
    fn number(value: f64) -> Self {
        Some(Propagated { interval: Interval::exactly(value), shape: Shape::Smooth })
    }

    fn apply(function: Primitive, parts: &[Self]) -> Option<Self> {
        let parts: Option<Vec<Propagated>> = parts.iter().copied().collect();
        Some(parts.and_then(|parts| applied(function, &parts)))
    }

    fn choose(
        condition: Self,
        mut branch: impl FnMut(bool) -> Result<Self, Box<CompileError>>,
    ) -> Result<Self, Box<CompileError>> {
        let Some(Propagated { interval, shape }) = condition else { return Ok(None) };
        let holds = interval.estimate != 0.0;
        let Some(taken) = branch(holds)? else { return Ok(None) };
        if is_exact(&interval) || !has_zero(ends(&interval)) {
            return Ok(Some(taken));
        }
        let (Interval { low, estimate, high }, other) = (taken.interval, branch(!holds)?);
        let both = other.map(|other| (low.min(other.interval.low), high.max(other.interval.high)));
        let shape = other.map_or(shape, |other| other.shape.max(shape)).max(taken.shape);
        Ok(Some(Propagated::new(estimate, both, shape.max(Shape::Rough))))
    }
}

fn applied(function: Primitive, parts: &[Propagated]) -> Option<Propagated> {
    let intervals = Vec::from_iter(parts.iter().map(|part| part.interval));
    let estimate = f64::apply(function, &Vec::from_iter(intervals.iter().map(|it| it.estimate)))?;
    if intervals.iter().all(is_exact) {
        return Option::number(estimate);
    }
    let parts_ends = Vec::from_iter(intervals.iter().map(ends));
    let range = range(function, &parts_ends);
    let shape = parts.iter().map(|part| part.shape).max()?;
    let is_level = range.is_some_and(|(low, high)| low == high);
    let own =
        if is_level || is_smooth(function, &parts_ends) { Shape::Smooth } else { Shape::Rough };
    Some(Propagated::new(estimate, range, shape.max(own)))
}

/// The lowest and the highest that a number can be.
type Ends = (f64, f64);

fn ends(interval: &Interval) -> Ends {
    (interval.low, interval.high)
}

fn is_exact(interval: &Interval) -> bool {
    interval.low == interval.high
}

fn has_zero((low, high): Ends) -> bool {
    low <= 0.0 && 0.0 <= high
}

/// Gives `None` if the function may be undefined within these ends.
fn range(function: Primitive, parts: &[Ends]) -> Option<Ends> {
    use Primitive::*;
    let (a, b) = (parts[0], parts.get(1).copied().unwrap_or_default());
    let reversed = |(low, high): Ends| (high, low);
    let of = |function, a, b| range(function, &[a, b]);
    match function {
        Sqrt | Ln if a.0 < 0.0 => None,
        Add | Min | Max | Clamp | Floor | Ceil | Trunc | Round | Sqrt | Exp | Ln => {
            Some(rising(function, parts))
        }
        Subtract | Greater | AtLeast => Some(rising(function, &[a, reversed(b)])),
        Less | AtMost => Some(rising(function, &[reversed(a), b])),
        Equal => of(Min, of(AtMost, a, b)?, of(AtLeast, a, b)?),
        Unequal => of(Max, of(Less, a, b)?, of(Greater, a, b)?),
        Not => Some((0.0, has_zero(a).into())),
        Abs => Some((a.0.max(-a.1).max(0.0), a.1.max(-a.0))),
        // An infinite end is never reached, so 0 times it is 0.
        Multiply => Some(corners(a, b, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })),
        Divide => of(Multiply, a, reciprocal(b)?),
        Log => of(Divide, range(Ln, &[a])?, range(Ln, &[b])?),
        Mod => of(Subtract, a, of(Multiply, range(Floor, &[of(Divide, a, b)?])?, b)?),
        Power => power(a, b),
    }
}

/// Gives the range of a function that never falls as its parts go from their first ends to their second.
fn rising(function: Primitive, parts: &[Ends]) -> Ends {
    let at = |end: fn(&Ends) -> f64| f64::apply(function, &Vec::from_iter(parts.iter().map(end)));
    (at(|it| it.0).unwrap_or(-INFINITY), at(|it| it.1).unwrap_or(INFINITY))
}

fn corners(a: Ends, b: Ends, function: fn(f64, f64) -> f64) -> Ends {
    let all = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| function(a, b));
    (all.into_iter().fold(INFINITY, f64::min), all.into_iter().fold(-INFINITY, f64::max))
}

/// A metric that was seen to be above 0 is so, even if its interval reaches down to 0.
fn reciprocal((low, high): Ends) -> Option<Ends> {
    match (low, high) {
        _ if low < 0.0 && 0.0 < high => None,
        (0.0, _) => Some((1.0 / high, INFINITY)),
        (_, 0.0) => Some((-INFINITY, 1.0 / low)),
        _ => Some((1.0 / high, 1.0 / low)),
    }
}

fn power(base: Ends, exponent: Ends) -> Option<Ends> {
    let (low, high) = corners((base.0 + 0.0, base.1), exponent, libm::pow);
    let is_whole = exponent.0 == exponent.1 && exponent.0.fract() == 0.0;
    match base {
        (0.0.., _) => Some((low, high)),
        _ if is_whole && !has_zero(base) => Some((low, high)),
        _ if is_whole && exponent.0 >= 0.0 => Some((low.min(0.0), high)),
        _ => None,
    }
}

fn is_smooth(function: Primitive, parts: &[Ends]) -> bool {
    use Primitive::*;
    let are_apart = |a: Ends, b: Ends| a.1 <= b.0 || b.1 <= a.0;
    match function {
        Add | Subtract | Multiply | Divide | Power | Sqrt | Exp | Ln | Log => true,
        Abs => are_apart(parts[0], (0.0, 0.0)),
        Min | Max | Clamp => {
            (0..parts.len()).all(|at| parts[..at].iter().all(|&other| are_apart(parts[at], other)))
        }
        _ => false,
    }
}
