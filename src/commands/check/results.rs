//! Turning verdicts and drifts into named tests that pass or fail.

use std::collections::HashSet;

use super::outcome::{Status, TestKind, TestResult};
use super::request::{BaselineMode, Request};
use crate::commands::wording::{counted, printable};
use crate::scenario::{MatchupKey, Scenario, TargetCheck};
use crate::stats::sequential::{Drift, DriftState, Judgement, MetricDrift, Undefined, Verdict};

/// `undecided` is what a target counts as if the fights did not decide it.
pub(super) fn target_result(
    check: &TargetCheck,
    judgement: &Judgement,
    scenario: &Scenario,
    undecided: Verdict,
) -> TestResult {
    let &Judgement { verdict, interval, fights, .. } = judgement;
    let title = |matchup: usize| scenario.title(&scenario.matchups()[matchup]);
    let played = || counted(fights, "fight");
    let explain = |why| match why {
        Undefined::Matchup { matchup, applies: true } => {
            format!("{} in {} of {}", check.metric.why_undefined(), played(), title(matchup))
        }
        Undefined::Matchup { matchup, .. } => format!("it does not apply to {}", title(matchup)),
        Undefined::Divisor { group } => {
            format!("{} is not above 0 after {}", check.groups[group].label, played())
        }
    };
    let subject = check.subject();
    TestResult {
        name: format!("target {}: {subject}: {}", check.target, check.metric.name),
        status: Status::from(if verdict == Verdict::Undecided { undecided } else { verdict }),
        subject,
        key: shared_key(check, scenario),
        metric: Some((*check.metric).clone()),
        value: interval.ok(),
        fights: Some(fights),
        kind: TestKind::Target {
            target: check.target.to_string(),
            band: check.band,
            verdict,
            statistic: check.statistic,
            evidence: judgement.evidence.clone(),
            why_undefined: interval.err().map(explain),
        },
    }
}

fn shared_key(check: &TargetCheck, scenario: &Scenario) -> MatchupKey {
    let shared = |one: String, other: String| if one == other { one } else { String::new() };
    let keys = check.matchups().map(|index| scenario.matchups()[index].key(scenario.entrants()));
    let key = keys.reduce(|one, other| MatchupKey {
        hero: shared(one.hero, other.hero),
        foe: shared(one.foe, other.foe),
        name: shared(one.name, other.name),
    });
    key.expect("a check has a matchup")
}

/// Takes the drift apart as it goes, so that a large one is not held twice.
pub(super) fn add_drift_results(tests: &mut Vec<TestResult>, drift: Drift, request: &Request) {
    let (if_drifted, if_undecided) = match request.baseline {
        BaselineMode::Accept => (Status::Accepted, Status::Reported),
        _ => (Status::Failed, request.undecided.into()),
    };
    tests.extend(drift.added.iter().map(|key| matchup_result(key, true, if_drifted)));
    tests.extend(drift.removed.iter().map(|key| matchup_result(key, false, if_drifted)));
    for (key, metrics) in drift.matchups {
        let result = |metric| metric_result(&key, metric, if_drifted, if_undecided);
        tests.extend(metrics.iter().map(result));
    }
}

fn matchup_result(key: &MatchupKey, is_new: bool, status: Status) -> TestResult {
    TestResult {
        name: format!("baseline: {key}"),
        status,
        subject: key.to_string(),
        key: key.clone(),
        metric: None,
        value: None,
        fights: None,
        kind: TestKind::Matchup { is_new },
    }
}

fn metric_result(
    key: &MatchupKey,
    drift: &MetricDrift,
    if_drifted: Status,
    if_undecided: Status,
) -> TestResult {
    let &MetricDrift { ref metric, before, now, tolerance, fights, state } = drift;
    let stands_out = match (before, now) {
        (Some(before), Some(now)) => {
            state != DriftState::WithinTolerance && (now.estimate - before).abs() > tolerance
        }
        (before, now) => before.is_some() || now.is_some_and(|now| now.estimate != 0.0),
    };
    TestResult {
        name: format!("baseline: {key}: {}", metric.name),
        status: match state {
            DriftState::WithinTolerance | DriftState::WithinNoise => Status::Passed,
            DriftState::Moved | DriftState::Gone => if_drifted,
            DriftState::Undecided => if_undecided,
            DriftState::New | DriftState::TooFewFights => Status::Reported,
        },
        subject: key.to_string(),
        key: key.clone(),
        metric: Some(metric.clone()),
        value: now,
        fights: Some(fights),
        kind: TestKind::Drift { before, tolerance, state, stands_out },
    }
}

/// Two targets may share a name, or lack one and select the same matchups.
pub(super) fn make_names_unique(tests: &mut [TestResult]) {
    let mut taken = HashSet::new();
    for test in tests {
        let name = printable(&test.name).into_owned();
        let numbered = (2..).map(|number| format!("{name} #{number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        test.name = names.find(|name| taken.insert(name.clone())).expect("numbers do not run out");
    }
}
