//! Compiles one matchup: it lowers each phase, lays out the engine's columns and builds the bytecode.

use std::sync::{Arc, OnceLock};

use super::bytecode::Bytecode;
use crate::engine::contract::Setup;
use crate::engine::{Column, Counter, Layout, Side};
use crate::language::ir::bounds::infer_bounds;
use crate::language::ir::fine_rolls::fine_rolls;
use crate::language::ir::graph::{Bounds, Op, SideEffect};
use crate::language::ir::lower::{Lowered, Phase, lower};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::tree::Rules;

/// A bound this many times the target's health says little of the blows that do occur.
const OVERKILL: f64 = 64.0;

pub(crate) struct CompiledRules {
    pub rules: Arc<Rules>,
    pub values: MatchupValues,
    pub layout: Layout,
    /// Each slot that changes has a column. A double takes two, with its low bits first.
    pub columns: Vec<[Column; 2]>,
    pub counters: Vec<Counter>,
    /// These are the slots' bounds at the start of each [`Phase`].
    pub bounds: [Vec<Bounds>; 2],
    /// There is one program for each [`Phase`].
    pub programs: [Bytecode; 2],
    /// The programs with trace points are built for the first replay.
    traced: OnceLock<[Bytecode; 2]>,
}

impl CompiledRules {
    pub fn new(rules: &Arc<Rules>, setup: &Setup<'_>) -> Self {
        let mut values = MatchupValues::read(rules, setup);
        let healths = Side::BOTH.map(|side| Bounds::whole(0.0, values.full_health(side)));
        let states = values.initial_states.iter().flat_map(|&first| [Bounds::exactly(first); 2]);
        let initial: Vec<Bounds> = healths.into_iter().chain(states).collect();
        let mut lowered = lower_phases(rules, &values, &initial);
        values.fine_rolls = lowered.0.iter().flat_map(fine_rolls).collect();
        if !values.fine_rolls.is_empty() {
            lowered = lower_phases(rules, &values, &initial);
        }
        let ([opening, round], later) = lowered;

        let [hero, foe] = healths.map(|health| health.high as i32);
        let mut layout = Layout::new(&[hero], &[foe]);
        let mut columns = vec![[layout.health(0); 2], [layout.health(1); 2]];
        for (first, later) in initial.iter().zip(&later).skip(columns.len()) {
            columns.push(add_columns(&mut layout, first.low, *later));
        }
        let counters = (0..2 * rules.names.counters.len()).map(|_| layout.add_counter()).collect();
        for lowered in [&opening, &round] {
            declare_effects(&mut layout, lowered, &values);
        }
        let programs = [opening, round].map(|lowered| Bytecode::new(lowered, &later));
        if programs.iter().all(|program| program.instructions.is_empty()) {
            layout.declare_stalemate();
        }
        let (rules, bounds) = (Arc::clone(rules), [initial, later]);
        Self { rules, values, layout, columns, counters, bounds, programs, traced: OnceLock::new() }
    }

    /// Lowers each [`Phase`] again, with trace points.
    pub fn lower_traced(&self, values: &MatchupValues) -> [Lowered; 2] {
        [Phase::Opening, Phase::Round]
            .map(|phase| lower(&self.rules, values, phase, &self.bounds[phase as usize], true))
    }

    /// Lists the programs that fights may have been played with.
    pub fn programs_in_use(&self) -> impl Iterator<Item = &Bytecode> {
        self.programs.iter().chain(self.traced.get().into_iter().flatten())
    }

    pub fn traced_programs(&self) -> &[Bytecode; 2] {
        self.traced.get_or_init(|| {
            self.lower_traced(&self.values).map(|lowered| Bytecode::new(lowered, &self.bounds[1]))
        })
    }
}

/// Gives each [`Phase`], and the bounds that the slots keep to after the opening.
fn lower_phases(
    rules: &Rules,
    values: &MatchupValues,
    initial: &[Bounds],
) -> ([Lowered; 2], Vec<Bounds>) {
    let opening = lower(rules, values, Phase::Opening, initial, false);
    let (round, later) = infer_bounds(rules, values, initial, &opening);
    ([opening, round], later)
}

fn add_columns(layout: &mut Layout, initial: f64, bounds: Bounds) -> [Column; 2] {
    if bounds.low == bounds.high {
        // A constant slot is never loaded or stored, so any column will do.
        [layout.health(0); 2]
    } else if bounds.wide {
        [0, 32].map(|shift| layout.add_column((initial.to_bits() >> shift) as i32))
    } else {
        [layout.add_column(initial as i32); 2]
    }
}

fn declare_effects(layout: &mut Layout, Lowered { graph, .. }: &Lowered, values: &MatchupValues) {
    for node in &graph.nodes {
        match node.op {
            Op::Effect(SideEffect::Heal(side)) => layout.allow_healing(side),
            Op::Effect(SideEffect::Blow(side)) => {
                let (amount, health) = (graph[node.inputs[3]], values.full_health(side.other()));
                if !amount.is_loose && amount.bounds.high <= OVERKILL * health {
                    layout.expect_blow(side, amount.bounds.high as u32);
                }
            }
            _ => {}
        }
    }
}
