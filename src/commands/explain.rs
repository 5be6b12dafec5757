//! `explain`: the steps from each matchup's stats to its odds.

use std::io;

use serde::Serialize;

use super::fault::traced_to;
use super::names::matchups_named;
use super::{CommandError, Context, MatchupNames};
use crate::engine::FightSettings;
use crate::engine::contract::ExplanationSection;
use crate::scenario::{KeyColumns, Matchup, Scenario};

pub(crate) struct Request {
    pub scenario: Scenario,
    /// Only the matchups with this name are explained.
    pub matchup: Option<String>,
}

pub(crate) struct Plan {
    pub key_columns: KeyColumns,
    scenario: Scenario,
    matchups: Vec<Matchup>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub warnings: Vec<String>,
}

/// Takes the explanations in the scenario's order.
pub(crate) trait ExplanationSink {
    fn matchup(&mut self, names: &MatchupNames, sections: &[ExplanationSection]) -> io::Result<()>;

    fn finish(self) -> io::Result<()>;
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let matchups = matchups_named(&self.scenario, self.matchup.as_deref(), context)?;
        Ok(Plan { key_columns: self.scenario.key_columns(), scenario: self.scenario, matchups })
    }
}

impl Plan {
    pub fn execute(
        &self,
        mut sink: impl ExplanationSink,
        context: &Context,
    ) -> Result<Outcome, CommandError> {
        let Self { key_columns, scenario, matchups } = self;
        for matchup in matchups {
            context.control.check()?;
            let names = MatchupNames::new(scenario, matchup, key_columns);
            let sections = scenario.compile(matchup).explain();
            sink.matchup(&names, &sections).map_err(CommandError::Output)?;
        }
        sink.finish().map_err(CommandError::Output)?;
        if scenario.game().rules_text().is_some() {
            // An explanation stops short at what can never be worked out, and playing a round says why.
            let plan = FightSettings { max_rounds: 1, ..scenario.settings().plan() };
            for matchup in matchups {
                let compiled = scenario.compile(matchup);
                let played = compiled.simulation().replay(plan, 0, &context.control, &mut drop);
                played.map_err(traced_to([scenario]))?;
            }
        }
        Ok(Outcome { warnings: context.take_warnings() })
    }
}
