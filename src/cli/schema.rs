//! `fightlab schema`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{CliError, console};
use crate::games::built_in;
use crate::scenario::{json_schema, load_rules};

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
        let mut games = built_in();
        games.extend(self.rules.as_deref().map(load_rules).transpose()?);
        console::print(format!("{:#}\n", json_schema(&games)))
    }
}
