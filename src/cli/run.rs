//! `fightlab run`.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};

use super::args::{PlayArgs, ScenarioArgs};
use super::out_path::default_folder;
use super::progress::with_progress;
use super::{Failure, Session, console};
use crate::analysis::{Headline, Overview, Played, play_all};
use crate::engine::Runner;
use crate::output::{
    Encoding, OutputFolder, ResultFile, Results, Rows, TableWriter, counted, overview_text,
    run_warnings,
};
use crate::scenario::{PRECISION, Scenario};

const EXAMPLES: &str = "\
Examples:
  fightlab run scenarios/grinweld/launch.toml
  fightlab run --fights 10M --hero 'k*' --out results/knights
  fightlab run --set 'monsters.*.health*=1.1' --label tougher --out results/tougher
  fightlab run --precision 0.001 --fights 1e9
  fightlab run --format csv --quiet > summary.csv";

/// Waiting for the disk would take longer than a short run does, and a short run is soon repeated.
const WORTH_SYNCING: Duration = Duration::from_secs(1);

const WRITE_BUFFER: usize = 1 << 16;

/// Simulate every matchup: who wins, how fast, by how much?
///
/// Prints a table, and writes summary.csv, four distribution files and run.json. A run that fails or is interrupted
/// leaves the earlier results as they were.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[command(flatten)]
    play: PlayArgs,

    /// Stop each matchup once its win rate is known this closely, such as 0.001 or 0.1%, or else at --fights
    #[arg(long, value_name = "SHARE", value_parser = precision, allow_negative_numbers = true)]
    precision: Option<f64>,

    /// The folder for the files [default: results/ and the scenario's path]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    out: Option<PathBuf>,

    /// Add a `run` column with this text, to tell runs apart in one spreadsheet
    #[arg(long, value_name = "TEXT", help_heading = "Files")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    label: Option<String>,

    /// Write only summary.csv and run.json
    #[arg(long, help_heading = "Files")]
    no_distributions: bool,
}

impl Run {
    pub fn execute(&self, session: &Session) -> Result<(), Failure> {
        let started = Instant::now();
        let mut scenario = self.scenario.load()?;
        self.play.apply(&mut scenario);
        scenario.override_settings(|settings| {
            settings.precision = self.precision.or(settings.precision)
        });
        let runner = self.play.runner(session)?;

        let path = self.out.clone().unwrap_or_else(|| default_folder(&self.scenario.path));
        let files = if self.no_distributions {
            &[ResultFile::Summary, ResultFile::Run]
        } else {
            &ResultFile::ALL[..]
        };
        let folder = OutputFolder::open(&path, files, session.cleanup.clone())?;
        let mut staged = vec![(ResultFile::Run, write_run_json(&scenario, &folder)?)];

        let mut tables: Vec<_> = files
            .iter()
            .filter(|&&file| file != ResultFile::Run)
            .map(|&file| (file, Encoding::Csv))
            .collect();
        let mut outs =
            tables.iter().map(|&(file, _)| folder.create(file)).collect::<Result<Vec<_>, _>>()?;
        // Standard output gets its copy only once that is whole, and the progress bar has gone.
        let echo = self.scenario.format.encoding();
        if let Some(encoding) = echo {
            tables.push((ResultFile::Summary, encoding));
            outs.push(folder.scratch().map_err(|error| folder.error(ResultFile::Summary, error))?);
        }
        let results = Results::new(&scenario, self.label.as_deref(), &tables);
        let mut writers = Writers::start(&results, outs, &folder)?;
        let overview = self.simulate(&scenario, &results, &mut writers, &runner, session)?;
        staged.extend(writers.finish()?);

        let echoed = echo.and_then(|_| staged.pop()).map(|(_, file)| file);
        for (file, handle) in staged {
            if started.elapsed() > WORTH_SYNCING {
                handle.sync_data().map_err(|error| folder.error(file, error))?;
            }
        }
        let elapsed = started.elapsed();
        print_summary(&overview, echoed)
            .or_else(|failure| if failure.is_closed_pipe() { Ok(()) } else { Err(failure) })?;
        session.control.check()?;
        folder.commit()?;

        run_warnings(&overview).iter().for_each(|warning| console::warning(warning));
        if !self.scenario.quiet {
            let (fights, matchups) = (
                counted(overview.fights, "fight"),
                counted(scenario.pairings().len() as u64, "matchup"),
            );
            let seconds = elapsed.as_secs_f64().max(0.01);
            console::note(&format!(
                "\n{fights} in {matchups} took {seconds:.2} s. Results are in {}",
                path.display()
            ));
        }
        Ok(())
    }

