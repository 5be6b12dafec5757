//! Compiles one matchup: it lowers each phase, lays out the engine's columns and builds the bytecode.

use std::sync::{Arc, OnceLock};

use super::bytecode::Bytecode;
use super::columns::{expect_blows, lay_out};
use super::order::sorting_network;
use super::widths::Width;
use crate::engine::contract::{LineUp, Setup, numbered};
use crate::engine::{Column, Counter, Layout, Side};
use crate::language::ir::bounds::{bounds_in_a_row, infer_bounds, initial_bounds, opening_bounds};
use crate::language::ir::fine_rolls::fine_rolls;
use crate::language::ir::graph::{Bounds, Source};
use crate::language::ir::lower::{Detail, Lowered, Phase, SlotBounds, lower};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::tree::{Rules, Type};

pub(crate) struct CompiledRules {
    pub rules: Arc<Rules>,
    pub values: MatchupValues,
    pub layout: Layout,
    pub columns: Vec<[Column; 2]>,
    pub counters: Vec<Counter>,
    /// These are the slots' bounds as a fight starts, and all through it.
    pub bounds: [Vec<Bounds>; 2],
    pub sorting_network: Vec<[usize; 2]>,
    /// There is one program for each [`Phase`].
    pub programs: Vec<Bytecode>,
    /// The programs with credit points, and those with trace points, are built when they are first played.
    detailed: [OnceLock<Vec<Bytecode>>; 2],
}

impl CompiledRules {
    pub fn new(rules: &Arc<Rules>, setup: &Setup<'_>) -> Self {
        let values = MatchupValues::read(rules, setup);
        let initial = initial_bounds(rules, &values);
        Self::within(rules, values, initial)
    }

    /// Compiles the line-ups of some fights in a row, so that they all carry the same.
    pub fn in_a_row(rules: &Arc<Rules>, line_ups: &[LineUp<'_>]) -> Vec<Self> {
        let each = Vec::from_iter(line_ups.iter().map(|it| MatchupValues::read(rules, &it.setup)));
        let tracks_standing = each.iter().any(|values| values.usage.tracks_standing);
        let each = Vec::from_iter(each.into_iter().map(|values| values.in_a_row(tracks_standing)));
        let initials = bounds_in_a_row(rules, &each);
        each.into_iter()
            .zip(initials)
            .map(|(values, initial)| Self::within(rules, values, initial))
            .collect()
    }

    fn within(rules: &Arc<Rules>, mut values: MatchupValues, initial: Vec<Bounds>) -> Self {
        let (mut phases, mut during) = infer_bounds(rules, &values, &initial);
        let has_fine_rolls = choose_fine_rolls(&mut values, &phases);
        if has_fine_rolls {
            (phases, during) = infer_bounds(rules, &values, &initial);
        }
        let [heroes, foes] = Side::BOTH.map(|side| {
            Vec::from_iter(values.members(side).map(|it| values.full_health(it) as i32))
        });
        let mut layout = Layout::new(&heroes, &foes);
        phases.iter().for_each(|lowered| expect_blows(&mut layout, &lowered.graph, &values));
        // Which rolls are fine and which blows are expected shows in results and shards. A classic duel settles both
        // with its loops written out and with plain bounds, as every release has, and only then gets better ones.
        let gains_loops = !has_fine_rolls && phases.iter().any(|lowered| lowered.has_long_loops);
        let states = &during[values.slots.state(0)..values.slots.ending()];
        let has_large_states = states.iter().any(|&it| Width::of(it) > Width::Byte);
        if gains_loops || values.has_plain_bounds && has_large_states {
            values.is_written_out &= !gains_loops;
            values.has_plain_bounds = false;
            (phases, during) = infer_bounds(rules, &values, &initial);
        }
        let columns =
            lay_out(&mut layout, &values, [&initial_bounds(rules, &values), &during], &phases);
        let bounds = [opening_bounds(&values, &initial, &during), during];
        let counters = (0..2 * rules.names.counters.len()).map(|_| layout.add_counter()).collect();
        let programs = Vec::from_iter(
            phases.into_iter().map(|lowered| Bytecode::new(lowered, &values.slots, &bounds[1])),
        );
        if programs.iter().all(|program| program.instructions.is_empty()) {
            layout.declare_stalemate();
        }
        let (rules, sorting_network) = (Arc::clone(rules), sorting_network(values.fighters.len()));
        Self {
            rules,
            values,
            layout,
            columns,
            counters,
            bounds,
            sorting_network,
            programs,
            detailed: Default::default(),
        }
    }

    /// Lowers each [`Phase`] again.
    pub fn lower_with(&self, detail: Detail, values: &MatchupValues) -> Vec<Lowered> {
        let [initial, during] = &self.bounds;
        let lower_phase = |phase| {
            let before = if phase == Phase::Opening { initial } else { during };
            lower(&self.rules, values, phase, SlotBounds { before, during }, detail)
        };
        Phase::ALL.map(lower_phase).into()
    }

    /// Lists the programs that fights may have been played with.
    pub fn programs_in_use(&self) -> impl Iterator<Item = &Bytecode> {
        self.programs.iter().chain(self.detailed.iter().filter_map(OnceLock::get).flatten())
    }

    pub fn programs_with(&self, detail: Detail) -> &[Bytecode] {
        let programs = match detail {
            Detail::None => return &self.programs,
            Detail::Credits => &self.detailed[0],
            Detail::Traces => &self.detailed[1],
            Detail::Workings => unreachable!("they are read, and never played"),
        };
        programs.get_or_init(|| {
            let phases = self.lower_with(detail, &self.values).into_iter();
            phases
                .map(|lowered| Bytecode::new(lowered, &self.values.slots, &self.bounds[1]))
                .collect()
        })
    }

    /// Writes a value as the rules would, and a fighter by its name.
    pub fn shown(&self, ty: Type, value: f64) -> String {
        match ty {
            Type::Word(choice) => {
                format!("\"{}\"", self.rules.names.choices[choice].words[value as usize])
            }
            Type::Fighter if value < 0.0 => "nobody".into(),
            Type::Fighter => {
                let names = Vec::from_iter(self.values.fighters.iter().map(|it| it.name.clone()));
                numbered(&names).swap_remove(value as usize)
            }
            _ => ty.format(value),
        }
    }
}

/// Returns whether there are any.
fn choose_fine_rolls(values: &mut MatchupValues, phases: &[Lowered]) -> bool {
    let rolls =
        Vec::from_iter(phases.iter().flat_map(|lowered| fine_rolls(&lowered.graph, &values.slots)));
    for &(roll, place) in &rolls {
        match roll {
            Source::Key(key) if values.is_written_out => values.fine_rolls.insert(key),
            _ => values.fine_places.insert(place),
        };
    }
    !rolls.is_empty()
}
