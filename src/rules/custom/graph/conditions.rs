//! Comparisons, and masks made of them.

use super::arithmetic::{OUTCOMES, unit};
use super::{Bounds, FALSE, Graph, Id, Op, Rounding, TRUE};
use crate::engine::Key;
use crate::rules::by_hand;

impl Graph {
    /// As a person would judge it: what is within a hair is equal.
    pub fn less(&mut self, a: Id, b: Id) -> Id {
        match (self.value(a), self.value(b)) {
            (None, Some(limit)) if !self[a].bounds.wide => {
                self.until(a, |value| !by_hand::less(value, limit))
            }
            (Some(limit), None) if !self[b].bounds.wide => {
                let at_most = self.until(b, |value| by_hand::less(limit, value));
                self.not(at_most)
            }
            _ => self.compare(a, b, Rounding::ByHand),
        }
    }

    pub fn compare(&mut self, a: Id, b: Id, rounding: Rounding) -> Id {
        let less = if rounding == Rounding::ByHand { by_hand::less } else { |a, b| a < b };
        let (own, other) = (self[a].bounds, self[b].bounds);
        if less(own.high, other.low) {
            TRUE
        } else if !less(own.low, other.high) {
            FALSE
        } else if own.wide || other.wide {
            let inputs = [self.widen(a), self.widen(b)];
            self.node(Op::LessReal(rounding), &inputs, Bounds::CONDITION)
        } else {
            self.node(Op::Less, &[a, b], Bounds::CONDITION)
        }
    }

    /// Whether a whole number is below the first that `reaches` holds for. For a die that is a plain chance.
    fn until(&mut self, id: Id, reaches: impl Fn(f64) -> bool) -> Id {
        let Bounds { low, high, .. } = self[id].bounds;
        if let Op::Die { key, sides, .. } = self[id].op {
            return self
                .chance_until(key, |unit| reaches(low + libm::floor(unit * f64::from(sides))));
        }
        let first = first_where(low as i64..high as i64 + 1, |value| reaches(value as f64));
        let first = self.constant(first as f64);
        self.compare(id, first, Rounding::Exact)
    }

    pub fn chance(&mut self, key: Key, share: Id) -> Id {
        if let Some(share) = self.value(share) {
            return self.chance_until(key, |unit| unit >= share);
        }
        let unit = self.unit(key);
        self.compare(unit, share, Rounding::Exact)
    }

    fn chance_until(&mut self, key: Key, reaches: impl Fn(f64) -> bool) -> Id {
        match first_where(0..OUTCOMES, |outcome| reaches(unit(outcome))) {
            0 => FALSE,
            OUTCOMES => TRUE,
            outcomes => {
                self.node(Op::Chance { key, outcomes: outcomes as u32 }, &[], Bounds::CONDITION)
            }
        }
    }

    /// How likely a condition is, where one roll alone decides it.
    pub fn probability(&self, id: Id) -> Option<f64> {
        match self[id].op {
            Op::Constant => Some(if self.value(id) == Some(0.0) { 0.0 } else { 1.0 }),
            Op::Widen => self.probability(self[id].inputs[0]),
            Op::Chance { outcomes, .. } => Some(f64::from(outcomes) / OUTCOMES as f64),
            _ => Some(1.0 - self.probability(self.negated(id)?)?),
        }
    }

    pub fn not_finite(&mut self, id: Id) -> Id {
        match id {
            super::BROKEN => TRUE,
            _ if self[id].may_break => self.node(Op::NotFinite, &[id], Bounds::CONDITION),
            _ => FALSE,
        }
    }

    pub fn not(&mut self, id: Id) -> Id {
        match id {
            TRUE => FALSE,
            FALSE => TRUE,
            _ => self
                .negated(id)
                .unwrap_or_else(|| self.node(Op::AndNot, &[TRUE, id], Bounds::CONDITION)),
        }
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ if a == b => a,
            _ => match self.negated(b) {
                Some(unless) => self.node(Op::AndNot, &[a, unless], Bounds::CONDITION),
                None => self.node(Op::And, &[a, b], Bounds::CONDITION),
            },
        }
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, other) | (other, FALSE) => other,
            _ => self.node(Op::Or, &[a, b], Bounds::CONDITION),
        }
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        if condition == FALSE || then == otherwise {
            return otherwise;
        }
        if condition == TRUE {
            return then;
        }
        if let Some(unless) = self.negated(condition) {
            return self.select(unless, otherwise, then);
        }
        let bounds = self[then].bounds.join(self[otherwise].bounds);
        let [then, otherwise] =
            [then, otherwise].map(|id| if bounds.wide { self.widen(id) } else { id });
        self.node(Op::Select, &[condition, then, otherwise], bounds)
    }

    /// What a node is the opposite of.
    fn negated(&self, id: Id) -> Option<Id> {
        let [first, second, ..] = self[id].inputs;
        (self[id].op == Op::AndNot && first == TRUE).then_some(second)
    }
}

/// The end of the range if there is none. What holds for one number must hold for all above it.
fn first_where(mut range: std::ops::Range<i64>, holds: impl Fn(i64) -> bool) -> i64 {
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        if holds(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.start
}
