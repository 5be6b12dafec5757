//! What `tune` and `ranges` found, as tables for programs.

use std::path::PathBuf;

use crate::commands::ranges::{self, RangeStop, SafeRange};
use crate::commands::tune::{JudgedCheck, Outcome, SharedSides, TunedVariable};
use crate::report::shift::figure_cell;
use crate::report::table::{Cell, Encoding, Rows, Table, TableWriter};
use crate::scenario::{Edit, Owner, Scenario, VariableKind};
use crate::stats::sequential::Verdict;

const COLUMNS: [&str; 13] = [
    "kind", "path", "target", "subject", "metric", "before", "after", "min", "max", "status",
    "conflict", "hero", "foe",
];

/// Each end of a range has these columns, after `low` or `high`.
const END_SUFFIXES: [&str; 8] =
    ["", "_stop", "_breaks_at", "_target", "_subject", "_metric", "_hero", "_foe"];

const TUNED_COLUMNS: [&str; 7] = ["path", "name", "field", "before", "after", "file", "line"];

/// Each shared scale or offset and each tunable value has a row, and then each check.
pub(crate) fn tuned_table(outcome: &Outcome, encoding: Encoding) -> String {
    let table = Table::new(encoding, COLUMNS);
    let mut rows = table.rows(&[]);
    for (index, tuned) in outcome.variables.iter().enumerate() {
        let is_at_bound = outcome.binding.iter().any(|&(variable, _)| variable == index);
        push_variable(&mut rows, tuned, is_at_bound && outcome.verdict != Verdict::Pass);
    }
    for (index, (before, after)) in outcome.before.iter().zip(&outcome.after).enumerate() {
        let status = match after.verdict {
            Verdict::Pass => "passed",
            Verdict::Fail => "failed",
            Verdict::Undecided => "undecided",
        };
        let has_it = |checks: &Vec<usize>| checks.binary_search(&index).is_ok();
        let conflict = outcome.conflicts.iter().position(|aims| aims.iter().any(has_it));
        let mut cells = vec![Cell::text("target"), Cell::Empty];
        cells.extend(check_cells(Some(after)));
        cells.extend([before.value, after.value].map(|value| figure_cell(after.scale(), value)));
        let ends = [after.band.min, after.band.max];
        cells.extend(ends.map(|end| end.map_or(Cell::Empty, Cell::Exact)));
        cells.push(Cell::text(status));
        cells.push(conflict.map_or(Cell::Empty, |conflict| Cell::Whole(conflict as u64 + 1)));
        cells.extend(side_cells(Some(&after.sides)));
        rows.push(&cells);
    }
    TableWriter::in_memory(&table, &mut rows)
}

/// The first row stands for the variable itself, and so has its bounds.
fn push_variable(rows: &mut Rows<'_>, tuned: &TunedVariable, binds: bool) {
    let TunedVariable { variable, sides, number, values } = tuned;
    let shared = (kind_name(variable.kind), &variable.name, variable.origin, *number);
    let shared = (variable.kind != VariableKind::Value).then_some(shared);
    let values = values.iter().map(|value| ("value", &value.path, value.before, value.after));
    for (nth, (kind, path, before, after)) in shared.into_iter().chain(values).enumerate() {
        let bound = |end| if nth == 0 { Cell::Exact(end) } else { Cell::Empty };
        let status = match before == after {
            _ if binds && nth == 0 => "binding",
            true => "unchanged",
            false => "changed",
        };
        let mut cells = vec![Cell::text(kind), Cell::text(path)];
        cells.extend(check_cells(None));
        cells.extend([before, after].map(Cell::Exact));
        cells.extend([variable.domain.min, variable.domain.max].map(bound));
        cells.extend([Cell::text(status), Cell::Empty]);
        cells.extend(side_cells(Some(sides)));
        rows.push(&cells);
    }
}

fn kind_name(kind: VariableKind) -> &'static str {
    match kind {
        VariableKind::Value => "value",
        VariableKind::Scale => "scale",
        VariableKind::Offset => "offset",
    }
}

/// Gives the cells for a check's target, subject and metric.
fn check_cells(check: Option<&JudgedCheck>) -> [Cell<'_>; 3] {
    let Some(check) = check else { return [const { Cell::Empty }; 3] };
    [&check.target, &check.subject, &check.metric.name].map(Cell::text)
}

fn side_cells(sides: Option<&SharedSides>) -> [Cell<'_>; 2] {
    let Some(SharedSides { hero, foe }) = sides else { return [const { Cell::Empty }; 2] };
    [hero, foe].map(|name| name.as_ref().map_or(Cell::Empty, Cell::text))
}

/// Lists the values that belong to other files, each with the file and line where it goes.
pub(crate) fn tuned_csv(
    scenario: &Scenario,
    edits: &[(Edit, PathBuf, usize)],
    dialect: Encoding,
) -> String {
    let table = Table::new(dialect, TUNED_COLUMNS);
    let mut rows = table.rows(&[]);
    for (Edit { parameter, value }, file, line) in edits {
        rows.push(&[
            Cell::text(&parameter.path),
            match parameter.owner {
                Owner::Fighter(index) => Cell::text(&scenario.fighters()[index].name),
                Owner::Item(index) => Cell::text(&scenario.model.curves.items.all[index].name),
                _ => Cell::Empty,
            },
            Cell::text(parameter.name()),
            Cell::Exact(parameter.value),
            Cell::Exact(*value),
            Cell::text(file.to_string_lossy()),
            Cell::Whole(*line as u64),
        ]);
    }
    TableWriter::in_memory(&table, &mut rows)
}

/// Whether a file starts as tuned.csv does, also after a spreadsheet has saved it.
pub(crate) fn is_tuned_csv(start: &str) -> bool {
    let names = start.split('\n').next().unwrap_or_default().split([',', ';']);
    names.map(|name| name.trim_matches(['"', '\r'])).eq(TUNED_COLUMNS)
}

pub(crate) fn ranges_table(outcome: &ranges::Outcome, encoding: Encoding) -> String {
    let ends = ["low", "high"].map(|end| END_SUFFIXES.map(|suffix| format!("{end}{suffix}")));
    let columns = ["path", "kind", "value"].map(String::from).into_iter().chain(ends.concat());
    let table = Table::new(encoding, columns.chain(["hero", "foe"].map(String::from)));
    let mut rows = table.rows(&[]);
    for SafeRange { variable, sides, ends } in &outcome.ranges {
        let mut cells = Vec::from([&variable.name, kind_name(variable.kind)].map(Cell::text));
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
            cells.extend(side_cells(breach.map(|(check, _)| &check.sides)));
        }
        cells.extend(side_cells(Some(sides)));
        rows.push(&cells);
    }
    TableWriter::in_memory(&table, &mut rows)
}
