//! Reads the results of ended attempts from their columns.

use super::AttemptTally;
use super::course::Course;
use super::pool::{self, CARRIED, Group, Wide, maximums};
use crate::engine::wave::{Cells, WAVE_FIGHTS};
use crate::engine::{Column, FightOutcome, FightRecord, Layout, MemberTotal, Tally};

/// The attempts of a group that have just ended, and the last values of their last fights.
#[derive(Clone, Copy)]
pub(super) struct Ended<'a> {
    pub layout: &'a Layout,
    pub group: &'a Group,
    pub finals: &'a [Cells],
    pub lanes: &'a [i32],
}

impl Ended<'_> {
    /// Replaces the records with these attempts', which lack their health until [`Self::add_survivors`].
    pub fn list(self, first_attempt: u64, records: &mut Vec<FightRecord>) {
        let outcomes = self.values(pool::OUTCOME).zip(self.values(pool::DEATHS));
        let outcomes = outcomes.map(|(code, deaths)| match FightOutcome::from_code(code as i32) {
            Some(FightOutcome::Win) if deaths > 0 => FightOutcome::Loss,
            last => last.expect("an outcome"),
        });
        let damage = self.sums(pool::DAMAGE[0]).zip(self.sums(pool::DAMAGE[1]));
        let attempts = self.values(pool::ATTEMPT).zip(self.sums(pool::ROUNDS));
        records.clear();
        records.extend(attempts.zip(outcomes).zip(damage).map(
            |(((attempt, rounds), outcome), damage)| FightRecord {
                fight: first_attempt + attempt,
                outcome,
                rounds,
                hero_health: 0,
                hero_full_health: 0,
                damage: damage.into(),
            },
        ));
    }

    /// Adds who stands at the end, and gives the records their health.
    pub fn add_survivors(self, tally: &mut Tally, records: &mut [FightRecord]) {
        let [heroes, foes] = &mut tally.sides;
        for ((hero, maximum), member) in maximums(self.layout).enumerate().zip(&mut heroes.members)
        {
            let maximum = maximum.map(|column| &self.group.columns[column.0]);
            let healths = self.values(Column(CARRIED + hero)).zip(self.maximums(hero, maximum));
            let (mut standing, mut health, mut full_health) = (0, 0, 0);
            for (record, (left, full)) in records.iter_mut().zip(healths) {
                record.hero_health += left;
                record.hero_full_health += full;
                standing += u64::from(left > 0);
                (health, full_health) = (health + left, full_health + full);
            }
            member[MemberTotal::Survivals as usize] += u128::from(standing);
            member[MemberTotal::HealthLeft as usize] += u128::from(health);
            member[MemberTotal::FullHealth as usize] += u128::from(full_health);
            *heroes.survivors.get_or_insert(0) += u128::from(standing);
        }
        *foes.survivors.get_or_insert(0) +=
            u128::from(self.values(pool::FOE_SURVIVORS).sum::<u64>());
    }

    /// Adds the health that was left by the last fights.
    pub fn add_health_after(self, tally: &mut Tally) {
        for (outcome, sides) in FightOutcome::WITH_HEALTH_SUMS {
            let chosen = self.values(pool::OUTCOME).map(|it| it == outcome.code() as u64);
            if !chosen.clone().any(|it| it) {
                continue;
            }
            for &side in sides {
                for fighter in self.layout.members(side) {
                    let left = self.read(&self.finals[self.layout.health(fighter).0]);
                    let maximum = self.layout.maximum(fighter).map(|it| &self.finals[it.0]);
                    let fights = left.zip(self.maximums(fighter, maximum)).zip(chosen.clone());
                    let sums = fights.fold([0, 0], |[lefts, fulls], ((left, full), is_chosen)| {
                        [lefts + left * u64::from(is_chosen), fulls + full * u64::from(is_chosen)]
                    });
                    tally.health_mut(side).add_after(outcome, sums);
                }
            }
        }
    }

    /// Adds how far the attempts came, in stages, fights, rounds and time.
    pub fn add_lengths(
        self,
        course: &Course,
        records: &[FightRecord],
        tally: &mut Tally,
        own: &mut AttemptTally,
    ) {
        let most = |column, so_far: u32| self.values(column).fold(so_far.into(), u64::max) as u32;
        own.most_fights = most(pool::FIGHTS, own.most_fights);
        own.most_deaths = most(pool::DEATHS, own.most_deaths);
        self.values(pool::FURTHEST).for_each(|stage| own.stages[stage as usize].furthest += 1);
        own.add_all(&mut tally.endings, records);
        let mut sums = [[0, 0]; 4];
        for (record, paused) in records.iter().zip(self.sums(pool::PAUSED)) {
            let [rounds, pauses] = &mut sums[record.outcome.index()];
            (*rounds, *pauses) = (*rounds + record.rounds, *pauses + paused);
            tally.timeouts += u64::from(record.outcome == FightOutcome::Timeout);
        }
        let times = sums.map(|[rounds, paused]| course.nanoseconds(rounds, paused));
        own.nanoseconds += times.iter().sum::<u128>();
        own.nanoseconds_of_wins += times[FightOutcome::Win.index()];
        own.rounds.iter_mut().zip(sums).for_each(|(all, [rounds, _])| *all += u128::from(rounds));
    }

    /// A fighter's maximum health is in the given cells if it varies.
    #[inline(always)]
    fn maximums(self, fighter: usize, cells: Option<&Cells>) -> impl Iterator<Item = u64> {
        let start = self.layout.starts[fighter];
        let lanes = self.lanes.iter().map(|&lane| lane as usize % WAVE_FIGHTS);
        lanes.map(move |lane| cells.map_or(start, |cells| cells.0[lane]) as u64)
    }

    #[inline(always)]
    fn sums(self, [low, high]: Wide) -> impl Iterator<Item = u64> {
        self.values(low).zip(self.values(high)).map(|(low, high)| high << 31 | low)
    }

    #[inline(always)]
    fn values(self, column: Column) -> impl Iterator<Item = u64> + Clone {
        self.read(&self.group.columns[column.0])
    }

    #[inline(always)]
    fn read(self, cells: &Cells) -> impl Iterator<Item = u64> + Clone {
        self.lanes.iter().map(|&lane| cells.0[lane as usize % WAVE_FIGHTS].cast_unsigned().into())
    }
}
