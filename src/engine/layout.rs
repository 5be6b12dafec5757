//! The state of one fight, as a matchup declares it. A matchup pays only for the columns that it asks for.

use std::sync::Arc;

use super::{Counter, Health, Side};

/// One 32-bit value for each fight of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column(pub(super) usize);

/// The engine's own columns come first. Those from [`GENERATOR`] on stay with their fight from round to round.
pub(super) const ROUND_WORD: Column = Column(0);
pub(super) const GENERATOR: [Column; 4] = [Column(1), Column(2), Column(3), Column(4)];
pub(super) const HERO_HEALTH: Column = Column(5);

#[derive(Clone)]
pub(crate) struct Layout {
    /// What each column from [`HERO_HEALTH`] on holds when a fight starts. The foes' healths follow the hero's.
    pub(super) starts: Vec<i32>,
    pub(super) fighters: usize,
    /// The columns after the first foe's health that stay with their fight.
    pub(super) kept: Vec<Column>,
    /// For each side that heals, the low and high 31 bits of all the health that it has regained.
    pub(super) regained: [Option<[Column; 2]>; 2],
    pub(super) largest_blow: [u32; 2],
    damage_per_round: [u64; 2],
    pub(super) counters: usize,
    pub(super) win_scores: Vec<WinScore>,
    pub(super) stalemate: bool,
    /// Whether rolls are keyed by round, so that the generator steps. [`FightDice`](super::FightDice) turns it off.
    pub(super) rolls_by_round: bool,
}

/// A counter to which each won fight adds a function of one column.
#[derive(Clone)]
pub(super) struct WinScore {
    pub counter: Counter,
    pub column: Column,
    /// The scores of the lowest values, which in most games are all.
    known: Vec<u64>,
    score: Arc<dyn Fn(u64) -> u64 + Send + Sync>,
}

impl WinScore {
    const MOST_KNOWN: u64 = 1024;

    /// A lost fight, which leaves the hero no health, scores 0.
    #[inline(always)]
    pub fn of(&self, value: u64, hero_health: u64) -> u64 {
        let score = self.known.get(value as usize).copied().unwrap_or_else(|| (self.score)(value));
        score * u64::from(hero_health > 0)
    }
}

/// What a layout says of the largest values in its fights. Each pair is indexed by [`Side`].
pub(crate) struct Extremes {
    pub full_health: [u64; 2],
    pub can_heal: [bool; 2],
    /// A buff may make a blow larger than expected.
    pub expected_blow: [u64; 2],
    /// This is the damage that a side can deal in one round without a blow.
    pub damage_per_round: [u64; 2],
    /// Each counter that scores wins has the most that one win adds to it.
    pub best_scores: Vec<(Counter, u64)>,
}

impl Layout {
    /// Takes each fighter's health, from 1 to [`MAX_HEALTH`](super::MAX_HEALTH).
    pub fn new(hero_health: i32, foe_healths: &[i32]) -> Self {
        let starts = [&[hero_health], foe_healths].concat();
        let fighters = starts.len();
        Self {
            starts,
            fighters,
            kept: (2..fighters).map(|fighter| Column(HERO_HEALTH.0 + fighter)).collect(),
            regained: [None; 2],
            largest_blow: [0; 2],
            damage_per_round: [0; 2],
            counters: 0,
            win_scores: Vec::new(),
            stalemate: false,
            rolls_by_round: true,
        }
    }

    /// The health of a fighter: 0 is the hero, then the foes. A game keeps it from 0 to full. After each round, a
    /// fight is lost if the hero's is 0, else won if every foe's is.
    pub fn health(&self, fighter: usize) -> Column {
        Column(HERO_HEALTH.0 + fighter)
    }

    /// The same column, with what it takes to hurt and heal the fighter.
    #[inline(always)]
    pub fn health_of(&self, fighter: usize) -> Health {
        let side = if fighter == 0 { Side::Hero } else { Side::Foe };
        Health { side, column: self.health(fighter), full: self.starts[fighter] }
    }

