//! `fightlab tune`, and what it shares with `ranges`.

mod write;

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueHint};

use super::args::{PlayArgs, ScenarioArgs, count_within};
use super::html_file::HtmlArg;
use super::out_path::default_folder;
use super::progress::{note_effort, with_fight_count};
use super::{CliError, Session, console};
use crate::commands::tune::Problem;
use crate::engine::MAX_FIGHTS;
use crate::report::text::counted;
use crate::report::tune::{tuned_html, tuned_rows, tuned_text};
use crate::scenario::Scenario;
use crate::stats::sequential::{DEFAULT_MAX_FIGHTS, Verdict};
use write::Destinations;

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
    pub max_fights: u64,

    #[command(flatten)]
    pub play: PlayArgs,
}

impl Tune {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let started = Instant::now();
        let args = &self.problem.scenario;
        if self.write && args.alters_the_scenario() {
            return Err(CliError::Message(
                "--write cannot be used with --set, --hero or --foe\nThe values would be tuned for a scenario other than the file's. Leave those out, or --write.".into(),
            ));
        }
        let (scenario, problem) = self.problem.load()?;
        let page = self.page.open()?;
        let runner = self.problem.play.runner(session)?;
        let folder = self.out.clone().unwrap_or_else(|| default_folder(&args.path));
        let destinations = self
            .write
            .then(|| Destinations::open(&args.path, &folder, &scenario, &problem))
            .transpose()?;

        let tuned = with_fight_count(args.quiet, &session.control, || {
            problem.tune(self.problem.max_fights, &runner)
        })?;
        page.write(|| tuned_html(&problem, &tuned))?;
        console::print_verdict(match args.format.encoding() {
            None => tuned_text(&problem, &tuned, console::width()),
            Some(encoding) => tuned_rows(&problem, &tuned, encoding),
        })?;
        session.control.check()?;
        note_effort(args.quiet, &session.control, started);

        let values = problem.values(&tuned.numbers);
        let is_changed = values.iter().any(|(parameter, value)| parameter.value != *value);
        match (tuned.verdict(), destinations) {
            (Verdict::Pass, Some(destinations)) => {
                destinations.write(&scenario, &values, args.format.csv())?
            }
            (_, Some(_)) => console::note("Nothing was written, since not all targets are met."),
            (Verdict::Pass, None) if is_changed && !args.quiet => {
                console::note("Nothing was written. To keep these values, add --write.");
            }
            _ => {}
        }
        exit_by(tuned.verdict())
    }
}

impl ProblemArgs {
    pub fn load(&self) -> Result<(Scenario, Problem), CliError> {
        let mut scenario = self.scenario.load()?;
        self.play.apply(&mut scenario);
        let problem = Problem::new(&scenario, scenario.variables(&self.vary)?)?;
        let idle: Vec<&str> =
            problem.idle_variables().map(|variable| variable.name.as_str()).collect();
        let refusal = match () {
            () if !scenario.has_targets() => {
                "the scenario has no targets\nSay what you want in a [[targets]] table, such as: win_rate = { min = 0.6, max = 0.8 }"
            }
            () if problem.checks.is_empty() => {
                "--hero and --foe leave no target whole\nA mean or a spread needs all its matchups. Widen the filter."
            }
            () if problem.variables.is_empty() => {
                "no value may vary\nAdd a [tune] table, such as \"monsters.*.power\" = { scale = [0.7, 1.3] }, or use --vary PATH=MIN:MAX."
            }
            () if idle.len() == problem.variables.len() => {
                "no value that may vary reaches a matchup with a target\nLet a value of those matchups' fighters vary, or a constant."
            }
            () => "",
        };
        if !refusal.is_empty() {
            return Err(CliError::Message(refusal.into()));
        }
        // A filter is meant to leave some out.
        if let (Some(first), false) = (idle.first(), self.scenario.alters_the_scenario()) {
            let others = match idle.len() as u64 - 1 {
                0 => String::new(),
                others => format!(" or {}", counted(others, "other value")),
            };
            console::warning(&format!("no target depends on {first}{others}"));
        }
        Ok((scenario, problem))
    }
}

pub(super) fn exit_by(verdict: Verdict) -> Result<(), CliError> {
    match verdict {
        Verdict::Pass => Ok(()),
        Verdict::Fail => Err(CliError::Unmet),
        Verdict::Undecided => Err(CliError::Undecided),
    }
}
