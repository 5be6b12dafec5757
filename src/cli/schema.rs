//! `fightlab schema`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{CliError, console};
use crate::commands::schema::Request;

const EXAMPLES: &str = "\
Example, for editors with Taplo or Even Better TOML:
  fightlab schema > fightlab.schema.json
and, as the scenario's first line:
  #:schema ./fightlab.schema.json";

/// Print the JSON Schema of a scenario, so that an editor can complete and check it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Schema {
    /// Also cover the stats and constants of this rules file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    rules: Option<PathBuf>,
}

impl Schema {
    pub fn execute(&self) -> Result<(), CliError> {
        let outcome = Request { rules: self.rules.clone() }.execute(&console::Terminal)?;
        console::print(format!("{:#}\n", outcome.schema))
    }
}
