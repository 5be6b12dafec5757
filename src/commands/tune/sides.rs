//! The hero and the foe that a row of `tune` or `ranges` is about.

use serde::Serialize;

use crate::engine::Side;
use crate::scenario::Scenario;

/// Each has a name only if all of the row's matchups have the same one on that side.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct SharedSides {
    pub hero: Option<String>,
    pub foe: Option<String>,
}

impl SharedSides {
    /// Takes positions among the scenario's matchups.
    pub(super) fn of(scenario: &Scenario, matchups: &[usize]) -> Self {
        let [hero, foe] = Side::BOTH.map(|side| {
            let mut sides = matchups.iter().map(|&at| scenario.matchups()[at].side(side));
            let first = sides.next()?;
            sides.all(|other| other == first).then(|| scenario.side_name(first))
        });
        Self { hero, foe }
    }
}
