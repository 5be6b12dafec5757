//! The report for programs: every test, as JSON, CSV or JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::sentences::message;
use crate::commands::check::{Outcome, ScenarioResult, Status, TestKind, TestResult};
use crate::report::table::{Cell, Encoding, Table, TableWriter};
use crate::report::text::printable;

/// This is raised only when a key goes or changes its meaning.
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

pub(crate) fn json(outcome: &Outcome) -> String {
    let report = json!({
        "format": FORMAT,
        "status": outcome.status.word(),
        "scenarios": outcome.scenarios.iter().map(scenario_json).collect::<Value>(),
        "passed_over": outcome.passed_over,
    });
    crate::report::table::json::document(&report)
}

pub(crate) fn csv(outcome: &Outcome, dialect: Encoding) -> String {
    let table = Table::new(dialect, ["scenario"].into_iter().chain(COLUMNS));
    let mut rows = table.rows(&[]);
    for scenario in &outcome.scenarios {
        let refusal = scenario.error.as_ref().map(|error| {
            let mut cells = [const { Cell::Empty }; COLUMNS.len()];
            (cells[0], cells[2]) = (Cell::text("scenario"), Cell::text("error"));
            cells[COLUMNS.len() - 1] = Cell::text(error.lines().next().unwrap_or_default());
            cells
        });
        for cells in refusal.into_iter().chain(scenario.tests.iter().map(cells)) {
            rows.push(&[&[Cell::text(&scenario.name)], &cells[..]].concat());
        }
    }
    TableWriter::in_memory(&table, &mut rows)
}

fn scenario_json(scenario: &ScenarioResult) -> Value {
    let check = |test| {
        let value = |cell| match cell {
            Cell::Text(text) => json!(text),
            Cell::Whole(count) => json!(count),
            Cell::Share(number) | Cell::Real(number) | Cell::Exact(number) => json!(number),
            Cell::Empty => Value::Null,
        };
        COLUMNS.into_iter().zip(cells(test).map(value)).collect::<Value>()
    };
    let inputs = scenario.changed_inputs.iter().map(
        |change| json!({ "path": change.path, "baseline": change.before, "value": change.now }),
    );
    json!({
        "scenario": scenario.name,
        "status": scenario.status.word(),
        "error": scenario.error,
        "seed": scenario.seed,
        "accepted": scenario.accepted,
        "changed_inputs": inputs.collect::<Value>(),
        "checks": scenario.tests.iter().map(check).collect::<Value>(),
    })
}

fn cells(test: &TestResult) -> [Cell<'_>; COLUMNS.len()] {
    let number = |number: Option<f64>| number.map_or(Cell::Empty, Cell::Exact);
    let (kind, target, [min, max, baseline, tolerance]) = match &test.kind {
        TestKind::Target { target, band, .. } => {
            ("target", Cell::text(target), [band.min, band.max, None, None])
        }
        TestKind::Drift { before, tolerance, .. } => {
            ("baseline", Cell::Empty, [None, None, *before, Some(*tolerance)])
        }
        TestKind::Matchup { .. } => ("matchup", Cell::Empty, [None; 4]),
    };
    [
        Cell::text(&test.name),
        Cell::text(kind),
        Cell::text(test.status.word()),
        target,
        Cell::text(&test.subject),
        test.metric.as_ref().map_or(Cell::Empty, |metric| Cell::text(&metric.name)),
        number(test.value.map(|now| now.estimate)),
        number(test.value.map(|now| now.low)),
        number(test.value.map(|now| now.high)),
        number(min),
        number(max),
        number(baseline),
        number(tolerance),
        test.fights.map_or(Cell::Empty, Cell::Whole),
        Cell::text(message(test)),
    ]
}

/// Gives a suite for each scenario, and a case for each test.
pub(crate) fn junit(outcome: &Outcome) -> String {
    let mut report = Report::new("fightlab check");
    report.add_test_suites(outcome.scenarios.iter().map(suite));
    report.to_string().expect("writing to memory cannot fail")
}

fn suite(scenario: &ScenarioResult) -> TestSuite {
    let mut suite = TestSuite::new(line(&scenario.name));
    let mut add = |name: &str, status: Status, message: &str, details: &str| {
        let mut outcome = match status {
            Status::Passed | Status::Accepted => TestCaseStatus::success(),
            Status::Reported => TestCaseStatus::skipped(),
            Status::Failed | Status::Undecided => {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            }
            Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let details = details.lines().map(line).collect::<Vec<_>>().join("\n");
        outcome.set_type(status.word()).set_message(line(message)).set_description(details);
        let mut case = TestCase::new(line(name), outcome);
        case.set_classname(line(&scenario.name));
        suite.add_test_case(case);
    };
    if let Some(error) = &scenario.error {
        add("scenario", Status::Error, error.lines().next().unwrap_or_default(), error);
    }
    for test in &scenario.tests {
        let message = message(test);
        add(&test.name, test.status, &message, &message);
    }
    let changes = scenario.changed_inputs.iter().map(|change| {
        let [before, now] = [&change.before, &change.now].map(|v| v.as_deref().unwrap_or("(none)"));
        line(&format!("{} was {before} and is {now}", change.path)) + "\n"
    });
    if !scenario.changed_inputs.is_empty() {
        suite.set_system_out(changes.collect::<String>());
    }
    suite
}

/// XML has no way to write the two noncharacters, nor most control characters.
fn line(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
