//! Numbers and rolls. No shortcut here changes a bit of a result.
//!
//! Rounding to a double keeps order, so an operation on the ends of its inputs gives true bounds.

use super::{Bits, Bounds, Graph, Id, Op, Rounding, Source};
use crate::engine::Key;
use crate::rules::by_hand;

/// A roll has this many outcomes, each in the middle of its step from 0 to 1.
pub(super) const OUTCOMES: i64 = 1 << 32;

/// Up to here a die's arithmetic fits 32 bits.
const MOST_NARROW_SIDES: f64 = 32_768.0;

const MAY_BREAK: Bounds = Bounds::real(f64::NEG_INFINITY, f64::INFINITY);

pub(super) fn unit(outcome: i64) -> f64 {
    (outcome as f64 + 0.5) / OUTCOMES as f64
}

/// A square is a product, which vectors are quick at.
pub(in super::super) fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

impl Graph {
    pub fn add(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = self.constant_last(a, b);
        let (own, other) = (self[a].bounds, self[b].bounds);
        match (self[a].op, self.value(b)) {
            (_, Some(0.0)) => a,
            (Op::Die { key, sides, .. }, Some(shift))
                if !other.wide && !Bounds::whole(own.low + shift, own.high + shift).wide =>
            {
                self.narrow_die(key, own.low + shift, sides.into())
            }
            _ => self.closed(Op::Add, a, b, |a, b| a + b),
        }
    }

    pub fn subtract(&mut self, a: Id, b: Id) -> Id {
        match self.value(b) {
            Some(value) => {
                let negated = self.constant(-value);
                self.add(a, negated)
            }
            None => self.closed(Op::Subtract, a, b, |a, b| a - b),
        }
    }

    pub fn multiply(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = self.constant_last(a, b);
        if self.value(b) == Some(1.0) { a } else { self.closed(Op::Multiply, a, b, |a, b| a * b) }
    }

    pub fn min(&mut self, a: Id, b: Id) -> Id {
        self.lower_and_higher(a, b)
            .map_or_else(|| self.closed(Op::Min, a, b, f64::min), |[lower, _]| lower)
    }

    pub fn max(&mut self, a: Id, b: Id) -> Id {
        self.lower_and_higher(a, b)
            .map_or_else(|| self.closed(Op::Max, a, b, f64::max), |[_, higher]| higher)
    }

    /// Holds a value to constant bounds.
    pub fn clamp(&mut self, id: Id, low: f64, high: f64) -> Id {
        let (low, high) = (self.constant(low), self.constant(high));
        let raised = self.max(id, low);
        self.min(raised, high)
    }

    pub fn divide(&mut self, a: Id, b: Id) -> Id {
        let Bounds { low, high, .. } = self[b].bounds;
        let bounds =
            if low > 0.0 || high < 0.0 { self.corners(a, b, |a, b| a / b) } else { MAY_BREAK };
        self.real(Op::Divide, a, b, bounds, |a, b| a / b)
    }

    pub fn power(&mut self, base: Id, exponent: Id) -> Id {
        if self.value(exponent) == Some(2.0) {
            return self.multiply(base, base);
        }
        let bounds = if self[base].bounds.low >= 0.0 {
            padded(self.corners(base, exponent, power))
        } else {
            MAY_BREAK
        };
        // A zero may be a negative one, whose odd negative powers are as broken as those of the other.
        self.real(Op::Power, base, exponent, bounds, power)
    }

    pub fn sqrt(&mut self, id: Id) -> Id {
        let Bounds { low, high, .. } = self[id].bounds;
        let bounds = if low >= 0.0 {
            Bounds::real(low.sqrt(), high.sqrt())
        } else {
            Bounds::real(0.0, f64::INFINITY)
        };
        self.real(Op::Sqrt, id, id, bounds, |value, _| value.sqrt())
    }

    pub fn ln(&mut self, id: Id) -> Id {
        let Bounds { low, high, .. } = self[id].bounds;
        let bounds = if low > 0.0 {
            padded(Bounds::real(libm::log(low), libm::log(high)))
        } else {
            MAY_BREAK
        };
        self.real(Op::Ln, id, id, bounds, |value, _| libm::log(value))
    }

    pub fn floor(&mut self, id: Id) -> Id {
        self.quantise(id, 0.0, Rounding::ByHand)
    }

    pub fn round(&mut self, id: Id) -> Id {
        self.quantise(id, 0.5, Rounding::ByHand)
    }

