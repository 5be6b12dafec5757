//! The sequential test of targets: look, and double the fights of whatever is still a close call.

use rayon::prelude::*;

use super::TARGETS_RISK;
use super::bounds::Significance;
use super::sample::{Measurement, SequentialSample};
use super::verdict::{Judgement, Verdict};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Check, Scenario};

/// Enough to settle a win rate that is three points from its bounds.
const FIRST_LOOK: u64 = 1 << 14;

/// A metric is given up as undefined after this many fights. A win in 100,000 has shown by then,
/// but for one time in 35,000.
const PATIENCE: u64 = 1 << 20;

/// Judges each of a scenario's [checks](Scenario::checks), with at most `max_fights` a matchup.
///
/// The outcome depends on the seed, and not on the threads or on the scenario's `fights`.
pub(crate) fn judge_targets(
    scenario: &Scenario,
    checks: &[Check],
    max_fights: u64,
    runner: &Runner,
) -> Result<Vec<Judgement>, Interrupted> {
    let mut subjects = subjects(scenario, checks);
    let intervals = subjects.iter().map(|subject| subject.metrics.len()).sum();
    let risk = Significance::shared(TARGETS_RISK, intervals);
    let test = TargetTest { scenario, runner, risk, max_fights };
    let groups: Vec<&Check> = checks.iter().filter(|check| lone_matchup(check).is_none()).collect();
    while subjects.iter().any(|subject| subject.is_due) {
        runner.install(|| {
            try_map_in_order(subjects.par_iter_mut().enumerate(), |(index, subject)| {
                if subject.is_due { test.advance(index, subject) } else { Ok(()) }
            })
        })?;
        for check in &groups {
            let judged = test.judge(check, |index| &subjects[index]);
            // A mean is no surer than its least known member, so those go first.
            let fights = |index: &usize| subjects[*index].fights;
            let fewest = judged.in_doubt.iter().map(fights).min().filter(|&n| n < max_fights);
            for index in judged.in_doubt {
                subjects[index].is_due |= Some(subjects[index].fights) == fewest;
            }
        }
    }
    Ok(checks.iter().map(|check| test.judge(check, |index| &subjects[index])).collect())
}

/// One matchup, and what is asked of it.
#[derive(Default)]
struct MatchupState<'a> {
    metrics: Vec<Metric>,
    /// The checks that need no other matchup.
    own_checks: Vec<&'a Check>,
    is_in_a_group: bool,
    is_due: bool,
    sample: SequentialSample,
    looks: u32,
    fights: u64,
    /// One for each metric, as of the last look.
    readings: Vec<Measurement>,
}

fn lone_matchup(check: &Check) -> Option<usize> {
    let mut matchups = check.matchups();
    matchups.next().filter(|_| matchups.next().is_none())
}

fn subjects<'a>(scenario: &Scenario, checks: &'a [Check]) -> Vec<MatchupState<'a>> {
    let mut subjects: Vec<_> =
        scenario.matchups().iter().map(|_| MatchupState::default()).collect();
    for check in checks {
        for index in check.matchups() {
            let subject = &mut subjects[index];
            if subject.metrics.iter().all(|metric| metric.name != check.metric.name) {
                subject.metrics.push(Metric::clone(&check.metric));
            }
            match lone_matchup(check) {
                Some(_) => subject.own_checks.push(check),
                None => subject.is_in_a_group = true,
            }
            subject.is_due = true;
        }
    }
    subjects
}

struct TargetTest<'a> {
    scenario: &'a Scenario,
    runner: &'a Runner,
    /// For each metric of each matchup, over all its looks.
    risk: Significance,
    max_fights: u64,
}

impl TargetTest<'_> {
    /// Takes one more look, and then as many as the matchup's own checks need.
    fn advance(&self, index: usize, subject: &mut MatchupState<'_>) -> Result<(), Interrupted> {
        let compiled = self.scenario.compile(&self.scenario.matchups()[index]);
        let plan = self.scenario.settings().plan();
        while subject.is_due {
            subject.fights = (FIRST_LOOK << subject.looks).min(self.max_fights);
            subject.sample.grow(subject.fights, &subject.metrics, &*compiled, plan, self.runner)?;
            let risk = self.risk.at_look(subject.looks);
            subject.readings = subject.sample.read(&subject.metrics, &*compiled, risk);
            subject.looks += 1;
            let is_open =
                |check: &&Check| self.judge(check, |_| subject).verdict == Verdict::Undecided;
            subject.is_due =
                subject.fights < self.max_fights && subject.own_checks.iter().any(is_open);
        }
        if !subject.is_in_a_group {
            subject.sample = SequentialSample::default();
        }
        Ok(())
    }

    fn judge<'s>(
        &self,
        check: &Check,
        subject: impl Fn(usize) -> &'s MatchupState<'s>,
    ) -> Judgement {
        let patience = PATIENCE.max(self.scenario.settings().fights).min(self.max_fights);
        Judgement::of(check, patience, |index| {
            let MatchupState { metrics, readings, fights, .. } = subject(index);
            let metric = metrics.iter().position(|metric| metric.name == check.metric.name);
            (readings[metric.expect("a subject has the metrics of its checks")], *fights)
        })
    }
}