    pub fn add_column(&mut self, start: i32) -> Column {
        let column = self.add_scratch(start);
        self.kept.push(column);
        column
    }

    /// A column that does not follow its fight into the next round, and so costs nothing when a fight ends.
    pub fn add_scratch(&mut self, start: i32) -> Column {
        self.starts.push(start);
        Column(self.columns() - 1)
    }

    pub fn add_counter(&mut self) -> Counter {
        self.counters += 1;
        Counter(self.counters - 1)
    }

    /// Sums a function of a column's last value over the won fights. The column must never be negative.
    pub fn score_wins(
        &mut self,
        column: Column,
        score: impl Fn(u64) -> u64 + Send + Sync + 'static,
    ) -> Counter {
        let start = self.starts[column.0 - HERO_HEALTH.0] as u64;
        let known = (0..=WinScore::MOST_KNOWN.min(start)).map(&score).collect();
        let counter = self.add_counter();
        self.win_scores.push(WinScore { counter, column, known, score: Arc::new(score) });
        counter
    }

    /// Must be called for each side that [`Wave::heal`](super::Wave::heal) is to heal.
    pub fn allow_healing(&mut self, side: Side) {
        if self.regained[side as usize].is_none() {
            self.regained[side as usize] = Some([self.add_column(0), self.add_column(0)]);
        }
    }

    /// Declares that a side can land a blow of this size, however rarely. A shard's checksum of the dice includes it.
    pub fn expect_blow(&mut self, side: Side, largest: u32) {
        self.largest_blow[side as usize] = self.largest_blow[side as usize].max(largest);
    }

    /// Declares that a side can deal this much more in a round without a blow, however rarely.
    pub fn expect_damage(&mut self, side: Side, per_round: i32) {
        self.damage_per_round[side as usize] += u64::from(per_round.cast_unsigned());
    }

    /// Promises that no health, hit rate or counter can ever change, so that one round stands for all of them.
    pub fn declare_stalemate(&mut self) {
        self.stalemate = true;
    }

    /// How many columns stay with a fight, besides a duel's two healths.
    #[cfg(test)]
    pub fn further_state(&self) -> usize {
        self.kept.len()
    }

    pub(super) fn extremes(&self) -> Extremes {
        let best =
            |score: &WinScore| (score.counter, score.known.iter().copied().fold(0, u64::max));
        Extremes {
            full_health: self.full_health_by_side(),
            can_heal: self.regained.map(|columns| columns.is_some()),
            expected_blow: self.largest_blow.map(u64::from),
            damage_per_round: self.damage_per_round,
            best_scores: self.win_scores.iter().map(best).collect(),
        }
    }

    pub(super) fn columns(&self) -> usize {
        HERO_HEALTH.0 + self.starts.len()
    }

    pub(super) fn full_healths(&self) -> impl Iterator<Item = u32> {
        self.starts[..self.fighters].iter().map(|health| health.cast_unsigned())
    }

    /// Columns and weights that, added to a side's full health, give all the health that it has lost: what is
    /// missing now, and what it regained on the way.
    pub(super) fn health_lost_terms(
        &self,
        side: Side,
    ) -> impl Iterator<Item = (Column, i64)> + Clone {
        let fighters = if side == Side::Hero { 0..1 } else { 1..self.fighters };
        let regained = self.regained[side as usize]
            .into_iter()
            .flat_map(|[low, high]| [(low, 1), (high, 1 << 31)]);
        fighters.map(|fighter| (self.health(fighter), -1)).chain(regained)
    }

    /// The health of each [`Side`] at the start.
    pub(super) fn full_health_by_side(&self) -> [u64; 2] {
        [
            self.full_healths().take(1).map(u64::from).sum(),
            self.full_healths().skip(1).map(u64::from).sum(),
        ]
    }
}
