//! Builds the nodes for arithmetic and rolls. No simplification here changes a bit of a result.
//!
//! Rounding to a double keeps order, so an operation on the ends of its inputs gives true bounds.

use super::{Bounds, FALSE, Graph, GraphNode, NodeId, Op, Rounding, Source, ZERO};
use crate::engine::contract::rounding;
use crate::engine::{FINE_OUTCOMES, Side};

/// A roll has this many outcomes, each in the middle of its step from 0 to 1.
pub(super) const OUTCOMES: i64 = 1 << 32;

/// A `min` or a `max` is looked into this deep for the terms that cancel in a difference.
const MOST_TERMS: usize = 2;

type Binary = fn(f64, f64) -> f64;

const UNBOUNDED: Bounds = Bounds::real(f64::NEG_INFINITY, f64::INFINITY);

pub(super) fn unit(outcome: i64) -> f64 {
    (outcome as f64 + 0.5) / OUTCOMES as f64
}

/// A square is a product, which is quick in vectors. A base within tolerance below 0 counts as 0, so that it has a
/// root.
pub(crate) fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        _ if base < 0.0 && !rounding::less(base, 0.0) => libm::pow(0.0, exponent),
        _ => libm::pow(base, exponent),
    }
}

impl Graph {
    pub fn add(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (a, b) = self.constant_last(a, b);
        let sum = self.corners(a, b, |a, b| a + b);
        let sum = Bounds::whole(sum.low, sum.high);
        match (self[a].op, self.value(b)) {
            (_, Some(0.0)) => a,
            (Op::Estimate { key, line, plus }, Some(term))
                if !self[b].bounds.wide && !sum.wide && plus.checked_add(term as i32).is_some() =>
            {
                let plus = plus + term as i32;
                self.node(Op::Estimate { key, line, plus }, &[self[a].inputs[0]], sum)
            }
            _ => self.whole_or_real(Op::Add, a, b, |a, b| a + b),
        }
    }

    pub fn subtract(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match self.value(b) {
            Some(value) => {
                let negated = self.constant(-value);
                self.add(a, negated)
            }
            None => {
                let difference = self.whole_or_real(Op::Subtract, a, b, |a, b| a - b);
                let GraphNode { op, bounds, .. } = self[difference];
                if op == Op::Subtract && !bounds.wide && !self.has_plain_bounds {
                    let [low, high] = self.range_of_difference(a, b, MOST_TERMS);
                    self.restrict(difference, low, high);
                }
                difference
            }
        }
    }

    /// Bounds `a - b` for whole numbers, and allows for a `b` that is made from `a`. So `x - min(cost, x)` is known never
    /// to be negative, and a state that pays that way stays small.
    fn range_of_difference(&self, a: NodeId, b: NodeId, depth: usize) -> [f64; 2] {
        let GraphNode { op, inputs: [first, second, ..], bounds, .. } = self[b];
        let of = |part| self.range_of_difference(a, part, depth - 1);
        let both = |pick: Binary| [0, 1].map(|end| pick(of(first)[end], of(second)[end]));
        let [low, high] = match op {
            _ if a == b => [0.0; 2],
            Op::Min if depth > 0 => both(f64::max),
            Op::Max if depth > 0 => both(f64::min),
            Op::Subtract if first == a => [self[second].bounds.low, self[second].bounds.high],
            Op::Add if first == a => [-self[second].bounds.high, -self[second].bounds.low],
            _ => [f64::MIN, f64::MAX],
        };
        [low.max(self[a].bounds.low - bounds.high), high.min(self[a].bounds.high - bounds.low)]
    }

