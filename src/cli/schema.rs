//! `fightlab schema`.

use clap::Args;

use super::{Failure, console};
use crate::rules::built_in;
use crate::scenario::json_schema;

const EXAMPLES: &str = "\
Example, for editors with Taplo or Even Better TOML:
  fightlab schema > fightlab.schema.json
and, as the scenario's first line:
  #:schema ./fightlab.schema.json";

/// Print the JSON Schema of a scenario, so that an editor can complete and check it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Schema;

impl Schema {
    pub fn execute(&self) -> Result<(), Failure> {
        console::print(format!("{:#}\n", json_schema(&built_in())))
    }
}
