//! The safe range of each value.

use super::tables::check_cells;
use super::text::{check_title, kind_of, number_of};
use crate::commands::ranges::{Outcome, RangeStop, SafeRange};
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Encoding, Table, TableWriter};
use crate::report::text::wrap;

/// Each end has these columns, after `low` or `high`.
const END_SUFFIXES: [&str; 6] = ["", "_stop", "_breaks_at", "_target", "_subject", "_metric"];

const NOTE: &str = "Each range holds while all other values stay as they are.";

/// Each value has two lines, since a target's name needs the room.
pub(crate) fn ranges_text(outcome: &Outcome, width: usize) -> String {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for SafeRange { variable, ends } in &outcome.ranges {
        let [low, high] = ends.map(|end| number_of(variable, end.value));
        let [below, above] = ends.map(|end| match end.stop {
            RangeStop::Bound => "its bound".into(),
            RangeStop::Invalid => "not a valid scenario".into(),
            RangeStop::Breaks { check, .. } => check_title(&outcome.checks[check]),
        });
        let now = number_of(variable, variable.origin);
        rows.push([variable.name.clone(), now, format!("from {low}"), below]);
        rows.push([String::new(), String::new(), format!("to {high}"), above]);
    }
    let column = |index: usize| rows.iter().map(move |row| row[index].clone());
    let columns = vec![
        Column::text("value", column(0)),
        Column::figures("now", column(1)),
        Column::figures("safe", column(2)),
        Column::text("what stops it", column(3)),
    ];
    format!("{}\n{}\n", grid(columns, width), wrap(NOTE, width, 0))
}

pub(crate) fn ranges_table(outcome: &Outcome, encoding: Encoding) -> String {
    let [low, high] =
        ["low", "high"].map(|end| END_SUFFIXES.map(|suffix| format!("{end}{suffix}")));
    let table = Table::new(
        encoding,
        [&["path", "kind", "value"].map(String::from)[..], &low, &high].concat(),
    );
    let mut rows = table.rows(&[]);
    for SafeRange { variable, ends } in &outcome.ranges {
        let mut cells = Vec::from([&variable.name, kind_of(variable)].map(Cell::text));
        cells.push(Cell::Exact(variable.origin));
        for end in ends {
            let (stop, breach) = match end.stop {
                RangeStop::Bound => ("bound", None),
                RangeStop::Invalid => ("invalid", None),
                RangeStop::Breaks { check, at } => ("target", Some((&outcome.checks[check], at))),
            };
            cells.extend([Cell::Exact(end.value), Cell::text(stop)]);
            cells.push(breach.map_or(Cell::Empty, |(_, at)| Cell::Exact(at)));
            cells.extend(check_cells(breach.map(|(check, _)| check)));
        }
        rows.push(&cells);
    }
    TableWriter::in_memory(&table, &mut rows)
}
