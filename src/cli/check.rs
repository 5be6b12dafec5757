//! `fightlab check`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum, ValueHint};

use super::args::{HtmlArg, PlayArgs, ScenarioArgs, count_within};
use super::format::Format;
use super::output::open_outputs;
use super::progress::{note_effort, show_progress};
use super::{CliError, Session, console, git};
use crate::commands::check::{BaselineMode, Outcome, Request, Status};
use crate::engine::MAX_FIGHTS;
use crate::files::check::{probe_baseline, write_baseline};
use crate::files::recognise::FileKind;
use crate::files::whole_file::WholeFile;
use crate::report::check as report;
use crate::stats::sequential::{DEFAULT_MAX_FIGHTS, Verdict};

const EXAMPLES: &str = "\
Examples:
  fightlab check --accept
  fightlab check scenarios --junit balance.xml --markdown balance.md
  fightlab check scenarios --since origin/main --markdown comment.md
  fightlab check --set \"monsters.ogre.power*=1.1\" --no-baseline

Exit codes: 0 passed, 1 failed, 2 bad input, 3 undecided. Over several files, 2 beats 1 beats 3.";

/// Are the targets met, and has anything drifted from the baseline?
///
/// Close calls get more fights, and clear ones stop early. A scenario gets a wrong verdict by chance less than once in
/// 10,000 runs.
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "fightlab check [OPTIONS] [SCENARIO]...")]
#[command(mut_arg("path", |arg| arg.help("Scenario files, or folders to search").value_hint(ValueHint::AnyPath)))]
pub(super) struct Check {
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

    /// Refuse a scenario that has no baseline, so that deleting one cannot pass
    #[arg(long, conflicts_with_all = ["accept", "no_baseline"])]
    require_baseline: bool,

    /// Also report, without failing, what has changed from the baseline at this git revision
    #[arg(long, value_name = "REF")]
    since: Option<String>,

    /// The most fights for a matchup that is a close call
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_FIGHTS)]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    max_fights: u64,

    /// What a check counts as if it is still too close to call [default: exit 3]
    #[arg(long, value_enum, value_name = "VERDICT")]
    undecided: Option<UndecidedAs>,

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
enum UndecidedAs {
    Pass,
    Fail,
}

type Render = fn(&Outcome, &mut dyn Write) -> io::Result<()>;

impl Check {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let started = Instant::now();
        let context = self.play.context(session)?;
        let mut plan = self.request().prepare(&context)?;
        plan.probe_baselines(probe_baseline);
        if let Some(revision) = &self.since {
            plan.look_back(revision, &context, git::file_at)?;
            if self.scenario.format.form == Format::Csv
                && self.markdown.is_none()
                && self.json.is_none()
            {
                context.warn("CSV has no place for what --since finds\nAdd --markdown FILE or --json FILE, or choose another --format.");
            }
        }
        let reports = self.open_reports()?;

        let mut outcome = show_progress(self.scenario.quiet, &context, || plan.execute(&context))?;
        outcome.save_baselines(&context, write_baseline);
        for (file, render) in reports {
            file.write_with(|out| render(&outcome, out))?;
        }
        self.print(&outcome)?;
        note_effort(self.scenario.quiet, &session.control, started);
        match outcome.status {
            Status::Error => Err(CliError::Reported),
            Status::Failed => Err(CliError::Unmet),
            Status::Undecided => Err(CliError::Undecided),
            Status::Passed | Status::Reported | Status::Accepted => Ok(()),
        }
    }

    fn request(&self) -> Request {
        Request {
            paths: [&self.scenario.path].into_iter().chain(&self.more).cloned().collect(),
            overrides: self.scenario.overrides(Some(&self.play)),
            baseline: match (self.accept, self.no_baseline) {
                (true, _) => BaselineMode::Accept,
                (_, true) => BaselineMode::Ignore,
                _ if self.require_baseline => BaselineMode::Require,
                _ => BaselineMode::Enforce,
            },
            max_fights: self.max_fights,
            undecided: match self.undecided {
                Some(UndecidedAs::Pass) => Verdict::Pass,
                Some(UndecidedAs::Fail) => Verdict::Fail,
                None => Verdict::Undecided,
            },
        }
    }

    fn open_reports(&self) -> Result<Vec<(WholeFile, Render)>, CliError> {
        let files = open_outputs([
            (&self.junit, FileKind::JunitReport),
            (&self.markdown, FileKind::MarkdownReport),
            (&self.json, FileKind::JsonReport),
            (&self.page.html, FileKind::Page),
        ])?;
        let renders: [Render; 4] = [report::junit, report::markdown, report::json, report::html];
        Ok(files.into_iter().zip(renders).filter_map(|(file, it)| Some((file?, it))).collect())
    }

    fn print(&self, outcome: &Outcome) -> Result<(), CliError> {
        let out = &mut console::stdout();
        let written = match self.scenario.format.form {
            // The errors have been printed, and there is nothing to add.
            Format::Table if outcome.scenarios.iter().all(|each| each.error.is_some()) => Ok(()),
            Format::Table => out.write_all(report::text(outcome, console::width()).as_bytes()),
            Format::Csv => report::csv(outcome, self.scenario.format.csv(), out),
            Format::Json => report::json(outcome, out),
            Format::Markdown => report::markdown(outcome, out),
        };
        // A reader that has seen enough must not turn a failure into a pass.
        written
            .and_then(|()| out.flush())
            .or_else(|error| CliError::Stdout(error).unless_closed_pipe())
    }
}
