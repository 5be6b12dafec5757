//! Proves the most that one fight can add to each total, from the bounds of the graph.

use std::collections::HashMap;

use super::compiled::CompiledRules;
use crate::engine::contract::Total;
use crate::language::ir::graph::{Bounds, FALSE, Op, SideEffect};
use crate::language::ir::lower::{Lowered, Phase, lower};
use crate::language::ir::values::MatchupValues;

/// Rounds are followed one by one until their graphs have had this many nodes in all.
const MAX_NODES: usize = 200_000;

type Limits = HashMap<Total, f64>;

impl CompiledRules {
    /// The bounds of a state that keeps growing allow for a million rounds. So this follows the bounds from round to
    /// round, until a round can add as much as any.
    pub fn limits(&self, rounds: u32) -> Limits {
        let lower_as = |phase, values: &MatchupValues, slots: &[Bounds]| {
            lower(&self.rules, values, phase, slots, false)
        };
        let of_any_round = self.of_phase(&lower_as(Phase::Round, &self.values, &self.bounds[1]));
        let mut values = MatchupValues { last_round: 1, ..self.values.clone() };
        let mut lowered = lower_as(Phase::Opening, &values, &self.bounds[0]);
        let (mut limits, mut nodes) = (self.of_phase(&lowered), 0);
        for round in 1..=rounds {
            values.last_round = round;
            lowered = lower_as(Phase::Round, &values, &lowered.bounds_after());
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
        let mut limits = Limits::new();
        let mut allow = |total, most: f64| *limits.entry(total).or_default() += most;
        for node in &graph.nodes {
            let highest = |input: usize| graph[node.inputs[input]].bounds.high;
            // No more can be removed than the target has.
            let removed = || highest(3).min(highest(1));
            match node.op {
                Op::Effect(SideEffect::Blow(side)) => {
                    allow(Total::Attempts(side), 1.0);
                    allow(Total::Hits(side), 1.0);
                    allow(Total::Crits(side), f64::from(node.inputs[4] != FALSE));
                    allow(Total::Damage(side), removed());
                }
                Op::Effect(SideEffect::Miss(side)) => allow(Total::Attempts(side), 1.0),
                Op::Damage(target) => allow(Total::Damage(target.other()), removed()),
                Op::Effect(SideEffect::Count(slot)) => {
                    allow(Total::Counter(self.counters[slot]), highest(1))
                }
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
