//! A twin's fights, kept so that every metric of the product can be judged by them.

use std::collections::BTreeMap;

use fightlab::{Distribution, MatchupResult};

use super::distribution::{disagreements_with_values, errors_between, errors_from_chance};
use super::ratio::Ratio;
use super::{TOLERANCE, derived, metric, same_number};

/// The product's default for the fights that its damage histograms rest on.
const DAMAGE_FIGHTS: u64 = 65_536;

/// How a fight ended for the hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The foe died.
    Win,
    /// The hero died.
    Loss,
    /// Both sides fell, or the rules called it even.
    Draw,
    /// The last round ended.
    Timeout,
}

impl Outcome {
    /// From how a twin's fight stood at its end.
    pub fn of(hero_health: i64, foes_are_dead: bool) -> Self {
        match (hero_health, foes_are_dead) {
            (_, true) => Self::Win,
            (0, _) => Self::Loss,
            _ => Self::Timeout,
        }
    }
}

/// One fight of a twin.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
    /// How it ended.
    pub outcome: Outcome,
    /// The rounds begun.
    pub rounds: u64,
    /// The health of the hero's side at the end.
    pub health_left: u64,
    /// The health of the foe's side at the end, and its maximum.
    pub foe_health: [u64; 2],
    /// The heroes that stand at the end, then the foes.
    pub survivors: [u64; 2],
    /// The hero's, then the foe's.
    pub deeds: [Deeds; 2],
}

/// What one side did in a fight.
#[derive(Clone, Copy, Debug)]
pub struct Deeds {
    /// Blows tried.
    pub attempts: u64,
    /// Blows landed.
    pub hits: u64,
    /// Crits among those.
    pub crits: u64,
    /// Health removed.
    pub damage: u64,
}

impl Figures {
    /// 1 for a win, or else 0.
    pub fn wins(&self) -> u64 {
        u64::from(self.outcome == Outcome::Win)
    }

    fn losses(&self) -> u64 {
        u64::from(self.outcome == Outcome::Loss)
    }

    fn timeouts(&self) -> u64 {
        u64::from(self.outcome == Outcome::Timeout)
    }
}

/// A fight's share of a metric's numerator and denominator.
type Terms = fn(&Figures) -> (u64, u64);

const HEALTH_LEFT: &str = "health_left_mean";

/// Judged upside down, since wins may be rare and a rare count makes a poor denominator.
const ROUNDS_PER_KILL: &str = "rounds_per_kill";

const HEALTH_AT_TIMEOUT: &str = "timeout_health_left_mean";

/// The exact solver does not give these, so the twin judges them there too.
const UNSOLVED: [&str; 5] = [
    "foe_health_left_mean",
    HEALTH_AT_TIMEOUT,
    "timeout_foe_health_left_mean",
    "hero_damage_per_fight_mean",
    "foe_damage_per_fight_mean",
];

/// `tests/cli/actions.rs` holds these against every single fight, in every game.
const DEVIATIONS: [&str; 2] = ["hero_damage_per_fight_sd", "foe_damage_per_fight_sd"];

const COMMON: [(&str, Terms); 18] = [
    (UNSOLVED[0], |fight| fight.foe_health.map(|health| health * fight.losses()).into()),
    (UNSOLVED[1], |fight| (fight.health_left * fight.timeouts(), fight.timeouts())),
    (UNSOLVED[2], |fight| fight.foe_health.map(|health| health * fight.timeouts()).into()),
    (UNSOLVED[3], |fight| (fight.deeds[0].damage, 1)),
    (UNSOLVED[4], |fight| (fight.deeds[1].damage, 1)),
    ("ttk_mean", |fight| (fight.rounds * fight.wins(), fight.wins())),
    ("ttd_mean", |fight| (fight.rounds * fight.losses(), fight.losses())),
    ("rounds_mean", |fight| (fight.rounds, 1)),
    (ROUNDS_PER_KILL, |fight| (fight.wins(), fight.rounds)),
    (HEALTH_LEFT, |fight| (fight.health_left * fight.wins(), fight.wins())),
    ("hero_survivors_mean", |fight| (fight.survivors[0], 1)),
    ("foe_survivors_mean", |fight| (fight.survivors[1], 1)),
    ("hero_damage_per_round", |fight| (fight.deeds[0].damage, fight.rounds)),
    ("foe_damage_per_round", |fight| (fight.deeds[1].damage, fight.rounds)),
    ("hero_hit_rate", |fight| (fight.deeds[0].hits, fight.deeds[0].attempts)),
    ("foe_hit_rate", |fight| (fight.deeds[1].hits, fight.deeds[1].attempts)),
    ("hero_crit_rate", |fight| (fight.deeds[0].crits, fight.deeds[0].hits)),
    ("foe_crit_rate", |fight| (fight.deeds[1].crits, fight.deeds[1].hits)),
];

