//! One matchup, compiled: its columns, and the programs that play it.

use std::sync::{Arc, OnceLock};

use super::RulesFile;
use super::fields::type_of;
use super::graph::{Bounds, Effect, Op};
use super::lower::{Lowered, Part, lower};
use super::program::Program;
use super::tree::Type;
use super::values::Values;
use crate::engine::{Column, Counter, Layout, Side};

/// A whole state that keeps growing is first tried within these bounds, which leave room to add to it.
const WHOLE_STATE: f64 = (1 << 29) as f64;

/// After this many tries at the states' bounds, they are all taken to be any double.
const MOST_TRIES: usize = 6;

/// A bound this many times the target's health says little of the blows that do occur.
const OVERKILL: f64 = 64.0;

pub(super) struct Script {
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
        let (round, later) = settle(&file, &values, &at_first, &opening);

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

/// Finds bounds for the slots that a round keeps them within, and that round.
fn settle(
    file: &RulesFile,
    values: &Values,
    at_first: &[Bounds],
    opening: &Lowered,
) -> (Lowered, Vec<Bounds>) {
    let joined = |before: &[Bounds], lowered: &Lowered| -> Vec<Bounds> {
        let after = lowered.slots.iter().map(|&[_, after]| lowered.graph[after].bounds);
        before.iter().zip(after).map(|(before, after)| before.join(after)).collect()
    };
    let (mut assumed, mut tries) = (joined(at_first, opening), 0);
    loop {
        let round = lower(&file.rules, values, Part::Round, &assumed, false);
        let found = joined(&assumed, &round);
        if found == assumed {
            return (round, assumed);
        }
        tries += 1;
        let states = file.rules.names.states.iter().flat_map(|state| [state; 2]);
        for ((assumed, found), state) in assumed.iter_mut().zip(found).skip(2).zip(states) {
            let is_flag = type_of(state) == Type::Flag;
            *assumed = match tries {
                MOST_TRIES.. if is_flag => Bounds::whole(-1.0, 0.0),
                MOST_TRIES.. => Bounds::ANY,
                _ if is_flag || tries == 1 => found,
                _ => widened(*assumed, found),
            };
        }
    }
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
