//! Real time within rounds. A round ends with the hero's action, and holds all else that falls due until then.

use super::formulas::HelbreathFormulas;
use super::stats::FighterView;
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::engine::contract::{Between, InvalidValues, OwnRest, Timing};

/// Each side has at most three pools and an action.
const MOST_CLOCKS: usize = 8;

/// A run can be interrupted only between rounds, so a round has to be short. So do a pause and a rest.
const MOST_EVENTS_A_ROUND: f64 = 100_000.0;

/// The constants that give the period of each [`Pool`](super::regeneration::Pool)'s ticks.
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

pub(super) fn timing(hero: FighterView<'_>) -> Timing {
    let own_rest = match longest_rest_ms(hero) {
        f64::INFINITY => OwnRest::Endless("the hero's HP tick can be 0".into()),
        milliseconds => OwnRest::AtMost(milliseconds / 1000.0),
    };
    Timing { round_seconds: Some(hero.get("attack_ms") / 1000.0), own_rest }
}

fn longest_rest_ms(hero: FighterView<'_>) -> f64 {
    let explanation = &mut Explanation::disabled();
    let mut formulas = HelbreathFormulas { attacker: hero, defender: hero, explanation };
    formulas.most_health_ticks() * hero.constant("hp.interval_ms")
}

pub(super) fn check_between(hero: FighterView<'_>, between: &Between) -> Result<(), InvalidValues> {
    let rests = between.rest_below > 0.0 && between.rest_per_second.is_none();
    let rest_ms = if rests { longest_rest_ms(hero) } else { 0.0 };
    let waits = [
        ("between.seconds", "a pause", between.seconds * 1000.0, "shorten the pause"),
        ("between.rest_below", "a rest", rest_ms, "give `rest_per_second`"),
    ];
    for (path, wait, milliseconds, remedy) in waits {
        let too_short =
            |interval: &&str| milliseconds > hero.constant(interval) * MOST_EVENTS_A_ROUND;
        if let Some(interval) = INTERVALS.into_iter().find(too_short) {
            let seconds = CompactNumber(milliseconds / 1000.0);
            return Err(InvalidValues {
                paths: vec![path.into()],
                problem: format!(
                    "{wait} of {seconds} seconds is over 100,000 times `constants.{interval}`"
                ),
                remedy: format!(
                    "that is the most ticks that it can hold; {remedy}, or raise the interval"
                ),
            });
        }
    }
    Ok(())
}
