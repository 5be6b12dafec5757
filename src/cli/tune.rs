//! `fightlab tune`, and what it shares with `ranges`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueHint};

use super::args::{HtmlArg, PlayArgs, ScenarioArgs, count_within};
use super::out_path::default_folder;
use super::progress::{note_effort, show_progress};
use super::{CliError, Session, console};
use crate::commands::Context;
use crate::commands::tune::Request;
use crate::engine::MAX_FIGHTS;
use crate::files::tuned::{SavedValues, TunedFiles};
use crate::report::text::counted;
use crate::report::tune::{tuned_html, tuned_table, tuned_text};
use crate::stats::sequential::{DEFAULT_MAX_FIGHTS, Verdict};

const EXAMPLES: &str = "\
Examples:
  fightlab tune
  fightlab tune --vary monsters.ogre.power=100:900
  fightlab tune scenarios/grinweld/launch.toml --write

Exit codes: 0 the targets are met, 1 they cannot be, 2 bad input, 3 too close to call.";

/// Find values that meet the targets, changing as little as it can
///
/// Searches within the bounds of the scenario's tune section, confirms the answer on fresh fights by the test of
/// `check`, and prints before and after. Nothing is written without --write.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Tune {
    #[command(flatten)]
    problem: ProblemArgs,

    /// Put the new values into the scenario file, and those from other files into tuned.csv
    #[arg(long, help_heading = "Files")]
    write: bool,

    /// The folder for tuned.csv [default: results/ and the scenario's path]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    out: Option<PathBuf>,

    #[command(flatten)]
    page: HtmlArg,
}

/// A scenario with targets, and the values that may vary.
#[derive(Args)]
pub(super) struct ProblemArgs {
    #[command(flatten)]
    pub scenario: ScenarioArgs,

    /// Let a value vary between these bounds, in steps of a third number if there is one. May be repeated
    #[arg(long, value_name = "PATH=MIN:MAX")]
    vary: Vec<String>,

    /// The most fights that the test of `check` gives a close call
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_FIGHTS)]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    max_fights: u64,

    #[command(flatten)]
    pub play: PlayArgs,
}

impl Tune {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let (started, args) = (Instant::now(), &self.problem.scenario);
        let context = self.problem.play.context(session)?;
        let plan = self.problem.request(&context)?.prepare(&context)?;
        let page = self.page.open()?;
        let folder = self.out.clone().unwrap_or_else(|| default_folder(&args.path));
        let open_files = || TunedFiles::open(&plan, &args.path, &folder, &context);
        let files = self.write.then(open_files).transpose()?;

        let outcome = show_progress(args.quiet, &context, || plan.execute(&context))?;
        if let Some(page) = page {
            page.write(&tuned_html(&outcome))?;
        }
        console::print_verdict(match args.format.encoding() {
            None => tuned_text(&outcome, console::width()),
            Some(encoding) => tuned_table(&outcome, encoding),
        })?;
        context.control.check()?;
        note_effort(args.quiet, &context.control, started);

        let is_changed = outcome.changed_values().next().is_some();
        if let Some(files) = files {
            match files.save(&outcome, args.format.csv())? {
                Some(saved) => note_saved(&saved, &args.path),
                None => console::note("Nothing was written, since not all targets are met."),
            }
        } else if outcome.verdict == Verdict::Pass && is_changed && !args.quiet {
            console::note("Nothing was written. To keep these values, add --write.");
        }
        exit_by(outcome.verdict)
    }
}

impl ProblemArgs {
    pub fn request(&self, context: &Context) -> Result<Request, CliError> {
        let overrides = self.scenario.overrides(Some(&self.play));
        Ok(Request {
            scenario: overrides.load(self.scenario.path()?, context)?,
            is_altered: overrides.alter_the_scenario(),
            vary: self.vary.clone(),
            max_fights: self.max_fights,
        })
    }
}

fn note_saved(saved: &SavedValues, scenario: &Path) {
    if saved.in_scenario > 0 {
        let values = counted(saved.in_scenario as u64, "value");
        console::note(&format!("Wrote {values} to {}.", scenario.display()));
    }
    if saved.in_csv > 0 {
        console::warning(&format!(
            "{} came from {}, which is left alone\nPaste the new values back from {}. Until then the targets may not hold.",
            counted(saved.in_csv as u64, "value"),
            Vec::from_iter(saved.other_files.iter().cloned()).join(" or "),
            saved.csv.display()
        ));
    }
}

pub(super) fn exit_by(verdict: Verdict) -> Result<(), CliError> {
    match verdict {
        Verdict::Pass => Ok(()),
        Verdict::Fail => Err(CliError::Unmet),
        Verdict::Undecided => Err(CliError::Undecided),
    }
}
