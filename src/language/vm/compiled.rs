//! One matchup, compiled: its columns, and the programs that play it.

use std::sync::{Arc, OnceLock};

use super::program::Program;
use crate::engine::{Column, Counter, Layout, Side};
use crate::language::RulesFile;
use crate::language::ir::graph::{Bounds, Effect, Op};
use crate::language::ir::lower::{Lowered, Part, lower};
use crate::language::ir::slots::settle;
use crate::language::ir::values::Values;

/// A bound this many times the target's health says little of the blows that do occur.
const OVERKILL: f64 = 64.0;

pub(crate) struct Script {
    pub file: Arc<RulesFile>,
    pub values: Values,
    pub layout: Layout,
    /// For each slot that changes. A double takes two columns, its low bits first.
    pub columns: Vec<[Column; 2]>,
    pub counters: Vec<Counter>,
    /// The bounds of the slots as the fight starts, and as any round does.
    bounds: [Vec<Bounds>; 2],
    /// For each [`Part`].
    pub programs: [Program; 2],
    /// The same with their notes.
    noted: OnceLock<[Program; 2]>,
}

impl Script {
    pub fn new(file: Arc<RulesFile>, values: Values) -> Self {
        let healths = Side::BOTH.map(|side| Bounds::whole(0.0, values.full_health(side)));
        let states = values.first_states.iter().flat_map(|&first| [Bounds::exactly(first); 2]);
        let at_first: Vec<Bounds> = healths.into_iter().chain(states).collect();
        let opening = lower(&file.rules, &values, Part::Opening, &at_first, false);
        let (round, later) = settle(&file.rules, &values, &at_first, &opening);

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
        let programs = [opening, round].map(|lowered| Program::new(lowered, &later));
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
            noted: OnceLock::new(),
        }
    }

    /// Each [`Part`] again, with notes.
    pub fn lower_with_notes(&self) -> [Lowered; 2] {
        [Part::Opening, Part::Round].map(|part| {
            lower(&self.file.rules, &self.values, part, &self.bounds[part as usize], true)
        })
    }

    pub fn noted_programs(&self) -> &[Program; 2] {
        self.noted.get_or_init(|| {
            self.lower_with_notes().map(|lowered| Program::new(lowered, &self.bounds[1]))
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

fn declare_effects(layout: &mut Layout, Lowered { graph, .. }: &Lowered, values: &Values) {
    for node in &graph.nodes {
        match node.op {
            Op::Effect(Effect::Heal(side)) => layout.allow_healing(side),
            Op::Effect(Effect::Blow(side)) => {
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
