//! Limits a value that keeps counting. It has no bounds that a round or a pass keeps to, but there are only so many of those.

use std::collections::HashMap;

use super::graph::{Graph, NodeId, Op};
use super::lower::{Lowered, Phase};
use super::values::MatchupValues;
use crate::engine::MAX_ROUNDS;

/// A value's size is at most `step` more than the larger of a cell's size and `base`.
#[derive(Clone, Copy)]
struct Growth {
    cell: usize,
    base: f64,
    step: f64,
}

impl Growth {
    fn limit(self) -> f64 {
        self.base + self.step * f64::from(MAX_ROUNDS)
    }
}

/// A cell is a slot, or where lanes choose their fighters, all the slots of one state.
pub(super) fn cell_of(values: &MatchupValues, slot: usize) -> usize {
    if values.usage.tracks_standing { values.slots.family(slot).start } else { slot }
}

/// Gives a base and a total for each cell that is written. Its size stays within that total of the larger of the base
/// and its first size.
pub(super) fn cell_limits(values: &MatchupValues, phases: &[Lowered]) -> HashMap<usize, [f64; 2]> {
    let mut limits = HashMap::<usize, [f64; 2]>::new();
    for (lowered, phase) in phases.iter().zip(Phase::ALL) {
        let growths = growths(values, &lowered.graph);
        for write in &lowered.writes {
            let cell = cell_of(values, write.slots.start);
            let [base, total] = limits.entry(cell).or_default();
            let lasts = cell < values.slots.ending();
            let rounds = if lasts && phase == Phase::Round { MAX_ROUNDS } else { 1 };
            match growths[write.value.0].filter(|growth| growth.cell == cell) {
                Some(growth) => {
                    *base = base.max(growth.base);
                    *total += growth.step * (write.times * f64::from(rounds));
                }
                None => *base = base.max(lowered.graph[write.value].bounds.size()),
            }
        }
    }
    limits
}

/// Gives each node's growth, where it has one.
fn growths(values: &MatchupValues, graph: &Graph) -> Vec<Option<Growth>> {
    let mut growths: Vec<Option<Growth>> = Vec::with_capacity(graph.nodes.len());
    let held = |slot| Some(Growth { cell: cell_of(values, slot), base: 0.0, step: 0.0 });
    for node in &graph.nodes {
        let [first, second, third, ..] = node.inputs;
        let [a, b] = if node.op == Op::Select { [second, third] } else { [first, second] };
        let through = |[own, other]: [NodeId; 2]| match node.op {
            Op::Load(slot) => held(slot),
            Op::Gather(columns) => held(columns.base),
            Op::Widen => growths[first.0].filter(|growth| growth.cell > values.slots.ending()),
            Op::Add | Op::Subtract => growths[own.0]
                .map(|growth| Growth { step: growth.step + graph[other].bounds.size(), ..growth }),
            Op::Select | Op::Min | Op::Max => growths[own.0].map(|Growth { cell, base, step }| {
                let fixed = Growth { cell, base: graph[other].bounds.size(), step };
                let other = growths[other.0].filter(|other| other.cell == cell).unwrap_or(fixed);
                Growth { cell, base: base.max(other.base), step: step.max(other.step) }
            }),
            _ => None,
        };
        let found = [[a, b], [b, a]].into_iter().filter_map(through);
        growths.push(found.min_by(|one, other| one.limit().total_cmp(&other.limit())));
    }
    growths
}
