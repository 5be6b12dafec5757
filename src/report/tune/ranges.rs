//! The safe range of each value.

use super::{check_title, kind_of, number_of};
use crate::commands::tune::{End, Problem, Stop};
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Table};
use crate::report::table::{Encoding, TableWriter};
use crate::report::text::wrap;

const COLUMNS: [&str; 15] = [
    "path",
    "kind",
    "value",
    "low",
    "low_stop",
    "low_breaks_at",
    "low_target",
    "low_subject",
    "low_metric",
    "high",
    "high_stop",
    "high_breaks_at",
    "high_target",
    "high_subject",
    "high_metric",
];

const NOTE: &str = "Each range holds while all other values stay as they are.";

/// Two lines for each value, since a target's name needs the room.
pub(crate) fn ranges_text(problem: &Problem, ranges: &[[End; 2]], width: usize) -> String {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for (variable, ends) in problem.variables.iter().zip(ranges) {
        let [low, high] = ends.map(|end| number_of(variable, end.value));
        let [below, above] = ends.map(|end| match end.stop {
            Stop::Bound => "its bound".into(),
            Stop::Invalid => "not a valid scenario".into(),
            Stop::Breaks { check, .. } => check_title(&problem.checks[check]),
        });
        rows.push([
            variable.name.clone(),
            number_of(variable, variable.origin),
            format!("from {low}"),
            below,
        ]);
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

pub(crate) fn ranges_rows(problem: &Problem, ranges: &[[End; 2]], encoding: Encoding) -> String {
    let table = Table::new(encoding, COLUMNS);
    let mut rows = table.rows(&[]);
    for (variable, ends) in problem.variables.iter().zip(ranges) {
        let mut cells = vec![
            Cell::text(&variable.name),
            Cell::text(kind_of(variable)),
            Cell::Exact(variable.origin),
        ];
        for end in ends {
            cells.push(Cell::Exact(end.value));
            let mut only = |word| {
                cells.extend([Cell::text(word), Cell::Empty, Cell::Empty, Cell::Empty, Cell::Empty])
            };
            match end.stop {
                Stop::Bound => only("bound"),
                Stop::Invalid => only("invalid"),
                Stop::Breaks { check, at } => {
                    let check = &problem.checks[check];
                    cells.extend([
                        Cell::text("target"),
                        Cell::Exact(at),
                        Cell::text(&*check.target),
                    ]);
                    cells.extend([Cell::text(check.subject()), Cell::text(&check.metric.name)]);
                }
            }
        }
        rows.push(&cells);
    }
    TableWriter::in_memory(&table, &mut rows)
}
