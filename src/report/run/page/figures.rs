//! The kept matchups as columns: what they can be grouped by, and what was measured.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::rows::Row;
use crate::metrics::{Metric, Scale};
use crate::report::page::{capitalised, shown};
use crate::report::unit::{DisplayUnit, metric_title, metric_words};
use crate::scenario::{Band, Tag, TargetCheck, composed};
use crate::stats::paired::Difference;

/// A key column, or an axis of the sweep.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dimension {
    pub name: String,
    pub is_swept: bool,
    /// No two are the same. Numbers rise, texts follow as they first came, and a missing tag is last.
    pub labels: Vec<String>,
    /// Each label has its number, if it is one.
    pub numbers: Vec<Option<f64>>,
    /// Each row has the position of its label.
    pub codes: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MetricColumn {
    pub name: String,
    /// The title has the unit too.
    pub label: String,
    pub title: String,
    pub unit: DisplayUnit,
    /// Whether it is shown without being asked for.
    pub is_chief: bool,
    pub values: Vec<Option<f64>>,
    /// The rest have an entry for each row, or none at all. `band_of` has positions in `bands`.
    pub changes: Vec<Option<Difference>>,
    pub bands: Vec<Band>,
    pub band_of: Vec<Option<usize>>,
}

impl Dimension {
    pub(super) fn new(name: &str, is_swept: bool, column: usize, rows: &[Row]) -> Self {
        let text = |row: &Row| row.key[column].as_ref().map(|it| composed(&it.to_string()).into());
        let texts: Vec<Option<String>> = rows.iter().map(text).collect();
        let mut distinct: IndexMap<_, _> = texts.iter().zip(rows).collect();
        let number = |row: &Row| match row.key[column] {
            Some(Tag::Number(number)) => Some(number),
            _ => None,
        };
        let place = |row: &Row| (row.key[column].is_none(), number(row).unwrap_or(f64::INFINITY));
        distinct.sort_by(|_, a, _, b| place(a).partial_cmp(&place(b)).expect("tags are finite"));
        // Long names may be the same once they are cut short.
        let mut taken = HashSet::new();
        let label = |(index, text): (usize, &&Option<String>)| {
            let label = text.as_deref().map_or("(none)".into(), shown);
            if taken.insert(label.clone()) { label } else { format!("{label} ({})", index + 1) }
        };
        Self {
            name: shown(name),
            is_swept,
            labels: distinct.keys().enumerate().map(label).collect(),
            numbers: distinct.values().map(|row| number(row)).collect(),
            codes: texts.iter().filter_map(|text| distinct.get_index_of(&text)).collect(),
        }
    }
}

impl MetricColumn {
    /// `column` is the metric's position among those of the run.
    pub(super) fn new(
        (column, metric): (usize, &Metric),
        is_chief: bool,
        rows: &[Row],
        checks: &[&TargetCheck],
    ) -> Self {
        let (bands, band_of) = bands(metric, rows, checks);
        // A value that is held against a band must not be rounded across a bound.
        let round = |value| if bands.is_empty() { rounded(value, metric) } else { value };
        let values = rows.iter().map(|row| row.values[column].map(round)).collect();
        let change = |row: &Row| *row.changes.get(column)?;
        let has_changes = rows.iter().any(|row| change(row).is_some());
        Self {
            name: metric.name.clone(),
            label: capitalised(&metric_words(&metric.name).0),
            title: metric_title(&metric.name),
            unit: DisplayUnit::of(metric),
            is_chief,
            values,
            changes: rows.iter().filter(|_| has_changes).map(change).collect(),
            bands,
            band_of,
        }
    }
}

/// Gives each row the band that all its own targets have in common.
fn bands(
    metric: &Metric,
    rows: &[Row],
    checks: &[&TargetCheck],
) -> (Vec<Band>, Vec<Option<usize>>) {
    let mut by_matchup: IndexMap<usize, (f64, f64)> = IndexMap::new();
    for check in checks.iter().filter(|check| check.metric.name == metric.name) {
        if let Some(matchup) = check.only_matchup() {
            let (min, max) = check.band.ends();
            let ends = by_matchup.entry(matchup).or_insert((min, max));
            *ends = (ends.0.max(min), ends.1.min(max));
        }
    }
    let mut distinct = IndexSet::new();
    let band_of = rows.iter().filter(|_| !by_matchup.is_empty()).map(|row| {
        let (min, max) = by_matchup.get(&row.position)?;
        Some(distinct.insert_full([min.to_bits(), max.to_bits()]).0)
    });
    let band_of = band_of.collect();
    let bound = |bits| Some(f64::from_bits(bits)).filter(|bound| bound.is_finite());
    (
        distinct.iter().map(|&[min, max]| Band { min: bound(min), max: bound(max) }).collect(),
        band_of,
    )
}

/// Keeps six digits, which halves the file. "Nearly always" does not become "always".
fn rounded(value: f64, metric: &Metric) -> f64 {
    let mut scale = 1.0;
    while value != 0.0 && value.abs() * scale < 1e5 && scale < 1e18 {
        scale *= 10.0;
    }
    let rounded = (value * scale).round() / scale;
    if metric.scale == Scale::Share && rounded == 1.0 || rounded == 0.0 { value } else { rounded }
}
