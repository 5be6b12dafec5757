//! Real time within rounds. A round ends with the hero's action, and holds all else that falls due until then.

use super::stats::Stats;
use crate::engine::contract::InvalidValues;

/// Three pools and an action for each side.
const MOST_CLOCKS: usize = 8;

/// A run can be interrupted only between rounds, so a round has to be short.
const MOST_BEATS_A_ROUND: f64 = 100_000.0;

/// Something that happens at each positive multiple of a period.
pub(super) struct Clock<T> {
    pub period_ms: u64,
    pub what: T,
}

/// One of those times.
#[derive(Clone, Copy)]
pub(super) struct Beat {
    /// From 1.
    pub number: u64,
    pub time_ms: u64,
}

/// The beats of one round in order. At equal times the earlier clock comes first.
pub(super) struct Beats<'a, T> {
    clocks: &'a [Clock<T>],
    next: [Beat; MOST_CLOCKS],
    end_ms: u64,
}

impl<'a, T> Beats<'a, T> {
    pub fn new(clocks: &'a [Clock<T>], round: u32, round_ms: u64) -> Self {
        let end_ms = u64::from(round) * round_ms;
        let mut next = [Beat { number: 0, time_ms: u64::MAX }; MOST_CLOCKS];
        for (next, clock) in next[..clocks.len()].iter_mut().zip(clocks) {
            let number = (end_ms - round_ms) / clock.period_ms + 1;
            *next = Beat { number, time_ms: number * clock.period_ms };
        }
        Self { clocks, next, end_ms }
    }
}

impl<'a, T> Iterator for Beats<'a, T> {
    type Item = (&'a T, Beat);

    fn next(&mut self) -> Option<Self::Item> {
        let (clock, next) =
            self.clocks.iter().zip(&mut self.next).min_by_key(|(_, next)| next.time_ms)?;
        let beat = Some(*next).filter(|beat| beat.time_ms <= self.end_ms)?;
        *next = Beat { number: beat.number + 1, time_ms: beat.time_ms + clock.period_ms };
        Some((&clock.what, beat))
    }
}

pub(super) fn check([hero, foe]: [Stats<'_>; 2]) -> Result<(), InvalidValues> {
    let round_ms = hero.get("attack_ms");
    let too_short = |period_ms: f64| round_ms > period_ms * MOST_BEATS_A_ROUND;
    let intervals = ["hp.interval_ms", "mp.interval_ms", "sp.interval_ms"];
    let (other, period_ms) = if too_short(foe.get("attack_ms")) {
        ("the foe's `attack_ms`".into(), foe.get("attack_ms"))
    } else if let Some(path) = intervals.iter().find(|path| too_short(hero.constant(path))) {
        (format!("`constants.{path}`"), hero.constant(path))
    } else {
        return Ok(());
    };
    Err(InvalidValues {
        paths: vec!["attack_ms".into()],
        problem: format!("an `attack_ms` of {round_ms} is over 100,000 times {other}, {period_ms}"),
        remedy: format!(
            "that is the most that one round can hold; lower it to {} or less, or raise {other}",
            period_ms * MOST_BEATS_A_ROUND
        ),
    })
}
