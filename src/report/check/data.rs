//! The report for programs: every finding, as JSON or CSV.

use serde_json::{Value, json};

use super::{CheckReport, Checked, Finding, Kind};
use crate::report::table::{Cell, Encoding, Table, TableWriter};

/// Raised only when a key goes or changes its meaning.
const FORMAT: u32 = 1;

const COLUMNS: [&str; 15] = [
    "name",
    "kind",
    "status",
    "target",
    "subject",
    "metric",
    "value",
    "low",
    "high",
    "min",
    "max",
    "baseline",
    "tolerance",
    "fights",
    "message",
];

impl CheckReport {
    pub fn json(&self) -> String {
        let report = json!({
            "format": FORMAT,
            "status": self.status().word(),
            "scenarios": self.scenarios.iter().map(scenario).collect::<Value>(),
            "passed_over": self.passed_over,
        });
        crate::report::table::json::document(&report)
    }

    pub fn csv(&self, dialect: Encoding) -> String {
        let table = Table::new(dialect, ["scenario"].into_iter().chain(COLUMNS));
        let mut rows = table.rows(&[]);
        for checked in &self.scenarios {
            let refusal = checked.error.as_ref().map(|error| {
                let mut cells = [const { Cell::Empty }; COLUMNS.len()];
                (cells[0], cells[2]) = (Cell::text("scenario"), Cell::text("error"));
                cells[COLUMNS.len() - 1] = Cell::text(error.lines().next().unwrap_or_default());
                cells
            });
            for cells in refusal.into_iter().chain(checked.findings.iter().map(cells)) {
                rows.push(&[&[Cell::text(&checked.name)], &cells[..]].concat());
            }
        }
        TableWriter::in_memory(&table, &mut rows)
    }
}

fn scenario(checked: &Checked) -> Value {
    let check = |finding| {
        let value = |cell| match cell {
            Cell::Text(text) => json!(text),
            Cell::Whole(count) => json!(count),
            Cell::Share(number) | Cell::Real(number) | Cell::Exact(number) => json!(number),
            Cell::Empty => Value::Null,
        };
        COLUMNS.into_iter().zip(cells(finding).map(value)).collect::<Value>()
    };
    let inputs = checked.inputs.iter().map(
        |change| json!({ "path": change.path, "baseline": change.before, "value": change.now }),
    );
    json!({
        "scenario": checked.name,
        "status": checked.status().word(),
        "error": checked.error,
        "seed": checked.seed,
        "accepted": checked.accepted,
        "changed_inputs": inputs.collect::<Value>(),
        "checks": checked.findings.iter().map(check).collect::<Value>(),
    })
}

fn cells(finding: &Finding) -> [Cell<'_>; COLUMNS.len()] {
    let number = |number: Option<f64>| number.map_or(Cell::Empty, Cell::Exact);
    let (kind, target, [min, max, baseline, tolerance]) = match &finding.kind {
        Kind::Target { target, band, .. } => {
            ("target", Cell::text(target), [band.min, band.max, None, None])
        }
        Kind::Drift { before, tolerance, .. } => {
            ("baseline", Cell::Empty, [None, None, *before, Some(*tolerance)])
        }
        Kind::CompiledMatchup => ("matchup", Cell::Empty, [None; 4]),
    };
    [
        Cell::text(&finding.test),
        Cell::text(kind),
        Cell::text(finding.status.word()),
        target,
        Cell::text(&finding.subject),
        finding.metric.as_ref().map_or(Cell::Empty, |metric| Cell::text(&metric.name)),
        number(finding.now.map(|now| now.estimate)),
        number(finding.now.map(|now| now.low)),
        number(finding.now.map(|now| now.high)),
        number(min),
        number(max),
        number(baseline),
        number(tolerance),
        finding.fights.map_or(Cell::Empty, Cell::Whole),
        Cell::text(finding.message()),
    ]
}
