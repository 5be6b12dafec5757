//! `fightlab check`.

mod job;
mod search;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum, ValueHint};

use super::args::{PlayArgs, ScenarioArgs, count_within};
use super::format::Format;
use super::html_file::{HtmlArg, cannot_write};
use super::progress::{note_effort, with_fight_count};
use super::{CliError, Session, console};
use crate::engine::MAX_FIGHTS;
use crate::files::result_file::ResultFile;
use crate::files::whole_file::WholeFile;
use crate::report::check::{CheckReport, Checked, Policy, Status};
use crate::scenario::{Baseline, Scenario};
use crate::stats::sequential::DEFAULT_MAX_FIGHTS;
use job::Job;
use search::{Found, name_of};

const EXAMPLES: &str = "\
Examples:
  fightlab check --accept                 Record the baseline, to commit beside the scenario
  fightlab check scenarios --junit balance.xml --markdown balance.md
  fightlab check --set 'monsters.ogre.power*=1.1' --no-baseline

Exit codes: 0 passed, 1 failed, 2 bad input, 3 undecided. Over several files, 2 beats 1 beats 3.";

/// Are the targets met, and has anything drifted from the baseline?
///
/// Close calls get more fights, and clear ones stop early. A scenario gets a wrong verdict by chance less than once in
/// 10,000 runs.
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "fightlab check [OPTIONS] [SCENARIO]...")]
#[command(mut_arg("path", |arg| arg.help("Scenario files, or folders to search").value_hint(ValueHint::AnyPath)))]
pub(super) struct CheckCommand {
    #[command(flatten)]
    scenario: ScenarioArgs,

    #[arg(value_name = "MORE", hide = true, value_hint = ValueHint::AnyPath)]
    more: Vec<PathBuf>,

    /// Record the metrics as NAME.baseline.csv beside the scenario. A missed target still fails
    #[arg(long, conflicts_with = "no_baseline")]
    accept: bool,

    /// Check the targets alone
    #[arg(long)]
    no_baseline: bool,

    /// The most fights for a matchup that is a close call
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_FIGHTS)]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    max_fights: u64,

    /// What a target counts as if it is still too close to call [default: exit 3]
    #[arg(long, value_enum, value_name = "VERDICT")]
    undecided: Option<Settle>,

    #[command(flatten)]
    play: PlayArgs,

    /// Write JUnit XML, with a test for each check
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    junit: Option<PathBuf>,

    /// Write Markdown, short enough for a pull request or a step summary
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    markdown: Option<PathBuf>,

    /// Write JSON, with every figure
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    json: Option<PathBuf>,

    #[command(flatten)]
    page: HtmlArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Settle {
    Pass,
    Fail,
}

/// Rosters and rules files too, since a scenario that is refused does not say which it names.
const INPUT_SUFFIXES: [&str; 6] = [".toml", ".rules", ".csv", ".tsv", ".xlsx", ".ods"];

type Render = fn(&CheckReport) -> String;

impl CheckCommand {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let started = Instant::now();
        if self.accept && self.scenario.alters_the_scenario() {
            return Err(CliError::Message(
                "--accept cannot be used with --set, --hero or --foe\nA baseline records the whole scenario as it is written: edit the file, then accept.".into(),
            ));
        }
        let found = self.search()?;
        let jobs = self.load(&found);
        let named = jobs.iter().flat_map(|(_, job)| job).flat_map(Job::other_files);
        let files = self.open_reports(found.scenarios.iter().chain(named))?;
        let report = self.check(&found, jobs, session)?;

