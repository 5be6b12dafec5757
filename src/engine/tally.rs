//! Integer totals of any number of fights. Merging is exact, so its order cannot change a result.

use std::iter::{Sum, repeat};

use serde::{Deserialize, Serialize};

use super::{ActionTally, AttemptTally, Histogram};

/// A side is all the heroes together, or all of their foes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    Hero,
    Foe,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Hero, Self::Foe];

    pub fn other(self) -> Self {
        match self {
            Self::Hero => Self::Foe,
            Self::Foe => Self::Hero,
        }
    }

    /// What this side is to one that takes itself for the hero's.
    pub(super) fn seen_from(self, own: Self) -> Self {
        if self == own { Self::Hero } else { Self::Foe }
    }
}

/// How a fight ended for the hero's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FightOutcome {
    Win = 1,
    Loss,
    Draw,
    Timeout,
}

/// A total of the game's own: an index into [`Tally::counters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counter(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    /// The wins, losses and draws of round `index + 1`, up to the last round that had any. Long attempts have
    /// [several rounds](Self::round_width) to an entry.
    pub endings: Vec<Endings>,
    /// Fights still going after round `max_rounds`.
    pub timeouts: u64,
    pub max_rounds: u32,
    /// The maximum health of the hero's side. Where that is rolled, this is the highest that it can be.
    pub full_health: u64,
    /// How far the rolled maximum lay below `full_health`, summed over the wins.
    pub full_health_shortfall: u128,
    /// The health of the hero's side after each win.
    pub health_left: Histogram,
    pub health_left_total: u128,
    /// What each side did, indexed by [`Side`].
    pub sides: [SideTally; 2],
    pub counters: Vec<u128>,
    pub actions: ActionTally,
    /// With this, each of the fights above is a whole attempt.
    pub attempts: Option<Box<AttemptTally>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Endings {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Sum for Endings {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            wins: sum.wins + more.wins,
            losses: sum.losses + more.losses,
            draws: sum.draws + more.draws,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SideTally {
    pub attempts: u128,
    pub hits: u128,
    pub crits: u128,
    /// Health removed from the other side.
    pub damage: u128,
    /// Each landed blow before it is cut to the target's health, in the first `damage_fights` fights.
    pub damage_per_hit: Histogram,
    /// Health removed in a whole fight, in the same fights.
    pub damage_per_fight: Histogram,
    /// The members that stood at the end, summed over all fights. A shard of an older release does not have it.
    pub survivors: Option<u128>,
    /// This is empty in a duel, and in a shard of an older release.
    pub members: Vec<MemberTally>,
    /// A shard of an older release does not have these.
    pub health: Option<HealthSums>,
}

impl SideTally {
    /// Adds what the engine reads of a member as its fights end.
    pub(super) fn add_member(&mut self, position: usize, totals: [(MemberTotal, u128); 3]) {
        for (total, sum) in totals {
            if total == MemberTotal::Survivals {
                *self.survivors.get_or_insert(0) += sum;
            }
            self.members.get_mut(position).into_iter().for_each(|it| it[total as usize] += sum);
        }
    }
}

/// Shards store it, so it may only gain optional keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HealthSums {
    /// This sums the square of the health that the side removed in each fight.
    pub squared_damage: u128,
    /// Each has the side's health as those fights ended, and its maximum. Only the foe's is summed after losses.
    pub after_losses: [u128; 2],
    pub after_timeouts: [u128; 2],
}

impl HealthSums {
    pub fn after(&self, outcome: FightOutcome) -> [u128; 2] {
        if outcome == FightOutcome::Loss { self.after_losses } else { self.after_timeouts }
    }

    pub(super) fn add_after(&mut self, outcome: FightOutcome, [left, full]: [u128; 2]) {
        let is_loss = outcome == FightOutcome::Loss;
        let sums = if is_loss { &mut self.after_losses } else { &mut self.after_timeouts };
        *sums = [sums[0] + left, sums[1] + full];
    }

    fn plus(self, other: Self) -> Self {
        let add =
            |one: [u128; 2], other: [u128; 2]| [0, 1].map(|it| one[it].saturating_add(other[it]));
        Self {
            squared_damage: self.squared_damage.saturating_add(other.squared_damage),
            after_losses: add(self.after_losses, other.after_losses),
            after_timeouts: add(self.after_timeouts, other.after_timeouts),
        }
    }
}

/// One fighter's sums over all fights, indexed by [`MemberTotal`].
pub(crate) type MemberTally = [u128; 6];

/// The engine reads the first three from the columns as a fight ends, and the game adds the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemberTotal {
    Survivals,
    HealthLeft,
    FullHealth,
    /// The health that it removed from the other side.
    DamageDealt,
    /// All the health that it lost, whoever removed it.
    DamageTaken,
    /// The health that it restored to anyone, itself included.
    Healing,
}

/// One fight's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FightRecord {
    pub fight: u64,
    pub outcome: FightOutcome,
    pub rounds: u64,
    /// These two are sums over the hero's side, as the fight ended.
    pub hero_health: u64,
    pub hero_full_health: u64,
    /// Health removed by each [`Side`].
    pub damage: [u64; 2],
}

impl Tally {
    pub fn side(&self, side: Side) -> &SideTally {
        &self.sides[side as usize]
    }

    /// Gives the sums of a tally that is being filled.
    pub(super) fn health_mut(&mut self, side: Side) -> &mut HealthSums {
        self.sides[side as usize].health.get_or_insert_default()
    }

