//! `fightlab run`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};

use super::args::{PlayArgs, ScenarioArgs};
use super::open::open_in_browser;
use super::out_path::default_folder;
use super::progress::with_progress;
use super::spreadsheets::SpreadsheetArgs;
use super::watch::watch;
use super::{Failure, Session, console};
use crate::analysis::{Exhibit, Headline, Overview, Played, Survey, play_all};
use crate::engine::Runner;
use crate::output::{
    OutputFolder, ResultFile, Results, RunWriter, counted, overview_text, run_report, run_warnings,
};
use crate::scenario::{PRECISION, Scenario};

const EXAMPLES: &str = "\
Examples:
  fightlab run scenarios/grinweld/launch.toml
  fightlab run --open --watch
  fightlab run --fights 10M --hero 'k*' --out results/knights
  fightlab run --set 'monsters.*.health*=1.1' --label tougher --out results/tougher
  fightlab run --sweep monsters.ogre.power=300:500:50 --sweep heroes.knight.wc=20,22
  fightlab run --precision 0.001 --fights 1e9
  fightlab run --format csv --quiet > summary.csv";

/// Waiting for the disk would take longer than a short run does, and a short run is soon repeated.
const WORTH_SYNCING: Duration = Duration::from_secs(1);

/// Simulate every matchup: who wins, how fast, by how much?
///
/// Prints a table, and writes report.html, summary.csv, four distribution files and run.json. A run that fails or is interrupted
/// leaves the earlier results as they were.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[command(flatten)]
    play: PlayArgs,

    /// Run every value from FROM to TO, or those of PATH=A,B,C. May be repeated, and adds to `[sweep]`
    #[arg(long = "sweep", value_name = "PATH=FROM:TO:STEP", help_heading = "Sweeps")]
    sweeps: Vec<String>,

    /// Leave the scenario's `[sweep]` aside
    #[arg(long, help_heading = "Sweeps")]
    no_sweep: bool,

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

    /// Leave out the four distribution files
    #[arg(long, help_heading = "Files")]
    no_distributions: bool,

    /// Write the four distribution files for a sweep too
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

    #[command(flatten)]
    spreadsheets: SpreadsheetArgs,
}

impl Run {
    pub fn execute(&self, session: &Session) -> Result<(), Failure> {
        let path = self.out.clone().unwrap_or_else(|| default_folder(&self.scenario.path));
        let mut must_open = self.open;
        let mut run = || {
            self.run_once(&path, session)?;
            if std::mem::take(&mut must_open) {
                open_in_browser(&path.join(ResultFile::Report.name()));
            }
            Ok(())
        };
        if !self.watch {
            return run();
        }
        watch(&self.scenario.path, &path.join(ResultFile::Run.name()), session, run)
    }

    fn run_once(&self, path: &Path, session: &Session) -> Result<(), Failure> {
        let started = Instant::now();
        let mut scenario = self.scenario.load_with_sweep(&self.scenario.path)?;
        if self.no_sweep {
            scenario.drop_sweep();
        }
        scenario.add_sweeps(&self.sweeps)?;
        scenario.sweep_warnings().iter().for_each(|warning| console::warning(warning));
        let is_sweep = !scenario.sweep().is_empty();
        self.play.apply(&mut scenario);
        scenario.override_settings(|settings| {
            settings.precision = self.precision.or(settings.precision)
        });
        let runner = self.play.runner(session)?;

        let is_wanted = |&file: &ResultFile| self.wants(file, &scenario);
        let files = &Vec::from_iter(ResultFile::ALL.into_iter().filter(is_wanted));
        let files = &self.spreadsheets.files(files);
        let folder = OutputFolder::open(path, files, session.cleanup.clone())?;
        let survey = Survey::of::<Failure>(&scenario, &runner, &session.control)?;
        self.spreadsheets.warn_of_size(survey.most_fights);
        let echo = self.spreadsheets.echo(self.scenario.format.encoding());
        let results =
            self.spreadsheets.apply(Results::new(&survey, self.label.as_deref(), files, echo));
        let mut writer = RunWriter::start(&scenario, &results, &folder)?;
        let (overview, report) = self.simulate(&survey, &results, &mut writer, &runner, session)?;
        writer.finish_workbook()?.iter().for_each(|warning| console::warning(warning));
        let durable = started.elapsed() > WORTH_SYNCING;
        let echo = writer.finish(durable)?;
        if let Some(report) = report {
            folder.write(ResultFile::Report, &report, durable)?;
        }
        let elapsed = started.elapsed();

        // Printing comes first, so that a run which ends in an error has changed nothing.
        match print_summary(&overview, echo) {
            Err(failure) if !failure.is_closed_pipe() => return Err(failure),
            _ => session.control.check()?,
        }
        folder.commit()?;

        run_warnings(&overview).iter().for_each(|warning| console::warning(warning));
        if !self.scenario.quiet {
            let fights = counted(overview.fights, "fight");
            let mut matchups = counted(survey.matchups as u64, "matchup");
            if is_sweep {
                matchups +=
                    &format!(" over {}", counted(scenario.sweep().points() as u64, "point"));
            }
            let path = path.display();
            console::note(&format!(
                "\n{fights} in {matchups} took {elapsed:.1?}. Results are in {path}"
            ));
        }
        Ok(())
    }

