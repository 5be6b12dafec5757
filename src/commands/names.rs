//! Naming a matchup in an outcome, which holds no scenario.

use std::sync::Arc;

use serde::Serialize;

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
    /// For each key column, whether a tag in it is text in any matchup.
    #[serde(skip)]
    pub holds_text: Arc<[bool]>,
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
            holds_text: columns.holds_text.clone(),
            members: matchup.members(scenario.entrants()),
        }
    }
}