    pub fn ceil(&mut self, id: Id) -> Id {
        if !self[id].bounds.wide {
            return id;
        }
        let negated = self.subtract(super::ZERO, id);
        let floored = self.floor(negated);
        self.subtract(super::ZERO, floored)
    }

    pub fn unit(&mut self, key: Key) -> Id {
        self.node(Op::Unit(key), &[], Bounds::real(unit(0), unit(OUTCOMES - 1)))
    }

    /// One of `sides` whole numbers from 0.
    pub fn die(&mut self, key: Key, sides: Id) -> Id {
        if let Some(sides @ 1.0..=MOST_NARROW_SIDES) = self.value(sides) {
            return self.narrow_die(key, 0.0, sides);
        }
        let unit = self.unit(key);
        let scaled = self.multiply(unit, sides);
        self.quantise(scaled, 0.0, Rounding::Exact)
    }

    fn narrow_die(&mut self, key: Key, low: f64, sides: f64) -> Id {
        self.node(
            Op::Die { key, low: low as i32, sides: sides as u32 },
            &[],
            Bounds::whole(low, low + sides - 1.0),
        )
    }

    fn quantise(&mut self, id: Id, half: f64, rounding: Rounding) -> Id {
        let Bounds { low, high, wide: true } = self[id].bounds else { return id };
        let floor = if rounding == Rounding::ByHand { by_hand::floor } else { libm::floor };
        let bounds = Bounds::whole(floor(low + half), floor(high + half));
        if bounds.wide {
            let half = self.constant(half);
            let raised = self.add(id, half);
            return self.node(Op::Floor(rounding), &[raised], bounds);
        }
        let (scaled, offset) = self.without_constant(Op::Add, id).unwrap_or((id, 0.0));
        let (inner, scale) = self.without_constant(Op::Multiply, scaled).unwrap_or((scaled, 1.0));
        let (source, input) = match self[inner].op {
            Op::Unit(key) => (Source::Unit(key), super::ZERO),
            Op::Widen => (Source::Whole, self[inner].inputs[0]),
            _ => (Source::Real, inner),
        };
        let [scale, offset, half] = [scale, offset, half].map(Bits::new);
        self.node(Op::Quantise { source, scale, offset, half, rounding }, &[input], bounds)
    }

    /// The two inputs of a node that is this operation with a constant.
    fn without_constant(&self, op: Op, id: Id) -> Option<(Id, f64)> {
        let [input, constant, ..] = self[id].inputs;
        Some((input, self.value(constant)?)).filter(|_| self[id].op == op)
    }

    fn constant_last(&self, a: Id, b: Id) -> (Id, Id) {
        if self.value(a).is_some() { (b, a) } else { (a, b) }
    }

    fn lower_and_higher(&self, a: Id, b: Id) -> Option<[Id; 2]> {
        [[a, b], [b, a]]
            .into_iter()
            .find(|&[lower, higher]| self[lower].bounds.high <= self[higher].bounds.low)
    }

    /// An operation under which whole numbers stay whole.
    fn closed(&mut self, op: Op, a: Id, b: Id, apply: fn(f64, f64) -> f64) -> Id {
        let bounds = self.corners(a, b, apply);
        let whole = Bounds::whole(bounds.low, bounds.high);
        if whole.wide || self[a].bounds.wide || self[b].bounds.wide {
            self.real(op, a, b, bounds, apply)
        } else {
            self.node(op, &[a, b], whole)
        }
    }

    fn real(&mut self, op: Op, a: Id, b: Id, bounds: Bounds, apply: fn(f64, f64) -> f64) -> Id {
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.constant(apply(a, b));
        }
        let inputs = [self.widen(a), self.widen(b)];
        self.node(op, &inputs, bounds)
    }

    fn corners(&self, a: Id, b: Id, apply: fn(f64, f64) -> f64) -> Bounds {
        let (a, b) = (self[a].bounds, self[b].bounds);
        let corners = [
            apply(a.low, b.low),
            apply(a.low, b.high),
            apply(a.high, b.low),
            apply(a.high, b.high),
        ];
        Bounds::real(
            corners.into_iter().fold(f64::INFINITY, f64::min),
            corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
        )
    }
}

/// For the functions of `libm`, which may be a step off, and so need not keep order.
fn padded(Bounds { low, high, .. }: Bounds) -> Bounds {
    let outward = |bound: f64| (0..4).fold(bound, |bound, _| bound.next_up());
    Bounds::real(-outward(-low), outward(high))
}
