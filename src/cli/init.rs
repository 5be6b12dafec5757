//! `fightlab init`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::{CliError, console};
use crate::commands::DEFAULT_SCENARIO;
use crate::commands::init::{Request, starter, starters};
use crate::engine::contract::Game;
use crate::files::starter::write_starter;
use crate::report::shell;

const EXAMPLES: &str = "\
Examples:
  fightlab init
  fightlab init balance --rules grinweld
  fightlab init my-game --rules custom";

/// Write a commented, working scenario to start from
///
/// The file is called fightlab.toml; with `--rules custom` the rules go beside it, in game.rules. A JSON Schema for your editor comes too. Nothing but an earlier schema is ever replaced.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Init {
    /// The folder, which is made if need be [default: the working directory]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,

    /// The game whose rules to use, or `custom` for your own
    #[arg(long, value_name = "GAME", default_value = "grinweld", value_parser = game())]
    rules: Arc<dyn Game>,

    /// Say nothing unless it fails
    #[arg(long, short)]
    quiet: bool,
}

impl Init {
    pub fn execute(&self) -> Result<(), CliError> {
        let folder = self.folder.clone().unwrap_or_default();
        let path = folder.join(DEFAULT_SCENARIO);
        let shown = path.display().to_string();
        let next = if self.folder.is_some() {
            format!("fightlab run {}", shell::path(&path))
        } else {
            "fightlab run".into()
        };
        let elsewhere = "start in another folder with `fightlab init DIR`.";
        if path.symlink_metadata().is_ok() {
            return Err(CliError::Message(format!(
                "{shown} already exists\nRun it with `{next}`, or {elsewhere}"
            )));
        }
        let starter = Request { game: self.rules.clone() }.execute(&console::Terminal);
        let files = write_starter(&folder, &starter)
            .map_err(|error| CliError::Message(format!("{error}\nYou can also {elsewhere}")))?;
        if !self.quiet {
            let lines: String =
                files.iter().map(|path| format!("Wrote {}\n", path.display())).collect();
            console::note(&format!(
                "{lines}\nEdit the scenario, or see its results now:\n\n  {next}"
            ));
        }
        Ok(())
    }
}

fn game() -> impl TypedValueParser<Value = Arc<dyn Game>> {
    PossibleValuesParser::new(starters()).map(|name| starter(&name).expect("clap checked it"))
}
