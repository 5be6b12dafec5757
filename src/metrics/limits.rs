//! The most that one fight can add to each total. An interval must allow for it, since a fight that is too rare to have
//! been seen has shown no variance.

use std::collections::HashMap;

use crate::engine::contract::{CompiledMatchup, Total};
use crate::engine::{Extremes, Side, Tally};

/// They hold for a fight that is no longer than the longest of a tally.
pub(crate) struct FightLimits<'a> {
    tally: &'a Tally,
    longest: u32,
    extremes: Extremes,
    proven: HashMap<Total, f64>,
}

impl<'a> FightLimits<'a> {
    pub fn new(tally: &'a Tally, compiled: &dyn CompiledMatchup) -> Self {
        let longest =
            if tally.timeouts > 0 { tally.max_rounds } else { tally.endings.len() as u32 };
        let (extremes, mut proven) =
            (compiled.simulation().extremes(), compiled.most_added(longest));
        for &(counter, score) in &extremes.best_scores {
            proven.insert(Total::Counter(counter), score as f64);
        }
        Self { tally, longest, extremes, proven }
    }

    pub(super) fn of(&self, total: Total) -> f64 {
        match total {
            Total::Fights | Total::Wins | Total::Losses | Total::Draws | Total::Timeouts => 1.0,
            Total::Survivors(side) => self.extremes.members[side as usize] as f64,
            Total::Rounds => self.longest.into(),
            Total::RoundsOfWins | Total::RoundsOfLosses => self.tally.endings.len() as f64,
            Total::HealthLeft | Total::FullHealthOfWins => self.tally.full_health as f64,
            Total::Attempts(_) | Total::Hits(_) | Total::Crits(_) | Total::Counter(_) => {
                self.at_the_usual_pace(total).max(self.proven.get(&total).copied().unwrap_or(0.0))
            }
            Total::Damage(side) => self.at_the_usual_pace(total).max(self.damage(side)),
        }
    }

    fn at_the_usual_pace(&self, total: Total) -> f64 {
        let per_round = total.over(self.tally) as f64 / self.tally.rounds().max(1) as f64;
        (per_round * f64::from(self.longest)).max(1.0)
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

/// Rounds up generously, to leave room for the buffs and the healing that a built-in game does not declare.
fn with_room(size: u64) -> f64 {
    (size + 1).next_power_of_two().max(128) as f64
}
