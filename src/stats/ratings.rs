//! Ratings, tiers, counters and cycles from the scores of a round robin.
//!
//! A unit's rating is the Elo difference that its mean score against the whole field stands for. Where all meet all,
//! that orders them as a Bradley-Terry fit would, and the score's bounds give the rating's. Those are the means of the
//! matchups' bounds, which hold although the matchups share their luck.

use std::collections::VecDeque;

use serde::Serialize;

use crate::metrics::Interval;
use crate::scenario::Aggregate;

/// This is the rating of a unit that scores one half.
const EVEN_RATING: f64 = 1500.0;

/// A lead must be so many 95% margins wide to be a step of a cycle, since chance has many pairs to choose from.
const CLEAR_MARGINS: f64 = 2.0;

/// Units are referred to by their index in the scores.
#[derive(Debug, Serialize)]
pub(crate) struct Ratings {
    /// The best comes first.
    pub units: Vec<RatedUnit>,
    /// Each unit of a cycle beats the next, and the last beats the first. There is one for each set of units that all
    /// lead to each other so.
    pub cycles: Vec<Vec<usize>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RatedUnit {
    pub unit: usize,
    /// It counts from 1. A tier has the units whose interval reaches that of its best.
    pub tier: u64,
    pub rating: Interval,
    /// This is its mean score against the others.
    pub score: f64,
    /// This is who scores most against it, and how much.
    pub best_counter: (usize, f64),
    /// This is the index of the cycle of its set.
    pub cycle: Option<usize>,
}

impl Ratings {
    /// `scores[a][b]` is what `a` scores against `b`, and exactly one half against itself. There are at least two units.
    pub fn of(scores: &[Vec<Interval>]) -> Self {
        let (count, (cycles, cycle_of)) = (scores.len(), cycles(scores));
        // Its half against itself keeps the rating of an unbeaten unit finite.
        let elo = |score: f64| EVEN_RATING + 400.0 * libm::log10(score / (1.0 - score));
        let rate = |unit: usize| {
            let Interval { low, estimate, high } = Aggregate::Mean.interval(&scores[unit]);
            let others = || (0..count).filter(move |&other| other != unit);
            let counters = others().rev().map(|other| (other, scores[other][unit].estimate));
            RatedUnit {
                unit,
                tier: 1,
                rating: Interval { low: elo(low), estimate: elo(estimate), high: elo(high) },
                score: others().map(|it| scores[unit][it].estimate).sum::<f64>()
                    / (count - 1) as f64,
                best_counter: counters.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are two"),
                cycle: cycle_of[unit],
            }
        };
        let mut units = Vec::from_iter((0..count).map(rate));
        units.sort_by(|a, b| b.rating.estimate.total_cmp(&a.rating.estimate));
        let (mut tier, mut floor) = (0, f64::INFINITY);
        for unit in &mut units {
            if unit.rating.high < floor {
                (tier, floor) = (tier + 1, unit.rating.low);
            }
            unit.tier = tier;
        }
        Self { units, cycles }
    }
}

/// Gives a shortest cycle through the first unit of each set, and each unit's set.
fn cycles(scores: &[Vec<Interval>]) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let is_clear = |score: &Interval| score.estimate - CLEAR_MARGINS * score.margin() > 0.5;
    let beats = Vec::from_iter(scores.iter().map(|row| Vec::from_iter(row.iter().map(is_clear))));
    let (count, mut cycles) = (scores.len(), Vec::new());
    let mut cycle_of = vec![None; count];
    for first in 0..count {
        if cycle_of[first].is_some() {
            continue;
        }
        let beaten_by = search(first, count, |from, to| beats[from][to]);
        let Some(last) = beaten_by[first] else { continue };
        let back = std::iter::successors(Some(last), |&it| beaten_by[it].filter(|_| it != first));
        let mut cycle = Vec::from_iter(back);
        cycle.reverse();
        let beating = search(first, count, |from, to| beats[to][from]);
        for unit in (first..count).filter(|&it| beaten_by[it].and(beating[it]).is_some()) {
            cycle_of[unit] = Some(cycles.len());
        }
        cycles.push(cycle);
    }
    (cycles, cycle_of)
}

/// Searches breadth first among the units from `first` on, and gives the unit from which each was reached.
fn search(first: usize, count: usize, leads: impl Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
    let (mut reached_from, mut waiting) = (vec![None; count], VecDeque::from([first]));
    let mut unseen = Vec::from_iter(first..count);
    while let Some(from) = waiting.pop_front() {
        for to in unseen.extract_if(.., |to| leads(from, *to)) {
            reached_from[to] = Some(from);
            waiting.push_back(to);
        }
    }
    reached_from
}
