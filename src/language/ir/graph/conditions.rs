//! Builds the nodes for comparisons, and for the masks that are made of them.

use std::ops::Range;

use super::arithmetic::{OUTCOMES, unit};
use super::rounding::MAX_NODES;
use super::{Bounds, FALSE, Graph, NodeId, Op, Rounding, Source, TRUE};
use crate::engine::contract::rounding;

impl Graph {
    /// Values within the rounding tolerance count as equal.
    pub fn less(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (self.value(a), self.value(b)) {
            (None, Some(limit)) => self.threshold_test(a, |value| rounding::less(value, limit)),
            (Some(limit), None) => self.threshold_test(b, |value| rounding::less(limit, value)),
            _ => None,
        }
        .unwrap_or_else(|| self.compare(a, b, Rounding::Tolerant))
    }

    pub fn unequal(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (below, above) = (self.less(a, b), self.less(b, a));
        let is_plain = |id, inputs| self[id].op == Op::Less && self[id].inputs[..2] == inputs;
        if is_plain(below, [a, b]) && is_plain(above, [b, a]) {
            return self.node(Op::Unequal, &[a, b], Bounds::CONDITION);
        }
        self.or(below, above)
    }

    pub fn compare(&mut self, a: NodeId, b: NodeId, rounding: Rounding) -> NodeId {
        let less = if rounding == Rounding::Tolerant { rounding::less } else { |a, b| a < b };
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

    /// Builds a test without doubles, if it can. The answer must change at most once as the value rises.
    fn threshold_test(&mut self, id: NodeId, holds: impl Fn(f64) -> bool) -> Option<NodeId> {
        let Bounds { low, high, wide } = self[id].bounds;
        if holds(low) == holds(high) {
            return Some(if holds(low) { TRUE } else { FALSE });
        }
        let outcomes =
            |(key, curve): (Source, Curve<'_>)| (key, outcomes_where(|unit| holds(curve(unit))));
        if let Some((key, outcomes)) = self.as_function_of_roll(id, MAX_NODES).map(outcomes) {
            return Some(self.chance_of(key, outcomes));
        }
        if wide {
            return None;
        }
        let change =
            first_where(low as i64..high as i64, |value| holds(value as f64) != holds(low));
        let [last, change] = [change - 1, change].map(|value| self.constant(value as f64));
        let [lower, higher] = if holds(low) { [id, change] } else { [last, id] };
        Some(self.compare(lower, higher, Rounding::Exact))
    }

    /// Gives a value as a function of a single roll, if it only rises or only falls with that roll.
    fn as_function_of_roll(&self, id: NodeId, nodes_left: usize) -> Option<(Source, Curve<'_>)> {
        let (input, outer): (_, Curve<'_>) = match self[id].op {
            Op::Unit(key) => return Some((key, Box::new(|unit| unit))),
            Op::Estimate { key, line, plus } => {
                let (line, _) = self.lines.get_index(line)?;
                let curve = Box::new(move |input| line.at(input) + f64::from(plus));
                if let Some(key) = key {
                    return Some((key, curve));
                }
                (self[id].inputs[0], curve)
            }
            Op::Widen => (self[id].inputs[0], Box::new(|value| value)),
            _ => {
                let (input, step) = self.as_linear_step(id)?;
                (input, Box::new(move |value| step.apply(value)))
            }
        };
        let (key, inner) = self.as_function_of_roll(input, nodes_left.checked_sub(1)?)?;
        Some((key, Box::new(move |unit| outer(inner(unit)))))
    }

    pub fn chance(&mut self, key: Source, share: NodeId) -> NodeId {
        if let Some(share) = self.value(share) {
            return self.chance_of(key, outcomes_where(|unit| unit < share));
        }
        let unit = self.unit(key);
        self.compare(unit, share, Rounding::Exact)
    }

    /// Does the same without doubles, for a share that is looked up in a table.
    pub fn tabled_chance(&mut self, draw: NodeId, share: NodeId) -> NodeId {
        let passing = |share| {
            let outcomes = outcomes_where(|unit| unit < share);
            (outcomes.end - outcomes.start) as f64
        };
        let counts = self.mapped(share, passing);
        let is_possible = self.mapped(counts, |count| -count.min(1.0));
        let last = self.mapped(counts, |count| count.max(1.0) - 1.0 + f64::from(i32::MIN));
        let fails = self.compare(last, draw, Rounding::Exact);
        let passes = self.not(fails);
        self.and(is_possible, passes)
    }

    /// Whether a condition cannot hold where a mask does, as far as the mask's form shows.
    pub fn excludes(&self, mask: NodeId, condition: NodeId) -> bool {
        let [first, second, ..] = self[mask].inputs;
        match self[mask].op {
            Op::And => self.excludes(first, condition) || self.excludes(second, condition),
            Op::AndNot => second == condition || self.excludes(first, condition),
            _ => false,
        }
    }

    /// Builds a condition that holds for a range of a roll's outcomes. The range may wrap round the end.
    fn chance_of(&mut self, key: Source, Range { start, end }: Range<i64>) -> NodeId {
        match end - start {
            ..=0 => FALSE,
            OUTCOMES.. => TRUE,
            outcomes => {
                let op = Op::Chance { key, first: start as u32, outcomes: outcomes as u32 };
                self.node(op, &[key.input()], Bounds::CONDITION)
            }
        }
    }

    fn as_chance(&self, id: NodeId) -> Option<(Source, Range<i64>)> {
        let Op::Chance { key, first, outcomes } = self[id].op else { return None };
        Some((key, first.into()..i64::from(first) + i64::from(outcomes)))
    }

    /// Joins two chances of the same roll into one, if the outcomes that they share form one range.
    fn overlap(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let ((key, a), (other_key, b)) = (self.as_chance(a)?, self.as_chance(b)?);
        let shared = |lap: i64| a.start.max(b.start + lap)..a.end.min(b.end + lap);
        let mut pieces =
            [-OUTCOMES, 0, OUTCOMES].map(shared).into_iter().filter(|it| !it.is_empty());
        let piece = pieces.next().unwrap_or(0..0);
        (key == other_key && pieces.next().is_none()).then(|| self.chance_of(key, piece))
    }

    pub fn both_positive(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.node(Op::BothPositive, &[a, b], Bounds::CONDITION)
    }

    /// Gives the probability of a condition that is fixed, or that a single roll decides.
    pub fn probability(&self, id: NodeId) -> Option<f64> {
        match self[id].op {
            Op::Constant => Some(if self.value(id) == Some(0.0) { 0.0 } else { 1.0 }),
            Op::Widen => self.probability(self[id].inputs[0]),
            Op::Chance { outcomes, .. } => Some(f64::from(outcomes) / OUTCOMES as f64),
            _ => None,
        }
    }

    pub fn not_finite(&mut self, id: NodeId) -> NodeId {
        match id {
            super::NOT_FINITE => TRUE,
            _ if self[id].needs_check => self.node(Op::NotFinite, &[id], Bounds::CONDITION),
            _ => FALSE,
        }
    }

    pub fn not(&mut self, id: NodeId) -> NodeId {
        if let Some((key, outcomes)) = self.as_chance(id) {
            return self.chance_of(key, outcomes.end..outcomes.start + OUTCOMES);
        }
        match id {
            TRUE => FALSE,
            FALSE => TRUE,
            _ => self
                .negated(id)
                .unwrap_or_else(|| self.node(Op::AndNot, &[TRUE, id], Bounds::CONDITION)),
        }
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ if a == b => a,
            _ => self.overlap(a, b).unwrap_or_else(|| {
                // The first is the outer condition, and stays first so that the second is needed only under it.
                let (op, second) =
                    self.negated(b).map_or((Op::And, b), |unless| (Op::AndNot, unless));
                self.node(op, &[a, second], Bounds::CONDITION)
            }),
        }
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, other) | (other, FALSE) => other,
            _ => {
                let [not_a, not_b] = [a, b].map(|id| self.not(id));
                match self.overlap(not_a, not_b) {
                    Some(neither) => self.not(neither),
                    None => self.node(Op::Or, &[a, b], Bounds::CONDITION),
                }
            }
        }
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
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
        let [value, factor, ..] = self[then].inputs;
        if !bounds.wide && self[then].op == Op::Multiply && value == otherwise {
            return self.node(Op::MultiplyIf, &[condition, value, factor], bounds);
        }
        let [then, otherwise] =
            [then, otherwise].map(|id| if bounds.wide { self.widen(id) } else { id });
        self.node(Op::Select, &[condition, then, otherwise], bounds)
    }

    /// Gives a whole number and a constant, if a condition holds exactly where the one is below the other, or where it is
    /// not. The flag says which.
    pub fn as_threshold(&self, id: NodeId) -> Option<(NodeId, f64, bool)> {
        if let Some(opposite) = self.negated(id) {
            return self
                .as_threshold(opposite)
                .map(|(value, limit, is_below)| (value, limit, !is_below));
        }
        let [first, second, ..] = self[id].inputs;
        match (self[id].op, self.value(first), self.value(second)) {
            (Op::Less, None, Some(limit)) => Some((first, limit, true)),
            (Op::Less, Some(last), None) => Some((second, last + 1.0, false)),
            _ => None,
        }
    }

    /// Gives `x` if the node is `not x`.
    fn negated(&self, id: NodeId) -> Option<NodeId> {
        let [first, second, ..] = self[id].inputs;
        (self[id].op == Op::AndNot && first == TRUE).then_some(second)
    }
}

type Curve<'a> = Box<dyn Fn(f64) -> f64 + 'a>;

/// Finds the outcomes for which a test holds. Its answer must change at most once as the roll rises.
fn outcomes_where(holds: impl Fn(f64) -> bool) -> Range<i64> {
    let at_first = holds(unit(0));
    let change = first_where(0..OUTCOMES, |outcome| holds(unit(outcome)) != at_first);
    if at_first { 0..change } else { change..OUTCOMES }
}

/// Bisects for the first number that passes, or gives the range's end. Every number above a passing one must pass.
pub(super) fn first_where(mut range: Range<i64>, holds: impl Fn(i64) -> bool) -> i64 {
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        if holds(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.start
}
