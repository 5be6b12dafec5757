//! Verdicts and movements as findings, each with a name and a reason.

use std::collections::HashSet;

use super::{Checked, Finding, Kind, Status, figures};
use crate::report::number::grouped;
use crate::report::text::{counted, printable};
use crate::scenario::{Check, MatchupKey, Scenario};
use crate::stats::sequential::{
    Drift, DriftState, FEWEST_GATED, Judgement, MetricDrift, Undefined, Verdict,
};

/// What the flags make of the outcomes that are not plain passes and failures.
#[derive(Clone, Copy)]
pub(crate) struct Policy {
    /// What a target that stayed undecided counts as.
    pub undecided: Status,
    /// What a drift counts as.
    pub drifted: Status,
}

impl Checked {
    pub fn of(
        name: String,
        scenario: &Scenario,
        targets: &[(Check, Judgement)],
        drift: Option<Drift>,
        policy: Policy,
    ) -> Self {
        let of_target =
            |(check, judged): &(Check, Judgement)| target(check, judged, scenario, policy);
        let mut findings: Vec<Finding> = targets.iter().map(of_target).collect();
        let Drift { matchups, came, went, inputs } = drift.unwrap_or_default();
        findings.extend(came.iter().map(|key| matchup(key, "is new", policy)));
        findings.extend(went.iter().map(|key| matchup(key, "is gone", policy)));
        for (key, movements) in matchups {
            findings.extend(movements.into_iter().map(|moved| movement(&key, moved, policy)));
        }
        make_names_unique(&mut findings);
        Self { name, seed: Some(scenario.settings().seed), findings, inputs, ..Self::default() }
    }
}

fn target(check: &Check, judged: &Judgement, scenario: &Scenario, policy: Policy) -> Finding {
    let mut remarks = Vec::new();
    if let Err(undefined) = judged.interval {
        remarks.push(why_undefined(check, undefined, judged.fights, scenario));
    }
    if let Some(extremes) = judged.extremes {
        let [worst, best] = extremes.map(|(group, mean)| {
            format!("{} at {}", check.groups[group].label, figures::value(mean, check.metric.scale))
        });
        remarks.push(format!("from {worst} to {best}"));
    }
    let was_undecided = judged.verdict == Verdict::Undecided;
    if was_undecided {
        remarks.push(format!("undecided after {}", counted(judged.fights, "fight")));
        if policy.undecided != Status::Undecided {
            remarks.push(format!("counted as {}", policy.undecided.word()));
        }
    }
    let subject = check.subject();
    Finding {
        test: format!("target {}: {subject}: {}", check.target, check.metric.name),
        kind: Kind::Target {
            target: check.target.to_string(),
            band: check.band,
            is_spread: check.is_spread(),
            was_undecided,
        },
        status: match judged.verdict {
            Verdict::Pass => Status::Passed,
            Verdict::Fail => Status::Failed,
            Verdict::Undecided => policy.undecided,
        },
        subject,
        metric: Some((*check.metric).clone()),
        now: judged.interval.ok(),
        fights: Some(judged.fights),
        remark: remarks.join("; "),
    }
}

fn why_undefined(check: &Check, undefined: Undefined, fights: u64, scenario: &Scenario) -> String {
    let title = scenario.title(&scenario.matchups()[undefined.matchup]);
    if !undefined.applies {
        return format!("undefined: it does not apply to {title}");
    }
    let lacking = check.metric.why_undefined();
    format!("undefined: {lacking} in {} of {title}", counted(fights, "fight"))
}

fn matchup(key: &MatchupKey, change: &str, policy: Policy) -> Finding {
    Finding {
        kind: Kind::CompiledMatchup,
        test: format!("baseline: {key}"),
        status: policy.drifted,
        subject: key.to_string(),
        metric: None,
        now: None,
        fights: None,
        remark: format!("this matchup {change}"),
    }
}

fn movement(key: &MatchupKey, movement: MetricDrift, policy: Policy) -> Finding {
    let MetricDrift { metric, before, now, tolerance, rests_on, state } = movement;
    let (status, remark) = match state {
        DriftState::Held => (Status::Passed, String::new()),
        DriftState::WithinNoise => (Status::Passed, "within noise".into()),
        DriftState::Moved => (policy.drifted, String::new()),
        DriftState::Gone => (policy.drifted, "the scenario no longer has this metric".into()),
        DriftState::New => (Status::Reported, "not in the baseline".into()),
        DriftState::Thin => {
            (Status::Reported, format!("rests on under {} fights", grouped(FEWEST_GATED)))
        }
    };
    let stands_out = match (before, now) {
        (Some(before), Some(now)) => {
            state != DriftState::Held && (now.estimate - before).abs() > tolerance
        }
        (before, now) => before.is_some() || now.is_some_and(|now| now.estimate != 0.0),
    };
    Finding {
        kind: Kind::Drift { before, tolerance, stands_out },
        test: format!("baseline: {key}: {}", metric.name),
        status,
        subject: key.to_string(),
        metric: Some(metric),
        now,
        fights: Some(rests_on),
        remark,
    }
}

/// Two targets may share a name, or lack one and select the same matchups.
fn make_names_unique(findings: &mut [Finding]) {
    let mut taken = HashSet::new();
    for finding in findings {
        let name = printable(&finding.test).into_owned();
        let mut numbered = (2..).map(|number| format!("{name} #{number}"));
        finding.test = name.clone();
        while !taken.insert(finding.test.clone()) {
            finding.test = numbered.next().expect("numbers do not run out");
        }
    }
}

impl Finding {
    /// All of it in a sentence.
    pub(super) fn message(&self) -> String {
        let Some(metric) = &self.metric else {
            return format!("{}: {}", self.subject, self.remark);
        };
        let now = match self.now {
            Some(_) => format!("{} ({})", self.shown_now(), self.shown_interval()),
            None => self.shown_now(),
        };
        let against = match self.kind {
            Kind::Target { .. } => format!("wanted {}", self.shown_wanted()),
            _ => format!("was {}, tolerance {}", self.shown_before(), self.shown_tolerance()),
        };
        let remark = if self.remark.is_empty() { "".into() } else { format!("; {}", self.remark) };
        format!("{}: {} is {now}, {against}{remark}", self.subject, metric.name)
    }
}
