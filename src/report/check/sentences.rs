//! The sentences that all forms of the report share.

use super::figures;
use crate::commands::check::{Outcome, ScenarioResult, Status, TestKind, TestResult};
use crate::report::figures::evidence_text;
use crate::report::number::grouped;
use crate::report::table::text::cut;
use crate::report::text::counted;
use crate::stats::sequential::{DriftState, FEWEST_GATED};

/// Tells all of a test in one sentence.
pub(super) fn message(test: &TestResult) -> String {
    let (subject, remark) = (&test.subject, remark(test));
    let against = match test.kind {
        TestKind::Target { .. } => format!("wanted {}", figures::band(test)),
        TestKind::Drift { .. } => {
            format!("was {}, tolerance {}", figures::before(test), figures::tolerance(test))
        }
        TestKind::Matchup { .. } => return format!("{subject}: {remark}"),
    };
    let now = match test.value {
        Some(_) => format!("{} ({})", figures::now(test), figures::interval(test)),
        None => figures::now(test),
    };
    let separator = if remark.is_empty() { "" } else { "; " };
    format!("{subject}: {} is {now}, {against}{separator}{remark}", test.metric_name())
}

/// Says what a test's figures do not, which may be nothing.
pub(super) fn remark(test: &TestResult) -> String {
    match &test.kind {
        TestKind::Target { evidence, why_undefined, .. } => {
            let mut remarks =
                Vec::from_iter(why_undefined.iter().map(|why| format!("undefined: {why}")));
            let scale = figures::metric_scale(test);
            remarks.extend(evidence.iter().map(|evidence| evidence_text(evidence, scale)));
            remarks.extend(test.is_undecided().then(|| undecided(test)));
            remarks.join("; ")
        }
        TestKind::Drift { state, .. } => match state {
            DriftState::WithinTolerance | DriftState::Moved => String::new(),
            DriftState::WithinNoise => "within noise".into(),
            DriftState::Undecided => undecided(test),
            DriftState::Gone => "the scenario no longer has this metric".into(),
            DriftState::New => "not in the baseline".into(),
            DriftState::TooFewFights => format!("rests on under {} fights", grouped(FEWEST_GATED)),
        },
        TestKind::Matchup { is_new: true } => "this matchup is new".into(),
        TestKind::Matchup { is_new: false } => "this matchup is gone".into(),
    }
}

fn undecided(test: &TestResult) -> String {
    let fights = counted(test.fights.unwrap_or(0), "fight");
    match test.status {
        Status::Undecided => format!("undecided after {fights}"),
        status => format!("undecided after {fights}; counted as {}", status.word()),
    }
}

/// Counts the scenarios, as in `3 scenarios: 1 failed, 2 passed.`
pub(super) fn scenario_counts(outcome: &Outcome) -> String {
    let statuses: Vec<_> = outcome.scenarios.iter().map(|scenario| scenario.status).collect();
    let counts = by_status(&statuses, |count| count.to_string());
    format!("{}: {counts}.", counted(statuses.len() as u64, "scenario"))
}

/// Counts a scenario's tests, as in `Targets: 1 failed, 45 passed. Baseline: 1,200 passed.`
pub(super) fn test_counts(scenario: &ScenarioResult) -> String {
    let part = |label: &str, of_targets: bool| {
        let tests = scenario.tests.iter().filter(|test| test.is_target() == of_targets);
        let statuses: Vec<_> = tests.map(|test| test.status).collect();
        (!statuses.is_empty()).then(|| format!("{label}: {}.", by_status(&statuses, grouped)))
    };
    let written = scenario.accepted.as_ref().map(|path| format!("Wrote {}.", cut(path)));
    let parts = [part("Targets", true), part("Baseline", false), written];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn by_status(statuses: &[Status], number: fn(u64) -> String) -> String {
    use Status::*;
    let count = |status: Status| {
        let count = statuses.iter().filter(|&&each| each == status).count() as u64;
        let word = match status {
            Error => "not checked",
            Reported => "not gated",
            _ => status.word(),
        };
        (count > 0).then(|| format!("{} {word}", number(count)))
    };
    let counts = [Error, Failed, Undecided, Accepted, Passed, Reported].map(count);
    counts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Says what to do next.
pub(super) fn advice(scenario: &ScenarioResult) -> Vec<&'static str> {
    let any = |status, of_targets| {
        scenario.tests.iter().any(|test| test.status == status && test.is_target() == of_targets)
    };
    let mut advice = Vec::new();
    if any(Status::Failed, false) {
        if scenario.changed_inputs.is_empty() {
            advice.push(
                "No input differs from the baseline's, so the rules themselves have changed.",
            );
        }
        advice.push(if any(Status::Failed, true) {
            "Meet the missed targets first, or change them: a new baseline would not make this pass."
        } else if scenario.is_altered {
            "If the change is meant, check the whole scenario as it is written, which says what to do next."
        } else {
            "If the change is meant, run `fightlab check --accept` on this scenario and commit the baseline."
        });
    }
    if any(Status::Undecided, true) && any(Status::Failed, true) {
        advice.push("Close calls get more fights once no target is missed.");
    } else if any(Status::Undecided, true) {
        advice.push("To decide, move the value or its bound, raise --max-fights, or pass --undecided pass|fail.");
    }
    if any(Status::Undecided, false) {
        advice.push("To decide whether these moved, raise --max-fights to the baseline's fights.");
    }
    advice
}
