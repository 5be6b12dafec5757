//! `fightlab explain`.

use clap::Args;

use super::args::ScenarioArgs;
use super::{CliError, Session, console};
use crate::commands::Context;
use crate::commands::explain::Request;
use crate::engine::SimdLevel;
use crate::report::explain::{ExplanationTable, ExplanationText};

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
}

impl Explain {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let control = session.control.clone();
        let context = Context::new(Some(1), SimdLevel::default(), control, console::Terminal)?;
        let scenario = self.scenario.overrides(None).load(self.scenario.path()?, &context)?;
        let plan = Request { scenario }.prepare();
        let out = console::stdout();
        match self.scenario.format.encoding() {
            None => plan.execute(ExplanationText::new(out, console::width()), &context)?,
            Some(encoding) => {
                let table = ExplanationTable::start(out, encoding, plan.key_columns.columns());
                plan.execute(table.map_err(CliError::Stdout)?, &context)?
            }
        };
        Ok(())
    }
}
