//! The matchups whose figures a page has. Where a run has too many, these are evenly spread over it.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::commands::run::MatchupSummary;
use crate::scenario::{MatchupSide, Sweep, SweepValue, Tag};
use crate::stats::paired::Difference;

/// This is room for three maps of 101 by 101.
const MOST_ROWS: usize = 32_000;

pub(super) struct Row {
    /// The `id` counts over all the points of a sweep, and the `position` within its point.
    pub id: usize,
    pub position: usize,
    pub point: usize,
    /// It has a value for each key column, and then for each swept axis.
    pub key: Vec<Option<Tag>>,
    /// These two have an entry for each of the run's metrics, or for the changes perhaps none.
    pub values: Vec<Option<f64>>,
    pub changes: Vec<Option<Difference>>,
    /// These are the numbers of its hero, its foe and its name, and its position on each swept axis.
    coordinates: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Rows {
    pub kept: Vec<Row>,
    pub seen: usize,
    /// These are the latest point, and the number of its first matchup.
    point: (usize, usize),
    sides: [IndexSet<MatchupSide>; 2],
    names: IndexSet<Option<Arc<str>>>,
    /// A row is kept if each of its coordinates is a multiple of that coordinate's stride.
    strides: Vec<usize>,
}

impl Rows {
    pub fn add(
        &mut self,
        sweep: &Sweep,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        changes: &[Option<Difference>],
    ) {
        let MatchupSummary { ref matchup, ref names, point, .. } = *summary;
        let id = self.seen;
        self.seen += 1;
        if point != self.point.0 {
            self.point = (point, id);
        }
        let mut coordinates = vec![
            number_in(&mut self.sides[0], &matchup.hero),
            number_in(&mut self.sides[1], &matchup.foe),
            number_in(&mut self.names, &matchup.name),
        ];
        coordinates.extend(sweep.coordinates(point));
        self.strides.resize(coordinates.len(), 1);
        if !is_on_grid(&coordinates, &self.strides) {
            return;
        }
        let swept = sweep.coordinates(point).enumerate();
        let swept = swept.map(|(axis, position)| Some(tag_of(sweep.level(axis, position))));
        let key = names.key.iter().cloned().chain(swept).collect();
        let (position, values, changes) = (id - self.point.1, values.into(), changes.into());
        self.kept.push(Row { id, position, point, key, values, changes, coordinates });
        if self.kept.len() > MOST_ROWS {
            self.thin();
        }
    }

    /// Drops every other value of the coordinate that has the most.
    pub fn thin(&mut self) {
        let values =
            |&at: &usize| self.kept.iter().map(|row| row.coordinates[at] / self.strides[at]).max();
        if let Some(longest) = (0..self.strides.len()).max_by_key(values) {
            self.strides[longest] *= 2;
        }
        self.kept.retain(|row| is_on_grid(&row.coordinates, &self.strides));
    }
}

fn number_in<T: Clone + Eq + Hash>(seen: &mut IndexSet<T>, item: &T) -> usize {
    seen.get_index_of(item).unwrap_or_else(|| seen.insert_full(item.clone()).0)
}

fn is_on_grid(coordinates: &[usize], strides: &[usize]) -> bool {
    coordinates.iter().zip(strides).all(|(at, &stride)| at.is_multiple_of(stride))
}

fn tag_of(level: SweepValue) -> Tag {
    match level {
        SweepValue::Whole(whole) if whole < 1 << 53 => Tag::Number(whole as f64),
        SweepValue::Number(number) => Tag::Number(number),
        other => Tag::Text(other.to_string()),
    }
}
