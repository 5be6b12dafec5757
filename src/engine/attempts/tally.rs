//! What a tally of attempts holds besides that of single fights. Shards store it, so it may only gain optional keys.

use serde::{Deserialize, Serialize};

use crate::engine::{Endings, FightOutcome, Tally};

/// Longer attempts share their entries of [`Tally::endings`], so that memory does not grow with their length.
const MOST_ENDINGS: u64 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AttemptTally {
    /// The most rounds, fights and deaths of any attempt.
    pub longest: u64,
    pub most_fights: u32,
    pub most_deaths: u32,
    /// These go with [`Tally::endings`], since an attempt can time out after any number of rounds.
    pub timeouts: Vec<u64>,
    /// The rounds of all the attempts with each outcome, in the order of [`FightOutcome::ALL`].
    pub rounds: [u128; 4],
    pub squared_rounds_of_wins: u128,
    /// These three are 0 in a game without a clock.
    pub nanoseconds: u128,
    pub nanoseconds_of_wins: u128,
    pub nanoseconds_of_rest: u128,
    pub stages: Vec<StageTally>,
    pub line_ups: Vec<LineUpTally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StageTally {
    /// The attempts that came to this stage and to no later one.
    pub furthest: u64,
    /// The others are sums over this stage's fights.
    pub fights: u128,
    pub wins: u128,
    pub losses: u128,
    pub rounds: u128,
    /// These are the health with which the hero's side came, and its maximum.
    pub health: u128,
    pub full_health: u128,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LineUpTally {
    pub wins: u128,
    /// The rounds of its longest fight, or 0 if it has had none.
    pub longest: u32,
}

impl AttemptTally {
    pub fn kills(&self) -> u128 {
        self.stages.iter().map(|stage| stage.wins).sum()
    }

    pub fn deaths(&self) -> u128 {
        self.stages.iter().map(|stage| stage.losses).sum()
    }

    /// Each entry of the endings covers 2 to this power of rounds.
    #[inline(always)]
    pub fn width_log2(&self) -> u32 {
        self.longest.div_ceil(MOST_ENDINGS).next_power_of_two().ilog2()
    }

    /// How many entries the endings have.
    fn entries(&self) -> usize {
        self.longest.div_ceil(1 << self.width_log2()) as usize
    }

    /// Whether a stored tally of so many attempts, with so many entries of endings, fits together.
    pub fn is_sound(&self, attempts: u64, entries: usize) -> bool {
        let furthest = self.stages.iter().map(|stage| u128::from(stage.furthest));
        let is_decided =
            |stage: &StageTally| stage.wins.saturating_add(stage.losses) <= stage.fights;
        [entries, self.timeouts.len()] == [self.entries(); 2]
            && furthest.sum::<u128>() == attempts.into()
            && self.stages.iter().all(is_decided)
    }

    /// Makes room in the endings for an attempt of so many rounds.
    fn cover(&mut self, endings: &mut Vec<Endings>, rounds: u64) {
        let before = self.width_log2();
        self.longest = rounds.max(self.longest);
        let joined = 1 << (self.width_log2() - before);
        if joined > 1 {
            *endings = endings.chunks(joined).map(|it| it.iter().copied().sum()).collect();
            self.timeouts = self.timeouts.chunks(joined).map(|it| it.iter().sum()).collect();
        }
        endings.resize(self.entries(), Endings::default());
        self.timeouts.resize(self.entries(), 0);
    }

    /// Adds the rounds in which some attempts ended, here and to the endings of their tally.
    pub(super) fn add_all(&mut self, endings: &mut Vec<Endings>, codes: &[i32], rounds: &[u64]) {
        let longest = rounds.iter().copied().fold(0, u64::max);
        if longest > self.longest {
            self.cover(endings, longest);
        }
        let (width_log2, mut squares) = (self.width_log2(), 0);
        for (&code, &rounds) in codes.iter().zip(rounds) {
            let entry = ((rounds - 1) >> width_log2) as usize;
            let (Endings { wins, losses, draws }, timeouts) =
                (&mut endings[entry], &mut self.timeouts[entry]);
            // An index, unlike a branch, cannot be mispredicted.
            *[wins, losses, draws, timeouts][code as usize - 1] += 1;
            let rounds_of_win = if code == FightOutcome::Win.code() { rounds } else { 0 };
            squares += u128::from(rounds_of_win).pow(2);
        }
        self.squared_rounds_of_wins += squares;
    }

    /// Adds the attempts of another tally, here and to the endings of this one's.
    pub(in crate::engine) fn merge(&mut self, endings: &mut Vec<Endings>, tally: &Tally) {
        let Some(other) = &tally.attempts else { return };
        self.cover(endings, other.longest);
        let shift = self.width_log2() - other.width_log2();
        for (entry, (&ended, timeouts)) in tally.endings.iter().zip(&other.timeouts).enumerate() {
            endings[entry >> shift] = [endings[entry >> shift], ended].into_iter().sum();
            self.timeouts[entry >> shift] += timeouts;
        }
        self.most_fights = self.most_fights.max(other.most_fights);
        self.most_deaths = self.most_deaths.max(other.most_deaths);
        self.rounds.iter_mut().zip(other.rounds).for_each(|(mine, theirs)| *mine += theirs);
        self.squared_rounds_of_wins += other.squared_rounds_of_wins;
        self.nanoseconds += other.nanoseconds;
        self.nanoseconds_of_wins += other.nanoseconds_of_wins;
        self.nanoseconds_of_rest += other.nanoseconds_of_rest;
        for (mine, theirs) in self.stages.iter_mut().zip(&other.stages) {
            mine.furthest += theirs.furthest;
            mine.fights += theirs.fights;
            mine.wins += theirs.wins;
            mine.losses += theirs.losses;
            mine.rounds += theirs.rounds;
            mine.health += theirs.health;
            mine.full_health += theirs.full_health;
        }
        for (mine, theirs) in self.line_ups.iter_mut().zip(&other.line_ups) {
            mine.wins += theirs.wins;
            mine.longest = mine.longest.max(theirs.longest);
        }
    }
}
