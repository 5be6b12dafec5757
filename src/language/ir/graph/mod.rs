//! One matchup's round as a list of operations without branches.
//!
//! Every node knows the bounds of its value. That folds whatever depends only on stats and constants, and proves
//! which values are whole numbers that fit 32 bits. All others are doubles. A condition is a whole number too: -1
//! where it holds and 0 elsewhere.
//!
//! Both sides of an `if` are evaluated in every lane, which is one fight. A node's bounds hold only in the lanes that
//! reach it. Elsewhere it may hold anything, and a mask keeps that from every side effect.

mod arithmetic;
mod conditions;
mod estimate;
mod rounding;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

pub(crate) use self::arithmetic::power;
pub(crate) use self::estimate::{LineEstimate, RoundedLine};
use crate::engine::contract::rounding::floor;
use crate::engine::{Key, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub usize);

pub(crate) const ZERO: NodeId = NodeId(0);
pub(crate) const FALSE: NodeId = ZERO;
pub(crate) const TRUE: NodeId = NodeId(1);
/// This node stands for any constant that is not finite.
pub(crate) const NOT_FINITE: NodeId = NodeId(2);

pub(crate) const INPUTS: usize = 6;

/// A double that can be a key of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits(u64);

impl Bits {
    fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant,
    Round,
    /// Reads a slot: see [`state_slot`](super::lower::state_slot).
    Load(usize),
    /// Rolls a number strictly between 0 and 1.
    Unit(Key),
    /// Does the same with a fine roll, for which there are no shortcuts.
    FineUnit(Key),
    /// Evaluates one of [`Graph::lines`] at a roll, or without a key at its input, and adds `plus`.
    Estimate {
        key: Option<Key>,
        line: usize,
        plus: i32,
    },
    /// Holds for this many of a roll's 2^32 outcomes, starting at `first` and wrapping round the end.
    Chance {
        key: Key,
        first: u32,
        outcomes: u32,
    },
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Divide,
    Power,
    Sqrt,
    Ln,
    Widen,
    Floor(Rounding),
    /// Computes `floor(source × scale + offset + half)` in one pass, with the same bits as the separate operations.
    Quantise {
        source: QuantiseInput,
        scale: Bits,
        offset: Bits,
        half: Bits,
        rounding: Rounding,
    },
    Less,
    LessReal(Rounding),
    NotFinite,
    And,
    AndNot,
    Or,
    /// Takes a condition and two values.
    Select,
    /// Takes a condition, a whole number and a factor, and multiplies where the condition holds.
    MultiplyIf,
    BothPositive,
    /// Takes a mask, the target's health, its opponent's health and an amount. Gives the target's new health.
    Damage(Side),
    /// Every side effect takes a mask as its first input. Effects are never merged, dropped or reordered.
    Effect(SideEffect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SideEffect {
    /// Takes the target's and the actor's health, an amount, whether it is critical and whether it lands. Gives the
    /// target's health.
    Blow(Side),
    /// Takes both fighters' health.
    Miss(Side),
    /// Takes a health, its maximum and an amount. Gives the health.
    Heal(Side),
    Count(usize),
    /// Ignores its mask.
    Store(usize),
    /// Fails the fight where its mask holds. Takes a double for the message.
    Check(usize),
    /// Notes a double that a limit cuts where the mask holds.
    Cut(usize),
    /// Takes two doubles, and both sides' health as doubles.
    Trace(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QuantiseInput {
    Real,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rounding {
    /// A value within a tiny tolerance of a boundary counts as on it: see `contract::rounding`.
    Tolerant,
    Exact,
}

impl Rounding {
    fn floor(self, value: f64) -> f64 {
        if self == Self::Tolerant { floor(value) } else { libm::floor(value) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f64,
    pub high: f64,
    /// A wide value is a double. Any other is a whole number that fits 32 bits.
    pub wide: bool,
}

impl Bounds {
    const CONDITION: Self = Self::whole(-1.0, 0.0);
    pub const ANY: Self = Self::real(f64::MIN, f64::MAX);

    pub const fn whole(low: f64, high: f64) -> Self {
        Self { low, high, wide: !(low >= i32::MIN as f64 && high <= i32::MAX as f64) }
    }

    pub const fn real(low: f64, high: f64) -> Self {
        Self { low, high, wide: true }
    }

    pub fn exactly(value: f64) -> Self {
        if value.fract() == 0.0 { Self::whole(value, value) } else { Self::real(value, value) }
    }

    /// Gives the largest absolute value.
    pub fn size(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn join(self, other: Self) -> Self {
        let wide = self.wide || other.wide;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), wide }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct GraphNode {
    pub op: Op,
    /// Unused inputs are [`ZERO`].
    pub inputs: [NodeId; INPUTS],
    pub bounds: Bounds,
    /// This is set if finite inputs can give an infinity or NaN.
    pub needs_check: bool,
    /// This is set if the value depends on a state or the round, so that its bounds may be far from what can occur.
    pub is_loose: bool,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Vec<GraphNode>,
    /// This holds every line that was tried, with its estimate if it has one.
    pub lines: IndexMap<RoundedLine, Option<LineEstimate>>,
    /// These are the keys of `uniform`, and of the dice that may have many sides.
    pub wide_rolls: HashSet<Key>,
    /// These are the numbers that `mod` divides.
    pub dividends: Vec<NodeId>,
    known: HashMap<(Op, [NodeId; INPUTS]), NodeId>,
    constants: HashMap<(Bits, bool), NodeId>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = GraphNode;

    fn index(&self, id: NodeId) -> &GraphNode {
        &self.nodes[id.0]
    }
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self::default();
        graph.constant(0.0);
        graph.constant(-1.0);
        graph.push(Op::Constant, &[], Bounds::real(0.0, 0.0));
        graph.nodes[NOT_FINITE.0].needs_check = true;
        graph
    }

    pub fn constant(&mut self, value: f64) -> NodeId {
        let wide = Bounds::exactly(value).wide;
        if value.is_finite() { self.constant_as(value, wide) } else { NOT_FINITE }
    }

    fn constant_as(&mut self, value: f64, wide: bool) -> NodeId {
        // Adding zero turns -0.0 into 0.0.
        let value = value + 0.0;
        let key = (Bits::new(value), wide);
        if let Some(&id) = self.constants.get(&key) {
            return id;
        }
        let id = self.push(Op::Constant, &[], Bounds { low: value, high: value, wide });
        self.constants.insert(key, id);
        id
    }

    pub fn value(&self, id: NodeId) -> Option<f64> {
        (self[id].op == Op::Constant).then_some(self[id].bounds.low)
    }

    /// Adds a value that changes from round to round.
    pub fn varying(&mut self, op: Op, bounds: Bounds, is_loose: bool) -> NodeId {
        let id = self.node(op, &[], bounds);
        self.nodes[id.0].is_loose = is_loose && self[id].op != Op::Constant;
        id
    }

    pub fn effect(&mut self, effect: SideEffect, inputs: &[NodeId]) -> NodeId {
        self.health_effect(effect, inputs, 0.0)
    }

    /// Adds an effect whose value is a health of at most `full`.
    pub fn health_effect(&mut self, effect: SideEffect, inputs: &[NodeId], full: f64) -> NodeId {
        self.push(Op::Effect(effect), inputs, Bounds::whole(0.0, full))
    }

    /// Tightens a node's bounds with what the caller knows and the operation does not.
    pub fn restrict(&mut self, id: NodeId, low: f64, high: f64) {
        let bounds = &mut self.nodes[id.0].bounds;
        (bounds.low, bounds.high) =
            (low.clamp(bounds.low, bounds.high), high.clamp(bounds.low, bounds.high));
    }

    /// Converts a value to a double.
    pub fn widen(&mut self, id: NodeId) -> NodeId {
        match self[id].bounds {
            Bounds { wide: true, .. } => id,
            Bounds { low, high, .. } if low == high => self.constant_as(low, true),
            Bounds { low, high, .. } => self.node(Op::Widen, &[id], Bounds::real(low, high)),
        }
    }

    /// Adds a node, unless it folds to a constant or exists already. An infinite bound marks it as needing a check.
    fn node(&mut self, op: Op, inputs: &[NodeId], Bounds { low, high, wide }: Bounds) -> NodeId {
        if low == high && low.is_finite() {
            return self.constant(low);
        }
        if let Some(&id) = self.known.get(&(op, padded(inputs))) {
            return id;
        }
        // The condition of a choice does not affect the size of its value.
        let values = if matches!(op, Op::Select | Op::MultiplyIf) { &inputs[1..] } else { inputs };
        let finite = |bound: f64| bound.clamp(f64::MIN, f64::MAX);
        let id = self.push(op, inputs, Bounds { low: finite(low), high: finite(high), wide });
        self.nodes[id.0].needs_check = low.is_infinite() || high.is_infinite();
        self.nodes[id.0].is_loose = values.iter().any(|&input| self[input].is_loose);
        self.known.insert((op, padded(inputs)), id);
        id
    }

    fn push(&mut self, op: Op, inputs: &[NodeId], bounds: Bounds) -> NodeId {
        let inputs = padded(inputs);
        self.nodes.push(GraphNode { op, inputs, bounds, needs_check: false, is_loose: false });
        NodeId(self.nodes.len() - 1)
    }
}

fn padded(inputs: &[NodeId]) -> [NodeId; INPUTS] {
    std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(ZERO))
}
