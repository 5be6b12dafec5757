//! A duel's exact odds, by dynamic programming over both healths.
//!
//! Without heals, drains and end-of-round gems, neither health depends on the other and each is followed alone, which is
//! quick at healths of thousands. Otherwise every reachable state is followed, which suits healths of a few dozen.

mod apart;
mod together;

use std::collections::BTreeMap;

use super::fighters::{Duel, Foe, SlotKind};
use super::odds::{self, Action, LARGEST_BLOW, Side, Turn, round};

/// The solver stops once the chance that the fight goes on is below this.
const NEGLIGIBLE: f64 = 1e-13;

/// The chance of each whole value.
pub type Chances = BTreeMap<u64, f64>;

#[derive(Clone, Debug, Default)]
pub struct Exact {
    /// By the round in which the fight ends.
    pub wins: Chances,
    pub losses: Chances,
    pub timeout: f64,
    /// The chance of winning with each health.
    pub health_left: Chances,
    /// The hero's, then the foe's.
    pub deeds: [Expected; 2],
    /// The health that each side removes in a fight. Known only where the healths are independent.
    pub damage_per_fight: Option<[Chances; 2]>,
}

/// What one side does in the average fight.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub swings: f64,
    pub hits: f64,
    pub crits: f64,
    pub damage: f64,
    pub one_shots: f64,
    /// Landed blows by their uncut size.
    pub blows: Chances,
}

impl Exact {
    pub fn solve(duel: &Duel) -> Self {
        let sides = odds::sides(duel);
        let solve = if sides.iter().all(only_wounds) { apart::solve } else { together::solve };
        solve(&sides, duel.max_rounds)
    }

    /// Follows every state even where the healths are independent, to check one method by the other.
    pub fn solve_slowly(duel: &Duel) -> Self {
        together::solve(&odds::sides(duel), duel.max_rounds)
    }

    pub fn win_rate(&self) -> f64 {
        self.wins.values().sum()
    }

    /// Every metric that is a ratio of means, under the product's name. Those that are undefined are left out.
    pub fn metrics(&self, duel: &Duel) -> BTreeMap<String, f64> {
        let (wins, losses) = (self.win_rate(), self.losses.values().sum());
        let rounds =
            total(&self.wins) + total(&self.losses) + self.timeout * f64::from(duel.max_rounds);
        let mut metrics = BTreeMap::new();
        let mut ratio = |name: &str, amount: f64, per: f64| {
            if per > 0.0 {
                metrics.insert(name.to_owned(), amount / per);
            }
        };
        ratio("win_rate", wins, 1.0);
        ratio("loss_rate", losses, 1.0);
        ratio("draw_rate", 0.0, 1.0);
        ratio("timeout_rate", self.timeout, 1.0);
        ratio("hero_survivors_mean", wins + self.timeout, 1.0);
        ratio("foe_survivors_mean", losses + self.timeout, 1.0);
        ratio("rounds_mean", rounds, 1.0);
        ratio("rounds_per_kill", rounds, wins);
        ratio("ttk_mean", total(&self.wins), wins);
        ratio("ttk_seconds_mean", total(&self.wins) * duel.constants.round_seconds, wins);
        ratio("ttd_mean", total(&self.losses), losses);
        ratio("health_left_mean", total(&self.health_left) / f64::from(duel.hero.vit), wins);
        for (side, deeds) in ["hero", "foe"].into_iter().zip(&self.deeds) {
            ratio(&format!("{side}_damage_per_round"), deeds.damage, rounds);
            ratio(&format!("{side}_hit_rate"), deeds.hits, deeds.swings);
            ratio(&format!("{side}_crit_rate"), deeds.crits, deeds.hits);
        }
        if let Foe::Monster(monster) = &duel.foe {
            let hours = rounds * duel.constants.round_seconds / 3600.0;
            let gain = duel.constants.mastery.gain_chance;
            ratio("xp_per_hour", monster.xp * wins, hours);
            ratio("gold_per_hour", monster.gold * wins, hours);
            ratio("mastery_gains_per_hour", gain * wins, hours);
            ratio(
                "doublehit_gains_per_hour",
                gain * (wins - self.deeds[0].one_shots).max(0.0),
                hours,
            );
            for (name, chance) in &monster.drops {
                ratio(&format!("drops_per_hour.{name}"), chance * wins, hours);
            }
        }
        metrics
    }
}

fn total(chances: &Chances) -> f64 {
    chances.iter().map(|(&value, chance)| value as f64 * chance).sum()
}

fn add(chances: &mut Chances, value: u64, chance: f64) {
    if chance > 0.0 {
        *chances.entry(value).or_default() += chance;
    }
}

fn only_wounds(side: &Side) -> bool {
    let heals = |(_, action): &(f64, Action)| action.kind == SlotKind::Heal || action.drain > 0.0;
    !side.has_gem_effects() && !steps(side).iter().flatten().any(heals)
}

/// A turn as steps in order. In each, at most one action is taken, with the chance beside it.
fn steps(side: &Side) -> Vec<Vec<(f64, Action)>> {
    let mut steps: Vec<Vec<_>> = match &side.turn {
        Turn::Slots { slots, doublehit } => [1.0, *doublehit]
            .iter()
            .flat_map(|&chance| slots.iter().map(move |&slot| vec![(chance, slot)]))
            .collect(),
        &Turn::Strikes { melee, spell, spell_share, certain, one_more } => (0..=certain)
            .map(|strike| if strike < certain { 1.0 } else { one_more })
            .map(|chance| {
                vec![(chance * (1.0 - spell_share), melee), (chance * spell_share, spell)]
            })
            .collect(),
    };
    steps.iter_mut().for_each(|step| step.retain(|&(chance, _)| chance > 0.0));
    steps.retain(|step| !step.is_empty());
    steps
}

/// The sizes of an action that has landed, crits included.
fn amounts(action: &Action, str: f64, ntl: f64) -> Chances {
    let stat = if action.kind == SlotKind::Weapon { str } else { ntl };
    let (low, high) = (stat * action.low, stat * (action.low + action.span));
    let (first, last) = (round(low), round(high));
    assert!(last - first < 10_000_000, "too many sizes to list between {low} and {high}");
    let least = i64::from(action.kind != SlotKind::Heal);
    let mut amounts = Chances::new();
    for rolled in first..=last {
        let share = (high.min(rolled as f64 + 0.5) - low.max(rolled as f64 - 0.5)) / (high - low);
        let chance = if first == last { 1.0 } else { share };
        for (amount, odds) in
            [(rolled, 1.0 - action.crit), (round(rolled as f64 * action.crit_mult), action.crit)]
        {
            add(&mut amounts, amount.clamp(least, LARGEST_BLOW) as u64, chance * odds);
        }
    }
    amounts
}

impl Expected {
    /// Counts `swings` attempts at a blow, but not the health that they remove.
    fn swing(&mut self, swings: f64, action: &Action, amounts: &Chances) {
        let hits = swings * action.hit;
        self.swings += swings;
        self.hits += hits;
        self.crits += hits * action.crit;
        for (&blow, chance) in amounts {
            add(&mut self.blows, blow, hits * chance);
        }
    }
}
