//! `fightlab explain`.

use clap::Args;

use super::args::{MatchupArg, ScenarioArgs};
use super::{CliError, Session, console};
use crate::engine::Plan;
use crate::report::explain::{ExplanationTable, explanation_text};
use crate::report::table::TableWriter;
use crate::scenario::{Matchup, Scenario};

const EXAMPLES: &str = "\
Examples:
  fightlab explain --hero knight --foe ogre
  fightlab explain --set heroes.knight.wc+=1
  fightlab explain --format csv > odds.csv";

/// Show how the stats become hit chances, multipliers and damage, step by step
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Explain {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[command(flatten)]
    matchup: MatchupArg,
}

impl Explain {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let scenario = self.scenario.load()?;
        let matchups = self.matchup.pick(&scenario)?;
        self.print(&scenario, &matchups, session)?;
        if scenario.game().rules_text().is_some() {
            // An explanation stops short at what can never be worked out; playing a fight says why.
            for matchup in matchups {
                let plan = Plan { max_rounds: 1, ..scenario.settings().plan() };
                scenario.compile(matchup).simulation().replay(
                    plan,
                    0,
                    &session.control,
                    &mut drop,
                )?;
            }
        }
        Ok(())
    }

    fn print(
        &self,
        scenario: &Scenario,
        matchups: &[&Matchup],
        session: &Session,
    ) -> Result<(), CliError> {
        let Some(encoding) = self.scenario.format.encoding() else {
            let width = console::width();
            return matchups.iter().enumerate().try_for_each(|(index, matchup)| {
                session.control.check()?;
                let gap = if index == 0 { "" } else { "\n\n" };
                console::print(format!("{gap}{}", explanation_text(scenario, matchup, width)))
            });
        };
        let explanation = ExplanationTable::new(scenario, encoding);
        let mut writer =
            TableWriter::start(&explanation.table, console::stdout()).map_err(CliError::Stdout)?;
        for matchup in matchups {
            session.control.check()?;
            writer.write(&mut explanation.rows(matchup)).map_err(CliError::Stdout)?;
        }
        writer.finish().map(drop).map_err(CliError::Stdout)
    }
}
