//! Saying where a runtime error of the rules came from, so that a front end can offer to replay it.
//!
//! Any other error passes through these functions as it is.

use super::CommandError;
use super::error::TracedFault;
use crate::engine::{FailedFight, Interrupted};
use crate::scenario::{Matchup, Scenario};

/// Traces an error of this matchup, played with the scenario's own values.
pub(super) fn traced_to<E: Into<CommandError>>(
    scenario: &Scenario,
    matchup: &Matchup,
) -> impl Fn(E) -> CommandError {
    move |error| match error.into() {
        CommandError::Interrupted(Interrupted::ByError(failed)) => {
            traced(*failed, scenario, matchup)
        }
        other => other,
    }
}

/// Traces an error that knows the position of its matchup, played with the scenario's own values.
pub(super) fn traced_in<E: Into<CommandError>>(scenario: &Scenario) -> impl Fn(E) -> CommandError {
    move |error| match error.into() {
        CommandError::Interrupted(Interrupted::ByError(failed)) => match failed.matchup {
            Some(position) => traced(*failed, scenario, &scenario.matchups()[position]),
            None => Interrupted::ByError(failed).into(),
        },
        other => other,
    }
}

/// Only names the matchup of an error, since a search chose its values and the scenario's own may not repeat it.
pub(super) fn named_in(scenario: &Scenario) -> impl Fn(Interrupted) -> CommandError {
    move |error| match traced_in(scenario)(error) {
        CommandError::Fault(fault) => Interrupted::ByError(fault.failed.into()).into(),
        other => other,
    }
}

/// A game knows only fighters, so the sides get the names that the scenario has for them.
fn traced(mut failed: FailedFight, scenario: &Scenario, matchup: &Matchup) -> CommandError {
    failed.error.hero = scenario.side_name(&matchup.hero);
    failed.error.foe = scenario.side_name(&matchup.foe);
    let (scenario, matchup) = (scenario.clone(), matchup.clone());
    CommandError::Fault(Box::new(TracedFault { failed, scenario, matchup }))
}
