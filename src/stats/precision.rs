//! When to look at a win rate that is wanted to a given precision.
//!
//! The schedule depends on the counts alone, so it is the same on any number of threads.

use crate::engine::contract::CompiledMatchup;
use crate::engine::{FightSettings, Interrupted, Runner, Tally};
use crate::metrics::Interval;
use crate::scenario::Settings;

/// Looks come at multiples of this. It is apart from the engine's batch, which is free to change without changing
/// a result.
const LOOK_FIGHTS: u64 = 1024;

/// Looks are at least this part of the fights so far apart, which keeps them few and bounds the overshoot.
const LEAST_GROWTH: u64 = 64;

/// Plays a matchup's fights: all of them, or with a precision as many as that takes.
pub(crate) fn play(
    runner: &Runner,
    compiled: &dyn CompiledMatchup,
    plan: FightSettings,
    settings: &Settings,
) -> Result<Tally, Interrupted> {
    let play = |fights| runner.tally(compiled.simulation(), plan, fights);
    let Some(precision) = settings.precision else {
        return play(0..settings.fights);
    };
    let mut tally = play(0..first_look(settings.fights))?;
    while let Some(look) = next_look(tally.wins(), tally.fights(), precision, settings.fights) {
        tally.merge(&play(tally.fights()..look)?);
    }
    Ok(tally)
}

/// Gives how many fights to have played at the first look.
pub(crate) fn first_look(limit: u64) -> u64 {
    LOOK_FIGHTS.min(limit)
}

/// Gives how many fights to have played at the next look, or `None` once the interval is narrow enough or the limit is met.
pub(crate) fn next_look(wins: u64, fights: u64, precision: f64, limit: u64) -> Option<u64> {
    let win_rate = Interval::of_share(wins, fights);
    if win_rate.margin() <= precision || fights >= limit {
        return None;
    }
    // Of the rates still plausible, the most lopsided needs the fewest fights, so leaping there skips no stop.
    let easiest_rate = win_rate.low.min(1.0 - win_rate.high);
    let (mut soonest, mut latest) =
        ((fights + fights / LEAST_GROWTH) / LOOK_FIGHTS + 1, limit.div_ceil(LOOK_FIGHTS));
    while soonest < latest {
        let middle = soonest.midpoint(latest);
        if Interval::wilson(easiest_rate, middle * LOOK_FIGHTS).margin() <= precision {
            latest = middle;
        } else {
            soonest = middle + 1;
        }
    }
    Some((soonest * LOOK_FIGHTS).min(limit))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::engine::MAX_FIGHTS;

    fn looks(rate: f64, precision: f64, limit: u64) -> Vec<u64> {
        let next = |&fights: &u64| {
            next_look((rate * fights as f64).round() as u64, fights, precision, limit)
        };
        std::iter::successors(Some(first_look(limit)), next).collect()
    }

    #[test]
    fn it_stops_soon_after_the_interval_is_narrow_enough() {
        for rate in [0.0, 0.0001, 0.03, 0.5, 0.73, 1.0] {
            for precision in [0.01, 0.001, 0.000_01] {
                let looks = looks(rate, precision, MAX_FIGHTS);
                let last = *looks.last().unwrap();
                let margin_at = |fights: u64| {
                    Interval::of_share((rate * fights as f64).round() as u64, fights).margin()
                };
                assert!(margin_at(last) <= precision);
                let a_little_sooner = (last - last / 32).saturating_sub(LOOK_FIGHTS).max(1);
                assert!(
                    margin_at(a_little_sooner) > precision,
                    "{rate} to {precision} took {last}"
                );
                assert!(
                    looks.len() < 50 && looks.iter().all(|look| look % LOOK_FIGHTS == 0),
                    "{looks:?}"
                );
            }
        }
    }

    #[test]
    fn the_interval_still_covers_the_true_rate() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (rate, precision) in [(0.5, 0.012), (0.9, 0.007), (0.01, 0.002), (0.001, 0.001)] {
            let covered = (0..2000).filter(|_| {
                let (mut wins, mut fights, mut look) = (0, 0, Some(first_look(MAX_FIGHTS)));
                while let Some(end) = look {
                    wins += (fights..end).filter(|_| rng.random::<f64>() < rate).count() as u64;
                    fights = end;
                    look = next_look(wins, fights, precision, MAX_FIGHTS);
                }
                let interval = Interval::of_share(wins, fights);
                (interval.low..=interval.high).contains(&rate)
            });
            let percent = covered.count() as f64 / 20.0;
            assert!((93.0..=98.0).contains(&percent), "{rate} to {precision}: {percent}%");
        }
    }

    #[test]
    fn it_never_passes_the_limit() {
        assert_eq!(looks(0.5, 0.001, 10), [10]);
        assert_eq!(looks(0.5, 0.001, 5000), [1024, 5000]);
        assert_eq!(looks(0.5, 1e-300, MAX_FIGHTS), [1024, MAX_FIGHTS]);
    }
}
