//! Proves the most that one fight can add to each total, from the bounds of the graph.

use std::collections::HashMap;

use super::compiled::CompiledRules;
use crate::engine::contract::Total;
use crate::language::ir::graph::{Bounds, FALSE, Flow, Op, SideEffect};
use crate::language::ir::lower::{Detail, Lowered, Phase, SlotBounds, lower};
use crate::language::ir::values::MatchupValues;

/// Rounds are followed one by one until their graphs have had this many nodes in all.
const MAX_NODES: usize = 200_000;

type Limits = HashMap<Total, f64>;

impl CompiledRules {
    /// The bounds of a state that keeps growing allow for a million rounds. So this follows the bounds from round to
    /// round, until a round can add as much as any.
    pub fn limits(&self, rounds: u32) -> Limits {
        let [initial, during] = &self.bounds;
        let lower_as = |phase, values: &MatchupValues, before: &[Bounds]| {
            lower(&self.rules, values, phase, SlotBounds { before, during }, Detail::None)
        };
        let [any_round, finish] =
            [Phase::Round, Phase::Finish].map(|it| lower_as(it, &self.values, during));
        let (of_any_round, mut limits) = (self.of_phase(&any_round), self.of_phase(&finish));
        add(&mut limits, &self.of_phase(&lower_as(Phase::Between, &self.values, during)), 1);
        let mut values = MatchupValues { last_round: 1, ..self.values.clone() };
        let (mut lowered, mut bounds) =
            (lower_as(Phase::Opening, &values, initial), initial.clone());
        add(&mut limits, &self.of_phase(&lowered), 1);
        // What loops carry has bounds only for a round as it is played.
        let mut nodes = if any_round.graph.loops.is_empty() { 0 } else { MAX_NODES };
        for round in 1..=rounds {
            values.last_round = round;
            lowered.changed.iter().for_each(|&(slot, after)| bounds[slot] = after);
            lowered = lower_as(Phase::Round, &values, &bounds);
            nodes += lowered.graph.nodes.len();
            let of_this_round = self.of_phase(&lowered);
            if of_this_round == of_any_round || nodes > MAX_NODES {
                add(&mut limits, &of_any_round, rounds - round + 1);
                break;
            }
            add(&mut limits, &of_this_round, 1);
        }
        limits
    }

    fn of_phase(&self, Lowered { graph, .. }: &Lowered) -> Limits {
        let (mut limits, mut times) = (Limits::new(), 1.0);
        for node in &graph.nodes {
            let mut allow = |total, most: f64| *limits.entry(total).or_default() += most * times;
            let highest = |input: usize| graph[node.inputs[input]].bounds.high;
            let sides =
                |input: usize| self.values.sides_of(graph[node.inputs[input]].bounds.indices());
            let mut allow_blow = |side, lands: bool| {
                allow(Total::Attempts(side), 1.0);
                allow(Total::Hits(side), f64::from(lands));
                allow(Total::Crits(side), f64::from(node.inputs[4] != FALSE));
            };
            // No more can be removed than the target has.
            let removed = || highest(3).min(highest(1));
            match node.op {
                Op::Effect(SideEffect::Blow { side, .. }) => {
                    allow_blow(side, true);
                    allow(Total::Damage(side), removed());
                }
                Op::Effect(SideEffect::Strike { is_blow, .. }) => {
                    sides(2)
                        .filter(|_| is_blow)
                        .for_each(|side| allow_blow(side, node.inputs[5] != FALSE));
                    sides(1).for_each(|side| allow(Total::Damage(side.other()), node.bounds.high));
                }
                Op::Effect(SideEffect::Miss { side, .. }) => allow(Total::Attempts(side), 1.0),
                Op::Damage(target) => allow(Total::Damage(target.other()), removed()),
                Op::Effect(SideEffect::Count(slot)) => {
                    allow(Total::Counter(self.counters[slot]), highest(1))
                }
                Op::Flow(Flow::Start(of)) => times *= graph.loops[of] as f64,
                Op::Flow(Flow::End(of)) => times /= graph.loops[of] as f64,
                _ => {}
            }
        }
        limits
    }
}

fn add(limits: &mut Limits, of_a_round: &Limits, rounds: u32) {
    for (&total, most) in of_a_round {
        *limits.entry(total).or_default() += most * f64::from(rounds);
    }
}
