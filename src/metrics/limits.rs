//! The most that one fight can add to each total. An interval must allow for it, since a fight that is too rare to have
//! been seen has shown no variance.

use std::collections::HashMap;
use std::iter::zip;

use crate::engine::contract::{CompiledMatchup, Total};
use crate::engine::{AttemptBounds, Extremes, Side, Tally};

/// They hold for a fight that is no longer than the longest of a tally, and for any attempt made of such fights.
pub(crate) struct FightLimits<'a> {
    tally: &'a Tally,
    /// A single fight has one, and an attempt has one for each line-up.
    line_ups: Vec<LineUpLimits<'a>>,
    attempt: Option<AttemptBounds<'a>>,
}

impl<'a> FightLimits<'a> {
    pub fn new(tally: &'a Tally, compiled: &'a dyn CompiledMatchup) -> Self {
        let attempt = compiled.attempt().zip(tally.attempts.as_deref());
        let line_ups = match attempt {
            None => vec![LineUpLimits::new(tally, compiled, tally.longest() as u32)],
            Some((attempt, seen)) => zip(&attempt.line_ups, &seen.line_ups)
                .map(|(line_up, seen)| {
                    // Nothing is known of a line-up that no attempt has met.
                    let longest = if seen.longest == 0 { tally.max_rounds } else { seen.longest };
                    LineUpLimits::new(tally, &*line_up.fight, longest)
                })
                .collect(),
        };
        Self { tally, line_ups, attempt: attempt.map(|(attempt, seen)| attempt.bounds(seen)) }
    }

    /// Bounds the size of a weighted sum of totals.
    pub(super) fn of_sum(&self, terms: &[(f64, Total)]) -> f64 {
        let (mut sum, mut of_a_kill) = (0.0, vec![0.0; self.line_ups.len()]);
        for &(weight, total) in terms {
            match total {
                Total::KillsOf(line_up) => of_a_kill[line_up] += weight.abs(),
                _ => sum += weight.abs() * self.of(total),
            }
        }
        // A fight is against one line-up, so their kills cannot all be at their most.
        sum + self.attempt.map_or(0.0, |attempt| attempt.sum(&of_a_kill))
    }

    pub(super) fn of(&self, total: Total) -> f64 {
        let Some(attempt) = self.attempt else { return self.line_ups[0].of(total) };
        let each =
            |of: &dyn Fn(&LineUpLimits<'_>) -> f64| Vec::from_iter(self.line_ups.iter().map(of));
        let (of_fights, rounds) = (each(&|it| it.of(total)), each(&|it| it.longest.into()));
        let at_the_usual_pace = || at_the_usual_pace(total, self.tally, attempt.rounds(&rounds));
        match total {
            Total::Fights | Total::Wins | Total::Losses | Total::Draws | Total::Timeouts => 1.0,
            Total::Survivors(_)
            | Total::HealthLeft
            | Total::FullHealthOfWins
            | Total::HealthAfter(..)
            | Total::FullHealthAfter(..) => of_fights.into_iter().fold(0.0, f64::max),
            Total::Rounds | Total::RoundsOfWins | Total::RoundsOfLosses => attempt.rounds(&rounds),
            Total::Attempts(_) | Total::Hits(_) | Total::Crits(_) | Total::Counter(_) => {
                at_the_usual_pace().max(attempt.sum(&each(&|it| it.proven(total))))
            }
            Total::Damage(_) | Total::Kills | Total::KillsOf(_) => attempt.sum(&of_fights),
            Total::Deaths => attempt.deaths,
            Total::Nanoseconds | Total::NanosecondsOfWins => attempt.seconds(&rounds) * 1e9,
            Total::NanosecondsOfRest => attempt.seconds_of_rest(&rounds) * 1e9,
        }
    }
}

/// The limits of one fight.
struct LineUpLimits<'a> {
    tally: &'a Tally,
    longest: u32,
    extremes: Extremes,
    proven: HashMap<Total, f64>,
}

impl<'a> LineUpLimits<'a> {
    fn new(tally: &'a Tally, compiled: &dyn CompiledMatchup, longest: u32) -> Self {
        let (extremes, mut proven) =
            (compiled.simulation().extremes(), compiled.most_added(longest));
        for &(counter, score) in &extremes.best_scores {
            proven.insert(Total::Counter(counter), score as f64);
        }
        Self { tally, longest, extremes, proven }
    }

    fn of(&self, total: Total) -> f64 {
        let at_the_usual_pace = || at_the_usual_pace(total, self.tally, self.longest.into());
        match total {
            Total::Fights | Total::Wins | Total::Losses | Total::Draws | Total::Timeouts => 1.0,
            Total::Kills | Total::KillsOf(_) | Total::Deaths => 1.0,
            Total::Nanoseconds | Total::NanosecondsOfWins | Total::NanosecondsOfRest => 0.0,
            Total::Survivors(side) => self.extremes.members[side as usize] as f64,
            Total::HealthAfter(_, side) | Total::FullHealthAfter(_, side) => {
                self.extremes.full_health[side as usize] as f64
            }
            Total::Rounds => self.longest.into(),
            Total::RoundsOfWins | Total::RoundsOfLosses => self.tally.endings.len() as f64,
            Total::HealthLeft | Total::FullHealthOfWins => self.tally.full_health as f64,
            Total::Attempts(_) | Total::Hits(_) | Total::Crits(_) | Total::Counter(_) => {
                at_the_usual_pace().max(self.proven(total))
            }
            Total::Damage(side) => at_the_usual_pace().max(self.damage(side)),
        }
    }

    fn proven(&self, total: Total) -> f64 {
        self.proven.get(&total).copied().unwrap_or(0.0)
    }

    fn damage(&self, side: Side) -> f64 {
        let target = side.other() as usize;
        let health = self.extremes.full_health[target];
        match self.proven.get(&Total::Damage(side)) {
            Some(&most) if self.extremes.can_heal[target] => most,
            Some(&most) => most.min(health as f64),
            None => {
                let blow = with_room(self.extremes.expected_blow[side as usize]);
                let otherwise = self.extremes.damage_per_round[side as usize] as f64;
                (self.of(Total::Hits(side)) * blow + otherwise * f64::from(self.longest))
                    .min(with_room(health))
            }
        }
    }
}

fn at_the_usual_pace(total: Total, tally: &Tally, rounds: f64) -> f64 {
    let per_round = total.over(tally) as f64 / tally.rounds().max(1) as f64;
    (per_round * rounds).max(1.0)
}

/// Rounds up generously, to leave room for the buffs and the healing that a built-in game does not declare.
fn with_room(size: u64) -> f64 {
    (size + 1).next_power_of_two().max(128) as f64
}
