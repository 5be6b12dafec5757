//! `explain`: the steps from each matchup's stats to its odds.

use std::io;

use serde::Serialize;

use super::fault::traced_to;
use super::{CommandError, Context, MatchupNames};
use crate::engine::FightSettings;
use crate::engine::contract::ExplanationSection;
use crate::scenario::{KeyColumns, Scenario};

/// These fights look for a formula that cannot be worked out. They are the same whatever the scenario's seed.
const PROBE: FightSettings = FightSettings { seed: 1, max_rounds: 1, damage_fights: 0 };
const PROBE_FIGHTS: u64 = 1024;

pub(crate) struct Request {
    pub scenario: Scenario,
}

pub(crate) struct Plan {
    pub key_columns: KeyColumns,
    scenario: Scenario,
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
    pub fn prepare(self) -> Plan {
        Plan { key_columns: self.scenario.key_columns(), scenario: self.scenario }
    }
}

impl Plan {
    pub fn execute(
        &self,
        mut sink: impl ExplanationSink,
        context: &Context,
    ) -> Result<Outcome, CommandError> {
        let Self { key_columns, scenario } = self;
        let matchups = scenario.matchups();
        context.warn_before_fights(scenario, matchups);
        let mut cut_short = Vec::new();
        for matchup in matchups {
            context.control.check()?;
            let names = MatchupNames::new(scenario, matchup, key_columns);
            let compiled = scenario.compile(matchup);
            let mut sections = scenario.explain_curves(matchup);
            sections.extend(compiled.explain());
            sink.matchup(&names, &sections).map_err(CommandError::Output)?;
            cut_short.extend(compiled.has_unworkable_formula().then_some(matchup));
        }
        sink.finish().map_err(CommandError::Output)?;
        // Such a formula is harmless unless it is reached, and then playing a round says what is wrong with it.
        for matchup in cut_short {
            let compiled = scenario.compile(matchup);
            let played = context.runner.tally(compiled.simulation(), PROBE, 0..PROBE_FIGHTS);
            played.map_err(traced_to(scenario, matchup))?;
        }
        Ok(Outcome { warnings: context.take_warnings() })
    }
}
