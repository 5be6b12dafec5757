//! A comparison as tables for programs.

use std::io::{self, Write};

use super::INTERPLAY;
use crate::commands::compare::{Compared, Comparison, Presence};
use crate::report::shift::{metric_cell, shift_cells, value_cell};
use crate::report::table::{Cell, Rows};
use crate::report::table::{Encoding, TableWriter};
use crate::stats::paired::Difference;

const MOVES: &[&str] =
    &["metric", "before", "after", "difference", "difference_low", "difference_high", "status"];

const CAUSES: &[&str] = &[
    "metric",
    "cause",
    "value_before",
    "value_after",
    "difference",
    "difference_low",
    "difference_high",
];

/// A row for each matchup and metric.
pub(crate) fn write_moves(
    comparison: &Comparison<'_>,
    encoding: Encoding,
    out: impl Write,
) -> io::Result<()> {
    write(comparison, encoding, MOVES, out, |matchup, rows| {
        let status = match matchup.presence() {
            Presence::Both => "both",
            Presence::Added => "added",
            Presence::Removed => "removed",
        };
        for (metric, moved) in comparison.metrics.iter().zip(&matchup.moves) {
            let [before, after] =
                [moved.before, moved.after].map(|value| metric_cell(metric, value));
            let [difference, low, high] = shift_cells(moved.shift);
            rows.push(&[
                Cell::text(&metric.name),
                before,
                after,
                difference,
                low,
                high,
                Cell::text(status),
            ]);
        }
    })
}

/// A row for each matchup, metric and changed value. With their interplay, they add up to the move.
pub(crate) fn write_causes(
    comparison: &Comparison<'_>,
    encoding: Encoding,
    out: impl Write,
) -> io::Result<()> {
    write(comparison, encoding, CAUSES, out, |matchup, rows| {
        for (index, metric) in comparison.metrics.iter().enumerate() {
            let mut push =
                |cause: &str, [before, after]: [Cell<'_>; 2], shift: Option<Difference>| {
                    let [difference, low, high] = shift_cells(shift);
                    rows.push(&[
                        Cell::text(&metric.name),
                        Cell::text(cause),
                        before,
                        after,
                        difference,
                        low,
                        high,
                    ]);
                };
            for (cause, alteration) in matchup.alterations.iter().enumerate() {
                let values =
                    [&alteration.before, &alteration.after].map(|value| value_cell(value.as_ref()));
                push(&alteration.path, values, matchup.alone(cause, index));
            }
            if let Some(causes) = &matchup.causes {
                push(INTERPLAY, [Cell::Empty, Cell::Empty], causes.interplay[index]);
            }
        }
    })
}

fn write(
    comparison: &Comparison<'_>,
    encoding: Encoding,
    columns: &[&str],
    out: impl Write,
    push_rows: impl Fn(&Compared<'_>, &mut Rows<'_>),
) -> io::Result<()> {
    let [before, after] = comparison.versions.map(|version| version.scenario.identity());
    let key = after.joined(&before);
    let table = crate::report::table::Table::keyed(encoding, key.columns(), columns);
    let mut writer = TableWriter::start(&table, out)?;
    for compared in &comparison.matchups {
        let (scenario, matchup) = comparison.latest(compared);
        let mut rows =
            table.rows(&Vec::from_iter(key.cells(scenario, matchup).into_iter().map(Cell::from)));
        push_rows(compared, &mut rows);
        writer.write(&mut rows)?;
    }
    writer.finish().map(drop)
}
