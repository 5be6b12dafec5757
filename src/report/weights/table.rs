//! Weights as a table for programs.

use std::io::{self, Write};

use super::text::note;
use crate::commands::weights::{Outcome, Response};
use crate::report::shift::{metric_cell, shift_cells};
use crate::report::table::{Cell, Encoding, Table, TableWriter, key_cells};

const COLUMNS: &[&[&str]] = &[
    &["metric", "metric_value", "path", "value", "point"],
    &["weight", "weight_low", "weight_high"],
    &["exchange_rate", "exchange_rate_low", "exchange_rate_high", "exchange_unit"],
    &["shape", "next_step", "step_gain", "step_gain_low", "step_gain_high", "note"],
];

/// Writes a row for each ranking and value.
pub(crate) fn write_weights(
    outcome: &Outcome,
    encoding: Encoding,
    out: impl Write,
) -> io::Result<()> {
    let metric = &outcome.metric;
    let table = Table::keyed(encoding, &outcome.key_columns, &COLUMNS.concat());
    let mut writer = TableWriter::start(&table, out)?;
    for ranking in &outcome.rankings {
        // A mean over matchups keeps the cells that they all share.
        let shared = ranking.matchups.iter().map(key_cells).reduce(|mine, theirs| {
            let if_same = |(mine, theirs)| if mine == theirs { mine } else { Cell::Empty };
            mine.into_iter().zip(theirs).map(if_same).collect()
        });
        let mut rows = table.rows(&shared.unwrap_or_default());
        for weight in &ranking.weights {
            let (shape, next_step, gain) = match weight.response {
                Response::Slope => ("slope", None, None),
                Response::StepAhead { at, gain } => ("step", Some(at), gain),
                Response::StepNow { at, .. } => ("step", Some(at), weight.per_point),
                Response::Capped { .. } => ("capped", None, None),
                Response::AtLimit => ("limit", None, None),
                Response::NoEffect => ("none", None, None),
            };
            let mut cells = vec![Cell::text(&metric.name), metric_cell(metric, ranking.value)];
            cells.push(Cell::text(&weight.path));
            cells.extend([weight.value, weight.point].map(Cell::Exact));
            cells.extend([weight.per_point, weight.worth].into_iter().flat_map(shift_cells));
            cells.push(ranking.unit().map_or(Cell::Empty, |unit| Cell::text(&unit.path)));
            cells.extend([Cell::text(shape), next_step.map_or(Cell::Empty, Cell::Exact)]);
            cells.extend(shift_cells(gain));
            cells.push(note(weight).map_or(Cell::Empty, Cell::text));
            rows.push(&cells);
        }
        writer.write(&mut rows)?;
    }
    writer.finish().map(drop)
}
