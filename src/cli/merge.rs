//! `fightlab merge`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueHint};

use super::args::ThreadsArg;
use super::format::FormatArgs;
use super::publish::{FileArgs, publish};
use super::{CliError, Session};
use crate::engine::SimdLevel;
use crate::files::run::Destination;
use crate::files::shard::ShardSet;

const EXAMPLES: &str = "\
With each run on a machine of its own:
  fightlab run big.toml --shard 1/2 --out shards/1
  fightlab run big.toml --shard 2/2 --out shards/2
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

    /// Print these metrics in place of the usual ones. The files keep them all
    #[arg(long = "metric", value_name = "NAME", value_delimiter = ',')]
    metrics: Vec<String>,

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
        let context = self.threads.context(SimdLevel::default(), session)?;
        let plan = shards.prepare(&self.out, &self.metrics, &context)?;
        let mut options = shards.options();
        options.label = self.files.label.clone().or(options.label);
        options.csv_dialect = self.format.csv_or(options.csv_dialect);
        options.workbook |= self.files.xlsx;
        let echo = self.format.form.encoding(options.csv_dialect);
        let cleanup = session.cleanup.clone();
        let destination = Destination { folder: &self.out, options, echo, cleanup, started };
        publish(plan, Some(&shards), &destination, self.quiet, &context)
    }
}
