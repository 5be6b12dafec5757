//! `fightlab explain`.

use clap::Args;

use super::args::{MatchupArg, ScenarioArgs};
use super::{Failure, Session, console};
use crate::engine::Plan;
use crate::output::{ExplanationTable, TableWriter, explanation_text};
use crate::scenario::{Pairing, Scenario};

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
    pub fn execute(&self, session: &Session) -> Result<(), Failure> {
        let scenario = self.scenario.load()?;
        let pairings = self.matchup.pick(&scenario)?;
        self.print(&scenario, &pairings, session)?;
        if scenario.game().rules_text().is_some() {
            // An explanation stops short at what can never be worked out; playing a fight says why.
            for pairing in pairings {
                let plan = Plan { max_rounds: 1, ..scenario.settings().plan() };
                scenario.compile(pairing).simulation().replay(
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
        pairings: &[&Pairing],
        session: &Session,
    ) -> Result<(), Failure> {
        let Some(encoding) = self.scenario.format.encoding() else {
            let width = console::width();
            return pairings.iter().enumerate().try_for_each(|(index, pairing)| {
                session.control.check()?;
                let gap = if index == 0 { "" } else { "\n\n" };
                console::print(format!("{gap}{}", explanation_text(scenario, pairing, width)))
            });
        };
        let explanation = ExplanationTable::new(scenario, encoding);
        let mut writer =
            TableWriter::start(&explanation.table, console::stdout()).map_err(Failure::Stdout)?;
        for pairing in pairings {
            session.control.check()?;
            writer.write(&mut explanation.rows(pairing)).map_err(Failure::Stdout)?;
        }
        writer.finish().map(drop).map_err(Failure::Stdout)
    }
}
