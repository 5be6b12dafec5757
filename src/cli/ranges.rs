//! `fightlab ranges`.

use std::time::Instant;

use clap::Args;

use super::progress::{note_effort, with_fight_count};
use super::tune::{ProblemArgs, exit_by};
use super::{CliError, Session, console};
use crate::report::tune::{missed_checks, ranges_rows, ranges_text};
use crate::scenario::SearchVariable;
use crate::stats::sequential::Verdict;

const EXAMPLES: &str = "\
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
#[command(after_help = EXAMPLES)]
pub(super) struct Ranges {
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Ranges {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let started = Instant::now();
        let args = &self.problem.scenario;
        let (scenario, problem) = self.problem.load()?;
        let is_uneven = |variable: &&SearchVariable| {
            variable.values(variable.origin).any(|(parameter, to)| parameter.value != to)
        };
        if let Some(variable) = problem.variables.iter().find(is_uneven) {
            return Err(CliError::Message(format!(
                "{} is to be one shared value, but its matches differ, so its range has no start\nMake them equal, as `fightlab tune --write` does, or share a `scale` or an `offset`.",
                variable.name
            )));
        }
        let runner = self.problem.play.runner(session)?;
        let control = &session.control;
        let now = with_fight_count(args.quiet, control, || {
            problem.judge(&scenario, self.problem.max_fights, &runner)
        })?;
        let verdict = Verdict::worst(&now);
        if verdict != Verdict::Pass {
            console::note(&missed_checks(&problem, &now, usize::MAX));
            console::note(
                "No range is safe until all targets hold. `fightlab tune` finds values where they do.",
            );
            return exit_by(verdict);
        }
        let ranges = with_fight_count(args.quiet, control, || problem.ranges(&runner))?;
        console::print_verdict(match args.format.encoding() {
            None => ranges_text(&problem, &ranges, console::width()),
            Some(encoding) => ranges_rows(&problem, &ranges, encoding),
        })?;
        note_effort(args.quiet, control, started);
        Ok(())
    }
}
