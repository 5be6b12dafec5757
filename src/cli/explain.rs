//! `fightlab explain`.

use clap::Args;

use super::args::{MatchupArg, ScenarioArgs};
use super::{Failure, Session, console};
use crate::output::{ExplanationTable, TableWriter, explanation_text};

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
        let Some(encoding) = self.scenario.format.encoding() else {
            let width = console::width();
            return pairings.into_iter().enumerate().try_for_each(|(index, pairing)| {
                session.control.check()?;
                let gap = if index == 0 { "" } else { "\n\n" };
                console::print(format!("{gap}{}", explanation_text(&scenario, pairing, width)))
            });
        };
        let explanation = ExplanationTable::new(&scenario, encoding);
        let mut writer =
            TableWriter::start(&explanation.table, console::stdout()).map_err(Failure::Stdout)?;
        for pairing in pairings {
            session.control.check()?;
            writer.write(&mut explanation.rows(pairing)).map_err(Failure::Stdout)?;
        }
        writer.finish().map(drop).map_err(Failure::Stdout)
    }
}