    fn wants(&self, file: ResultFile, scenario: &Scenario) -> bool {
        let is_sweep = !scenario.sweep().is_empty();
        match file {
            ResultFile::Summary | ResultFile::Run => true,
            ResultFile::Report => !self.no_report,
            _ if is_sweep => self.distributions,
            _ => !self.no_distributions,
        }
    }

    fn simulate<'a>(
        &self,
        survey: &Survey<'a>,
        results: &Results<'_>,
        writer: &mut RunWriter<'_>,
        runner: &Runner,
        session: &Session,
    ) -> Result<(Overview<'a>, Option<String>), Failure> {
        let wants = |file| self.wants(file, survey.scenario);
        let exhibit =
            wants(ResultFile::Report).then(|| Exhibit::start(survey.scenario)).transpose()?;
        let (observer, mut exhibit) = exhibit.unzip();
        let spared_fights = AtomicU64::new(0);
        let digest = |played: Played<'_>| {
            let most_fights = played.scenario.settings().fights;
            spared_fights.fetch_add(most_fights - played.tally.fights(), Ordering::Relaxed);
            let observation = observer.as_ref().map(|observer| observer.observe(&played));
            let (headline, rows) = (Headline::of(&played), results.rows(&played));
            (headline, rows, observation, self.spreadsheets.fights(played))
        };
        let mut overview = Overview::new(survey);
        let consume = |(headline, rows, observation, fights): (_, Vec<_>, _, _)| {
            if let Some((exhibit, observation)) = exhibit.as_mut().zip(observation) {
                exhibit.add(observation);
            }
            overview.add(headline);
            if let Some(fights) = fights {
                writer.write_fights::<Failure>(&fights, &rows, runner)?;
            }
            writer.write(rows).map_err(Failure::from)
        };
        // The report draws the distributions even when their files are left out.
        let draws_them = wants(ResultFile::Report) && survey.scenario.sweep().is_empty();
        let with_distributions = draws_them || wants(ResultFile::DamagePerHit);
        let passes = self.spreadsheets.passes();
        let done =
            || session.control.fights_played() + passes * spared_fights.load(Ordering::Relaxed);
        with_progress(self.scenario.quiet, passes * survey.most_fights, done, || {
            play_all(survey, runner, with_distributions, digest, consume)
        })?;
        Ok((overview, exhibit.map(|exhibit| run_report(&exhibit, self.label.as_deref()))))
    }
}

fn print_summary(overview: &Overview<'_>, echo: Option<File>) -> Result<(), Failure> {
    let Some(mut echo) = echo else {
        return console::print(overview_text(overview, console::width()));
    };
    let mut out = console::stdout();
    io::copy(&mut echo, &mut out).and_then(|_| out.flush()).map_err(Failure::Stdout)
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