/// A twin's fights of one matchup.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    fights: u64,
    /// The common ones, then the game's own.
    ratios: Vec<(String, Ratio)>,
    empty: Vec<String>,
    rounds_of_wins: Vec<u64>,
    rounds_of_losses: Vec<u64>,
    rounds_of_draws: Vec<u64>,
    health_left: Vec<u64>,
    damage_per_hit: [Vec<u64>; 2],
    damage_per_fight: [Vec<u64>; 2],
}

impl Sample {
    /// No fights yet, of a hero with this maximum health.
    pub fn new(full_health: u64) -> Self {
        let scale = |name| match name {
            HEALTH_LEFT | HEALTH_AT_TIMEOUT => 1.0 / full_health as f64,
            _ => 1.0,
        };
        Self {
            ratios: COMMON.map(|(name, _)| (name.to_owned(), Ratio::new(scale(name)))).into(),
            ..Self::default()
        }
    }

    /// Declares a metric of the game's own: `scale` times a ratio of sums, whose terms come with each fight.
    pub fn expect_ratio(&mut self, name: &str, scale: f64) {
        self.ratios.push((name.to_owned(), Ratio::new(scale)));
    }

    /// Declares a metric that this matchup must leave empty.
    pub fn expect_empty(&mut self, name: &str) {
        self.empty.push(name.to_owned());
    }

    /// Records a landed blow of the fight in progress, before it is cut to the target's health. Side 0 is the hero.
    pub fn add_blow(&mut self, side: usize, size: u64) {
        if self.fights < DAMAGE_FIGHTS {
            self.damage_per_hit[side].push(size);
        }
    }

    /// Records a fight, with a numerator and a denominator for each [declared](Self::expect_ratio) ratio, in order.
    pub fn add(&mut self, fight: &Figures, own: impl IntoIterator<Item = (u64, u64)>) {
        for ((_, ratio), (amount, per)) in
            self.ratios.iter_mut().zip(COMMON.iter().map(|(_, of)| of(fight)).chain(own))
        {
            ratio.add(amount, per);
        }
        match fight.outcome {
            Outcome::Win => {
                self.rounds_of_wins.push(fight.rounds);
                self.health_left.push(fight.health_left);
            }
            Outcome::Loss => self.rounds_of_losses.push(fight.rounds),
            Outcome::Draw => self.rounds_of_draws.push(fight.rounds),
            Outcome::Timeout => {}
        }
        if self.fights < DAMAGE_FIGHTS {
            self.damage_per_fight
                .iter_mut()
                .zip(fight.deeds)
                .for_each(|(values, deeds)| values.push(deeds.damage));
        }
        self.fights += 1;
    }

    /// Everything on which the product, over as many fights, differs from these by more than chance.
    /// A metric that nothing here can judge is a disagreement too.
    pub fn disagreements(&self, result: &MatchupResult) -> Vec<String> {
        let mut found = self.inconsistencies(result);
        let fights = self.fights as f64;
        for (name, count) in self.outcomes() {
            let (rate, expected) = (metric(result, name), count / fights);
            let errors = errors_between(((rate * fights).round(), fights), (count, fights));
            if errors > TOLERANCE {
                found
                    .push(format!("{name} is {rate}, {errors:.1} standard errors from {expected}"));
            }
        }
        for (name, ratio) in &self.ratios {
            let verdict = ratio.judge(as_judged(name, result.metric(name)), None);
            found.extend(verdict.err().map(|fault| format!("{name} {fault}")));
        }
        found.extend(self.misplaced_percentiles(result));
        for (which, values) in [
            (Distribution::RoundsOfWins, &self.rounds_of_wins),
            (Distribution::RoundsOfLosses, &self.rounds_of_losses),
            (Distribution::RoundsOfDraws, &self.rounds_of_draws),
            (Distribution::HealthLeft, &self.health_left),
            (Distribution::HeroDamagePerHit, &self.damage_per_hit[0]),
            (Distribution::FoeDamagePerHit, &self.damage_per_hit[1]),
            (Distribution::HeroDamagePerFight, &self.damage_per_fight[0]),
            (Distribution::FoeDamagePerFight, &self.damage_per_fight[1]),
        ] {
            found.extend(disagreements_with_values(result, which, values));
        }
        found
    }