        for (path, file, render) in files {
            file.write(render(&report)).map_err(cannot_write(path))?;
        }
        self.print(&report)?;
        note_effort(self.scenario.quiet, &session.control, started);
        match report.status() {
            Status::Error => Err(CliError::Reported),
            Status::Failed => Err(CliError::Unmet),
            Status::Undecided => Err(CliError::Undecided),
            Status::Passed | Status::Reported | Status::Accepted => Ok(()),
        }
    }

    fn policy(&self) -> Policy {
        Policy {
            undecided: match self.undecided {
                Some(Settle::Pass) => Status::Passed,
                Some(Settle::Fail) => Status::Failed,
                None => Status::Undecided,
            },
            drifted: if self.accept { Status::Accepted } else { Status::Failed },
        }
    }

    fn search(&self) -> Result<Found, CliError> {
        let paths = [&self.scenario.path].into_iter().chain(&self.more);
        let found =
            Found::under(&paths.map(PathBuf::as_path).collect::<Vec<_>>(), !self.no_baseline)?;
        if found.scenarios.is_empty() {
            let passed_over =
                found.passed_over.iter().map(|path| format!("\nPassed over {}", name_of(path)));
            return Err(CliError::Message(format!(
                "no scenario there has targets{}, so there is nothing to check\nAdd [[targets]] to one, or record its baseline with `fightlab check --accept FILE`.{}",
                if self.no_baseline { "" } else { " or a baseline" },
                passed_over.collect::<String>()
            )));
        }
        Ok(found)
    }

    /// No report may replace one of the `inputs`.
    fn open_reports<'a>(
        &self,
        inputs: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Vec<(&Path, WholeFile, Render)>, CliError> {
        let wanted: [(_, Render); 4] = [
            (&self.junit, CheckReport::junit),
            (&self.markdown, CheckReport::markdown),
            (&self.json, CheckReport::json),
            (&self.page.html, CheckReport::html),
        ];
        self.page.open()?;
        let whole = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut taken: Vec<_> = inputs.map(|path| whole(path)).collect();
        let mut files = Vec::new();
        for (path, render) in wanted {
            let Some(path) = path.as_deref() else { continue };
            // `--junit a.toml` is a flag whose own file was forgotten.
            let name = name_of(path).to_lowercase();
            if INPUT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
                || ResultFile::ALL
                    .iter()
                    .any(|&file| file != ResultFile::Report && file.is_at(path).unwrap_or(false))
                || taken.contains(&whole(path))
            {
                return Err(CliError::Message(format!(
                    "{} is a scenario or a part of one, a baseline, a result or another report\nGive each report a file of its own.",
                    path.display()
                )));
            }
            taken.push(whole(path));
            files.push((path, WholeFile::open(path).map_err(cannot_write(path))?, render));
        }
        Ok(files)
    }

    /// Each scenario with its name. A base that holds targets for others, and is not whole without them, is
    /// checked only as a part of those.
    fn load(&self, found: &Found) -> Vec<(String, Result<Job, CliError>)> {
        let jobs: Vec<_> =
            found.scenarios.iter().map(|path| (path, Job::load(path, self))).collect();
        let files = jobs.iter().flat_map(|(_, job)| job).flat_map(Job::other_files);
        let bases: HashSet<_> = files.flat_map(|path| path.canonicalize()).collect();
        let is_mere_base = |path: &Path| {
            path.canonicalize().is_ok_and(|path| bases.contains(&path))
                && !Baseline::path_beside(path).exists()
                && Scenario::lacks_a_side(path)
        };
        let whole = jobs.into_iter().filter(|(path, job)| job.is_ok() || !is_mere_base(path));
        whole.map(|(path, job)| (name_of(path), job)).collect()
    }

    /// A scenario that is refused, or whose rules break down, does not keep the others from being checked.
    fn check(
        &self,
        found: &Found,
        jobs: Vec<(String, Result<Job, CliError>)>,
        session: &Session,
    ) -> Result<CheckReport, CliError> {
        let runner = self.play.runner(session)?;
        let refuse = |name: &str, failure| Checked::refused(name.into(), told(failure));
        // A refusal is told at once, and not after the fights of the scenarios before it.
        let jobs: Vec<_> = (jobs.into_iter())
            .map(|(name, job)| (job.map_err(|failure| refuse(&name, failure)), name))
            .collect();
        let play = |(job, name): (Result<Job, Checked>, String)| match job {
            Ok(job) => job.play(self, &runner).or_else(|failure| match failure {
                CliError::Interrupted => Err(failure),
                fault => Ok((refuse(&name, fault), None)),
            }),
            Err(refused) => Ok((refused, None)),
        };
        let played = with_fight_count(self.scenario.quiet, &session.control, || {
            jobs.into_iter().map(play).collect::<Result<Vec<_>, _>>()
        })?;
        session.control.check()?;

        let mut report = CheckReport::default();
        report.passed_over.extend(found.passed_over.iter().map(|path| name_of(path)));
        for (mut checked, pending) in played {
            match pending.map(job::Pending::write).transpose() {
                Ok(accepted) => checked.accepted = accepted,
                Err(failure) => checked = refuse(&checked.name, failure),
            }
            report.scenarios.push(checked);
        }
        Ok(report)
    }

    fn print(&self, report: &CheckReport) -> Result<(), CliError> {
        console::print_verdict(match self.scenario.format.form {
            // The errors have been printed, and there is nothing to add.
            Format::Table if report.scenarios.iter().all(|checked| checked.error.is_some()) => {
                return Ok(());
            }
            Format::Table => report.text(console::width()),
            Format::Csv => report.csv(self.scenario.format.csv()),
            Format::Json => report.json(),
            Format::Markdown => report.markdown(),
        })
    }
}

/// Prints an error, and gives its text for the reports.
fn told(failure: CliError) -> String {
    let text = match &failure {
        CliError::Scenario(error) => error.to_string(),
        CliError::Message(message) => format!("error: {message}"),
        _ => "error: the scenario could not be checked".into(),
    };
    failure.report();
    text
}
