//! What every part of the page works from.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use maud::Markup;

use crate::commands::run::{CheckResult, Overview};
use crate::report::page::{linked, round_robin};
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

const MOST_NAMED: usize = 3;

pub(super) struct SortedChecks<'a> {
    /// Each group has the checks of one target and metric, worst first. Groups with a miss come first.
    pub groups: Vec<Vec<&'a CheckResult>>,
    /// These are the worst misses of each group, as many as the findings name.
    pub named: Vec<&'a CheckResult>,
    /// It has the misses of each matchup on the grid, by its index.
    missed: HashMap<usize, Vec<&'a CheckResult>>,
}

impl<'a> SortedChecks<'a> {
    pub fn new(data: &RunData<'_>, results: &'a [CheckResult]) -> Self {
        let mut missed: HashMap<_, Vec<_>> =
            data.grid.cells.values().map(|cell| (cell.closest.index, Vec::new())).collect();
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for result in results {
            let check = &result.check;
            let key = (&check.target, &check.metric.name, check.statistic);
            groups.entry(key).or_default().push(result);
            if result.is_missed
                && let Some(misses) = check.only_matchup().and_then(|index| missed.get_mut(&index))
            {
                misses.push(result);
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.iter_mut().for_each(|group| group.sort_by(|a, b| b.excess.total_cmp(&a.excess)));
        groups.sort_by_key(|group| !group[0].is_missed);
        let misses =
            groups.iter().map(|group| group.iter().copied().filter(|result| result.is_missed));
        let named = round_robin(misses, MOST_NAMED);
        Self { groups, named, missed }
    }

    pub fn missed_by(&self, matchup: usize) -> &[&'a CheckResult] {
        self.missed.get(&matchup).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self, matchup: usize) -> bool {
        self.named.iter().any(|result| result.check.only_matchup() == Some(matchup))
    }
}