    /// Every metric on which the product differs from its `exact` value; one that `exact` lacks must be empty.
    /// These fights, as many as the product's, supply only the standard errors.
    pub fn disagreements_with_exact(
        &self,
        result: &MatchupResult,
        exact: &BTreeMap<String, f64>,
    ) -> Vec<String> {
        let mut found = self.inconsistencies(result);
        let fights = self.fights as f64;
        for (name, _) in self.outcomes() {
            let (rate, chance) = (metric(result, name), exact[name]);
            let errors = errors_from_chance((rate * fights).round(), fights, chance);
            if errors > TOLERANCE {
                found.push(format!("{name} is {rate}, {errors:.1} standard errors from {chance}"));
            }
        }
        for (name, ratio) in &self.ratios {
            let verdict = match (result.metric(name), exact.get(name).copied()) {
                (value, None) if UNSOLVED.contains(&name.as_str()) => ratio.judge(value, None),
                (None, None) => Ok(()),
                (Some(value), None) => Err(format!("is {value}, not empty")),
                (Some(value), Some(0.0)) if value != 0.0 => Err(format!("is {value}, not 0")),
                (value, exact) => ratio.judge(as_judged(name, value), as_judged(name, exact)),
            };
            found.extend(verdict.err().map(|fault| format!("{name} {fault}")));
        }
        found
    }

    fn outcomes(&self) -> [(&'static str, f64); 4] {
        let [wins, losses, draws] =
            [&self.rounds_of_wins, &self.rounds_of_losses, &self.rounds_of_draws]
                .map(|rounds| rounds.len() as f64);
        [
            ("win_rate", wins),
            ("loss_rate", losses),
            ("draw_rate", draws),
            ("timeout_rate", self.fights as f64 - wins - losses - draws),
        ]
    }

    /// Faults that no luck explains.
    fn inconsistencies(&self, result: &MatchupResult) -> Vec<String> {
        let mut expected = derived::metrics(result, self.fights);
        expected.extend(self.empty.iter().map(|name| (name.as_str(), None)));
        let mut found = Vec::new();
        for &(name, value) in &expected {
            match (result.metric(name), value) {
                (None, None) => {}
                (Some(observed), Some(value)) if same_number(observed, value) => {}
                (observed, _) => found.push(format!("{name} is {observed:?}, not {value:?}")),
            }
        }
        for (name, _) in result.metrics() {
            if !expected.iter().any(|known| known.0 == name)
                && !DEVIATIONS.contains(&name)
                && !self.ratios.iter().any(|known| known.0 == name)
            {
                found.push(format!("{name} has no oracle"));
            }
        }
        for (which, values) in [
            (Distribution::HealthLeft, metric(result, "wins") as u64),
            (Distribution::HeroDamagePerFight, self.fights.min(DAMAGE_FIGHTS)),
            (Distribution::FoeDamagePerFight, self.fights.min(DAMAGE_FIGHTS)),
        ] {
            let total: u64 = result.distribution(which).iter().map(|bin| bin.count).sum();
            if total != values {
                found.push(format!("{which:?} holds {total} values, not {values}"));
            }
        }
        found
    }

    /// A percentile of whole rounds has no standard error: it may hop to a neighbour by chance. What must agree is the
    /// share of wins that have come before its round, and by its end.
    fn misplaced_percentiles(&self, result: &MatchupResult) -> Vec<String> {
        let bins = result.distribution(Distribution::RoundsOfWins);
        let agrees_by = |round: f64| {
            let count: u64 =
                bins.iter().filter(|bin| bin.low as f64 <= round).map(|bin| bin.count).sum();
            let own = self.rounds_of_wins.iter().filter(|&&rounds| rounds as f64 <= round).count();
            let own = (own as f64, self.rounds_of_wins.len() as f64);
            errors_between((count as f64, metric(result, "wins")), own) <= TOLERANCE
        };
        let misplaced = derived::PERCENTILES.into_iter().filter_map(|(name, _)| {
            let round = result
                .metric(name)
                .filter(|&round| !(agrees_by(round - 1.0) && agrees_by(round)))?;
            Some(format!("{name} is {round}, where the shares of wins so far differ"))
        });
        misplaced.collect()
    }
}

fn as_judged(name: &str, value: Option<f64>) -> Option<f64> {
    if name == ROUNDS_PER_KILL { Some(value.map_or(0.0, f64::recip)) } else { value }
}
