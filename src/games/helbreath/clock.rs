//! Real time within rounds. A round ends with the hero's action, and holds all else that falls due until then.

use super::stats::FighterView;
use crate::engine::contract::InvalidValues;

/// Each side has at most three pools and an action.
const MOST_CLOCKS: usize = 8;

/// A run can be interrupted only between rounds, so a round has to be short.
const MOST_EVENTS_A_ROUND: f64 = 100_000.0;

/// The constants that give the period of each [`Pool`](super::compile::Pool)'s ticks.
pub(super) const INTERVALS: [&str; 3] = ["hp.interval_ms", "mp.interval_ms", "sp.interval_ms"];

/// Something that happens at each positive multiple of a period.
pub(super) struct Clock<T> {
    pub period_ms: u64,
    pub what: T,
}

/// One time at which a clock falls due.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    /// The first occurrence has number 1.
    pub number: u64,
    pub time_ms: u64,
}

/// Yields the events of one round in order. At equal times the earlier clock comes first.
pub(super) struct Schedule<'a, T> {
    clocks: &'a [Clock<T>],
    next: [Occurrence; MOST_CLOCKS],
    end_ms: u64,
}

impl<'a, T> Schedule<'a, T> {
    pub fn new(clocks: &'a [Clock<T>], round: u32, round_ms: u64) -> Self {
        let end_ms = u64::from(round) * round_ms;
        let mut next = [Occurrence { number: 0, time_ms: u64::MAX }; MOST_CLOCKS];
        for (next, clock) in next[..clocks.len()].iter_mut().zip(clocks) {
            let number = (end_ms - round_ms) / clock.period_ms + 1;
            *next = Occurrence { number, time_ms: number * clock.period_ms };
        }
        Self { clocks, next, end_ms }
    }
}

impl<'a, T> Iterator for Schedule<'a, T> {
    type Item = (&'a T, Occurrence);

    fn next(&mut self) -> Option<Self::Item> {
        let (clock, next) =
            self.clocks.iter().zip(&mut self.next).min_by_key(|(_, next)| next.time_ms)?;
        let occurrence = Some(*next).filter(|occurrence| occurrence.time_ms <= self.end_ms)?;
        next.number += 1;
        next.time_ms += clock.period_ms;
        Some((&clock.what, occurrence))
    }
}

pub(super) fn check([hero, foe]: [FighterView<'_>; 2]) -> Result<(), InvalidValues> {
    let round_ms = hero.get("attack_ms");
    let too_short = |period_ms: f64| round_ms > period_ms * MOST_EVENTS_A_ROUND;
    let (other, period_ms) = if too_short(foe.get("attack_ms")) {
        ("the foe's `attack_ms`".into(), foe.get("attack_ms"))
    } else if let Some(path) = INTERVALS.iter().find(|path| too_short(hero.constant(path))) {
        (format!("`constants.{path}`"), hero.constant(path))
    } else {
        return Ok(());
    };
    Err(InvalidValues {
        paths: vec!["attack_ms".into()],
        problem: format!("an `attack_ms` of {round_ms} is over 100,000 times {other}, {period_ms}"),
        remedy: format!(
            "that is the most that one round can hold; lower it to {} or less, or raise {other}",
            period_ms * MOST_EVENTS_A_ROUND
        ),
    })
}
