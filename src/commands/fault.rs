//! Finding where a runtime error of the rules came from, so that a front end can offer to replay it.

use super::CommandError;
use super::error::TracedFault;
use crate::engine::{Control, FailedFight, FightSettings, Interrupted};
use crate::scenario::{Matchup, Scenario};

/// Names the first of these scenarios in which the fight fails in just the same way. None does if a search chose the
/// values. Any other error passes through.
pub(super) fn traced_to<E: Into<CommandError>, const N: usize>(
    scenarios: [&Scenario; N],
) -> impl Fn(E) -> CommandError {
    move |error| match error.into() {
        CommandError::Interrupted(Interrupted::ByError(failed)) => {
            let source = scenarios.into_iter().find_map(|scenario| {
                let matchup = scenario.matchups().iter().find(|it| fails(scenario, it, &failed))?;
                Some((scenario.clone(), matchup.clone()))
            });
            match source {
                Some((scenario, matchup)) => CommandError::Fault(Box::new(TracedFault {
                    failed: *failed,
                    scenario,
                    matchup,
                })),
                None => Interrupted::ByError(failed).into(),
            }
        }
        other => other,
    }
}

fn fails(scenario: &Scenario, matchup: &Matchup, failed: &FailedFight) -> bool {
    if scenario.fighters()[matchup.hero].name != failed.error.hero
        || scenario.foe_name(matchup) != failed.error.foe
    {
        return false;
    }
    let plan = FightSettings { seed: failed.seed, ..scenario.settings().plan() };
    let compiled = scenario.compile(matchup);
    let played = compiled.simulation().replay(plan, failed.fight, &Control::default(), &mut drop);
    matches!(played, Err(Interrupted::ByError(again)) if *again == *failed)
}
