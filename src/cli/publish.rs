//! From a run's tallies to its files and its table. `run` and `merge` both end here, so they write the same bytes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::format::Format;
use super::progress::with_progress;
use super::{CliError, Session, console};
use crate::commands::run::options::RunOptions;
use crate::commands::run::overview::{Headline, Overview};
use crate::commands::run::plan::RunPlan;
use crate::commands::run::play::{Played, gather_all, play_all};
use crate::commands::run::warnings::run_warnings;
use crate::engine::Runner;
use crate::files::folder::OutputFolder;
use crate::files::result_file::ResultFile;
use crate::files::run_writer::RunWriter;
use crate::files::shard::ShardSet;
use crate::report::run::data::ReportData;
use crate::report::run::fights::{Fights, row_limit_warning};
use crate::report::run::rows::Results;
use crate::report::run::run_report;
use crate::report::run::terminal::overview_text;
use crate::report::text::counted;
use crate::scenario::Scenario;

/// Waiting for the disk would take longer than a short run does, and a short run is soon repeated.
const WORTH_SYNCING: Duration = Duration::from_secs(1);

/// The flags that change the files, and need no other fights.
#[derive(Args)]
pub(super) struct FileArgs {
    /// Add a `run` column with this text, to tell runs apart in one spreadsheet
    #[arg(long, value_name = "TEXT", help_heading = "Files")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub label: Option<String>,

    /// Also write results.xlsx: each table as a sheet, and a coloured one of win rates
    #[arg(long, help_heading = "Files")]
    pub xlsx: bool,
}

/// A run that is ready to start.
pub(super) struct Task<'a> {
    pub scenario: &'a Scenario,
    pub options: RunOptions,
    pub out: PathBuf,
    pub format: Format,
    pub quiet: bool,
    pub runner: Runner,
    pub session: &'a Session,
    pub started: Instant,
}

impl Task<'_> {
    /// Plays the fights, unless `shards` have them.
    pub fn publish(&self, shards: Option<&ShardSet>) -> Result<(), CliError> {
        let Self { scenario, options, session, .. } = self;
        let folder = OutputFolder::open(&self.out, &options.files(), session.cleanup.clone())?;
        let survey = RunPlan::of::<CliError>(scenario, &self.runner, &session.control)?;
        // Before the run, while there is time to stop it.
        if let Some(warning) = row_limit_warning(survey.most_fights).filter(|_| options.per_fight) {
            console::warning(&warning);
        }
        let results = Results::new(&survey, options, self.format.encoding(options.csv));
        let mut writer = match shards {
            Some(shards) => RunWriter::start(&shards.saved, &results, &folder),
            None => RunWriter::start(&scenario.to_json(), &results, &folder),
        }?;
        let (overview, report) = self.write_matchups(&survey, shards, &results, &mut writer)?;
        writer.finish_workbook()?.iter().for_each(|warning| console::warning(warning));
        let durable = self.started.elapsed() > WORTH_SYNCING;
        let echo = writer.finish(durable)?;
        if let Some(report) = report {
            folder.write(ResultFile::Report, &report, durable)?;
        }
        let elapsed = self.started.elapsed();

        // Printing comes first, so that a run which ends in an error has changed nothing.
        match print_summary(&overview, echo) {
            Err(failure) if !failure.is_closed_pipe() => return Err(failure),
            _ => session.control.check()?,
        }
        folder.commit()?;

        run_warnings(&overview).iter().for_each(|warning| console::warning(warning));
        if !self.quiet {
            console::note(&closing_note(&overview, shards, elapsed, &self.out));
        }
        Ok(())
    }

    /// Also gives the report, if one is wanted.
    fn write_matchups<'s>(
        &self,
        survey: &RunPlan<'s>,
        shards: Option<&ShardSet>,
        results: &Results<'_>,
        writer: &mut RunWriter<'_>,
    ) -> Result<(Overview<'s>, Option<String>), CliError> {
        let (options, runner, control) = (&self.options, &self.runner, &self.session.control);
        let exhibit = options.report.then(|| ReportData::start(survey.scenario)).transpose()?;
        let (observer, mut exhibit) = exhibit.unzip();
        // For the progress bar: the fights that precision spared, or that shards played.
        let unplayed = AtomicU64::new(0);
        let digest = |played: Played<'_>| {
            let (settings, count) = (played.scenario.settings(), played.tally.fights());
            let played_here = if shards.is_some() { 0 } else { count };
            unplayed.fetch_add(settings.fights - played_here, Ordering::Relaxed);
            let observation = observer.as_ref().map(|observer| observer.observe(&played));
            let (headline, rows) = (Headline::of(&played), results.rows(&played));
            let fights = Fights { compiled: played.compiled, plan: settings.plan(), count };
            (headline, rows, observation, options.per_fight.then_some(fights))
        };
        let mut overview = Overview::new(survey);
        let consume = |(headline, rows, observation, fights): (_, Vec<_>, _, _)| {
            if let Some((exhibit, observation)) = exhibit.as_mut().zip(observation) {
                exhibit.add(observation);
            }
            overview.add(headline);
            if let Some(fights) = fights {
                writer.write_fights::<CliError>(&fights, &rows, runner)?;
            }
            writer.write(rows).map_err(CliError::from)
        };
        // fights.csv plays each fight a second time.
        let passes = 1 + u64::from(options.per_fight);
        let done = || control.fights_played() + passes * unplayed.load(Ordering::Relaxed);
        with_progress(self.quiet, passes * survey.most_fights, done, || {
            let Some(shards) = shards else {
                let with_distributions = options.needs_distributions(survey.scenario);
                return play_all(survey, runner, with_distributions, digest, consume);
            };
            let digest = |played: Played<'_>| {
                control.check()?;
                if played.is_whole(survey) {
                    Ok(digest(played))
                } else {
                    Err(shards.misfit().into())
                }
            };
            let mut tallies = shards.tallies()?;
            gather_all(survey, runner, |matchup| Ok(tallies.of(matchup)?), digest, consume)?;
            Ok(tallies.finish()?)
        })?;
        Ok((overview, exhibit.map(|exhibit| run_report(&exhibit, options.label.as_deref()))))
    }
}

fn print_summary(overview: &Overview<'_>, echo: Option<File>) -> Result<(), CliError> {
    let Some(mut echo) = echo else {
        return console::print(overview_text(overview, console::width()));
    };
    let mut out = console::stdout();
    io::copy(&mut echo, &mut out).and_then(|_| out.flush()).map_err(CliError::Stdout)
}

fn closing_note(
    overview: &Overview<'_>,
    shards: Option<&ShardSet>,
    elapsed: Duration,
    out: &Path,
) -> String {
    let (fights, sweep) = (counted(overview.fights, "fight"), overview.scenario.sweep());
    let mut work = format!("{fights} in {}", counted(overview.matchups as u64, "matchup"));
    if !sweep.is_empty() {
        work += &format!(" over {}", counted(sweep.points() as u64, "point"));
    }
    if let Some(shards) = shards {
        work = format!("Merging {work} from {}", counted(shards.paths().len() as u64, "shard"));
    }
    format!("\n{work} took {elapsed:.1?}. Results are in {}", out.display())
}
