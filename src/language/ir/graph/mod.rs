//! One matchup's round as a list of operations without branches.
//!
//! Every node knows the bounds of its value. That folds whatever depends only on stats and constants, and proves
//! which values are whole numbers that fit 32 bits. All others are doubles. A condition is a whole number too: -1
//! where it holds and 0 elsewhere.
//!
//! Both sides of an `if` are worked out in every lane. A node's bounds hold in the lanes that reach it, and
//! elsewhere it may hold anything, which a mask keeps from every effect.

mod arithmetic;
mod conditions;
mod estimate;
mod rounding;

use std::collections::HashMap;

use indexmap::IndexMap;

pub(crate) use self::arithmetic::power;
pub(crate) use self::estimate::{LineEstimate, RoundedLine};
use crate::engine::contract::rounding::floor;
use crate::engine::{Key, Side};

/// A node's place in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub usize);

pub(crate) const ZERO: NodeId = NodeId(0);
pub(crate) const FALSE: NodeId = ZERO;
pub(crate) const TRUE: NodeId = NodeId(1);
/// A constant that is not finite.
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
    /// From a slot: each side's health, then their states.
    Load(usize),
    /// Strictly between 0 and 1.
    Unit(Key),
    /// One of the graph's lines at a roll, or else at its input, and a whole number more.
    Estimate {
        key: Option<Key>,
        line: usize,
        plus: i32,
    },
    /// Holds for this many of a roll's 2^32 outcomes, from the first on and round the end.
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
    /// `floor(source × scale + offset + half)` in one pass. Each step is the one that it replaces.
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
    /// Takes a condition, a whole number and its factor.
    MultiplyIf,
    BothPositive,
    /// Takes a mask, the target's and the other's health, and an amount. Gives the target's health.
    Damage,
    /// Each of these takes a mask first. Their order is kept.
    Effect(SideEffect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SideEffect {
    /// Takes the target's and the actor's health, an amount, whether it is critical and whether it lands. Gives the
    /// target's health.
    Blow(Side),
    /// Takes the same two healths.
    Miss(Side),
    /// Takes a health, its maximum and an amount. Gives the health.
    Heal(Side),
    Count(usize),
    /// Ignores its mask.
    Store(usize),
    /// Takes a double for the message.
    Check(usize),
    /// Takes two doubles, and both sides' health as doubles.
    Trace(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QuantiseInput {
    Real,
    Whole,
    Unit(Key),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rounding {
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
    /// Whether the value is a double. Otherwise it is whole and fits 32 bits.
    pub wide: bool,
}

impl Bounds {
    const CONDITION: Self = Self::whole(-1.0, 0.0);
    /// Of an effect that gives no value.
    pub const NOTHING: Self = Self::whole(0.0, 0.0);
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

    /// The furthest from 0.
    pub fn size(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            wide: self.wide || other.wide,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct GraphNode {
    pub op: Op,
    /// Those that the operation does not take are [`ZERO`].
    pub inputs: [NodeId; INPUTS],
    pub bounds: Bounds,
    /// Whether finite inputs can give what is not.
    pub needs_check: bool,
    /// Whether its size depends on a state or the round, so that its bounds may be far from what can occur.
    pub is_loose: bool,
}

pub(crate) struct Graph {
    pub nodes: Vec<GraphNode>,
    /// Each that was tried, with its estimate if it has one.
    pub lines: IndexMap<RoundedLine, Option<LineEstimate>>,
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
        let mut graph = Self {
            nodes: Vec::new(),
            lines: IndexMap::new(),
            known: HashMap::new(),
            constants: HashMap::new(),
        };
        graph.constant(0.0);
        graph.constant(-1.0);
        graph.nodes.push(GraphNode {
            bounds: Bounds::real(0.0, 0.0),
            needs_check: true,
            ..graph[ZERO]
        });
        graph
    }

    pub fn constant(&mut self, value: f64) -> NodeId {
        if value.is_finite() {
            self.constant_as(value, Bounds::exactly(value).wide)
        } else {
            NOT_FINITE
        }
    }

    fn constant_as(&mut self, value: f64, wide: bool) -> NodeId {
        // Adding zero turns -0.0 into the zero that everyone means.
        let value = value + 0.0;
        *self.constants.entry((Bits::new(value), wide)).or_insert_with(|| {
            let bounds = Bounds { low: value, high: value, wide };
            self.nodes.push(GraphNode {
                op: Op::Constant,
                inputs: [ZERO; INPUTS],
                bounds,
                needs_check: false,
                is_loose: false,
            });
            NodeId(self.nodes.len() - 1)
        })
    }

    pub fn value(&self, id: NodeId) -> Option<f64> {
        (self[id].op == Op::Constant).then_some(self[id].bounds.low)
    }

    /// A value that changes from round to round.
    pub fn varying(&mut self, op: Op, bounds: Bounds, is_loose: bool) -> NodeId {
        let id = self.node(op, &[], bounds);
        self.nodes[id.0].is_loose = is_loose && self[id].op != Op::Constant;
        id
    }

    pub fn effect(&mut self, effect: SideEffect, inputs: &[NodeId], bounds: Bounds) -> NodeId {
        let inputs = padded(inputs);
        self.nodes.push(GraphNode {
            op: Op::Effect(effect),
            inputs,
            bounds,
            needs_check: false,
            is_loose: false,
        });
        NodeId(self.nodes.len() - 1)
    }

    /// Tightens a node's bounds by what only its maker can know.
    pub fn restrict(&mut self, id: NodeId, low: f64, high: f64) {
        let bounds = &mut self.nodes[id.0].bounds;
        (bounds.low, bounds.high) =
            (low.clamp(bounds.low, bounds.high), high.clamp(bounds.low, bounds.high));
    }

    /// The same value as a double.
    pub fn widen(&mut self, id: NodeId) -> NodeId {
        match self[id].bounds {
            Bounds { wide: true, .. } => id,
            Bounds { low, high, .. } if low == high => self.constant_as(low, true),
            Bounds { low, high, .. } => self.node(Op::Widen, &[id], Bounds::real(low, high)),
        }
    }

    /// Adds a node, unless it is a constant or there already. An infinite bound says that it may break.
    fn node(&mut self, op: Op, inputs: &[NodeId], Bounds { low, high, wide }: Bounds) -> NodeId {
        if low == high && low.is_finite() {
            return self.constant(low);
        }
        let sizes = match op {
            Op::Select | Op::MultiplyIf => &inputs[1..],
            _ => inputs,
        };
        let node = GraphNode {
            op,
            inputs: padded(inputs),
            bounds: Bounds {
                low: low.clamp(f64::MIN, f64::MAX),
                high: high.clamp(f64::MIN, f64::MAX),
                wide,
            },
            needs_check: low.is_infinite() || high.is_infinite(),
            is_loose: sizes.iter().any(|&input| self[input].is_loose),
        };
        *self.known.entry((op, node.inputs)).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(self.nodes.len() - 1)
        })
    }
}

fn padded(inputs: &[NodeId]) -> [NodeId; INPUTS] {
    std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(ZERO))
}
