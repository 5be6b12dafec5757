//! Matchups laid out with heroes as rows and foes as columns.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{MatchupCard, Spread};
use crate::scenario::{Matchup, Scenario, Tag};

/// Past this many matchups, a cell stands for several.
const MOST_CELLS: usize = 2500;

/// The rows, and the columns, of such a map.
const MOST_LANES: usize = MOST_CELLS.isqrt();

/// A row or a column.
pub(crate) struct Lane<'a> {
    pub label: String,
    /// Those that all its fighters share.
    pub tags: IndexMap<&'a str, &'a Tag>,
}

impl<'a> Lane<'a> {
    /// Of one fighter, or one pack.
    pub fn of(scenario: &'a Scenario, members: &[usize]) -> Self {
        let entry = |&member: &usize| &scenario.fighters()[member];
        let names: Vec<&str> = members.iter().map(|member| entry(member).name.as_str()).collect();
        let shared = entry(&members[0]).tags.iter().filter(|&(name, tag)| {
            members.iter().all(|member| entry(member).tags.get(name) == Some(tag))
        });
        Self {
            label: names.join(" + "),
            tags: shared.map(|(name, tag)| (name.as_str(), tag)).collect(),
        }
    }
}

/// The lanes with each value of a tag, by `tier 3` or `melee`: numbers in rising order, then text as it came.
pub(crate) fn gathered_by<'a>(
    name: &str,
    lanes: impl Iterator<Item = &'a Lane<'a>>,
) -> Vec<(String, Vec<usize>)> {
    let mut groups = IndexMap::new();
    for (index, lane) in lanes.enumerate() {
        let (label, order) = match lane.tags.get(name) {
            Some(Tag::Number(number)) => (format!("{name} {number}"), *number),
            Some(Tag::Text(text)) => (text.clone(), f64::MAX),
            None => (format!("no {name}"), f64::INFINITY),
        };
        groups.entry(label).or_insert((order, Vec::new())).1.push(index);
    }
    groups.sort_by(|_, a, _, b| a.0.total_cmp(&b.0));
    groups.into_iter().map(|(label, (_, lanes))| (label, lanes)).collect()
}

/// One cell.
pub(crate) struct HeatCell {
    pub win_rates: Spread,
    /// The closest of its fights.
    pub shown: Arc<MatchupCard>,
}

/// A side's fighters, with the matchup's name where the same two meet more than once.
type Key<'a> = (&'a [usize], Option<&'a str>);

pub(crate) struct Map<'a> {
    pub rows: Vec<Lane<'a>>,
    pub columns: Vec<Lane<'a>>,
    /// By row and column.
    pub patches: IndexMap<(usize, usize), HeatCell>,
    /// Whether there are too many matchups for each to have a cell.
    pub is_pooled: bool,
    names_matter: bool,
    lane_of: [IndexMap<Key<'a>, usize>; 2],
}

impl<'a> Map<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let matchups = scenario.matchups();
        let is_pooled = matchups.len() > MOST_CELLS;
        let mut met = HashSet::new();
        let names_matter =
            !is_pooled && !matchups.iter().all(|matchup| met.insert((matchup.hero, &matchup.foes)));
        let [(rows, row_of), (columns, column_of)] = [0, 1].map(|side| {
            let keys: IndexSet<_> =
                matchups.iter().map(|matchup| keys(matchup, names_matter)[side]).collect();
            let lanes: Vec<_> = keys.iter().map(|&key| lane(scenario, key)).collect();
            if !is_pooled || lanes.len() <= MOST_LANES {
                return (lanes, keys.into_iter().zip(0..).collect());
            }
            let (mut pools, mut lane_of) = (Vec::new(), IndexMap::new());
            for (label, members) in pooled(&lanes) {
                lane_of.extend(members.into_iter().map(|member| (keys[member], pools.len())));
                pools.push(Lane { label, tags: IndexMap::new() });
            }
            (pools, lane_of)
        });
        let (patches, lane_of) = (IndexMap::new(), [row_of, column_of]);
        Self { rows, columns, patches, is_pooled, names_matter, lane_of }
    }

    pub(super) fn add(&mut self, matchup: &'a Matchup, portrait: &Arc<MatchupCard>) {
        let [hero, foe] = keys(matchup, self.names_matter);
        let win_rates = Spread::of(portrait.headline.win_rate.estimate);
        self.patches
            .entry((self.lane_of[0][&hero], self.lane_of[1][&foe]))
            .and_modify(|patch| {
                patch.win_rates.merge(win_rates);
                if portrait.imbalance() < patch.shown.imbalance() {
                    patch.shown = portrait.clone();
                }
            })
            .or_insert_with(|| HeatCell { win_rates, shown: portrait.clone() });
    }

    /// Whether the same two may meet in several matchups, which only their names tell apart.
    pub fn has_rematches(&self) -> bool {
        self.names_matter
    }

    /// The rows and columns of each part that shares no fighter with the rest, as when each level
    /// meets only its own tier. Drawn as one, such a map would be mostly empty.
    pub fn parts(&self) -> Vec<[Vec<usize>; 2]> {
        let rows = self.rows.len();
        let mut leader: Vec<usize> = (0..rows + self.columns.len()).collect();
        let root = |leader: &[usize], mut lane: usize| {
            while leader[lane] != lane {
                lane = leader[lane];
            }
            lane
        };
        for &(row, column) in self.patches.keys() {
            let (a, b) = (root(&leader, row), root(&leader, rows + column));
            leader[a.max(b)] = a.min(b);
        }
        let mut parts: IndexMap<usize, [Vec<usize>; 2]> = IndexMap::new();
        for lane in 0..leader.len() {
            let part = parts.entry(root(&leader, lane)).or_default();
            match lane.checked_sub(rows) {
                None => part[0].push(lane),
                Some(column) => part[1].push(column),
            }
        }
        parts.into_values().collect()
    }
}

impl MatchupCard {
    /// How far the fight is from an even one.
    pub fn imbalance(&self) -> f64 {
        (self.headline.win_rate.estimate - 0.5).abs()
    }
}

fn keys(matchup: &Matchup, names_matter: bool) -> [Key<'_>; 2] {
    let name = matchup.name.as_deref().filter(|_| names_matter);
    [(std::slice::from_ref(&matchup.hero), None), (&matchup.foes, name)]
}

fn lane<'a>(scenario: &'a Scenario, (members, name): Key<'_>) -> Lane<'a> {
    let mut lane = Lane::of(scenario, members);
    lane.label.extend(name.map(|name| format!(" ({name})")));
    lane
}

/// By the finest tag that has few enough values, or else in stretches as they were written.
fn pooled(lanes: &[Lane<'_>]) -> Vec<(String, Vec<usize>)> {
    let by_tag = lanes[0].tags.keys().rev().map(|name| gathered_by(name, lanes.iter()));
    let fitting = by_tag.filter(|groups| (2..=MOST_LANES).contains(&groups.len()));
    fitting.max_by_key(Vec::len).unwrap_or_else(|| {
        let all: Vec<usize> = (0..lanes.len()).collect();
        let label = |stretch: &[usize]| match *stretch {
            [first, .., last] => format!("{} to {}", lanes[first].label, lanes[last].label),
            _ => lanes[stretch[0]].label.clone(),
        };
        let stretches = all.chunks(all.len().div_ceil(MOST_LANES));
        stretches.map(|stretch| (label(stretch), stretch.to_vec())).collect()
    })
}
