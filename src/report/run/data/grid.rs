//! Matchups laid out with heroes as rows and foes as columns.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::card::MatchupCard;
use crate::commands::run::WinRates;
use crate::scenario::{Entrant, Matchup, Scenario, Tag};

/// Past this many matchups, a cell stands for several.
const MOST_CELLS: usize = 2500;

/// Such a grid has at most this many rows, and as many columns.
const MOST_HEADERS: usize = MOST_CELLS.isqrt();

/// The header of a row or a column.
pub(crate) struct GridHeader<'a> {
    pub label: String,
    /// These are the tags that all its fighters share.
    pub tags: IndexMap<&'a str, &'a Tag>,
}

impl<'a> GridHeader<'a> {
    /// Describes one side of a matchup.
    pub fn of(scenario: &'a Scenario, side: &[Entrant]) -> Self {
        let tags = |&entrant: &Entrant| scenario.entrants().tags(entrant);
        let shared = tags(&side[0])
            .iter()
            .filter(|&(name, tag)| side.iter().all(|entrant| tags(entrant).get(name) == Some(tag)));
        Self {
            label: scenario.side_name(side),
            tags: shared.map(|(name, tag)| (name.as_str(), tag)).collect(),
        }
    }
}

/// Groups headers under labels such as `tier 3` or `melee`. Numbers come first, in rising order, and then text.
pub(crate) fn grouped_by_tag<'a>(
    name: &str,
    headers: impl Iterator<Item = &'a GridHeader<'a>>,
) -> Vec<(String, Vec<usize>)> {
    let mut groups = IndexMap::new();
    for (index, header) in headers.enumerate() {
        let (label, order) = match header.tags.get(name) {
            Some(Tag::Number(number)) => (format!("{name} {number}"), *number),
            Some(Tag::Text(text)) => (text.clone(), f64::MAX),
            None => (format!("no {name}"), f64::INFINITY),
        };
        groups.entry(label).or_insert((order, Vec::new())).1.push(index);
    }
    groups.sort_by(|_, a, _, b| a.0.total_cmp(&b.0));
    groups.into_iter().map(|(label, (_, headers))| (label, headers)).collect()
}

pub(crate) struct GridCell {
    pub win_rates: WinRates,
    /// This is the most even of its matchups.
    pub closest: Arc<MatchupCard>,
}

/// A side's entrants, with the matchup's name where the same two meet more than once.
type HeaderKey<'a> = (&'a [Entrant], Option<&'a str>);

pub(crate) struct MatchupGrid<'a> {
    pub rows: Vec<GridHeader<'a>>,
    pub columns: Vec<GridHeader<'a>>,
    /// They are keyed by row and column.
    pub cells: IndexMap<(usize, usize), GridCell>,
    /// Whether there are too many matchups for each to have a cell.
    pub is_pooled: bool,
    /// Whether the same two may meet in several matchups, which only their names tell apart.
    pub has_rematches: bool,
    position_of: [IndexMap<HeaderKey<'a>, usize>; 2],
}

impl<'a> MatchupGrid<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let matchups = scenario.matchups();
        let is_pooled = matchups.len() > MOST_CELLS;
        let mut met = HashSet::new();
        let has_rematches =
            !is_pooled && !matchups.iter().all(|matchup| met.insert((&matchup.hero, &matchup.foe)));
        let [(rows, row_of), (columns, column_of)] = [0, 1].map(|side| {
            let keys: IndexSet<_> =
                matchups.iter().map(|matchup| keys(matchup, has_rematches)[side]).collect();
            let headers: Vec<_> = keys.iter().map(|&key| header(scenario, key)).collect();
            if !is_pooled || headers.len() <= MOST_HEADERS {
                return (headers, keys.into_iter().zip(0..).collect());
            }
            let (mut pools, mut position_of) = (Vec::new(), IndexMap::new());
            for (label, members) in pooled(&headers) {
                position_of.extend(members.into_iter().map(|member| (keys[member], pools.len())));
                pools.push(GridHeader { label, tags: IndexMap::new() });
            }
            (pools, position_of)
        });
        let (cells, position_of) = (IndexMap::new(), [row_of, column_of]);
        Self { rows, columns, cells, is_pooled, has_rematches, position_of }
    }

    pub(super) fn add(&mut self, matchup: &'a Matchup, card: &Arc<MatchupCard>) {
        let [hero, foe] = keys(matchup, self.has_rematches);
        let cell = self.cells.entry((self.position_of[0][&hero], self.position_of[1][&foe]));
        let cell =
            cell.or_insert_with(|| GridCell { win_rates: WinRates::NONE, closest: card.clone() });
        cell.win_rates.add(card.summary.win_rate);
        if card.imbalance() < cell.closest.imbalance() {
            cell.closest = card.clone();
        }
    }

    /// Finds the rows and columns of each part that shares no fighter with the rest, as when each level
    /// meets only its own tier. Drawn as one, such a map would be mostly empty.
    pub fn parts(&self) -> Vec<[Vec<usize>; 2]> {
        let rows = self.rows.len();
        let mut leader: Vec<usize> = (0..rows + self.columns.len()).collect();
        let root = |leader: &[usize], mut header: usize| {
            while leader[header] != header {
                header = leader[header];
            }
            header
        };
        for &(row, column) in self.cells.keys() {
            let (a, b) = (root(&leader, row), root(&leader, rows + column));
            leader[a.max(b)] = a.min(b);
        }
        let mut parts: IndexMap<usize, [Vec<usize>; 2]> = IndexMap::new();
        for header in 0..leader.len() {
            let part = parts.entry(root(&leader, header)).or_default();
            match header.checked_sub(rows) {
                None => part[0].push(header),
                Some(column) => part[1].push(column),
            }
        }
        parts.into_values().collect()
    }
}

fn keys(matchup: &Matchup, has_rematches: bool) -> [HeaderKey<'_>; 2] {
    let name = matchup.name.as_deref().filter(|_| has_rematches);
    [(&matchup.hero, None), (&matchup.foe, name)]
}

fn header<'a>(scenario: &'a Scenario, (members, name): HeaderKey<'_>) -> GridHeader<'a> {
    let mut header = GridHeader::of(scenario, members);
    header.label.extend(name.map(|name| format!(" ({name})")));
    header
}

/// Pools headers by the finest tag that has few enough values, or else in stretches as they were written.
fn pooled(headers: &[GridHeader<'_>]) -> Vec<(String, Vec<usize>)> {
    let by_tag = headers[0].tags.keys().rev().map(|name| grouped_by_tag(name, headers.iter()));
    let fitting = by_tag.filter(|groups| (2..=MOST_HEADERS).contains(&groups.len()));
    fitting.max_by_key(Vec::len).unwrap_or_else(|| {
        let all: Vec<usize> = (0..headers.len()).collect();
        let label = |stretch: &[usize]| match *stretch {
            [first, .., last] => format!("{} to {}", headers[first].label, headers[last].label),
            _ => headers[stretch[0]].label.clone(),
        };
        let stretches = all.chunks(all.len().div_ceil(MOST_HEADERS));
        stretches.map(|stretch| (label(stretch), stretch.to_vec())).collect()
    })
}
