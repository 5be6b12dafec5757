//! Which matchups a comparison covers.

use std::collections::HashSet;

use crate::commands::{CommandError, Context, Overrides};
use crate::scenario::{FilterKey, InputDiff, Matchup, MatchupKey, Scenario};

/// Gives each side's matchups that the filters pick on either side. A hero may have come or gone, and a tag changed.
/// With a `diff`, a filter that picks a renamed matchup picks it under its other name too.
pub(super) fn chosen_matchups(
    sides: [&Scenario; 2],
    overrides: &Overrides,
    diff: Option<&InputDiff>,
    context: &Context,
) -> Result<[Vec<Matchup>; 2], CommandError> {
    let picked_by = |filter: &(FilterKey, String)| {
        let [before, after] = sides.map(|scenario| {
            let mut kept = scenario.clone();
            kept.keep_matchups(std::slice::from_ref(filter), |name| context.option(name))
                .map(|()| Vec::from_iter(kept.matchups().iter().map(|it| it.key(kept.entrants()))))
        });
        match (before, after) {
            (Err(_), Err(error)) => Err(error),
            (before, after) => Ok(before.into_iter().chain(after).flatten()),
        }
    };
    // A matchup must be in each of these sets.
    let mut sets: Vec<(FilterKey, HashSet<MatchupKey>)> = Vec::new();
    for filter @ (key, _) in &overrides.filters {
        match sets.iter_mut().find(|set| set.0 == *key && *key != FilterKey::Where) {
            Some((_, alternatives)) => alternatives.extend(picked_by(filter)?),
            None => sets.push((*key, picked_by(filter)?.collect())),
        }
    }
    if let Some(diff) = diff.filter(|_| !sets.is_empty()) {
        for old in sides[0].matchups().iter().map(|it| it.key(sides[0].entrants())) {
            let keys = Vec::from_iter(diff.new_keys(&old).into_iter().chain([old]));
            for (_, set) in sets.iter_mut().filter(|it| keys.iter().any(|key| it.1.contains(key))) {
                set.extend(keys.iter().cloned());
            }
        }
    }
    let chosen = sides.map(|scenario| {
        let is_picked =
            |it: &&Matchup| sets.iter().all(|set| set.1.contains(&it.key(scenario.entrants())));
        Vec::from_iter(scenario.matchups().iter().filter(is_picked).cloned())
    });
    if chosen.iter().all(Vec::is_empty) {
        overrides.filter(&mut sides[1].clone(), context)?;
    }
    Ok(chosen)
}
