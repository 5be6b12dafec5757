//! The sequential test of targets: look, and double the fights of whatever is still a close call.

use rayon::prelude::*;

use super::TARGETS_RISK;
use super::bounds::Significance;
use super::sample::{Measurement, SequentialSample, SequentialTest};
use super::verdict::{Judgement, Known, Verdict};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{GameWarnings, Scenario, TargetCheck};

/// So many fights settle a win rate that is three points from its bounds.
const FIRST_LOOK: u64 = 1 << 14;

/// A metric is given up as undefined after this many fights. A win in 100,000 has shown by then,
/// but for one time in 35,000.
const PATIENCE: u64 = 1 << 20;

/// Once a check has failed, a close call over several matchups is left open after so many fights of them all.
const GROUP_PATIENCE: u64 = 4 * PATIENCE;

/// Judges each of a scenario's [checks](Scenario::checks), with at most `max_fights` a matchup.
///
/// Once a check has failed, close calls are left open after [`PATIENCE`] fights, since they cannot change the verdict.
/// The outcome depends on the seed, and not on the threads or on the scenario's `fights`.
pub(crate) fn judge_targets(
    scenario: &Scenario,
    checks: &[TargetCheck],
    max_fights: u64,
    runner: &Runner,
    warnings: &GameWarnings,
) -> Result<Vec<Judgement>, Interrupted> {
    judge_some_targets(scenario, checks, checks, max_fights, runner, warnings)
}

/// Judges only some of the checks, but as strictly as if `all` were judged together.
pub(crate) fn judge_some_targets(
    scenario: &Scenario,
    checks: &[TargetCheck],
    all: &[TargetCheck],
    max_fights: u64,
    runner: &Runner,
    warnings: &GameWarnings,
) -> Result<Vec<Judgement>, Interrupted> {
    // An own metric's interval follows from those of its parts, which take its share of the risk.
    let measured = states(scenario, all).into_iter().flat_map(|state| state.metrics);
    let intervals = measured.filter(|metric| !metric.is_own()).count();
    let mut states = states(scenario, checks);
    let significance = Significance::shared(TARGETS_RISK, intervals);
    let test = SequentialTest { scenario, runner, warnings, significance, max_fights };
    let groups: Vec<_> = checks.iter().filter(|check| lone_matchup(check).is_none()).collect();
    while states.iter().any(|state| state.needs_look) {
        runner.install(|| {
            try_map_in_order(states.par_iter_mut().enumerate(), |(index, state)| {
                if state.needs_look { advance(test, index, state) } else { Ok(()) }
            })
        })?;
        let fails =
            |check| judge(test, check, |at| states[at].known(check)).verdict == Verdict::Fail;
        let has_failed = checks.iter().any(fails);
        for check in &groups {
            let judgement = judge(test, check, |index| states[index].known(check));
            let played: u64 = judgement.in_doubt.iter().map(|&at| states[at].fights).sum();
            // Only a number that is defined waits, since one that is not must go on to fail.
            if has_failed && played >= GROUP_PATIENCE && judgement.interval.is_ok() {
                continue;
            }
            // A group is no surer than its least known member, so those go first.
            let open = judgement.in_doubt.iter().map(|&at| &states[at]).filter(|it| it.can_grow);
            let fewest = open.map(|state| state.fights).min();
            for index in judgement.in_doubt {
                let state = &mut states[index];
                state.needs_look |= state.can_grow && Some(state.fights) == fewest;
            }
        }
        if has_failed {
            for state in states.iter_mut().filter(|state| state.is_costly) {
                (state.needs_look, state.can_grow) = (false, false);
            }
        }
    }
    let last_word = |check: &TargetCheck| {
        let known = |index: usize| states[index].known(check);
        judge(test, check, known).with_evidence(check, scenario, known)
    };
    Ok(checks.iter().map(last_word).collect())
}

/// One matchup, and what is asked of it.
#[derive(Default)]
struct MatchupState<'a> {
    metrics: Vec<Metric>,
    /// The checks that need no other matchup.
    own_checks: Vec<&'a TargetCheck>,
    is_in_a_group: bool,
    needs_look: bool,
    /// Whether its fights are still below their limit.
    can_grow: bool,
    /// Whether it has had so many that further ones wait for the verdicts on the others.
    is_costly: bool,
    sample: SequentialSample,
    looks: u32,
    fights: u64,
    /// There is one for each metric, as of the last look.
    measurements: Vec<Measurement>,
}

impl MatchupState<'_> {
    fn known(&self, check: &TargetCheck) -> Known {
        let metric = self.metrics.iter().position(|metric| metric.name == check.metric.name);
        (self.measurements[metric.expect("a matchup has the metrics of its checks")], self.fights)
    }
}

fn lone_matchup(check: &TargetCheck) -> Option<usize> {
    let mut matchups = check.matchups();
    matchups.next().filter(|_| matchups.next().is_none())
}

fn states<'a>(scenario: &Scenario, checks: &'a [TargetCheck]) -> Vec<MatchupState<'a>> {
    let mut states: Vec<_> = scenario.matchups().iter().map(|_| MatchupState::default()).collect();
    for check in checks {
        for index in check.matchups() {
            let state = &mut states[index];
            if state.metrics.iter().all(|metric| metric.name != check.metric.name) {
                state.metrics.push(Metric::clone(&check.metric));
            }
            match lone_matchup(check) {
                Some(_) => state.own_checks.push(check),
                None => state.is_in_a_group = true,
            }
            state.needs_look = true;
        }
    }
    for (state, matchup) in states.iter_mut().zip(scenario.matchups()) {
        if state.metrics.iter().any(Metric::is_own) {
            state.metrics = scenario.own_formulas(matchup).with_parts(&state.metrics).into();
        }
    }
    states
}

/// Takes one more look, and then as many as the matchup's own checks need, until they grow costly.
fn advance(
    test: SequentialTest<'_>,
    index: usize,
    state: &mut MatchupState<'_>,
) -> Result<(), Interrupted> {
    let matchup = &test.scenario.matchups()[index];
    let (compiled, own) = (test.scenario.compile(matchup), test.scenario.own_formulas(matchup));
    // The limit counts the fights within attempts, but always leaves enough attempts to give up on a metric.
    let least = patience(test, [index]);
    let most = (test.max_fights / compiled.simulation().most_fights()).max(least);
    while state.needs_look {
        state.fights = (compiled.simulation().sample_size(FIRST_LOOK) << state.looks).min(most);
        state.can_grow = state.fights < most;
        state.sample.grow(state.fights, &state.metrics, (index, &*compiled), test)?;
        let significance = test.significance.at_look(state.looks);
        state.measurements = state.sample.measure(&state.metrics, &own, &*compiled, significance);
        state.looks += 1;
        let is_open =
            |check| judge(test, check, |_| state.known(check)).verdict == Verdict::Undecided;
        state.needs_look = state.can_grow && state.own_checks.iter().copied().any(is_open);
        state.is_costly = state.fights >= least;
        if state.is_costly {
            break;
        }
    }
    if !state.is_in_a_group && !state.needs_look {
        state.sample = SequentialSample::default();
    }
    Ok(())
}

fn judge(
    test: SequentialTest<'_>,
    check: &TargetCheck,
    known: impl Fn(usize) -> Known,
) -> Judgement {
    Judgement::of(check, patience(test, check.matchups()), known)
}

/// Gives the fights after which a metric of these matchups is given up as undefined.
fn patience(test: SequentialTest<'_>, matchups: impl IntoIterator<Item = usize>) -> u64 {
    PATIENCE.max(test.scenario.most_fights(matchups)).min(test.max_fights)
}
