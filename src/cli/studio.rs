//! `fightlab studio`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::args::PlayArgs;
use super::browser::open_in_browser;
use super::out_path::default_folder;
use super::watch::refuse_unless_file;
use super::{CliError, DEFAULT_SCENARIO, Session, console};
use crate::studio::{Options, Server};

const EXAMPLES: &str = "\
Examples:
  fightlab studio
  fightlab studio scenarios/grinweld/launch.toml
  fightlab studio --port 0 --no-open";

/// Move sliders in your browser, and watch the results follow
///
/// Serves the report of a scenario to this computer alone, and prints its address. Any value gets a slider, and
/// nothing is written until you save. In an empty folder it offers the starters of `init`. Ctrl-C stops it.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Studio {
    /// A scenario file
    #[arg(value_name = "SCENARIO", default_value = DEFAULT_SCENARIO, value_hint = ValueHint::FilePath)]
    path: PathBuf,

    /// The port on 127.0.0.1, or 0 for any [default: 4819, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,

    /// The folder for tuned.csv and copies of the rosters [default: results/ and the scenario's path]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    #[command(flatten)]
    play: PlayArgs,
}

impl Studio {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        if self.path != Path::new(DEFAULT_SCENARIO) || self.path.exists() {
            refuse_unless_file(&self.path)?;
        }
        let options = Options {
            path: self.path.clone(),
            folder: self.out.clone().unwrap_or_else(|| default_folder(&self.path)),
            overrides: self.play.overrides(),
            threads: self.play.context(session)?.runner.install(rayon::current_num_threads),
            simd: self.play.simd,
        };
        let server = Server::start(options, self.port)?;
        console::print(format!("{}\n", server.address))?;
        console::note(&format!("The studio of {} is open. Ctrl-C stops.", self.path.display()));
        if !self.no_open {
            open_in_browser(Ok(&server.address), "the address");
        }
        if let Some(command) = server.watch_until_stopped(&session.control) {
            console::note(&format!("Some changes were not saved. To play them, run:\n  {command}"));
        }
        Err(CliError::Stopped)
    }
}
