//! Fighters who only wound: each side's progress is followed as if the other never struck back, and then weighted by the
//! chance that it is still alive.

use super::{Chances, Exact, Expected, NEGLIGIBLE, add, amounts, steps};
use crate::odds::{Action, Side};

pub fn solve(sides: &[Side; 2], max_rounds: u32) -> Exact {
    let (mut hero, mut foe) =
        (Progress::new(&sides[0], &sides[1]), Progress::new(&sides[1], &sides[0]));
    let mut exact = Exact::default();
    // What the hero has dealt when it dies, and the foe when it does.
    let (mut in_losses, mut in_wins) = (vec![0.0; hero.dealt.len()], vec![0.0; foe.dealt.len()]);
    for round in 1..=u64::from(max_rounds) {
        let kills = hero.take_turn(foe.unfinished());
        add(&mut exact.wins, round, kills * foe.unfinished());
        add_scaled(&mut in_wins, &foe.dealt, kills);

        let kills = foe.take_turn(hero.unfinished());
        add(&mut exact.losses, round, kills * hero.unfinished());
        add_scaled(&mut in_losses, &hero.dealt, kills);

        let going_on = hero.unfinished() * foe.unfinished();
        if round == u64::from(max_rounds) {
            exact.timeout = going_on;
        } else if going_on < NEGLIGIBLE {
            break;
        }
    }
    for (left, &chance) in (1..).zip(in_wins.iter().rev()) {
        add(&mut exact.health_left, left, chance);
    }
    if exact.timeout > 0.0 {
        add_scaled(&mut in_losses, &hero.dealt, foe.unfinished());
        add_scaled(&mut in_wins, &foe.dealt, hero.unfinished());
    }
    let damage =
        [(in_losses, &exact.wins), (in_wins, &exact.losses)].map(|(short_of_a_kill, kills)| {
            let mut damage = Chances::new();
            for (dealt, chance) in
                (0..).zip(short_of_a_kill.into_iter().chain([kills.values().sum()]))
            {
                add(&mut damage, dealt, chance);
            }
            damage
        });
    exact.deeds = [hero.expected(&damage[0]), foe.expected(&damage[1])];
    exact.damage_per_fight = Some(damage);
    exact
}

struct Progress {
    steps: Vec<Vec<Attempt>>,
    /// The chance of having removed each amount of health, short of all of it.
    dealt: Vec<f64>,
    one_shots: f64,
}

struct Attempt {
    chance: f64,
    action: Action,
    amounts: Chances,
    /// How often it is made in the average fight.
    swings: f64,
}

impl Progress {
    fn new(side: &Side, target: &Side) -> Self {
        let attempt = |(chance, action)| Attempt {
            chance,
            action,
            amounts: amounts(&action, side.str, side.ntl),
            swings: 0.0,
        };
        let mut dealt = vec![0.0; target.health as usize];
        dealt[0] = 1.0;
        let steps =
            steps(side).into_iter().map(|step| step.into_iter().map(attempt).collect()).collect();
        Self { steps, dealt, one_shots: 0.0 }
    }

    fn unfinished(&self) -> f64 {
        self.dealt.iter().sum()
    }

    /// Returns the chance of the kill coming in this turn, if the side lives to take it, as it does with chance `alive`.
    fn take_turn(&mut self, alive: f64) -> f64 {
        let health = self.dealt.len();
        let mut kills = 0.0;
        for step in &mut self.steps {
            // The chance that the target stands, with at most each health. Summed, not subtracted, so that never is 0.
            let mut at_most = vec![0.0; health + 1];
            for (left, chance) in self.dealt.iter().rev().enumerate() {
                at_most[left + 1] = at_most[left] + chance;
            }
            let lands: f64 = step.iter().map(|attempt| attempt.chance * attempt.action.hit).sum();
            let mut next: Vec<_> =
                self.dealt.iter().map(|chance| chance * (1.0 - lands).max(0.0)).collect();
            for attempt in step {
                attempt.swings += alive * attempt.chance * at_most[health];
                for (&blow, share) in &attempt.amounts {
                    let chance = attempt.chance * attempt.action.hit * share;
                    let blow = health.min(blow as usize);
                    add_scaled(&mut next[blow..], &self.dealt, chance);
                    kills += chance * at_most[blow];
                    if blow == health {
                        self.one_shots += alive * chance * self.dealt[0];
                    }
                }
            }
            self.dealt = next;
        }
        kills
    }

    fn expected(&self, damage: &Chances) -> Expected {
        let mut expected = Expected {
            damage: super::total(damage),
            one_shots: self.one_shots,
            ..Expected::default()
        };
        for attempt in self.steps.iter().flatten() {
            expected.swing(attempt.swings, &attempt.action, &attempt.amounts);
        }
        expected
    }
}

fn add_scaled(sums: &mut [f64], terms: &[f64], scale: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}
