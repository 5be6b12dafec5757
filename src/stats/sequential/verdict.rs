//! From the intervals of matchups to the verdict on one check.

use serde::Serialize;

use super::sample::Measurement;
use crate::metrics::Interval;
use crate::scenario::{Evidence, Scenario, TargetCheck};

/// No number of fights proves "never", so a bound counts as met to within this part of itself, or
/// of 1 if it is 0.
const RESOLUTION: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    Undecided,
}

/// The verdict on one check, with the evidence for it.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The interval of the number that the check bounds, or else why there is none.
    pub interval: Result<Interval, Undefined>,
    pub evidence: Option<Evidence>,
    /// The most fights that any of its matchups played.
    pub fights: u64,
    /// The matchups whose further fights could decide it.
    pub(super) in_doubt: Vec<usize>,
}

/// Why a check has no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefined {
    /// This matchup has no value for the metric. It `applies` if more fights could have given it one.
    Matchup { matchup: usize, applies: bool },
    /// A ratio or a step would divide by this group, which is not above 0.
    Divisor { group: usize },
}

/// A matchup's measurement and its fights.
pub(super) type Known = (Measurement, u64);

impl Judgement {
    /// An undefined number fails after `patience` fights. The evidence is left to [`Self::with_evidence`].
    pub(super) fn of(check: &TargetCheck, patience: u64, known: impl Fn(usize) -> Known) -> Self {
        let Some(members) = check.members(|matchup| known(matchup).0.interval) else {
            return Self::of_lacking(check, patience, known);
        };
        let fights = check.matchups().map(|matchup| known(matchup).1).max().unwrap_or(0);
        let groups = Vec::from_iter(members.iter().map(|it| check.aggregate().interval(it)));
        let Some(interval) = check.statistic.interval(&groups) else {
            let estimates = Vec::from_iter(groups.iter().map(|group| group.estimate));
            let [group, _] = check.statistic.compared(&estimates);
            // A divisor that stays at 0 is given up, but one that noise has carried below 0 is only undecided.
            let Interval { estimate, high, .. } = groups[group];
            let is_open = |&at: &usize| high > 0.0 && (estimate < 0.0 || known(at).1 < patience);
            let in_doubt = check.matchups().filter(is_open).collect();
            return Self::undefined(Undefined::Divisor { group }, fights, in_doubt);
        };
        let verdict = verdict(check, interval);
        let is_open = verdict == Verdict::Undecided;
        let in_doubt = if is_open { in_doubt(check, &members, &groups) } else { Vec::new() };
        Self { verdict, interval: Ok(interval), evidence: None, fights, in_doubt }
    }

    fn of_lacking(check: &TargetCheck, patience: u64, known: impl Fn(usize) -> Known) -> Self {
        let is_lacking = |&matchup: &usize| known(matchup).0.interval.is_none();
        let lacking: Vec<usize> = check.matchups().filter(is_lacking).collect();
        let is_hopeless =
            |&matchup: &usize| !known(matchup).0.applies || known(matchup).1 >= patience;
        let hopeless = lacking.iter().copied().find(is_hopeless);
        let matchup = hopeless.unwrap_or(lacking[0]);
        let (Measurement { applies, .. }, fights) = known(matchup);
        let in_doubt = if hopeless.is_some() { Vec::new() } else { lacking };
        Self::undefined(Undefined::Matchup { matchup, applies }, fights, in_doubt)
    }

    /// It fails once no further fights are to be played.
    fn undefined(why: Undefined, fights: u64, in_doubt: Vec<usize>) -> Self {
        let verdict = if in_doubt.is_empty() { Verdict::Fail } else { Verdict::Undecided };
        Self { verdict, interval: Err(why), evidence: None, fights, in_doubt }
    }

    pub(super) fn with_evidence(
        self,
        check: &TargetCheck,
        scenario: &Scenario,
        known: impl Fn(usize) -> Known,
    ) -> Self {
        let estimate = |matchup| Some(known(matchup).0.interval?.estimate);
        let evidence = check.evidence(estimate, |at| scenario.title(&scenario.matchups()[at]));
        Self { evidence, ..self }
    }
}

fn verdict(check: &TargetCheck, interval: Interval) -> Verdict {
    let (min, max) = check.band.ends();
    let slack = |bound: f64| RESOLUTION * if bound == 0.0 { 1.0 } else { bound.abs() };
    let is_inside = |value: f64| (min - slack(min)..=max + slack(max)).contains(&value);
    let is_met = is_inside(interval.low) && is_inside(interval.high);
    // A number that is known exactly may lie a rounding error past a bound that it sits on.
    let is_exact = interval.low == interval.high;
    if (interval.high < min || interval.low > max) && !(is_exact && is_met) {
        Verdict::Fail
    } else if is_met {
        Verdict::Pass
    } else {
        Verdict::Undecided
    }
}

/// Lists the matchups that could narrow the check's interval where it matters.
fn in_doubt(check: &TargetCheck, members: &[Vec<Interval>], groups: &[Interval]) -> Vec<usize> {
    let widen = |(low, high): (f64, f64), it: &Interval| (low.min(it.low), high.max(it.high));
    let all = groups.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
    let mut in_doubt = Vec::new();
    for ((group, members), &interval) in check.groups.iter().zip(members).zip(groups) {
        if check.statistic.depends_on(interval, all, check.band.ends().1) {
            let matters = |&(_, &member): &_| check.aggregate().depends_on(member, interval);
            in_doubt.extend(group.matchups.iter().zip(members).filter(matters).map(|it| *it.0));
        }
    }
    in_doubt
}
