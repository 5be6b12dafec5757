//! Chooses the narrowest lanes that each instruction can work in, from the bounds of its values.

use super::places::SlotPlaces;
use super::tables::PreparedTable;
use crate::language::ir::graph::{Bounds, Graph, GraphNode, INPUTS, Op, SideEffect};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Width {
    #[default]
    Byte,
    Short,
    Int,
    Real,
}

/// Evaluates `$body` with `$lane` as the type of a width's whole numbers. Beside doubles, those have 32 bits.
macro_rules! with_lane {
    ($width:expr, $lane:ident => $body:expr) => {
        match $width {
            $crate::language::vm::widths::Width::Byte => {
                type $lane = i8;
                $body
            }
            $crate::language::vm::widths::Width::Short => {
                type $lane = i16;
                $body
            }
            _ => {
                type $lane = i32;
                $body
            }
        }
    };
}
pub(super) use with_lane;

impl Width {
    pub fn of(Bounds { low, high, wide }: Bounds) -> Self {
        match high.max(-1.0 - low) {
            _ if wide => Self::Real,
            ..128.0 => Self::Byte,
            ..32_768.0 => Self::Short,
            _ => Self::Int,
        }
    }
}

/// The widths of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    /// An input that has none may have any whole width.
    pub inputs: [Option<Width>; INPUTS],
    /// It works in lanes of this width.
    pub lanes: Width,
    pub output: Width,
}

impl Signature {
    pub fn of(
        node: &GraphNode,
        graph: &Graph,
        slots: &SlotPlaces,
        tables: &[PreparedTable],
    ) -> Self {
        use Op::*;
        use SideEffect::*;
        use Width::{Byte, Int, Real};
        let (own, inputs) =
            (Width::of(node.bounds), node.inputs.map(|id| Width::of(graph[id].bounds)));
        let widest = |places: &[usize]| places.iter().map(|&it| inputs[it]).fold(own, Width::max);
        // What works on doubles, or lane by lane, has every whole number in 32 bits.
        let plain = Self {
            inputs: inputs.map(|width| Some(width.max(Int))),
            lanes: own.max(Int),
            output: own.max(Int),
        };
        // The inputs at these places have the lanes' width, and the others are conditions or fighters.
        let working = |lanes: Width, places: &[usize]| Self {
            inputs: std::array::from_fn(|it| Some(if places.contains(&it) { lanes } else { Byte })),
            lanes,
            output: lanes,
        };
        let fitting = |places: &[usize]| working(widest(places), places);
        let to_bytes = |signature| Self { output: Byte, ..signature };
        // A word that may be negative has a 32nd member, so its value can be narrower than its bits.
        let of_word = |place: usize| (graph[node.inputs[place]].bounds.low < 0.0).then_some(Int);
        let on_set =
            |places: &[usize]| working(of_word(0).or(of_word(1)).unwrap_or(widest(places)), places);
        let with_words = |mut signature: Self, places: [usize; 2]| {
            places.iter().for_each(|&place| signature.inputs[place] = of_word(place));
            signature
        };
        match node.op {
            Effect(Check(_) | Cut(_)) => {
                let [_, operand, actor, ..] = plain.inputs;
                Self { inputs: [Some(Byte), operand, actor, None, None, None], ..plain }
            }
            Effect(Sort { range: None }) => plain,
            _ if own == Real || inputs.contains(&Real) => plain,
            Round | Pass(_) | LastRound | HoldsFight | Flow(_) => working(own, &[]),
            Load(slot) => working(slots.width(slot), &[]),
            Gather(columns) => working(slots.width(columns.slots().start), &[]),
            Table(table) if tables[table].is_shuffled() => working(own, &[]),
            Chance { .. } | Die(_) | Estimate { .. } => Self { lanes: own, output: own, ..plain },
            Add | Subtract | Multiply | Min | Max | And | AndNot | Or => fitting(&[0, 1]),
            Include => fitting(&[0, 1, 2]),
            Nth | First => on_set(&[0, 1, 2]),
            Size | Has => to_bytes(on_set(&[0, 1])),
            Less | Unequal | BothPositive | BothSides => to_bytes(fitting(&[0, 1])),
            Select | MultiplyIf | Effect(Miss { .. }) => fitting(&[1, 2]),
            Damage(_) | Effect(Blow { .. } | Heal(_)) => fitting(&[1, 2, 3]),
            Below { columns, .. } => {
                Self { output: own, ..working(slots.width(columns.slots().start), &[]) }
            }
            Best { columns, .. } => {
                with_words(to_bytes(working(slots.width(columns.slots().start), &[])), [0, 1])
            }
            Effect(Strike { .. }) => {
                let mut signature = working(slots.of_healths(), &[]);
                signature.inputs[3] = None;
                signature
            }
            Effect(Regain { .. }) => fitting(&[3]),
            Effect(Count(_)) => fitting(&[1]),
            Effect(Credit { .. }) => fitting(&[3, 4]),
            Effect(Store(slot)) => working(slots.width(slot), &[1]),
            Effect(Scatter(columns)) => working(slots.width(columns.slots().start), &[2]),
            Effect(Sort { .. }) => with_words(working(slots.of_order(), &[]), [1, 2]),
            _ => plain,
        }
    }
}
