//! One matchup, compiled: its columns, and the programs that play it.

use std::sync::{Arc, OnceLock};

use super::bytecode::Bytecode;
use crate::engine::{Column, Counter, Layout, Side};
use crate::language::RulesFile;
use crate::language::ir::bounds::infer_bounds;
use crate::language::ir::graph::{Bounds, Op, SideEffect};
use crate::language::ir::lower::{Lowered, Phase, lower};
use crate::language::ir::values::MatchupValues;

/// A bound this many times the target's health says little of the blows that do occur.
const OVERKILL: f64 = 64.0;

pub(crate) struct CompiledRules {
    pub file: Arc<RulesFile>,
    pub values: MatchupValues,
    pub layout: Layout,
    /// For each slot that changes. A double takes two columns, its low bits first.
    pub columns: Vec<[Column; 2]>,
    pub counters: Vec<Counter>,
    /// The bounds of the slots as the fight starts, and as any round does.
    bounds: [Vec<Bounds>; 2],
    /// For each [`Phase`].
    pub programs: [Bytecode; 2],
    /// The same with their notes.
    traced: OnceLock<[Bytecode; 2]>,
}

impl CompiledRules {
    pub fn new(file: Arc<RulesFile>, values: MatchupValues) -> Self {
        let healths = Side::BOTH.map(|side| Bounds::whole(0.0, values.full_health(side)));
        let states = values.first_states.iter().flat_map(|&first| [Bounds::exactly(first); 2]);
        let at_first: Vec<Bounds> = healths.into_iter().chain(states).collect();
        let opening = lower(&file.rules, &values, Phase::Opening, &at_first, false);
        let (round, later) = infer_bounds(&file.rules, &values, &at_first, &opening);

        let [hero, foe] = healths.map(|health| health.high as i32);
        let mut layout = Layout::new(hero, &[foe]);
        let mut columns = vec![[layout.health(0); 2], [layout.health(1); 2]];
        for (first, later) in at_first.iter().zip(&later).skip(columns.len()) {
            columns.push(add_columns(&mut layout, first.low, *later));
        }
        let counters =
            (0..2 * file.rules.names.counters.len()).map(|_| layout.add_counter()).collect();
        for lowered in [&opening, &round] {
            declare_effects(&mut layout, lowered, &values);
        }
        let programs = [opening, round].map(|lowered| Bytecode::new(lowered, &later));
        if programs.iter().all(|program| program.instructions.is_empty()) {
            layout.declare_stalemate();
        }
        Self {
            file,
            values,
            layout,
            columns,
            counters,
            bounds: [at_first, later],
            programs,
            traced: OnceLock::new(),
        }
    }

    /// Each [`Phase`] again, with notes.
    pub fn lower_traced(&self) -> [Lowered; 2] {
        [Phase::Opening, Phase::Round].map(|phase| {
            lower(&self.file.rules, &self.values, phase, &self.bounds[phase as usize], true)
        })
    }

    pub fn traced_programs(&self) -> &[Bytecode; 2] {
        self.traced.get_or_init(|| {
            self.lower_traced().map(|lowered| Bytecode::new(lowered, &self.bounds[1]))
        })
    }
}

fn add_columns(layout: &mut Layout, first: f64, bounds: Bounds) -> [Column; 2] {
    if bounds.low == bounds.high {
        // Never loaded or stored.
        [layout.health(0); 2]
    } else if bounds.wide {
        [0, 32].map(|shift| layout.add_column((first.to_bits() >> shift) as i32))
    } else {
        [layout.add_column(first as i32); 2]
    }
}

fn declare_effects(layout: &mut Layout, Lowered { graph, .. }: &Lowered, values: &MatchupValues) {
    for node in &graph.nodes {
        match node.op {
            Op::Effect(SideEffect::Heal(side)) => layout.allow_healing(side),
            Op::Effect(SideEffect::Blow(side)) => {
                // Where nothing is expected, the bins grow to cover what comes.
                let amount = graph[node.inputs[3]];
                if !amount.is_loose
                    && amount.bounds.high <= OVERKILL * values.full_health(side.other())
                {
                    layout.expect_blow(side, amount.bounds.high as u32);
                }
            }
            _ => {}
        }
    }
}
