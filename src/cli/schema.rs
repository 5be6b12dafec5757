//! `fightlab schema`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::output::open_output;
use super::{CliError, console};
use crate::commands::schema::Request;
use crate::files::recognise::FileKind;

const EXAMPLES: &str = "\
Examples, for editors with Taplo or Even Better TOML:
  fightlab schema --rules grinweld --out grinweld.schema.json
  fightlab schema --rules game.rules --out game.schema.json

The scenario's first line then links the file:
  #:schema ./grinweld.schema.json";

/// Print the JSON Schema of a scenario, so that an editor can complete and check it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Schema {
    /// Describe this built-in game or rules file alone, which lets an editor complete its stats and constants
    #[arg(long, value_name = "GAME|FILE", value_hint = ValueHint::FilePath)]
    rules: Option<PathBuf>,

    /// Write to this file in place of standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn execute(&self) -> Result<(), CliError> {
        let text = Request { rules: self.rules.clone() }.execute(&console::Terminal)?.text();
        match &self.out {
            Some(path) => Ok(open_output(path, FileKind::Schema)?.write(text)?),
            None => console::print(text),
        }
    }
}
