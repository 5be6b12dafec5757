//! The state of one fight, as a matchup declares it. A matchup pays only for the columns that it asks for.

use std::ops::Range;
use std::sync::Arc;

use super::{Counter, FightOutcome, Health, MAX_MEMBERS, Side};

/// One 32-bit value for each fight of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column(pub(super) usize);

/// The engine's own columns come first. [`Layout::lasting`] says which stay with their fight from round to round.
pub(super) const ROUND_WORD: Column = Column(0);
pub(super) const GENERATOR: [Column; 4] = [Column(1), Column(2), Column(3), Column(4)];
pub(super) const HERO_HEALTH: Column = Column(5);

#[derive(Clone)]
pub(crate) struct Layout {
    /// What each column from [`HERO_HEALTH`] on holds when a fight starts. The fighters' healths come first.
    pub(super) starts: Vec<i32>,
    heroes: usize,
    pub(super) fighters: usize,
    /// Each side's health at the start, as [`Self::new`] was given it.
    pub(super) start_health: [u64; 2],
    /// Each fighter whose maximum health differs from fight to fight has a column for it, and its highest value.
    maximums: Vec<Option<(Column, u32)>>,
    pub(super) ending: Option<Column>,
    /// Whether it is a duel that only damage can end, so that the lanes without a fight never have any health.
    pub(super) has_plain_endings: bool,
    /// The columns after the first two healths that stay with their fight.
    pub(super) kept: Vec<Column>,
    /// In an attempt, these are the game's columns that go into the next fight, and those that are read after a fight.
    carried: Vec<Column>,
    results: Vec<Column>,
    /// For each side that heals, the low 31 bits and the signed rest of all the health that it has regained.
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

    /// Takes each fight's last value, and the code of its outcome.
    pub fn sum(&self, values: &[i32], outcomes: &[i32]) -> u128 {
        let score = |(&value, &code): (&i32, &i32)| {
            let known = self.known.get(value as usize).copied();
            let score = known.unwrap_or_else(|| (self.score)(value as u64));
            u128::from(score * u64::from(code == FightOutcome::Win.code()))
        };
        values.iter().zip(outcomes).map(score).sum()
    }
}

/// What a layout says of the largest values in its fights. Each pair is indexed by [`Side`].
pub(crate) struct Extremes {
    pub members: [usize; 2],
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
    /// Takes each fighter's health, from 1 to [`MAX_HEALTH`](super::MAX_HEALTH). A side has from 1 to [`MAX_MEMBERS`].
    /// Fighters are numbered from 0, the heroes first and then the foes.
    pub fn new(hero_healths: &[i32], foe_healths: &[i32]) -> Self {
        let sides = [hero_healths, foe_healths];
        assert!(sides.iter().all(|side| (1..=MAX_MEMBERS).contains(&side.len())));
        let starts = sides.concat();
        let fighters = starts.len();
        Self {
            starts,
            heroes: hero_healths.len(),
            fighters,
            start_health: sides.map(|side| side.iter().map(|&health| health as u64).sum()),
            maximums: vec![None; fighters],
            ending: None,
            has_plain_endings: fighters == 2,
            kept: (2..fighters).map(|fighter| Column(HERO_HEALTH.0 + fighter)).collect(),
            carried: Vec::new(),
            results: Vec::new(),
            regained: [None; 2],
            largest_blow: [0; 2],
            damage_per_round: [0; 2],
            counters: 0,
            win_scores: Vec::new(),
            stalemate: false,
            rolls_by_round: true,
        }
    }

    /// The numbers of a side's fighters.
    #[inline(always)]
    pub fn members(&self, side: Side) -> Range<usize> {
        match side {
            Side::Hero => 0..self.heroes,
            Side::Foe => self.heroes..self.fighters,
        }
    }

    #[inline(always)]
    pub fn side_of(&self, fighter: usize) -> Side {
        if fighter < self.heroes { Side::Hero } else { Side::Foe }
    }

    /// Whether a side has several fighters. Then, and only then, the game must report what each fighter did, through
    /// [`Wave::add_to_member`](super::Wave::add_to_member).
    #[inline(always)]
    pub fn tallies_members(&self) -> bool {
        self.fighters > 2
    }

    /// The health of a fighter, which a game keeps from 0 to full. After each round, a fight is lost if every hero's
    /// is 0, else won if every foe's is. [`Self::allow_endings`] overrules that.
    pub fn health(&self, fighter: usize) -> Column {
        Column(HERO_HEALTH.0 + fighter)
    }