    /// Gives a sum or a difference of whole numbers with the bounds that it has where a mask holds. So under
    /// `if self.mana >= 5`, `self.mana - 5` is known not to be negative.
    pub fn narrowed_by(&mut self, mask: NodeId, id: NodeId) -> NodeId {
        let GraphNode { op, inputs: [first, second, ..], bounds, is_loose, .. } = self[id];
        let (mut narrowed, mut terms) = (bounds, vec![(mask, true)]);
        while let Some((term, holds)) = terms.pop().filter(|_| !bounds.wide) {
            let [one, other, ..] = self[term].inputs;
            match (self[term].op, op, self.value(second), self.as_threshold(term)) {
                (Op::And, ..) if holds => terms.extend([(one, true), (other, true)]),
                (Op::AndNot, ..) if holds => terms.extend([(one, true), (other, false)]),
                (Op::Less, Op::Subtract, ..) if !holds && [one, other] == [first, second] => {
                    narrowed.low = narrowed.low.max(0.0)
                }
                (Op::Less, Op::Add, Some(step), Some((value, limit, is_below)))
                    if value == first =>
                {
                    match is_below == holds {
                        true => narrowed.high = narrowed.high.min(limit - 1.0 + step),
                        false => narrowed.low = narrowed.low.max(limit + step),
                    }
                }
                _ => {}
            }
        }
        if self.has_plain_bounds || narrowed == bounds || narrowed.low > narrowed.high {
            return id;
        }
        self.read(op, &[first, second], narrowed, is_loose)
    }

    pub fn multiply(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (a, b) = self.constant_last(a, b);
        if self.value(b) == Some(1.0) {
            return a;
        }
        let product = self.whole_or_real(Op::Multiply, a, b, |a, b| a * b);
        if self[product].needs_check {
            return product;
        }
        self.multiply_if(a, b).or_else(|| self.multiply_if(b, a)).unwrap_or(product)
    }

    /// Writes `x * if c { k } else { 1 }` as `if c { x * k } else { x }`, for which there are shortcuts.
    fn multiply_if(&mut self, value: NodeId, choice: NodeId) -> Option<NodeId> {
        let [condition, factor, otherwise, ..] = self[choice].inputs;
        if self[choice].op != Op::Select || self.value(otherwise) != Some(1.0) {
            return None;
        }
        let factor = self.constant(self.value(factor)?);
        let product = self.whole_or_real(Op::Multiply, value, factor, |a, b| a * b);
        Some(self.select(condition, product, value))
    }

    pub fn min(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.lower_and_higher(a, b)
            .map_or_else(|| self.whole_or_real(Op::Min, a, b, f64::min), |[lower, _]| lower)
    }

    pub fn max(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.lower_and_higher(a, b)
            .map_or_else(|| self.whole_or_real(Op::Max, a, b, f64::max), |[_, higher]| higher)
    }

    pub fn clamp(&mut self, id: NodeId, low: NodeId, high: NodeId) -> NodeId {
        let raised = self.max(id, low);
        self.min(raised, high)
    }

    pub fn divide(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let Bounds { low, high, .. } = self[b].bounds;
        let bounds =
            if low > 0.0 || high < 0.0 { self.corners(a, b, |a, b| a / b) } else { UNBOUNDED };
        self.real(Op::Divide, a, b, bounds, |a, b| a / b)
    }

