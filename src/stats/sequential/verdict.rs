//! From the intervals of matchups to the verdict on one check.
//!
//! Matchups share their luck, so their errors do not cancel as independent ones would. A group's
//! bounds are therefore the means of its members' bounds, which hold however they are related.

use serde::Serialize;

use super::sample::Measurement;
use crate::scenario::{MatchupGroup, TargetCheck};
use crate::stats::interval::Interval;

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
    /// A spread's lowest group and its highest, each with its mean.
    pub extremes: Option<[(usize, f64); 2]>,
    /// The most fights that any of its matchups played.
    pub fights: u64,
    /// The matchups whose further fights could decide it.
    pub(super) in_doubt: Vec<usize>,
}

/// A matchup that has no value for the metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undefined {
    pub matchup: usize,
    /// Whether more fights could have given it one.
    pub applies: bool,
}

impl Judgement {
    /// `known` gives a matchup's measurement and its fights. An undefined metric fails after `patience`
    /// of them.
    pub(super) fn of(
        check: &TargetCheck,
        patience: u64,
        known: impl Fn(usize) -> (Measurement, u64),
    ) -> Self {
        let fights = check.matchups().map(|matchup| known(matchup).1).max().unwrap_or(0);
        let means =
            check.groups.iter().map(|group| mean(group, |matchup| known(matchup).0.interval));
        let Some(means) = means.collect::<Option<Vec<_>>>() else {
            let is_lacking = |&matchup: &usize| known(matchup).0.interval.is_none();
            let in_doubt: Vec<usize> = check.matchups().filter(is_lacking).collect();
            let is_hopeless =
                |&matchup: &usize| !known(matchup).0.applies || known(matchup).1 >= patience;
            let hopeless = in_doubt.iter().copied().find(is_hopeless);
            let matchup = hopeless.unwrap_or(in_doubt[0]);
            return Self {
                verdict: if hopeless.is_some() { Verdict::Fail } else { Verdict::Undecided },
                interval: Err(Undefined { matchup, applies: known(matchup).0.applies }),
                extremes: None,
                fights: known(matchup).1,
                in_doubt: if hopeless.is_some() { Vec::new() } else { in_doubt },
            };
        };
        let interval = if check.is_spread() { spread(&means) } else { means[0] };
        let verdict = verdict(check, interval);
        let in_doubt =
            if verdict == Verdict::Undecided { in_doubt(check, &means) } else { Vec::new() };
        let extremes = check.is_spread().then(|| {
            [extreme(&means, |mean| -mean.estimate), extreme(&means, |mean| mean.estimate)]
                .map(|group| (group, means[group].estimate))
        });
        Self { verdict, interval: Ok(interval), extremes, fights, in_doubt }
    }
}

fn mean(group: &MatchupGroup, of: impl Fn(usize) -> Option<Interval>) -> Option<Interval> {
    let mean = |end: fn(Interval) -> f64| group.mean(|matchup| of(matchup).map(end));
    Some(Interval {
        low: mean(|interval| interval.low)?,
        estimate: mean(|interval| interval.estimate)?,
        high: mean(|interval| interval.high)?,
    })
}

/// Finds the group for which `size` is largest.
fn extreme(means: &[Interval], size: fn(&Interval) -> f64) -> usize {
    (0..means.len()).max_by(|&a, &b| size(&means[a]).total_cmp(&size(&means[b]))).unwrap_or(0)
}

fn spread(means: &[Interval]) -> Interval {
    let most = |size: fn(&Interval) -> f64| size(&means[extreme(means, size)]);
    Interval {
        low: (most(|mean| mean.low) + most(|mean| -mean.high)).max(0.0),
        estimate: most(|mean| mean.estimate) + most(|mean| -mean.estimate),
        high: most(|mean| mean.high) + most(|mean| -mean.low),
    }
}

fn verdict(check: &TargetCheck, interval: Interval) -> Verdict {
    let (min, max) = check.band.ends();
    let slack = |bound: f64| RESOLUTION * if bound == 0.0 { 1.0 } else { bound.abs() };
    let is_inside = |value: f64| (min - slack(min)..=max + slack(max)).contains(&value);
    if interval.high < min || interval.low > max {
        Verdict::Fail
    } else if is_inside(interval.low) && is_inside(interval.high) {
        Verdict::Pass
    } else {
        Verdict::Undecided
    }
}

/// In a spread, only the groups that could be too far from another need more fights.
fn in_doubt(check: &TargetCheck, means: &[Interval]) -> Vec<usize> {
    let lowest = means[extreme(means, |mean| -mean.low)].low;
    let highest = means[extreme(means, |mean| mean.high)].high;
    let matters = |mean: &Interval| {
        !check.is_spread() || (mean.high - lowest).max(highest - mean.low) > check.band.ends().1
    };
    let groups = check.groups.iter().zip(means).filter(|(_, mean)| matters(mean));
    groups.flat_map(|(group, _)| group.matchups.iter().copied()).collect()
}
