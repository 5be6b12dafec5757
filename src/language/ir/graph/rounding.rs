//! Builds the nodes that round doubles to whole numbers, and avoids the doubles wherever a
//! [`LineEstimate`](super::LineEstimate) gives the same result.

use super::estimate::{LinearStep, RoundedLine};
use super::{Bits, Bounds, Graph, NodeId, Op, QuantiseInput, Rounding, ZERO};

/// At most this many nodes of a formula are inspected, which also limits how many estimates can replace it.
pub(super) const MAX_NODES: usize = 40;

impl Graph {
    pub fn floor(&mut self, id: NodeId) -> NodeId {
        self.quantise(id, 0.0, Rounding::Tolerant)
    }

    pub fn round(&mut self, id: NodeId) -> NodeId {
        self.quantise(id, 0.5, Rounding::Tolerant)
    }

    pub fn ceil(&mut self, id: NodeId) -> NodeId {
        if !self[id].bounds.wide {
            return id;
        }
        let negated = self.subtract(ZERO, id);
        let floored = self.floor(negated);
        self.subtract(ZERO, floored)
    }

    pub(super) fn quantise(&mut self, id: NodeId, half: f64, rounding: Rounding) -> NodeId {
        let Bounds { low, high, wide: true } = self[id].bounds else { return id };
        let bounds = Bounds::whole(rounding.floor(low + half), rounding.floor(high + half));
        if bounds.wide {
            let half = self.constant(half);
            let raised = self.add(id, half);
            return self.node(Op::Floor(rounding), &[raised], bounds);
        }
        let line =
            RoundedLine { steps: vec![LinearStep::Add(Bits::new(half))], rounding, wholes: None };
        if let Some(narrow) = self.estimated(id, line, &mut { MAX_NODES }) {
            return narrow;
        }
        let (scaled, offset) = match self.as_linear_step(id) {
            Some((scaled, LinearStep::Add(offset))) => (scaled, offset),
            _ => (id, Bits::new(0.0)),
        };
        let (inner, scale) = match self.as_linear_step(scaled) {
            Some((inner, LinearStep::Multiply(scale))) => (inner, scale),
            _ => (scaled, Bits::new(1.0)),
        };
        let (source, input) = match self[inner].op {
            Op::Widen => (QuantiseInput::Whole, self[inner].inputs[0]),
            _ => (QuantiseInput::Real, inner),
        };
        let half = Bits::new(half);
        self.node(Op::Quantise { source, scale, offset, half, rounding }, &[input], bounds)
    }

    /// Applies a line to a node without doubles, if it can. A line keeps or reverses order, so it can be pushed
    /// through a choice, a `min` or a `max`, down to the rolls and whole numbers that they are made of.
    fn estimated(
        &mut self,
        id: NodeId,
        mut line: RoundedLine,
        nodes_left: &mut usize,
    ) -> Option<NodeId> {
        *nodes_left = nodes_left.checked_sub(1)?;
        let (Bounds { low, high, wide }, [first, second, third, ..]) =
            (self[id].bounds, self[id].inputs);
        let (key, input) = match self[id].op {
            Op::Constant => {
                let value = self.constant(line.at(low));
                return Some(value).filter(|&value| !self[value].bounds.wide);
            }
            Op::Unit(key) => (Some(key), key.input()),
            _ if !wide && line.steps.len() == 1 => return Some(id),
            _ if !wide => {
                line.wholes = Some([low as i32, high as i32]);
                (None, id)
            }
            Op::Widen => return self.estimated(first, line, nodes_left),
            Op::Select => {
                let then = self.estimated(second, line.clone(), nodes_left)?;
                let otherwise = self.estimated(third, line, nodes_left)?;
                return Some(self.select(first, then, otherwise));
            }
            op @ (Op::Min | Op::Max) => {
                let rises = line.steps.iter().filter(|step| step.slope() < 0.0).count() % 2 == 0;
                let a = self.estimated(first, line.clone(), nodes_left)?;
                let b = self.estimated(second, line, nodes_left)?;
                let takes_lower = (op == Op::Min) == rises;
                return Some(if takes_lower { self.min(a, b) } else { self.max(a, b) });
            }
            _ => {
                let (inner, step) = self.as_linear_step(id)?;
                line.steps.insert(0, step);
                return self.estimated(inner, line, nodes_left);
            }
        };
        let [low, high] = line.range();
        let bounds = Some(Bounds::whole(low, high)).filter(|bounds| !bounds.wide)?;
        let entry = self.lines.entry(line);
        let line = entry.index();
        entry.or_insert_with_key(RoundedLine::estimate).as_ref()?;
        Some(self.node(Op::Estimate { key, line, plus: 0 }, &[input], bounds))
    }

    /// Splits a node into its variable input and one operation with a constant, if it has that form.
    pub(super) fn as_linear_step(&self, id: NodeId) -> Option<(NodeId, LinearStep)> {
        let [first, second, ..] = self[id].inputs;
        let constant = |id| self.value(id).map(Bits::new);
        match self[id].op {
            _ if self[id].needs_check => None,
            Op::Add => Some((first, LinearStep::Add(constant(second)?))),
            Op::Subtract => Some((second, LinearStep::SubtractFrom(constant(first)?))),
            Op::Multiply => Some((first, LinearStep::Multiply(constant(second)?))),
            Op::Divide => Some((first, LinearStep::Divide(constant(second)?))),
            _ => None,
        }
    }
}
