//! The checks of a run's targets, sorted for the page.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::commands::run::CheckResult;
use crate::report::page::round_robin;
use crate::report::run::data::RunData;
use crate::scenario::TargetCheck;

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
            groups
                .entry((&check.target, &check.metric.name, check.is_spread()))
                .or_default()
                .push(result);
            if result.is_missed
                && let Some(misses) = only_matchup(check).and_then(|index| missed.get_mut(&index))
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
        self.named.iter().any(|result| only_matchup(&result.check) == Some(matchup))
    }
}

pub(super) fn only_matchup(check: &TargetCheck) -> Option<usize> {
    check.matchups().next().filter(|_| !check.is_of_means && !check.is_spread())
}
