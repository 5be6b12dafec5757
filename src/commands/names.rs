//! Naming a matchup in an outcome, which holds no scenario, and picking matchups by name.

use serde::Serialize;

use super::wording::printable;
use super::{CommandError, Context};
use crate::scenario::{KeyColumns, Matchup, Scenario, Tag};

/// All that a report needs to say which matchup it means. The text is the user's, and is not yet escaped.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct MatchupNames {
    /// On either side, a list reads `wolf + wolf`.
    pub hero: String,
    pub foe: String,
    /// This is the name of the `[[matchups]]` entry.
    pub name: Option<String>,
    /// It reads `knight vs ogre`, or `knight vs ogre (own tier)`.
    pub title: String,
    /// There is one value for each key column. An outcome lists those columns once, as `key_columns`.
    pub key: Vec<Option<Tag>>,
    /// How many fighters each side has.
    pub members: [usize; 2],
}

impl MatchupNames {
    pub fn new(scenario: &Scenario, matchup: &Matchup, columns: &KeyColumns) -> Self {
        Self {
            hero: scenario.side_name(&matchup.hero),
            foe: scenario.side_name(&matchup.foe),
            name: matchup.name.as_deref().map(String::from),
            title: scenario.title(matchup),
            key: columns.cells(scenario.entrants(), matchup),
            members: matchup.members(scenario.entrants()),
        }
    }
}

/// Keeps the matchups with this name, or all of them. An empty name stands for those that have none.
pub(super) fn matchups_named(
    scenario: &Scenario,
    name: Option<&str>,
    context: &Context,
) -> Result<Vec<Matchup>, CommandError> {
    let mut matchups = scenario.matchups().to_vec();
    let Some(wanted) = name else { return Ok(matchups) };
    matchups.retain(|matchup| matchup.name.as_deref().unwrap_or_default() == wanted);
    if !matchups.is_empty() {
        return Ok(matchups);
    }
    let names = scenario.matchups().iter().filter_map(|matchup| matchup.name.as_deref());
    let [hero, foe] = ["hero", "foe"].map(|name| context.option(name));
    let remedy = match names.min_by_key(|name| strsim::levenshtein(name, wanted)) {
        Some(nearest) => format!("The nearest name is `{}`.", printable(nearest)),
        None => format!("None has a name; choose with {hero} and {foe}."),
    };
    Err(CommandError::Message(format!("no matchup is named `{}`\n{remedy}", printable(wanted))))
}
