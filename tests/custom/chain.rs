//! An exact solver: the chance of every state of a fight, pushed through one step after another.

use std::collections::BTreeMap;

use fightlab::MatchupResult;

use crate::support::{assert_share, metric};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub health: [i32; 2],
    /// The game's own: who leads, or how long a poison lasts.
    pub extra: i32,
}

/// A landed blow's chance, size and whether it is critical. What their chances leave of 1 is a miss.
pub type Blows = Vec<(f64, i32, bool)>;

#[derive(Default)]
pub struct Chain {
    going: BTreeMap<State, f64>,
    wins: f64,
    /// The mean of the rounds, and of their square.
    rounds: [f64; 2],
    /// Each side's expected attempts, hits and crits.
    blows: [[f64; 3]; 2],
    /// The expected total of the game's counter, by side.
    pub counted: [f64; 2],
}

impl Chain {
    pub fn solve(starts: &[(State, f64)], mut round: impl FnMut(&mut Self)) -> Self {
        let mut chain = Self { going: starts.iter().copied().collect(), ..Self::default() };
        for number in 1.. {
            let going: f64 = chain.going.values().sum();
            if going < 1e-9 {
                break;
            }
            chain.rounds[0] += going;
            chain.rounds[1] += going * f64::from(2 * number - 1);
            round(&mut chain);
        }
        chain
    }

    /// `outcomes` gives the states that follow from one, each with its chance.
    pub fn step(&mut self, mut outcomes: impl FnMut(&mut Self, State, f64) -> Vec<(State, f64)>) {
        for (state, reached) in std::mem::take(&mut self.going) {
            for (next, chance) in outcomes(self, state, reached) {
                match next.health {
                    [_, ..=0] => self.wins += reached * chance,
                    [..=0, _] => {}
                    _ if reached * chance > 1e-16 => {
                        *self.going.entry(next).or_default() += reached * chance
                    }
                    _ => {}
                }
            }
        }
    }

    /// One attempt, in the states for which `blows` gives any. `on_hit` changes the extra.
    pub fn attack<'a>(
        &mut self,
        side: usize,
        blows: impl Fn(State) -> Option<&'a Blows>,
        on_hit: impl Fn(i32) -> i32,
    ) {
        self.step(|chain, state, reached| {
            let Some(blows) = blows(state) else { return vec![(state, 1.0)] };
            let mut outcomes = vec![(state, 1.0)];
            chain.blows[side][0] += reached;
            for &(chance, size, is_critical) in blows {
                let mut next = State { extra: on_hit(state.extra), ..state };
                next.health[1 - side] -= size;
                outcomes.push((next, chance));
                outcomes[0].1 -= chance;
                chain.blows[side][1] += reached * chance;
                chain.blows[side][2] += if is_critical { reached * chance } else { 0.0 };
            }
            outcomes
        });
    }

    pub fn spread_of_rounds(&self) -> f64 {
        (self.rounds[1] - self.rounds[0].powi(2)).sqrt()
    }

    /// Within five standard errors. The counter must vary by no more than `most_spread` a fight.
    #[track_caller]
    pub fn assert_fits(&self, result: &MatchupResult, counter: Option<(&str, f64)>) {
        let fights = metric(result, "fights");
        let assert_mean = |name: &str, mean: f64, spread: f64| {
            let found = metric(result, name);
            let allowed = 5.0 * spread / fights.sqrt() + 1e-7;
            assert!(
                (found - mean).abs() <= allowed,
                "{} vs {}: {name} is {found}, not {mean}",
                result.hero(),
                result.foe()
            );
        };
        assert_share(metric(result, "win_rate"), fights as u64, self.wins);
        assert_mean("rounds_mean", self.rounds[0], self.spread_of_rounds());
        for (side, owner) in ["hero", "foe"].into_iter().enumerate() {
            let [attempts, hits, crits] = self.blows[side];
            for (name, passes, trials) in [("hit", hits, attempts), ("crit", crits, hits)] {
                let share = passes / trials;
                assert_mean(
                    &format!("{owner}_{name}_rate"),
                    share,
                    ((share * (1.0 - share)).abs() / trials).sqrt(),
                );
            }
            if let Some((name, most_spread)) = counter {
                let spread = if self.counted[side] == 0.0 { 0.0 } else { most_spread };
                assert_mean(&format!("{owner}_{name}_per_fight"), self.counted[side], spread);
            }
        }
    }
}
