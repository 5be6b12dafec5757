//! The report for programs: every test, as JSON or CSV. Each is written as it is rendered.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::sentences::message;
use crate::commands::check::{Outcome, ScenarioResult, Since, TestKind, TestResult};
use crate::commands::review::MatchupMoves;
use crate::report::table::json::write_document;
use crate::report::table::{Cell, Encoding, Table, TableWriter};

/// This is raised only when a key goes or changes its meaning.
const FORMAT: u32 = 1;

const COLUMNS: [&str; 18] = [
    "name",
    "kind",
    "status",
    "target",
    "subject",
    "hero",
    "foe",
    "matchup",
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

pub(crate) fn json(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    write_document(out, &Json(outcome))
}

pub(crate) fn csv(outcome: &Outcome, dialect: Encoding, out: &mut dyn Write) -> io::Result<()> {
    let table = Table::new(dialect, ["scenario"].into_iter().chain(COLUMNS));
    let mut writer = TableWriter::start(&table, out)?;
    for scenario in &outcome.scenarios {
        let mut rows = table.rows(&[Cell::text(&scenario.name)]);
        let refusal = scenario.error.as_ref().map(|error| {
            let mut cells = [const { Cell::Empty }; COLUMNS.len()];
            (cells[0], cells[2]) = (Cell::text("scenario"), Cell::text("error"));
            cells[COLUMNS.len() - 1] = Cell::text(error.lines().next().unwrap_or_default());
            cells
        });
        for cells in refusal.into_iter().chain(scenario.tests.iter().map(cells)) {
            rows.push(&cells);
            writer.write(&mut rows)?;
        }
    }
    writer.finish().map(drop)
}

/// Serialises a part of the outcome under the report's keys, which are promised while the outcome's are not.
struct Json<'a, T>(&'a T);

impl Serialize for Json<'_, Outcome> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut report = to.serialize_map(None)?;
        report.serialize_entry("format", &FORMAT)?;
        report.serialize_entry("status", self.0.status.word())?;
        report.serialize_entry("scenarios", &Vec::from_iter(self.0.scenarios.iter().map(Json)))?;
        report.serialize_entry("passed_over", &self.0.passed_over)?;
        report.serialize_entry("warnings", &self.0.warnings)?;
        report.end()
    }
}

impl Serialize for Json<'_, ScenarioResult> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let inputs = self.0.changed_inputs.iter().map(
            |change| json!({ "path": change.path, "baseline": change.before, "value": change.now }),
        );
        let mut scenario = to.serialize_map(None)?;
        scenario.serialize_entry("scenario", &self.0.name)?;
        scenario.serialize_entry("status", self.0.status.word())?;
        scenario.serialize_entry("error", &self.0.error)?;
        scenario.serialize_entry("seed", &self.0.seed)?;
        scenario.serialize_entry("accepted", &self.0.accepted)?;
        scenario.serialize_entry("warnings", &self.0.warnings)?;
        scenario.serialize_entry("changed_inputs", &inputs.collect::<Value>())?;
        scenario.serialize_entry("checks", &Vec::from_iter(self.0.tests.iter().map(Json)))?;
        scenario.serialize_entry("since", &self.0.since.as_ref().map(since))?;
        scenario.end()
    }
}

impl Serialize for Json<'_, TestResult> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let value = |cell| match cell {
            Cell::Text(text) => json!(text),
            Cell::Whole(count) => json!(count),
            Cell::Share(number)
            | Cell::Real(number)
            | Cell::Exact(number)
            | Cell::AmongText(number) => json!(number),
            Cell::Empty => Value::Null,
        };
        to.collect_map(COLUMNS.into_iter().zip(cells(self.0).map(value)))
    }
}

fn since(Since { revision, had_baseline, review, .. }: &Since) -> Value {
    let inputs = review.inputs.iter().map(
        |it| json!({ "path": it.path, "change": it.kind, "baseline": it.before, "value": it.now }),
    );
    let moved = review.groups.iter().map(|it| ("moved", &it.causes[..], &it.matchups));
    let others = [("added", &[][..], &review.added), ("removed", &[][..], &review.removed)];
    let mut moves = Vec::new();
    for (change, causes, matchups) in moved.chain(others) {
        for MatchupMoves { key, moves: metrics } in matchups {
            let matchup = Some(&key.name).filter(|name| !name.is_empty());
            moves.extend(metrics.iter().map(|it| {
                json!({
                    "hero": key.hero, "foe": key.foe, "matchup": matchup, "change": change, "metric": it.metric.name,
                    "baseline": it.before, "value": it.after, "causes": causes,
                })
            }));
        }
    }
    let inputs = Value::from_iter(inputs);
    json!({ "revision": revision, "had_baseline": had_baseline, "inputs": inputs, "moves": moves })
}

fn name(name: &str) -> Cell<'_> {
    if name.is_empty() { Cell::Empty } else { Cell::text(name) }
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
        name(&test.key.hero),
        name(&test.key.foe),
        name(&test.key.name),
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
