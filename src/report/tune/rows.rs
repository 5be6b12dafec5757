//! `tune`'s answer as tables for programs.

use std::path::PathBuf;

use super::{estimate, kind_of};
use crate::commands::tune::{Problem, Tuned};
use crate::metrics::Scale;
use crate::report::table::{Cell, Table};
use crate::report::table::{Encoding, TableWriter};
use crate::scenario::{Edit, Owner, Scenario, VariableKind};
use crate::stats::sequential::Verdict;

const COLUMNS: [&str; 11] = [
    "kind", "path", "target", "subject", "metric", "before", "after", "min", "max", "status",
    "conflict",
];

const TUNED_COLUMNS: [&str; 7] = ["path", "name", "field", "before", "after", "file", "line"];

/// A row for each shared scale or offset and each tunable value, then one for each check.
pub(crate) fn tuned_rows(problem: &Problem, tuned: &Tuned, encoding: Encoding) -> String {
    let table = Table::new(encoding, COLUMNS);
    let mut rows = table.rows(&[]);
    let exact = |value: Option<f64>| value.map_or(Cell::Empty, Cell::Exact);
    for (index, (variable, &number)) in problem.variables.iter().zip(&tuned.numbers).enumerate() {
        let binds = tuned.verdict() != Verdict::Pass
            && tuned.binding.iter().any(|&(variable, _)| variable == index);
        let mut push = |kind: &str, path: &str, before: f64, after: f64, is_the_variable: bool| {
            let status = match () {
                () if binds && is_the_variable => "binding",
                () if before == after => "unchanged",
                () => "changed",
            };
            let [min, max] = [variable.domain.min, variable.domain.max]
                .map(|end| exact(is_the_variable.then_some(end)));
            let [kind, path, status] = [kind, path, status].map(Cell::text);
            let (before, after) = (Cell::Exact(before), Cell::Exact(after));
            rows.push(&[
                kind,
                path,
                Cell::Empty,
                Cell::Empty,
                Cell::Empty,
                before,
                after,
                min,
                max,
                status,
                Cell::Empty,
            ]);
        };
        if variable.motion != VariableKind::Value {
            push(kind_of(variable), &variable.name, variable.origin, number, true);
        }
        for (nth, (parameter, value)) in problem.values_of(index, number).enumerate() {
            push(
                "value",
                &parameter.path,
                parameter.value,
                value,
                variable.motion == VariableKind::Value && nth == 0,
            );
        }
    }
    for (index, check) in problem.checks.iter().enumerate() {
        let cell = if check.metric.scale == Scale::Share { Cell::Share } else { Cell::Real };
        let [before, after] = [&tuned.before, &tuned.after]
            .map(|judged| estimate(&judged[index]).map_or(Cell::Empty, cell));
        let status = match tuned.after[index].verdict {
            Verdict::Pass => "passed",
            Verdict::Fail => "failed",
            Verdict::Undecided => "undecided",
        };
        let has_it =
            |aims: &Vec<Vec<usize>>| aims.iter().any(|checks| checks.binary_search(&index).is_ok());
        let conflict = tuned.conflicts.iter().position(has_it);
        rows.push(&[
            Cell::text("target"),
            Cell::Empty,
            Cell::text(&*check.target),
            Cell::text(check.subject()),
            Cell::text(&check.metric.name),
            before,
            after,
            exact(check.band.min),
            exact(check.band.max),
            Cell::text(status),
            conflict.map_or(Cell::Empty, |conflict| Cell::Whole(conflict as u64 + 1)),
        ]);
    }
    TableWriter::in_memory(&table, &mut rows)
}

/// The values that belong to other files, each with the file and line where it goes.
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
pub(crate) fn is_tuned_csv(bytes: &[u8]) -> bool {
    let header =
        String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
    header
        .split([',', ';'])
        .map(|name| name.trim_matches(['\u{feff}', '"', '\r']))
        .eq(TUNED_COLUMNS)
}
