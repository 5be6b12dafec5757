//! One matchup's round as a list of operations. It has loops, but no branches.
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
mod ops;
mod rounding;
mod tables;

use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

pub(crate) use self::arithmetic::power;
pub(crate) use self::estimate::{LineEstimate, RoundedLine};
pub(crate) use self::ops::{Columns, CreditKind, Flow, Op, SideEffect, Source};
pub(crate) use self::tables::Table;
use super::keys::KeyRecipe;
use crate::engine::contract::rounding::floor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub usize);

pub(crate) const ZERO: NodeId = NodeId(0);
pub(crate) const FALSE: NodeId = ZERO;
pub(crate) const TRUE: NodeId = NodeId(1);
/// A fighter is its number in the engine, and nobody is -1.
pub(crate) const NOBODY: NodeId = TRUE;
/// This node stands for any constant that is not finite.
pub(crate) const NOT_FINITE: NodeId = NodeId(2);

pub(crate) const INPUTS: usize = 6;

/// A graph starts with room for this many nodes, since growing took a sixth of the time to compile.
const USUAL_NODES: usize = 256;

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
    pub const CONDITION: Self = Self::whole(-1.0, 0.0);
    /// These are the bounds of 32 bits that are not read as a number.
    pub const WORD: Self = Self::whole(i32::MIN as f64, i32::MAX as f64);
    /// No value lies within these.
    pub const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, wide: false };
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

    /// Gives the bounds of a word with so many low bits.
    pub fn of_bits(bits: usize) -> Self {
        if bits < 32 { Self::whole(0.0, ((1_u64 << bits) - 1) as f64) } else { Self::WORD }
    }

    pub fn of_indices(indices: Range<usize>) -> Self {
        Self::whole(indices.start as f64, indices.end as f64 - 1.0)
    }

    /// Gives the whole numbers within the bounds that are not negative.
    pub fn indices(self) -> Range<usize> {
        self.low as usize..(self.high + 1.0) as usize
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
    /// This is set if the value is the same in every lane, so that a few blocks are enough to work it out.
    pub is_uniform: bool,
}

/// This holds every line that was tried, with its estimate if it has one.
pub(crate) type Lines = IndexMap<RoundedLine, Option<LineEstimate>, RandomState>;

#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Vec<GraphNode>,
    pub lines: Lines,
    pub tables: IndexSet<Table, RandomState>,
    pub keys: IndexSet<KeyRecipe, RandomState>,
    /// Each loop has the most passes that it can play.
    pub loops: Vec<usize>,
    /// These are the rolls of `uniform`, and of the dice that may have many sides, with their places in the text.
    pub wide_rolls: HashMap<Source, usize>,
    /// These are the numbers that `mod` divides.
    pub dividends: Vec<NodeId>,
    /// This is [`MatchupValues::has_plain_bounds`](super::values::MatchupValues::has_plain_bounds).
    pub has_plain_bounds: bool,
    known: IndexMap<(Op, [NodeId; INPUTS]), NodeId, RandomState>,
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
        graph.nodes.reserve(USUAL_NODES);
        graph.known.reserve(USUAL_NODES / 2);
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

    /// Adds a value that is never merged with another: it reads columns, which change, or its bounds hold only here.
    pub fn read(&mut self, op: Op, inputs: &[NodeId], bounds: Bounds, is_loose: bool) -> NodeId {
        if bounds.low == bounds.high {
            return self.constant(bounds.low);
        }
        let id = self.push(op, inputs, bounds);
        self.nodes[id.0].is_loose = is_loose;
        id
    }

    pub fn flow(&mut self, flow: Flow, mask: NodeId) {
        self.push(Op::Flow(flow), &[mask], Bounds::CONDITION);
    }

    /// Counts the nodes that later ones can be merged with.
    pub fn mergeable(&self) -> usize {
        self.known.len()
    }

    /// Keeps later nodes from being merged with those of a loop's body, which may not have been played.
    pub fn forget_since(&mut self, mergeable: usize) {
        self.known.truncate(mergeable);
    }

    /// Takes back an effect that has turned out to be needless.
    pub fn remove(&mut self, effect: NodeId) {
        self.nodes[effect.0] = self[ZERO];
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
    pub fn node(
        &mut self,
        op: Op,
        inputs: &[NodeId],
        Bounds { low, high, wide }: Bounds,
    ) -> NodeId {
        if low == high && low.is_finite() {
            return self.constant(low);
        }
        let next = NodeId(self.nodes.len());
        let id = *self.known.entry((op, padded(inputs))).or_insert(next);
        if id != next {
            return id;
        }
        // The condition of a choice does not affect the size of its value.
        let values = if matches!(op, Op::Select | Op::MultiplyIf) { &inputs[1..] } else { inputs };
        let finite = |bound: f64| bound.clamp(f64::MIN, f64::MAX);
        self.push(op, inputs, Bounds { low: finite(low), high: finite(high), wide });
        self.nodes[id.0].needs_check = low.is_infinite() || high.is_infinite();
        self.nodes[id.0].is_loose = values.iter().any(|&input| self[input].is_loose);
        id
    }

    fn push(&mut self, op: Op, inputs: &[NodeId], bounds: Bounds) -> NodeId {
        let inputs = padded(inputs);
        let is_uniform =
            !op.reads_lanes() && inputs.iter().all(|&id| id == ZERO || self[id].is_uniform);
        let (needs_check, is_loose) = (false, false);
        self.nodes.push(GraphNode { op, inputs, bounds, needs_check, is_loose, is_uniform });
        NodeId(self.nodes.len() - 1)
    }
}

fn padded(inputs: &[NodeId]) -> [NodeId; INPUTS] {
    std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(ZERO))
}