    pub fn counter(&self, counter: Counter) -> u128 {
        self.counters[counter.0]
    }

    pub fn has(&self, counter: Counter) -> bool {
        counter.0 < self.counters.len()
    }

    pub fn wins(&self) -> u64 {
        self.endings.iter().map(|ended| ended.wins).sum()
    }

    pub fn losses(&self) -> u64 {
        self.endings.iter().map(|ended| ended.losses).sum()
    }

    pub fn draws(&self) -> u64 {
        self.endings.iter().map(|ended| ended.draws).sum()
    }

    pub fn fights(&self) -> u64 {
        self.wins() + self.losses() + self.draws() + self.timeouts
    }

    /// The rounds of the longest fight.
    pub fn longest(&self) -> u64 {
        match &self.attempts {
            Some(attempts) => attempts.longest,
            None if self.timeouts > 0 => self.max_rounds.into(),
            None => self.endings.len() as u64,
        }
    }

    /// How many rounds each entry of the endings covers. It is 1 unless an attempt had thousands.
    pub fn round_width(&self) -> u64 {
        self.attempts.as_ref().map_or(1, |attempts| 1 << attempts.width_log2())
    }

    /// The last round of each entry, from 1, with the fights that were won, lost and drawn in it.
    pub fn by_round(&self) -> impl Iterator<Item = (u64, Endings)> {
        let (width, longest) = (self.round_width(), self.longest());
        (1..).map(move |entry| (entry * width).min(longest)).zip(self.endings.iter().copied())
    }

    /// Lists the same with each entry's timeouts. Those of single fights all come in round `max_rounds`.
    pub fn by_round_with_timeouts(&self) -> Vec<(u64, Endings, u64)> {
        let timeouts = self.attempts.iter().flat_map(|it| &it.timeouts).copied().chain(repeat(0));
        let mut all = Vec::from_iter(
            self.by_round()
                .zip(timeouts)
                .map(|((round, ended), timeouts)| (round, ended, timeouts)),
        );
        if self.attempts.is_none() {
            let last = all.pop_if(|last| last.0 == u64::from(self.max_rounds));
            all.push((
                self.max_rounds.into(),
                last.map(|it| it.1).unwrap_or_default(),
                self.timeouts,
            ));
        }
        all
    }

    /// Finds the first round by whose end the number of wins is `enough`.
    pub fn first_round_when(&self, enough: impl Fn(u64) -> bool) -> Option<u64> {
        let mut wins = 0;
        self.by_round().find_map(|(round, ended)| {
            wins += ended.wins;
            enough(wins).then_some(round)
        })
    }

    /// The rounds played by all fights that ended in this way.
    pub fn rounds_of(&self, outcome: FightOutcome) -> u128 {
        if let Some(attempts) = &self.attempts {
            return attempts.rounds[outcome.index()];
        }
        let total = |count: fn(Endings) -> u64| {
            self.by_round().map(|(round, ended)| u128::from(round) * u128::from(count(ended))).sum()
        };
        match outcome {
            FightOutcome::Win => total(|ended| ended.wins),
            FightOutcome::Loss => total(|ended| ended.losses),
            FightOutcome::Draw => total(|ended| ended.draws),
            FightOutcome::Timeout => u128::from(self.timeouts) * u128::from(self.max_rounds),
        }
    }

    pub fn squared_rounds_of_wins(&self) -> u128 {
        let squares =
            self.by_round().map(|(round, it)| u128::from(round).pow(2) * u128::from(it.wins));
        self.attempts.as_ref().map_or_else(|| squares.sum(), |it| it.squared_rounds_of_wins)
    }

    pub fn rounds(&self) -> u128 {
        FightOutcome::ALL.into_iter().map(|outcome| self.rounds_of(outcome)).sum()
    }

    /// Adds other fights of the same matchup.
    pub fn merge(&mut self, other: &Self) {
        if let Some(attempts) = &mut self.attempts {
            attempts.merge(&mut self.endings, other);
        } else {
            self.endings.resize(self.endings.len().max(other.endings.len()), Endings::default());
            for (mine, &theirs) in self.endings.iter_mut().zip(&other.endings) {
                *mine = [*mine, theirs].into_iter().sum();
            }
        }
        self.actions.merge(&other.actions);
        self.timeouts += other.timeouts;
        self.full_health_shortfall += other.full_health_shortfall;
        self.health_left.merge(&other.health_left);
        self.health_left_total += other.health_left_total;
        for (mine, theirs) in self.sides.iter_mut().zip(&other.sides) {
            mine.attempts += theirs.attempts;
            mine.hits += theirs.hits;
            mine.crits += theirs.crits;
            mine.damage += theirs.damage;
            mine.damage_per_hit.merge(&theirs.damage_per_hit);
            mine.damage_per_fight.merge(&theirs.damage_per_fight);
            mine.survivors = mine.survivors.zip(theirs.survivors).map(|(a, b)| a + b);
            mine.health = mine.health.zip(theirs.health).map(|(a, b)| a.plus(b));
            mine.members.truncate(theirs.members.len());
            let totals = mine.members.as_flattened_mut().iter_mut();
            totals.zip(theirs.members.as_flattened()).for_each(|(mine, theirs)| *mine += theirs);
        }
        for (mine, theirs) in self.counters.iter_mut().zip(&other.counters) {
            *mine += theirs;
        }
    }
}
