//! `fightlab merge`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueHint};

use super::args::ThreadsArg;
use super::format::FormatArgs;
use super::publish::{FileArgs, Task};
use super::{CliError, Session, console};
use crate::commands::run::options::RunOptions;
use crate::engine::SimdLevel;
use crate::files::shard::ShardSet;

const EXAMPLES: &str = "\
Examples:
  fightlab run big.toml --shard 1/2 --out shards/1     On one machine
  fightlab run big.toml --shard 2/2 --out shards/2     On another
  fightlab merge shards/1 shards/2 --out results/big
  fightlab merge shards --out results/big --xlsx";

/// Put the shards of `run --shard I/N` together
///
/// Prints the table and writes the files of a single run with the shards' flags, byte for byte. It needs only the
/// shards, and refuses one that is missing, repeated, damaged or of another run.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("csv_dialect", |arg| arg.help("How CSV results are written [default: as the shards were told]")))]
pub(super) struct Merge {
    /// The shards' folders in any order, or a folder that holds them
    #[arg(value_name = "DIR", required = true, value_hint = ValueHint::DirPath)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,

    /// No progress or timing; warnings stay
    #[arg(long, short)]
    quiet: bool,

    #[command(flatten)]
    threads: ThreadsArg,

    /// The folder for the files
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    out: PathBuf,

    #[command(flatten)]
    files: FileArgs,
}

impl Merge {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let started = Instant::now();
        let shards = ShardSet::open(&self.shards)?;
        self.spare(&shards)?;
        let told = shards.options();
        let task = Task {
            scenario: &shards.scenario,
            options: RunOptions {
                label: self.files.label.clone().or(told.label),
                csv: self.format.csv_or(told.csv),
                workbook: self.files.xlsx || told.workbook,
                ..told
            },
            out: self.out.clone(),
            format: self.format.form,
            quiet: self.quiet,
            runner: self.threads.runner(SimdLevel::default(), session)?,
            session,
            started,
        };
        if task.dice()? != shards.dice() {
            console::warning(
                "the shards were played by a fightlab that rolls different dice from this one\n\
                 Their results hold, but only that fightlab can repeat or replay their fights.",
            );
        }
        task.publish(Some(&shards))
    }

    /// Results take the place of what an earlier run left in their folder, and a shard is that too.
    fn spare(&self, shards: &ShardSet) -> Result<(), CliError> {
        let Ok(out) = self.out.canonicalize() else { return Ok(()) };
        let is_inside =
            |path: &&Path| path.canonicalize().is_ok_and(|path| path.parent() == Some(&out));
        match shards.paths().find(is_inside) {
            None => Ok(()),
            Some(path) => Err(CliError::Message(format!(
                "the results would take the place of {}\nChoose another folder with --out.",
                path.display()
            ))),
        }
    }
}
