//! The compiler for rules files, which makes a designer's own game a [`Game`].
//!
//! `syntax` parses the file once into a typed tree. For each matchup, `ir` lowers the tree to a graph without
//! branches and folds whatever is fixed, and `vm` turns the graph into instructions that play a wave of fights.

mod explain;
pub(crate) mod formula;
mod fuzz;
mod ir;
mod lints;
mod syntax;
#[cfg(test)]
mod tests;
mod vm;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::fuzz::fuzz_rules;
use self::ir::slots::counter_slot;
use self::lints::Lints;
pub(crate) use self::syntax::error::{CompileError, Remedy};
use self::syntax::tree::Rules;
use self::syntax::values::{OwnValues, SharedValues};
use self::vm::compiled::CompiledRules;
use crate::engine::contract::{
    Attempt, CompiledMatchup, ExplanationSection, Fields, Fighter, Game, GameMetric, InvalidValues,
    Kind, OwnRest, Ratio, Record, Setup, SideLimits, TTK_SECONDS_MEAN, Timing, Total, Value,
    Warning,
};
use crate::engine::{Side, Simulation};

/// A constant number of this name gives the game a clock.
const ROUND_SECONDS: &str = "round_seconds";

/// Gives the game whose rules file `init` writes beside [`Game::starter`].
pub(crate) fn starter() -> Arc<dyn Game> {
    let game = RulesGame::read("game.rules", "game.rules", include_str!("starter.rules"));
    Arc::new(game.expect("the starter's rules are sound"))
}

pub(crate) struct RulesGame {
    name: String,
    fields: Fields,
    lints: Lints,
    rules: Arc<Rules>,
}

impl RulesGame {
    /// `name` is the file's name as the scenario wrote it, and `path` is relative to the working directory.
    pub fn read(name: &str, path: &str, text: &str) -> Result<Self, Box<CompileError>> {
        let rules = syntax::parser::parse(path, text)?;
        let names = &rules.names;
        let charts = names.charts.iter().map(|chart| &chart.field);
        let fields = Fields {
            hero: names.stats.clone(),
            monster: names.stats.clone(),
            constants: names.constants.iter().chain(&names.tables).chain(charts).cloned().collect(),
            matchup: Vec::new(),
            sides: SideLimits::PARTIES,
        };
        Ok(Self { name: name.into(), fields, lints: Lints::of(&rules), rules: Arc::new(rules) })
    }
}

impl Game for RulesGame {
    fn name(&self) -> &str {
        &self.name
    }

    fn rules_text(&self) -> Option<&str> {
        Some(&self.rules.text)
    }

    fn fields(&self) -> &Fields {
        &self.fields
    }

    fn starter(&self) -> &str {
        include_str!("starter.toml")
    }

    fn check_constants(&self, constants: &Record) -> Result<(), InvalidValues> {
        SharedValues::read(&self.rules, constants).map(drop)
    }

    fn check_fighter(
        &self,
        fighter: &Fighter<'_>,
        constants: &Record,
    ) -> Result<(), InvalidValues> {
        OwnValues::read(&self.rules, fighter.values, constants).map(drop)
    }

    fn derived_values(&self, fighter: &Record, constants: &Record) -> Record {
        let own = OwnValues::read(&self.rules, fighter, constants);
        own.map(|own| own.derived(&self.rules)).unwrap_or_default()
    }

    fn warnings(&self, setup: &Setup<'_>, _: &dyn Fn(&str) -> bool) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(self.lints.unread.clone());
        if self.lints.may_cut(&self.rules, setup) {
            warnings.extend(self.compile(setup).warnings());
        }
        warnings
    }

    fn metrics(&self, _: &[Fighter<'_>]) -> Vec<GameMetric> {
        counter_metrics(&self.rules).map(|(name, _)| GameMetric { name, is_share: false }).collect()
    }

    fn compile(&self, setup: &Setup<'_>) -> Box<dyn CompiledMatchup> {
        Box::new(CompiledRules::new(&self.rules, setup))
    }

    fn timing(&self, setup: &Setup<'_>) -> Timing {
        let seconds = setup.constants.get(ROUND_SECONDS).and_then(Value::as_number);
        Timing {
            round_seconds: seconds.filter(|&seconds| seconds > 0.0),
            own_rest: OwnRest::Absent,
        }
    }

    fn compile_line_ups(&self, attempt: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>> {
        let line_ups = CompiledRules::in_a_row(&self.rules, &attempt.line_ups);
        line_ups.into_iter().map(|compiled| Box::new(compiled) as _).collect()
    }
}

impl CompiledMatchup for CompiledRules {
    fn simulation(&self) -> &dyn Simulation {
        self
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        explain::explain(self)
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        let rules = &self.rules;
        let (term, denominator) = if name == TTK_SECONDS_MEAN {
            let mut constants = rules.names.constants.iter();
            let clock = constants
                .position(|it| it.name == ROUND_SECONDS && matches!(it.kind, Kind::Number(_)))?;
            let seconds =
                Some(self.values.shared.constants[clock][0]).filter(|&seconds| seconds > 0.0)?;
            ((seconds, Total::RoundsOfWins), Total::Wins)
        } else {
            let (_, slot) = counter_metrics(rules).find(|(metric, _)| metric == name)?;
            ((1.0, Total::Counter(self.counters[slot])), Total::Fights)
        };
        Some(Ratio { numerator: vec![term], denominator })
    }

    fn most_added(&self, rounds: u32) -> HashMap<Total, f64> {
        self.limits(rounds)
    }

    fn warnings(&self) -> Vec<Warning> {
        let limits = self.programs_in_use().flat_map(|program| &program.limits);
        limits.filter_map(|limit| limit.warning(&self.rules, &self.values)).collect()
    }

    fn has_unworkable_formula(&self) -> bool {
        self.programs.iter().flat_map(|program| &program.checks).any(|check| check.always_fails)
    }
}

fn counter_metrics(rules: &Rules) -> impl Iterator<Item = (String, usize)> {
    rules.names.counters.iter().enumerate().flat_map(|(counter, name)| {
        [("hero", Side::Hero), ("foe", Side::Foe)]
            .map(|(owner, side)| (format!("{owner}_{name}_per_fight"), counter_slot(counter, side)))
    })
}
