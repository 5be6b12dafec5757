//! `fightlab init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::console;
use super::{CliError, DEFAULT_SCENARIO};
use crate::engine::contract::Game;
use crate::games::built_in;
use crate::language;
use crate::report::shell;

const EXAMPLES: &str = "\
Examples:
  fightlab init && fightlab run
  fightlab init balance --rules grinweld
  fightlab init my-game --rules custom";

/// Write a commented, working scenario to start from
///
/// The file is called fightlab.toml; with `--rules custom` the rules go beside it, in game.rules. Nothing is ever overwritten.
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
            format!("fightlab run {}", shell::quoted(&shown))
        } else {
            "fightlab run".into()
        };
        let elsewhere = "start in another folder with `fightlab init DIR`.";
        if path.symlink_metadata().is_ok() {
            return Err(CliError::Message(format!(
                "{shown} already exists\nRun it with `{next}`, or {elsewhere}"
            )));
        }
        let mut files = vec![(path, self.rules.starter())];
        files.extend(self.rules.rules_text().map(|text| (folder.join(self.rules.name()), text)));
        for (written, (path, text)) in files.iter().enumerate() {
            if let Err(error) = fs::create_dir_all(&folder).and_then(|()| write_new(path, text)) {
                // A scenario without its rules would be of no use.
                files[..written].iter().for_each(|(path, _)| _ = fs::remove_file(path));
                return Err(CliError::Message(format!(
                    "cannot write {}: {error}\nYou can {elsewhere}",
                    path.display()
                )));
            }
        }
        if !self.quiet {
            let wrote = match files.as_slice() {
                [_, (rules, _)] => {
                    format!("{shown} and {}. Edit them, or see their", rules.display())
                }
                _ => format!("{shown}. Edit it, or see its"),
            };
            console::note(&format!("Wrote {wrote} results now:\n\n  {next}"));
        }
        Ok(())
    }
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

fn game() -> impl TypedValueParser<Value = Arc<dyn Game>> {
    static GAMES: LazyLock<Vec<Arc<dyn Game>>> = LazyLock::new(built_in);
    PossibleValuesParser::new(GAMES.iter().map(|game| game.name()).chain(["custom"])).map(|name| {
        GAMES.iter().find(|game| game.name() == name).cloned().unwrap_or_else(language::starter)
    })
}