    /// The same column, with what it takes to hurt and heal the fighter.
    #[inline(always)]
    pub fn health_of(&self, fighter: usize) -> Health {
        let side = self.side_of(fighter);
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

    /// In an attempt, the next fight starts with this column of [`Self::add_column`] as this one left it, and a death
    /// puts it back to its start. The heroes' healths and maximums are carried without asking.
    ///
    /// All the line-ups of an attempt must carry the same things, in the same order and with the same starts.
    pub fn carry(&mut self, column: Column) {
        self.carried.push(column);
    }

    /// Lets [`Fight::after_fight`](super::Fight::after_fight) read the last value of a column of [`Self::add_column`]
    /// that is not carried.
    pub fn keep_result(&mut self, column: Column) {
        self.results.push(column);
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
        let start = self.start(column) as u64;
        let known = (0..=WinScore::MOST_KNOWN.min(start)).map(&score).collect();
        let counter = self.add_counter();
        self.win_scores.push(WinScore { counter, column, known, score: Arc::new(score) });
        counter
    }

    /// Must be called for each side that [`Wave::heal`](super::Wave::heal) is to heal, or to revive.
    pub fn allow_healing(&mut self, side: Side) {
        if self.regained[side as usize].is_none() {
            self.regained[side as usize] = Some([self.add_column(0), self.add_column(0)]);
        }
    }

    /// Must be called for each side whose health [`Wave::note_set_health`](super::Wave::note_set_health) is to set.
    pub fn allow_setting_health(&mut self, side: Side) {
        self.has_plain_endings = false;
        self.allow_healing(side);
    }

    /// Gives a fighter a column for its maximum health, which starts at the health given to [`Self::new`]. The game
    /// keeps it from 1 to `highest` and the health within it, and heals through [`Wave::heal`](super::Wave::heal),
    /// since [`Health`] knows only the fixed maximum. This also allows setting the side's health.
    pub fn vary_maximum(&mut self, fighter: usize, highest: i32) -> Column {
        self.allow_setting_health(self.side_of(fighter));
        let column = self.add_column(self.starts[fighter]);
        self.maximums[fighter] = Some((column, highest.cast_unsigned()));
        column
    }

    /// Gives the column in which a game ends a fight whatever the healths are, by writing
    /// [`FightOutcome::code`](super::FightOutcome::code) there. While it holds 0, the healths decide as usual, so a
    /// game in which both sides fall to a draw must write that. A timeout may be written only in the last round.
    pub fn allow_endings(&mut self) -> Column {
        self.has_plain_endings = false;
        let column = self.ending.unwrap_or_else(|| self.add_column(0));
        *self.ending.insert(column)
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
            members: Side::BOTH.map(|side| self.members(side).len()),
            full_health: self.full_health_by_side(),
            can_heal: self.regained.map(|columns| columns.is_some()),
            expected_blow: self.largest_blow.map(u64::from),
            damage_per_round: self.damage_per_round,
            best_scores: self.win_scores.iter().map(best).collect(),
        }
    }

    pub(super) fn start(&self, column: Column) -> i32 {
        self.starts[column.0 - HERO_HEALTH.0]
    }

    /// All that an attempt carries: each hero's health, then the maximums that vary, then the game's columns.
    pub(super) fn carried(&self) -> impl Iterator<Item = Column> {
        let heroes = self.members(Side::Hero);
        let maximums = heroes.clone().filter_map(|hero| self.maximum(hero));
        heroes.map(|hero| self.health(hero)).chain(maximums).chain(self.carried.iter().copied())
    }

    /// The columns whose last values an attempt needs.
    pub(super) fn finals(&self) -> impl Iterator<Item = Column> {
        let foes = self.members(Side::Foe).map(|foe| self.health(foe));
        let regained = self.regained.into_iter().flatten().flatten();
        let scored = self.win_scores.iter().map(|score| score.column);
        let others = self.ending.into_iter().chain(self.results.iter().copied());
        self.carried().chain(foes).chain(regained).chain(scored).chain(others)
    }

    pub(super) fn columns(&self) -> usize {
        HERO_HEALTH.0 + self.starts.len()
    }

    /// A wave whose fights must be known by their numbers has those in a column after the layout's.
    pub(super) fn numbers(&self) -> Column {
        Column(self.columns())
    }

    /// Lists those of a wave's columns that stay with their fight, in order. It has so many in all.
    pub(super) fn lasting(&self, columns: usize) -> impl Iterator<Item = usize> {
        let kept = self.kept.iter().map(|column| column.0);
        // A generator that never steps is read only in its first two words.
        let words = GENERATOR[0].0..=GENERATOR[if self.rolls_by_round { 3 } else { 1 }].0;
        words.chain(HERO_HEALTH.0..HERO_HEALTH.0 + 2).chain(kept).chain(self.columns()..columns)
    }

    pub(super) fn full_healths(&self) -> impl Iterator<Item = u32> {
        self.starts[..self.fighters].iter().map(|health| health.cast_unsigned())
    }

    /// The column of a fighter's maximum health, if that varies.
    pub(super) fn maximum(&self, fighter: usize) -> Option<Column> {
        self.maximums[fighter].map(|(column, _)| column)
    }

    /// The highest that a fighter's maximum health can be.
    pub(super) fn highest_health(&self, fighter: usize) -> u64 {
        let fixed = self.starts[fighter].cast_unsigned();
        self.maximums[fighter].map_or(fixed, |(_, highest)| highest.max(fixed)).into()
    }

    /// The most health that each [`Side`] can have.
    pub(super) fn full_health_by_side(&self) -> [u64; 2] {
        Side::BOTH.map(|side| self.members(side).map(|it| self.highest_health(it)).sum())
    }
}
