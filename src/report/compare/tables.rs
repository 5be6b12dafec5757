//! A comparison as tables for programs.

use std::io::{self, Write};

use super::text::INTERPLAY;
use crate::commands::compare::{ComparedGroups, ComparedMatchup, Outcome, Presence};
use crate::engine::contract::Value;
use crate::metrics::Metric;
use crate::report::groups::{group_cells, group_headings};
use crate::report::shift::{figure_cell, metric_cell, shift_cells};
use crate::report::table::{Cell, Encoding, Rows, Table, TableWriter, key_cells};

const DIFFERENCE: &[&str] = &["difference", "difference_low", "difference_high"];
const MOVES: &[&[&str]] = &[&["metric", "before", "after"], DIFFERENCE, &["status"]];
const CAUSES: &[&[&str]] = &[&["metric", "cause", "value_before", "value_after"], DIFFERENCE];

/// Writes the table of groups, of moves or of causes. Markdown has room for the causes after the moves.
pub(crate) fn write_comparison(
    outcome: &Outcome,
    encoding: Encoding,
    only_causes: bool,
    mut out: impl Write,
) -> io::Result<()> {
    if let Some(groups) = &outcome.groups {
        out.write_all(groups_table(groups, &outcome.metrics, encoding).as_bytes())?;
        return out.flush();
    }
    if !only_causes {
        write_table(outcome, encoding, MOVES, push_moves, &mut out)?;
        let has_causes = outcome.matchups.iter().any(|matchup| matchup.interplay.is_some());
        if !(has_causes && encoding == Encoding::Markdown) {
            return Ok(());
        }
        writeln!(out)?;
    }
    let changes = outcome.matchups.iter().flat_map(|it| &it.causes).map(|cause| &cause.change);
    let mut values = changes.flat_map(|change| change.before.iter().chain(&change.after));
    let holds_text = values.any(|value| !matches!(value, Value::Number(_)));
    let push = |rows: &mut Rows<'_>, metrics: &[Metric], matchup: &ComparedMatchup| {
        push_causes(rows, metrics, matchup, holds_text);
    };
    write_table(outcome, encoding, CAUSES, push, &mut out)
}

fn groups_table(all: &ComparedGroups, metrics: &[Metric], encoding: Encoding) -> String {
    let table = Table::new(encoding, group_headings(&all.by).chain(MOVES[..2].concat()));
    let mut rows = table.rows(&[]);
    for group in &all.groups {
        for (metric, moved) in metrics.iter().zip(&group.figures) {
            let mut cells = group_cells(&all.by, group);
            cells.push(Cell::text(metric.name.clone()));
            cells.extend([moved.before, moved.after].map(|it| figure_cell(metric.scale, it)));
            cells.extend(shift_cells(moved.difference));
            rows.push(&cells);
        }
    }
    TableWriter::in_memory(&table, &mut rows)
}

fn write_table(
    outcome: &Outcome,
    encoding: Encoding,
    columns: &[&[&str]],
    push_rows: impl Fn(&mut Rows<'_>, &[Metric], &ComparedMatchup),
    out: impl Write,
) -> io::Result<()> {
    let table = Table::keyed(encoding, &outcome.key_columns, &columns.concat());
    let mut writer = TableWriter::start(&table, out)?;
    for matchup in &outcome.matchups {
        let mut rows = table.rows(&key_cells(&matchup.names));
        push_rows(&mut rows, &outcome.metrics, matchup);
        writer.write(&mut rows)?;
    }
    writer.finish().map(drop)
}

fn push_moves(rows: &mut Rows<'_>, metrics: &[Metric], matchup: &ComparedMatchup) {
    let status = match matchup.presence {
        Presence::Both => "both",
        Presence::Added => "added",
        Presence::Removed => "removed",
    };
    for (metric, moved) in metrics.iter().zip(&matchup.moves) {
        let mut cells = vec![Cell::text(&metric.name)];
        cells.extend([moved.before, moved.after].map(|value| metric_cell(metric, value)));
        cells.extend(shift_cells(moved.difference));
        cells.push(Cell::text(status));
        rows.push(&cells);
    }
}

/// Each metric has a row for each changed value. With their interplay, they add up to the move.
fn push_causes(
    rows: &mut Rows<'_>,
    metrics: &[Metric],
    matchup: &ComparedMatchup,
    holds_text: bool,
) {
    for (index, metric) in metrics.iter().enumerate() {
        let mut push = |cause: &str, values: [&Option<Value>; 2], effect| {
            let names = [&metric.name, cause].map(Cell::text);
            let values = values.map(|value| value_cell(value, holds_text));
            rows.push(&[&names[..], &values, &shift_cells(effect)].concat());
        };
        for cause in &matchup.causes {
            let change = &cause.change;
            push(&change.path, [&change.before, &change.after], cause.effect_on(index));
        }
        if let Some(interplay) = &matchup.interplay {
            push(INTERPLAY, [&None; 2], interplay[index]);
        }
    }
}

/// Lists and tables read as JSON.
fn value_cell(value: &Option<Value>, holds_text: bool) -> Cell<'_> {
    match value {
        None => Cell::Empty,
        Some(Value::Number(number)) if holds_text => Cell::AmongText(*number),
        Some(Value::Number(number)) => Cell::Exact(*number),
        Some(Value::Text(text)) => Cell::text(text),
        Some(other) => Cell::text(serde_json::json!(other).to_string()),
    }
}
