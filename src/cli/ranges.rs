//! `fightlab ranges`.

use std::time::Instant;

use clap::Args;

use super::progress::{note_effort, show_progress};
use super::tune::{ProblemArgs, exit_by};
use super::{CliError, Session, console};
use crate::commands::ranges::Request;
use crate::report::tune::{missed_checks, ranges_table, ranges_text};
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
        let (started, args) = (Instant::now(), &self.problem.scenario);
        let context = self.problem.play.context(session)?;
        let plan = Request(self.problem.request(&context)?).prepare(&context)?;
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
