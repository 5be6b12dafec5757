//! `fightlab tune` and `fightlab ranges`, which ask about the same targets and values.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};

use super::args::{HtmlArg, PlayArgs, ScenarioArgs, count_within};
use super::out_path::default_folder;
use super::progress::{note_effort, show_progress};
use super::{CliError, Session, console};
use crate::commands::{Context, ranges, tune};
use crate::engine::MAX_FIGHTS;
use crate::files::tuned::TunedFiles;
use crate::report::tune::{
    missed_checks, ranges_table, ranges_text, tuned_html, tuned_table, tuned_text,
};
use crate::stats::sequential::{DEFAULT_MAX_FIGHTS, Verdict};

const TUNE_EXAMPLES: &str = "\
Examples:
  fightlab tune
  fightlab tune --vary monsters.ogre.power=100:900
  fightlab tune scenarios/grinweld/launch.toml --write

Exit codes: 0 the targets are met, 1 they cannot be, 2 bad input, 3 too close to call or out of time.";

/// Find values that meet the targets, changing as little as it can
///
/// Searches within the bounds of the scenario's tune section, confirms the answer on fresh fights by the test of
/// `check`, and prints before and after. Nothing is written without --write.
#[derive(Args)]
#[command(after_help = TUNE_EXAMPLES)]
pub(super) struct Tune {
    #[command(flatten)]
    problem: ProblemArgs,

    /// Put the new values into the scenario file, and those from other files into tuned.csv and copies of the rosters
    #[arg(long, help_heading = "Files")]
    write: bool,

    /// Stop the search after so long, such as 90, 30s or 5m, and show the best so far
    #[arg(long, value_name = "TIME", value_parser = duration, allow_negative_numbers = true)]
    time: Option<Duration>,

    /// The folder for tuned.csv [default: results/ and the scenario's path]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    out: Option<PathBuf>,

    #[command(flatten)]
    page: HtmlArg,
}

fn duration(text: &str) -> Result<Duration, String> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" | "s" => 1.0,
        "ms" => 0.001,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => f64::NAN,
    };
    let seconds =
        number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|&it| it > 0.0);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected seconds above 0, or a time such as 30s, 5m or 1h".into())
}

/// A scenario with targets, and the values that may vary.
#[derive(Args)]
struct ProblemArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// Let a value vary between these bounds, in steps of a third number if there is one. May be repeated
    #[arg(long, value_name = "PATH=MIN:MAX")]
    vary: Vec<String>,

    /// The most fights that the test of `check` gives a close call
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_FIGHTS)]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    max_fights: u64,

    #[command(flatten)]
    play: PlayArgs,
}

impl Tune {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let (started, args) = (Instant::now(), &self.problem.scenario);
        let context = self.problem.play.context(session)?;
        let mut plan = self.problem.request(&context)?.prepare(&context)?;
        plan.time = self.time;
        let page = self.page.open()?;
        let folder = self.out.clone().unwrap_or_else(|| default_folder(&args.path));
        let open_files = || TunedFiles::open(&plan, &args.path, &folder, &context);
        let files = self.write.then(open_files).transpose()?;

        let outcome = show_progress(args.quiet, &context, || plan.execute(&context))?;
        if let Some(page) = page.filter(|_| context.control.check().is_ok()) {
            page.write(tuned_html(&outcome))?;
        }
        console::print_verdict(match args.format.encoding() {
            None => tuned_text(&outcome, console::width()),
            Some(encoding) => tuned_table(&outcome, encoding),
        })?;
        context.control.check()?;
        note_effort(args.quiet, &context.control, started);

        let is_changed = outcome.changed_values().next().is_some();
        match (files, outcome.verdict) {
            (Some(files), Verdict::Pass) => {
                let values = outcome.values().map(|value| value.after);
                for note in files.save(values, args.format.csv())? {
                    let tell = if note.is_warning { console::warning } else { console::note };
                    tell(&note.text);
                }
            }
            (Some(_), _) => console::note("Nothing was written, since not all targets are met."),
            (None, Verdict::Pass) if is_changed && !args.quiet => {
                let remedy = if plan.request.is_altered {
                    "--write needs the whole scenario as it is written, without --set or a filter such as --hero."
                } else {
                    "To keep these values, add --write."
                };
                console::note(&format!("Nothing was written. {remedy}"));
            }
            (None, _) => {}
        }
        // A search that was cut short has not shown that the targets cannot be met.
        let is_open = outcome.stop.is_some() && outcome.verdict != Verdict::Pass;
        exit_by(if is_open { Verdict::Undecided } else { outcome.verdict })
    }
}

const RANGES_EXAMPLES: &str = "\
Examples:
  fightlab ranges
  fightlab ranges --vary constants.damage.class_base=1:1.5
  fightlab ranges --format csv > ranges.csv

Exit codes: 0 done, 1 a target fails already, 2 bad input, 3 a target is too close to call.";

/// Show how far each tunable value can move before a target breaks
///
/// Moves one value at a time, within the bounds of the scenario's tune section, and names the target that breaks at
/// each end.
#[derive(Args)]
#[command(after_help = RANGES_EXAMPLES)]
pub(super) struct Ranges {
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Ranges {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let (started, args) = (Instant::now(), &self.problem.scenario);
        let context = self.problem.play.context(session)?;
        let plan = ranges::Request(self.problem.request(&context)?).prepare(&context)?;
        let outcome = show_progress(args.quiet, &context, || plan.execute(&context))?;
        if outcome.verdict == Verdict::Pass {
            console::print_verdict(match args.format.encoding() {
                None => ranges_text(&outcome, console::width()),
                Some(encoding) => ranges_table(&outcome, encoding),
            })?;
            note_effort(args.quiet, &context.control, started);
        } else {
            console::note(&missed_checks(&outcome.checks, usize::MAX));
            console::note(
                "No range is safe until all targets hold. `fightlab tune` finds values where they do.",
            );
        }
        exit_by(outcome.verdict)
    }
}

impl ProblemArgs {
    fn request(&self, context: &Context) -> Result<tune::Request, CliError> {
        let overrides = self.scenario.overrides(Some(&self.play));
        Ok(tune::Request {
            scenario: overrides.load(self.scenario.path()?, context)?,
            is_altered: overrides.alter_the_scenario(),
            vary: self.vary.clone(),
            max_fights: self.max_fights,
        })
    }
}

fn exit_by(verdict: Verdict) -> Result<(), CliError> {
    match verdict {
        Verdict::Pass => Ok(()),
        Verdict::Fail => Err(CliError::Unmet),
        Verdict::Undecided => Err(CliError::Undecided),
    }
}
