//! Reads the results of ended fights from their columns.

use super::Ending;
use crate::engine::layout::HERO_HEALTH;
use crate::engine::wave::{Cells, WAVE_FIGHTS};
use crate::engine::{Column, Endings, FightOutcome, FightRecord, Layout, MemberTotal, Side, Tally};

/// The fights of a wave that have just ended.
#[derive(Clone, Copy)]
pub(super) struct Ended<'a> {
    pub layout: &'a Layout,
    pub columns: &'a [Cells],
    pub lanes: &'a [i32],
    pub ending: Ending,
}

/// Each has a value for every ended fight. They are kept only to save allocating them.
#[derive(Default)]
pub(super) struct Buffers {
    pub damage: [Vec<u64>; 2],
    hero_health: Vec<u64>,
    hero_full_health: Vec<u64>,
    outcomes: Vec<FightOutcome>,
    lanes: Vec<i32>,
}

impl Ended<'_> {
    /// Adds all but the histograms of damage.
    #[inline(always)]
    pub fn add_to(self, tally: &mut Tally, buffers: &mut Buffers) {
        let lone_hero = match self.ending {
            Ending::Decided(round) if self.layout.has_plain_endings => {
                Some(self.add_plain_outcomes(tally, round))
            }
            _ => {
                self.add_outcomes(tally, buffers);
                None
            }
        };
        for side in Side::BOTH {
            let (mut survivors, mut health, mut squared) = (0, 0, 0);
            for (position, fighter) in self.layout.members(side).enumerate() {
                let [stood, left, squares] = lone_hero
                    .filter(|_| fighter == 0)
                    .unwrap_or_else(|| self.count_and_sum(self.layout.health(fighter)));
                (survivors, health, squared) = (survivors + stood, health + left, squares);
                if let Some(member) = tally.sides[side as usize].members.get_mut(position) {
                    member[MemberTotal::Survivals as usize] += u128::from(stood);
                    member[MemberTotal::HealthLeft as usize] += u128::from(left);
                    member[MemberTotal::FullHealth as usize] += u128::from(self.maximums(fighter));
                }
            }
            if let Some(total) = &mut tally.sides[side as usize].survivors {
                *total += u128::from(survivors);
            }
            if let (Side::Foe, Some([wins, ..])) = (side, lone_hero) {
                // Exactly the lost fights have left a foe any health.
                let full =
                    self.layout.start_health[side as usize] * (self.lanes.len() as u64 - wins);
                tally.health_mut(side).add_after(FightOutcome::Loss, [health, full]);
            }
            tally.sides[side.other() as usize].damage += self.health_lost(side, health);
            let squares = &mut tally.health_mut(side.other()).squared_damage;
            *squares =
                squares.saturating_add(self.squared_health_lost(side, [health, squared], buffers));
        }
    }

    /// Adds the health that is left after fights which all had one outcome.
    fn add_health_after(self, outcome: FightOutcome, sides: &[Side], tally: &mut Tally) {
        for &side in sides {
            for fighter in self.layout.members(side) {
                let left = self.values(self.layout.health(fighter)).sum();
                tally.health_mut(side).add_after(outcome, [left, self.maximums(fighter)]);
            }
        }
    }

    /// Returns what [`Self::count_and_sum`] would for the hero's health.
    #[inline(always)]
    fn add_plain_outcomes(self, tally: &mut Tally, round: u32) -> [u64; 3] {
        let healths = self.values(HERO_HEALTH);
        // Exactly the lost fights have no health left.
        let sums @ [wins, health_left, _] = tally.health_left.add_nonzero(healths.clone());
        tally.health_left_total += u128::from(health_left);
        self.score_wins(tally, healths.map(|health| health > 0));
        let ended = endings_of(tally, round);
        ended.wins += wins;
        ended.losses += self.lanes.len() as u64 - wins;
        sums
    }

    #[inline(never)]
    fn add_outcomes(self, tally: &mut Tally, buffers: &mut Buffers) {
        let Ending::Decided(round) = self.ending else {
            tally.timeouts += self.lanes.len() as u64;
            return self.add_health_after(FightOutcome::Timeout, &Side::BOTH, tally);
        };
        self.find_outcomes(buffers);
        for (outcome, sides) in FightOutcome::WITH_HEALTH_SUMS {
            let fights = self.lanes.iter().zip(&buffers.outcomes);
            buffers.lanes.clear();
            buffers.lanes.extend(fights.filter_map(|(&lane, &it)| (it == outcome).then_some(lane)));
            Ended { lanes: &buffers.lanes, ..self }.add_health_after(outcome, sides, tally);
        }
        let [wins, losses, draws, timeouts] = FightOutcome::ALL
            .map(|outcome| buffers.outcomes.iter().filter(|&&it| it == outcome).count() as u64);
        tally.timeouts += timeouts;
        if wins + losses + draws > 0 {
            let ended = endings_of(tally, round);
            (ended.wins, ended.losses, ended.draws) =
                (ended.wins + wins, ended.losses + losses, ended.draws + draws);
        }
        let won = buffers.outcomes.iter().map(|&outcome| outcome == FightOutcome::Win);
        tally.health_left.add_all(of_wins(&buffers.hero_health, won.clone()));
        tally.health_left_total +=
            u128::from(of_wins(&buffers.hero_health, won.clone()).sum::<u64>());
        let full_health: u64 = of_wins(&buffers.hero_full_health, won.clone()).sum();
        tally.full_health_shortfall += u128::from(tally.full_health * wins - full_health);
        self.score_wins(tally, won);
    }

    #[inline(always)]
    fn score_wins(self, tally: &mut Tally, won: impl Iterator<Item = bool> + Clone) {
        for score in &self.layout.win_scores {
            let fights = self.values(score.column).zip(won.clone());
            let scores = fights.map(|(value, is_won)| u128::from(score.of(value, is_won)));
            tally.counters[score.counter.0] += scores.sum::<u128>();
        }
    }

    /// Fills in each fight's outcome, and the health and the maximum of its hero's side.
    fn find_outcomes(self, buffers: &mut Buffers) {
        let (layout, heroes) = (self.layout, self.layout.members(Side::Hero));
        let healths = heroes.clone().map(|hero| (layout.health(hero), 1));
        self.combine(&mut buffers.hero_health, 0, healths);
        let fixed = heroes.clone().filter(|&hero| layout.maximum(hero).is_none());
        let fixed = fixed.map(|hero| layout.highest_health(hero)).sum();
        let rolled = heroes.filter_map(|hero| Some((layout.maximum(hero)?, 1)));
        self.combine(&mut buffers.hero_full_health, fixed, rolled);

        buffers.outcomes.clear();
        buffers.outcomes.extend(buffers.hero_health.iter().map(|&health| match self.ending {
            Ending::TimedOut => FightOutcome::Timeout,
            Ending::Decided(_) if health == 0 => FightOutcome::Loss,
            Ending::Decided(_) => FightOutcome::Win,
        }));
        if let Some(column) = layout.ending {
            for (outcome, code) in buffers.outcomes.iter_mut().zip(self.cells(column)) {
                *outcome = FightOutcome::from_code(code).unwrap_or(*outcome);
            }
        }
    }

    /// Fills in the health that each side removed in each fight.
    pub fn find_damage(self, buffers: &mut Buffers) {
        Side::BOTH.into_iter().for_each(|side| self.find_health_lost(side, buffers));
    }

    #[inline(never)]
    fn find_health_lost(self, side: Side, buffers: &mut Buffers) {
        let (layout, damage) = (self.layout, &mut buffers.damage[side.other() as usize]);
        let left = layout.members(side).map(|fighter| (layout.health(fighter), -1));
        let terms = left.chain(layout.regained_terms(side));
        self.combine(damage, layout.start_health[side as usize], terms);
    }

    /// `left` has the sum of the side's health, and for one fighter that of its squares.
    #[inline(always)]
    fn squared_health_lost(
        self,
        side: Side,
        [left, squares]: [u64; 2],
        buffers: &mut Buffers,
    ) -> u128 {
        let (members, start) = (self.layout.members(side), self.layout.start_health[side as usize]);
        // The commonest case needs no further pass, and a wave's sums then fit 64 bits.
        if members.len() == 1 && self.layout.regained[side as usize].is_none() && start < 1 << 26 {
            return (self.lanes.len() as u64 * start * start + squares - 2 * start * left).into();
        }
        self.find_health_lost(side, buffers);
        let lost = buffers.damage[side.other() as usize].iter();
        lost.fold(0, |sum, &lost| u128::from(lost).pow(2).saturating_add(sum))
    }

    /// Appends a record of each fight. [`Self::find_damage`] must have filled the buffers.
    pub fn list(
        self,
        records: &mut Vec<FightRecord>,
        first_fight: u64,
        max_rounds: u32,
        buffers: &mut Buffers,
    ) {
        self.find_outcomes(buffers);
        let rounds = match self.ending {
            Ending::Decided(round) => round,
            Ending::TimedOut => max_rounds,
        };
        let numbers = self.values(Column(self.layout.columns()));
        records.extend(numbers.enumerate().map(|(index, number)| FightRecord {
            fight: first_fight + number,
            outcome: buffers.outcomes[index],
            rounds: rounds.into(),
            hero_health: buffers.hero_health[index],
            hero_full_health: buffers.hero_full_health[index],
            damage: buffers.damage.each_ref().map(|damage| damage[index]),
        }));
    }

    /// Gives all that a side has lost in these fights: what is missing now, and what it regained on the way.
    #[inline(always)]
    fn health_lost(self, side: Side, health_left: u64) -> u128 {
        let start = self.layout.start_health[side as usize] * self.lanes.len() as u64;
        let mut lost = i128::from(start) - i128::from(health_left);
        for (column, weight) in self.layout.regained_terms(side) {
            lost += i128::from(weight) * i128::from(self.cells(column).map(i64::from).sum::<i64>());
        }
        lost.cast_unsigned()
    }

    /// Sums a fighter's maximum health.
    fn maximums(self, fighter: usize) -> u64 {
        match self.layout.maximum(fighter) {
            Some(column) => self.values(column).sum(),
            None => self.layout.highest_health(fighter) * self.lanes.len() as u64,
        }
    }

    /// Counts a column's values that are not 0, and sums them and their squares, which may wrap.
    #[inline(always)]
    fn count_and_sum(self, column: Column) -> [u64; 3] {
        self.values(column).fold([0; 3], |[count, sum, squares], it| {
            [count + u64::from(it != 0), sum + it, squares.wrapping_add(it * it)]
        })
    }

    /// Works out `start` plus a weighted sum of columns, for each fight.
    #[inline(always)]
    fn combine(
        self,
        sums: &mut Vec<u64>,
        start: u64,
        mut terms: impl Iterator<Item = (Column, i64)>,
    ) {
        sums.clear();
        let Some((first, weight)) = terms.next() else {
            return sums.resize(self.lanes.len(), start);
        };
        sums.extend(self.cells(first).map(|it| start.wrapping_add_signed(weight * i64::from(it))));
        for (column, weight) in terms {
            for (sum, value) in sums.iter_mut().zip(self.cells(column)) {
                *sum = sum.wrapping_add_signed(weight * i64::from(value));
            }
        }
    }

    #[inline(always)]
    fn values(self, column: Column) -> impl Iterator<Item = u64> + Clone {
        self.cells(column).map(|value| value.cast_unsigned().into())
    }

    #[inline(always)]
    fn cells(self, column: Column) -> impl Iterator<Item = i32> + Clone {
        let cells = &self.columns[column.0].0;
        self.lanes.iter().map(move |&lane| cells[lane as usize % WAVE_FIGHTS])
    }
}

fn endings_of(tally: &mut Tally, round: u32) -> &mut Endings {
    tally.endings.resize(tally.endings.len().max(round as usize), Endings::default());
    &mut tally.endings[round as usize - 1]
}

fn of_wins(
    values: &[u64],
    won: impl Iterator<Item = bool> + Clone,
) -> impl Iterator<Item = u64> + Clone {
    values.iter().zip(won).filter_map(|(&value, is_won)| is_won.then_some(value))
}