    fn simulate<'a>(
        &self,
        scenario: &'a Scenario,
        results: &Results<'_>,
        writers: &mut Writers<'_>,
        runner: &Runner,
        session: &Session,
    ) -> Result<Overview<'a>, Failure> {
        let most_fights = scenario.settings().fights;
        let spared_fights = AtomicU64::new(0);
        let digest = |played: Played<'a>| {
            spared_fights.fetch_add(most_fights - played.tally.fights(), Ordering::Relaxed);
            (Headline::of(&played), results.rows(&played))
        };
        let mut overview = Overview::new(scenario);
        let consume = |(headline, rows)| {
            overview.add(headline);
            writers.write(rows)
        };
        let total = most_fights * scenario.pairings().len() as u64;
        let done = || session.control.fights_played() + spared_fights.load(Ordering::Relaxed);
        with_progress(self.scenario.quiet, total, done, || {
            play_all(scenario, runner, digest, consume)
        })?;
        Ok(overview)
    }
}

/// A writer for each table of the [`Results`], whose errors name the file.
struct Writers<'a> {
    folder: &'a OutputFolder,
    writers: Vec<(ResultFile, TableWriter<BufWriter<File>>)>,
}

impl<'a> Writers<'a> {
    fn start(
        results: &Results<'_>,
        outs: Vec<File>,
        folder: &'a OutputFolder,
    ) -> Result<Self, Failure> {
        let mut writers = Vec::new();
        for ((file, table), out) in results.tables().iter().zip(outs) {
            let writer = TableWriter::start(table, BufWriter::with_capacity(WRITE_BUFFER, out));
            writers.push((*file, writer.map_err(|error| folder.error(*file, error))?));
        }
        Ok(Self { folder, writers })
    }

    fn write(&mut self, rows: Vec<Rows<'_>>) -> Result<(), Failure> {
        for ((file, writer), mut rows) in self.writers.iter_mut().zip(rows) {
            writer.write(&mut rows).map_err(|error| self.folder.error(*file, error))?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<(ResultFile, File)>, Failure> {
        let finish = |(file, writer): (ResultFile, TableWriter<BufWriter<File>>)| {
            let flushed = writer.finish().map_err(|error| self.folder.error(file, error))?;
            Ok((file, flushed.into_parts().0))
        };
        self.writers.into_iter().map(finish).collect()
    }
}

fn write_run_json(scenario: &Scenario, folder: &OutputFolder) -> Result<File, Failure> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER, folder.create(ResultFile::Run)?);
    let written =
        serde_json::to_writer_pretty(&mut out, &scenario.to_json()).map_err(io::Error::from);
    written
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush())
        .map_err(|error| folder.error(ResultFile::Run, error))?;
    Ok(out.into_parts().0)
}

fn print_summary(overview: &Overview<'_>, encoded: Option<File>) -> Result<(), Failure> {
    let Some(mut encoded) = encoded else {
        return console::print(overview_text(overview, console::width()));
    };
    let mut out = console::stdout();
    encoded
        .rewind()
        .and_then(|()| io::copy(&mut encoded, &mut out))
        .and_then(|_| out.flush())
        .map_err(Failure::Stdout)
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
