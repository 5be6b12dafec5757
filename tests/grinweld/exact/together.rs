//! Any two fighters: the chance of every state that the fight can be in, carried through one action at a time.

use std::collections::BTreeMap;

use super::{Exact, Expected, NEGLIGIBLE, add, amounts, steps};
use crate::fighters::SlotKind;
use crate::odds::{Action, Side, round};

/// Each pair is the hero's, then the foe's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// STR and NTL, which steal moves.
    stats: [[i64; 2]; 2],
    health: [i64; 2],
    /// Health removed by slots this round, as far as the side's gems care.
    removed: [i64; 2],
    has_landed: [bool; 2],
}

type States = BTreeMap<State, f64>;

pub fn solve(sides: &[Side; 2], max_rounds: u32) -> Exact {
    let start = State {
        stats: sides.each_ref().map(|side| [side.str as i64, side.ntl as i64]),
        health: sides.each_ref().map(|side| side.health),
        removed: [0; 2],
        has_landed: [false; 2],
    };
    let turns = sides.each_ref().map(steps);
    let mut states = States::from([(start, 1.0)]);
    let mut exact = Exact::default();
    for round in 1..=u64::from(max_rounds) {
        for (actor, turn) in turns.iter().enumerate() {
            for step in turn {
                states = take_step(&states, step, actor, &sides[actor], &mut exact.deeds[actor]);
            }
        }
        let mut going_on = States::new();
        for (mut state, chance) in states {
            for (actor, side) in sides.iter().enumerate() {
                exact.deeds[actor].damage += chance * state.end_round(actor, side) as f64;
            }
            match state.health {
                [left, 0] => {
                    add(&mut exact.wins, round, chance);
                    add(&mut exact.health_left, left as u64, chance);
                }
                [0, _] => add(&mut exact.losses, round, chance),
                _ => *going_on.entry(state).or_default() += chance,
            }
        }
        states = going_on;
        if round == u64::from(max_rounds) {
            exact.timeout = states.values().sum();
        } else if states.values().sum::<f64>() < NEGLIGIBLE {
            break;
        }
    }
    exact
}

fn take_step(
    states: &States,
    step: &[(f64, Action)],
    actor: usize,
    side: &Side,
    deeds: &mut Expected,
) -> States {
    let mut next = States::new();
    let mut reach = |state: State, chance: f64| {
        if chance > 0.0 {
            *next.entry(state).or_default() += chance;
        }
    };
    let lands: f64 = step.iter().map(|(chance, action)| chance * action.hit).sum();
    for (&state, &chance) in states {
        reach(state, if state.is_over() { chance } else { chance * (1.0 - lands) });
    }
    for (taken, action) in step {
        let mut by_stats = BTreeMap::new();
        for (state, chance) in states.iter().filter(|(state, _)| !state.is_over()) {
            let [str, ntl] = state.stats[actor];
            let (sizes, swings) = by_stats
                .entry([str, ntl])
                .or_insert_with(|| (amounts(action, str as f64, ntl as f64), 0.0));
            *swings += chance * taken;
            for (&amount, share) in &*sizes {
                let chance = chance * taken * action.hit * share;
                let mut after = *state;
                deeds.damage += chance * after.land(actor, side, action, amount as i64) as f64;
                if after.is_over() && !state.has_landed[actor] {
                    deeds.one_shots += chance;
                }
                reach(after, chance);
            }
        }
        if action.kind != SlotKind::Heal {
            by_stats.values().for_each(|(sizes, swings)| deeds.swing(*swings, action, sizes));
        }
    }
    next
}

impl State {
    fn is_over(&self) -> bool {
        self.health.contains(&0)
    }

    /// Returns the health removed.
    fn land(&mut self, actor: usize, side: &Side, action: &Action, amount: i64) -> i64 {
        if action.kind == SlotKind::Heal {
            self.heal(actor, side, amount);
            return 0;
        }
        let removed = self.wound(1 - actor, amount);
        self.heal(actor, side, round(action.drain * removed as f64));
        self.has_landed[actor] = true;
        if side.lifesteal > 0.0 {
            self.removed[actor] += removed;
        } else if side.has_gem_effects() {
            self.removed[actor] = 1;
        }
        removed
    }

    /// Returns the health removed by bonus damage.
    fn end_round(&mut self, actor: usize, side: &Side) -> i64 {
        let removed = std::mem::take(&mut self.removed[actor]);
        if removed == 0 || self.health[actor] == 0 {
            return 0;
        }
        self.heal(actor, side, round(side.lifesteal * removed as f64));
        for stat in 0..2 {
            let stolen = (side.steal as i64).min(self.stats[1 - actor][stat] - 1);
            self.stats[1 - actor][stat] -= stolen;
            self.stats[actor][stat] += stolen;
        }
        self.wound(1 - actor, side.bonus_damage)
    }

    fn wound(&mut self, target: usize, damage: i64) -> i64 {
        let removed = damage.min(self.health[target]);
        self.health[target] -= removed;
        removed
    }

    fn heal(&mut self, actor: usize, side: &Side, amount: i64) {
        self.health[actor] = side.health.min(self.health[actor].saturating_add(amount));
    }
}
