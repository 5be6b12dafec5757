//! Infers the bounds of each state over a whole fight. They decide which states fit in 32-bit whole numbers.

use std::collections::HashSet;

use super::graph::{Bounds, Graph, NodeId, Op};
use super::lower::{Lowered, Phase, lower};
use super::values::MatchupValues;
use crate::engine::MAX_ROUNDS;
use crate::language::syntax::tree::{Rules, Type};

/// A whole state that keeps growing is first tried within these bounds, which leave room to add to it.
const WHOLE_STATE: f64 = (1 << 29) as f64;

/// After this many tries at the states' bounds, they are all taken to be any double.
const MAX_TRIES: usize = 6;

/// Finds bounds that the slots keep to in every round, and gives the round as lowered under them. It lowers the round
/// under assumed bounds, and widens those until the round stays within them.
pub(crate) fn infer_bounds(
    rules: &Rules,
    values: &MatchupValues,
    initial: &[Bounds],
    opening: &Lowered,
) -> (Lowered, Vec<Bounds>) {
    let start = joined(initial, &opening.bounds_after());
    let play = |assumed: &[Bounds]| {
        let round = lower(rules, values, Phase::Round, assumed, false);
        let reached = reached(&start, &round);
        (round, reached)
    };
    let (mut assumed, mut tries) = (start.clone(), 0);
    let (round, reached) = loop {
        let (round, reached) = play(&assumed);
        let found = joined(&assumed, &reached);
        if found == assumed {
            break (round, reached);
        }
        tries += 1;
        let states = rules.names.states.iter().flat_map(|state| [state; 2]);
        for ((assumed, found), state) in assumed.iter_mut().zip(found).skip(2).zip(states) {
            let is_flag = state.ty == Type::Flag;
            *assumed = match tries {
                MAX_TRIES.. if is_flag => Bounds::whole(-1.0, 0.0),
                MAX_TRIES.. => Bounds::ANY,
                _ if is_flag || tries == 1 => found,
                _ => widened(*assumed, found),
            };
        }
    };
    // Widening overshoots, as with `min(stacks + 1, 5)`, so the bounds that were reached are tried once more.
    if reached != assumed {
        let (tighter, again) = play(&reached);
        if joined(&reached, &again) == reached {
            return (tighter, reached);
        }
    }
    (round, assumed)
}

fn joined(some: &[Bounds], others: &[Bounds]) -> Vec<Bounds> {
    some.iter().zip(others).map(|(one, &other)| one.join(other)).collect()
}

/// Gives the bounds of each slot at the start or after any round.
fn reached(start: &[Bounds], Lowered { graph, slots, .. }: &Lowered) -> Vec<Bounds> {
    let growths = growths(graph);
    let reach = |(slot, (&start, &[before, after])): (usize, (&Bounds, &[NodeId; 2]))| {
        // A value that the slot already held adds nothing, so look past each choice that may keep it.
        let (mut bounds, mut pending, mut seen) = (start, vec![after], HashSet::from([before]));
        while let Some(id) = pending.pop() {
            match graph[id].op {
                _ if !seen.insert(id) => {}
                Op::Select => pending.extend(&graph[id].inputs[1..3]),
                _ => bounds = bounds.join(graph[id].bounds),
            }
        }
        let Bounds { low, high, wide } = bounds;
        let limit = growths[after.0]
            .filter(|growth| growth.slot == slot && !wide)
            .map_or(f64::MAX, |growth| {
                Growth { base: growth.base.max(start.size()), ..growth }.limit()
            });
        Bounds { low: low.max(-limit), high: high.min(limit), wide }
    };
    start.iter().zip(slots).enumerate().map(reach).collect()
}

/// Moves each bound that did not hold as far out as it can go.
fn widened(assumed: Bounds, found: Bounds) -> Bounds {
    let wide = found.wide
        || found.low < assumed.low.min(-WHOLE_STATE)
        || found.high > assumed.high.max(WHOLE_STATE);
    let limit = if wide { f64::MAX } else { WHOLE_STATE };
    Bounds {
        low: if found.low < assumed.low { -limit } else { assumed.low },
        high: if found.high > assumed.high { limit } else { assumed.high },
        wide,
    }
}

/// A value's size is at most `step` more than the larger of a slot's size and `base`. A state that keeps counting has
/// no fixed bounds, but this still limits it, because a fight has at most [`MAX_ROUNDS`].
#[derive(Clone, Copy)]
struct Growth {
    slot: usize,
    base: f64,
    step: f64,
}

impl Growth {
    fn limit(self) -> f64 {
        self.base + self.step * f64::from(MAX_ROUNDS)
    }
}

/// Gives each node's growth, where it has one.
fn growths(graph: &Graph) -> Vec<Option<Growth>> {
    let mut growths: Vec<Option<Growth>> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let [first, second, third, ..] = node.inputs;
        let [a, b] = if node.op == Op::Select { [second, third] } else { [first, second] };
        let through = |[own, other]: [NodeId; 2]| match node.op {
            Op::Load(slot) => Some(Growth { slot, base: 0.0, step: 0.0 }),
            Op::Add | Op::Subtract => growths[own.0]
                .map(|growth| Growth { step: growth.step + graph[other].bounds.size(), ..growth }),
            Op::Select | Op::Min | Op::Max => growths[own.0].map(|Growth { slot, base, step }| {
                let fixed = Growth { slot, base: graph[other].bounds.size(), step };
                let other = growths[other.0].filter(|other| other.slot == slot).unwrap_or(fixed);
                Growth { slot, base: base.max(other.base), step: step.max(other.step) }
            }),
            _ => None,
        };
        let found = [[a, b], [b, a]].into_iter().filter_map(through);
        growths.push(found.min_by(|one, other| one.limit().total_cmp(&other.limit())));
    }
    growths
}
