//! What every part of the page works from.

use std::collections::HashSet;

use maud::Markup;

use super::checks::SortedChecks;
use crate::commands::run::Overview;
use crate::report::page::linked;
use crate::report::run::data::{MatchupCard, RunData};
use crate::report::run::labels::versus;

pub(super) struct RunPage<'a> {
    pub data: &'a RunData<'a>,
    pub overview: &'a Overview,
    pub checks: SortedChecks<'a>,
    /// These are the indices of the matchups that have a card.
    pub with_cards: HashSet<usize>,
}

impl RunPage<'_> {
    pub fn has_one_matchup(&self) -> bool {
        self.data.scenario.matchups().len() == 1
    }

    pub fn anchor(&self, matchup: usize) -> Option<String> {
        self.with_cards.contains(&matchup).then(|| format!("m{matchup}"))
    }

    pub fn title_of(&self, matchup: usize) -> String {
        versus(self.data.scenario, &self.data.scenario.matchups()[matchup])
    }

    pub fn link(&self, card: &MatchupCard) -> Markup {
        let title = self.title_of(card.index);
        linked(&title, self.anchor(card.index).as_deref())
    }
}