    pub fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        if self.value(exponent) == Some(2.0) {
            return self.multiply(base, base);
        }
        let bounds = if self[base].bounds.low >= 0.0 {
            with_margin(self.corners(base, exponent, power))
        } else {
            UNBOUNDED
        };
        // The base may be -0.0, but its odd negative powers are infinite like those of 0.0, and so are checked too.
        self.real(Op::Power, base, exponent, bounds, power)
    }

    /// The root of a negative value is 0 here, so the caller must check the sign.
    pub fn sqrt(&mut self, id: NodeId) -> NodeId {
        let id = self.max(id, ZERO);
        let Bounds { low, high, .. } = self[id].bounds;
        let bounds = Bounds::real(low.sqrt(), high.sqrt());
        self.real(Op::Sqrt, id, id, bounds, |value, _| value.sqrt())
    }

    pub fn ln(&mut self, id: NodeId) -> NodeId {
        let Bounds { low, high, .. } = self[id].bounds;
        let bounds = if low > 0.0 {
            with_margin(Bounds::real(libm::log(low), libm::log(high)))
        } else {
            UNBOUNDED
        };
        self.real(Op::Ln, id, id, bounds, |value, _| libm::log(value))
    }

    pub fn unit(&mut self, key: Source) -> NodeId {
        self.node(Op::Unit(key), &[key.input()], Bounds::real(unit(0), unit(OUTCOMES - 1)))
    }

    pub fn fine_unit(&mut self, roll: Source) -> NodeId {
        let keys = match roll {
            Source::Key(key) => self.constant(key.lane().into()),
            Source::Shared(key) => key,
            Source::Drawn(draw) => {
                let GraphNode { op: Op::Draw(recipe), inputs, .. } = self[draw] else {
                    unreachable!("a drawn roll is a draw")
                };
                self.node(Op::Key(recipe), &inputs, Bounds::WORD)
            }
        };
        let least = 0.5 / FINE_OUTCOMES;
        self.node(Op::FineUnit, &[keys], Bounds::real(least, 1.0 - least))
    }

    /// Turns a roll into a whole number from 0 to `sides - 1`.
    pub fn die(&mut self, unit: NodeId, sides: NodeId) -> NodeId {
        let scaled = self.multiply(unit, sides);
        self.quantise(scaled, 0.0, Rounding::Exact)
    }

    /// Does the same without doubles, for a plain roll and whole sides below 2^15 that differ from lane to lane.
    pub fn small_die(&mut self, roll: Source, sides: NodeId) -> NodeId {
        let bounds = Bounds::whole(0.0, self[sides].bounds.high - 1.0);
        self.node(Op::Die(roll), &[roll.input(), sides], bounds)
    }

    /// Subtracts an amount from a side's health, where the mask holds and both fighters stand.
    pub fn damage(&mut self, side: Side, [mask, target, other, amount]: [NodeId; 4]) -> NodeId {
        if mask == FALSE || amount == ZERO {
            return target;
        }
        let bounds = Bounds::whole(0.0, self[target].bounds.high);
        let health = self.node(Op::Damage(side), &[mask, target, other, amount], bounds);
        self.nodes[health.0].is_loose = false;
        health
    }

    fn constant_last(&self, a: NodeId, b: NodeId) -> (NodeId, NodeId) {
        if self.value(a).is_some() { (b, a) } else { (a, b) }
    }

    fn lower_and_higher(&self, a: NodeId, b: NodeId) -> Option<[NodeId; 2]> {
        [[a, b], [b, a]]
            .into_iter()
            .find(|&[lower, higher]| self[lower].bounds.high <= self[higher].bounds.low)
    }

    /// Adds an operation under which whole numbers stay whole. It uses doubles only where they are needed.
    fn whole_or_real(&mut self, op: Op, a: NodeId, b: NodeId, apply: Binary) -> NodeId {
        let bounds = self.corners(a, b, apply);
        let whole = Bounds::whole(bounds.low, bounds.high);
        if whole.wide || self[a].bounds.wide || self[b].bounds.wide {
            self.real(op, a, b, bounds, apply)
        } else {
            self.node(op, &[a, b], whole)
        }
    }

    fn real(&mut self, op: Op, a: NodeId, b: NodeId, bounds: Bounds, apply: Binary) -> NodeId {
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(apply(a, b));
        }
        let inputs = [self.widen(a), self.widen(b)];
        self.node(op, &inputs, bounds)
    }

    fn corners(&self, a: NodeId, b: NodeId, apply: Binary) -> Bounds {
        let (a, b) = (self[a].bounds, self[b].bounds);
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let values = corners.map(|(a, b)| apply(a, b)).into_iter();
        let low = values.clone().fold(f64::INFINITY, f64::min);
        Bounds::real(low, values.fold(f64::NEG_INFINITY, f64::max))
    }
}

/// Widens the bounds of a `libm` function, whose last digit may be off, so that it need not keep order.
fn with_margin(Bounds { low, high, .. }: Bounds) -> Bounds {
    let outward = |bound: f64| (0..4).fold(bound, |bound, _| bound.next_up());
    Bounds::real(-outward(-low), outward(high))
}
