//! Naming a matchup in an outcome, which holds no scenario.

use serde::Serialize;

use crate::scenario::{KeyColumns, Matchup, Scenario, Tag};

/// All that a report needs to say which matchup it means. The text is the user's, and is not yet escaped.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct MatchupNames {
    pub hero: String,
    /// A pack reads `wolf + wolf`.
    pub foe: String,
    /// This is the name of the `[[matchups]]` entry.
    pub name: Option<String>,
    /// It reads `knight vs ogre`, or `knight vs ogre (own tier)`.
    pub title: String,
    /// There is one value for each key column. An outcome lists those columns once, as `key_columns`.
    pub key: Vec<Option<Tag>>,
}

impl MatchupNames {
    pub fn new(scenario: &Scenario, matchup: &Matchup, columns: &KeyColumns) -> Self {
        Self {
            hero: scenario.fighters()[matchup.hero].name.clone(),
            foe: scenario.foe_name(matchup),
            name: matchup.name.as_deref().map(String::from),
            title: scenario.title(matchup),
            key: columns.cells(scenario, matchup),
        }
    }
}
