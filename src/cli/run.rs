//! `fightlab run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueHint};

use super::args::{PlayArgs, ScenarioArgs};
use super::browser::open_in_browser;
use super::out_path::{default_folder, default_shard_folder};
use super::progress::show_progress;
use super::publish::{FileArgs, print_only, publish};
use super::watch::watch;
use super::{CliError, Session, console};
use crate::commands::run::shard::{self, Shard};
use crate::commands::run::{RunOverrides, View};
use crate::files::run::Destination;
use crate::report::run::{FileOptions, ResultFile};
use crate::report::text::counted;
use crate::scenario::PRECISION;

const EXAMPLES: &str = "\
Examples:
  fightlab run scenarios/grinweld/launch.toml
  fightlab run --open --watch
  fightlab run --fights 10M --hero \"k*\" --out results/knights
  fightlab run --set \"monsters.*.health*=1.1\" --label tough --out results/tough
  fightlab run --sweep monsters.ogre.ac=10:30:5 --sweep \"heroes.knight.wc=20,22\"
  fightlab run --sweep \"monsters.*.health*=0.9:1.1:0.1\" --variants what-ifs.csv
  fightlab run --by \"hero.build,foe.tier\" --metric ttk_mean --no-files
  fightlab run --precision 0.001 --fights 1e9
  fightlab run --fights 1e11 --shard 2/8
  fightlab run --format csv --quiet > summary.csv";

/// Simulate every matchup: who wins, how fast, by how much?
///
/// Prints a table, and writes report.html, summary.csv, five distribution files and run.json. A run that fails or is interrupted
/// leaves the earlier results as they were.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[command(flatten)]
    play: PlayArgs,

    /// Print these metrics in place of the usual ones. The files keep them all
    #[arg(long = "metric", value_name = "NAME", value_delimiter = ',', conflicts_with = "shard")]
    #[arg(help_heading = "Table")]
    metrics: Vec<String>,

    /// Print the mean of each group of matchups with the same hero, foe, matchup, hero.TAG or foe.TAG
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', conflicts_with = "shard")]
    #[arg(help_heading = "Table")]
    by: Vec<String>,

    /// Run every value from FROM to TO, or those of PATH=A,B,C; with *= they are factors. May be repeated, and adds to `[sweep]`
    #[arg(long = "sweep", value_name = "PATH=FROM:TO:STEP", help_heading = "Sweeps")]
    sweeps: Vec<String>,

    /// Run each row of a CSV with a `variant` column and a column for each path, whose cells are values or changes such as *=1.5
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Sweeps")]
    variants: Option<PathBuf>,

    /// Leave the scenario's `[sweep]` aside
    #[arg(long, help_heading = "Sweeps")]
    no_sweep: bool,

    /// Stop each matchup once its win rate is known this closely, such as 0.001 or 0.1%, or else at --fights
    #[arg(long, value_name = "SHARE", value_parser = precision, allow_negative_numbers = true)]
    precision: Option<f64>,

    /// Play only the Ith of N equal parts, from 1, for `fightlab merge`. --out then defaults to results/NAME.shards/I-of-N
    #[arg(long, value_name = "I/N", conflicts_with_all = ["open", "watch"], allow_hyphen_values = true)]
    shard: Option<Shard>,

    /// The folder for the files [default: results/ and the scenario's path]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    out: Option<PathBuf>,

    #[command(flatten)]
    files: FileArgs,

    /// Only print, and leave the files of earlier runs as they are
    #[arg(long, help_heading = "Files")]
    #[arg(conflicts_with_all = ["out", "shard", "xlsx", "per_fight", "distributions", "open"])]
    no_files: bool,

    /// Also write fights.csv, with a row for each fight
    #[arg(long, help_heading = "Files")]
    per_fight: bool,

    /// Leave out the five distribution files
    #[arg(long, help_heading = "Files")]
    no_distributions: bool,

    /// Write the five distribution files for a sweep too
    #[arg(long, conflicts_with = "no_distributions", help_heading = "Files")]
    distributions: bool,

    /// Leave out report.html
    #[arg(long, help_heading = "Report")]
    no_report: bool,

    /// Show report.html in your browser, or in the program that BROWSER names
    #[arg(long, conflicts_with = "no_report", help_heading = "Report")]
    open: bool,

    /// Run again whenever the scenario, or a file that it names, is saved
    #[arg(long, help_heading = "Report")]
    watch: bool,
}

impl Run {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let path = self.out.clone().unwrap_or_else(|| match self.shard {
            None => default_folder(&self.scenario.path),
            Some(shard) => default_shard_folder(&self.scenario.path, shard),
        });
        let mut must_open = self.open;
        let mut run = |session: &Session| {
            self.run_once(&path, session)?;
            if std::mem::take(&mut must_open) {
                // An absolute path passes for neither a flag nor a web address.
                let report = path.join(ResultFile::Report.name());
                open_in_browser(std::path::absolute(&report), report.display());
            }
            Ok(())
        };
        if !self.watch {
            return run(session);
        }
        let own_output = path.join(ResultFile::Run.name());
        watch(&self.scenario.path, self.variants.as_ref(), &own_output, session, run)
    }

    fn run_once(&self, folder: &Path, session: &Session) -> Result<(), CliError> {
        let (started, context) = (Instant::now(), self.play.context(session)?);
        let overrides = RunOverrides {
            common: self.scenario.overrides(Some(&self.play)),
            no_sweep: self.no_sweep,
            sweeps: self.sweeps.clone(),
            variants: self.variants.clone(),
            precision: self.precision,
        };
        let scenario = overrides.load(self.scenario.path()?, &context)?;
        let options = FileOptions {
            label: self.files.label.clone(),
            csv_dialect: self.scenario.format.csv(),
            distributions: self.distributions
                || scenario.sweep().is_empty() && !self.no_distributions && !self.no_files,
            report: !self.no_report && !self.no_files,
            workbook: self.files.xlsx,
            per_fight: self.per_fight,
        };
        let mut run = options.request(scenario);
        run.view = View { metrics: self.metrics.clone(), by: self.by.clone() };
        let (echo, quiet) = (self.scenario.format.encoding(), self.scenario.quiet);
        let cleanup = session.cleanup.clone();
        let destination = Destination { folder, options, echo, cleanup, started };
        if self.no_files {
            return print_only(run.prepare(&context)?, &destination, quiet, &context);
        }
        let Some(shard) = self.shard else {
            return publish(run.prepare(&context)?, None, &destination, quiet, &context);
        };
        let plan = shard::Request { shard, run }.prepare(&context)?;
        if echo.is_some() {
            console::warning("a shard prints no results\nGive --format to `fightlab merge`.");
        }
        let outcome = show_progress(quiet, &context, || destination.write_shard(&plan, &context))?;
        if !quiet {
            console::note(&format!(
                "Shard {shard}: {} took {:.1?}. It is in {}, for `fightlab merge`",
                counted(outcome.fights, "fight"),
                started.elapsed(),
                folder.display()
            ));
        }
        Ok(())
    }
}

fn precision(text: &str) -> Result<f64, String> {
    // Moving the point in the text makes 0.7% the very same number as 0.007.
    let share =
        text.strip_suffix('%').map_or(text.into(), |percent| format!("{}e-2", percent.trim_end()));
    match share.parse() {
        Ok(share) if (PRECISION.min..=PRECISION.max).contains(&share) => Ok(share),
        _ => Err(format!(
            "expected a share from {} to {}, such as 0.001 or 0.1%",
            PRECISION.min, PRECISION.max
        )),
    }
}
