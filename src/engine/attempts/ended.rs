//! Gathers attempts as they end, and reads their results a wave's worth at a time.

use fearless_simd::Simd;

use super::AttemptTally;
use super::course::Course;
use super::pool::{self, CARRIED, Group, WideColumn, maximums};
use crate::engine::recorder::{Amount, FightResults, ResultBuffers, ResultSettings};
use crate::engine::simd::with_simd;
use crate::engine::simulation::{Batch, Played};
use crate::engine::wave::WAVE_FIGHTS;
use crate::engine::{Column, FightOutcome, Layout, Side, Tally};

pub(super) struct EndedAttempts<'a> {
    course: &'a Course,
    /// Any line-up will do, since they all have the same heroes.
    layout: &'a Layout,
    settings: ResultSettings,
    ended: Group,
    buffers: ResultBuffers,
}

impl<'a> EndedAttempts<'a> {
    pub fn new(course: &'a Course, layout: &'a Layout, batch: &Batch<'_>) -> Self {
        let healths = layout.members(Side::Hero).len() + maximums(layout).flatten().count();
        Self {
            course,
            layout,
            settings: ResultSettings::of(batch),
            ended: Group::new(healths, course.stages.len()),
            buffers: Default::default(),
        }
    }

    /// Takes the attempts in some rising lanes out of their group.
    pub fn take(
        &mut self,
        group: &mut Group,
        lanes: &[i32],
        played: &mut Played,
        own: &mut AttemptTally,
    ) {
        if self.ended.len + lanes.len() > WAVE_FIGHTS {
            self.add_to_tally(played, own);
        }
        group.move_to(&mut self.ended, lanes);
    }

    pub fn add_to_tally(&mut self, played: &mut Played, own: &mut AttemptTally) {
        let mut buffers = std::mem::take(&mut self.buffers);
        with_simd!(self.settings.level, simd => simd.vectorize(
            #[inline(always)]
            || match self.has_small_amounts(played.tally.full_health) {
                true => self.read(&mut buffers.0, played, own),
                false => self.read(&mut buffers.1, played, own),
            }
        ));
        (self.buffers, self.ended.len) = (buffers, 0);
    }

    #[inline(always)]
    fn has_small_amounts(&self, full_health: u64) -> bool {
        let bits = |column| self.ended.lanes(column).iter().fold(0, |all, it| all | it) as u64;
        let is_small = |[low, high]: WideColumn| bits(high) == 0 && bits(low) <= u32::MOST;
        full_health <= u32::MOST && pool::DAMAGE.into_iter().all(is_small)
    }

    #[inline(always)]
    fn read_sums<T: Amount>(&self, [low, high]: WideColumn, sums: &mut [T]) {
        for (sum, (&low, &high)) in
            sums.iter_mut().zip(self.ended.lanes(low).iter().zip(self.ended.lanes(high)))
        {
            *sum = T::from_wide(low, high);
        }
    }

    #[inline(always)]
    fn read<T: Amount>(
        &self,
        results: &mut FightResults<T>,
        played: &mut Played,
        own: &mut AttemptTally,
    ) {
        let (ended, [heroes, foes]) = (&self.ended, &mut played.tally.sides);
        results.resize(ended.len);
        let last_fights = ended.lanes(pool::OUTCOME).iter().zip(ended.lanes(pool::DEATHS));
        for (code, (&last, &deaths)) in results.outcomes.iter_mut().zip(last_fights) {
            let has_died = last == FightOutcome::Win.code() && deaths > 0;
            *code = if has_died { FightOutcome::Loss.code() } else { last };
        }
        for (hero, maximum) in maximums(self.layout).enumerate() {
            let maximum = (maximum.map(|it| ended.lanes(it)), self.layout.highest_health(hero));
            let healths = ended.lanes(Column(CARRIED + hero));
            heroes.add_member(hero, results.add_member((Side::Hero, hero), healths, maximum));
        }
        let survivors = ended.lanes(pool::FOE_SURVIVORS).iter().map(|it| it.cast_unsigned());
        *foes.survivors.get_or_insert(0) += u32::sum(survivors);
        for (columns, damage) in pool::DAMAGE.into_iter().zip(&mut results.damage) {
            self.read_sums(columns, damage);
        }
        let rounds = &mut [0; WAVE_FIGHTS][..ended.len];
        self.read_sums(pool::ROUNDS, rounds);
        let wins = self.add_lengths(&results.outcomes, rounds, &mut played.tally, own);
        results.add_to(
            played,
            self.settings,
            (ended.lanes(pool::ATTEMPT), wins),
            rounds.iter().copied(),
        );
    }

    /// Adds how far the attempts came, in stages, fights, rounds and time. Returns how many were won.
    #[inline(always)]
    fn add_lengths(
        &self,
        outcomes: &[i32],
        rounds: &[u64],
        tally: &mut Tally,
        own: &mut AttemptTally,
    ) -> u64 {
        let most =
            |column| self.ended.lanes(column).iter().copied().fold(0, i32::max).cast_unsigned();
        own.most_fights = own.most_fights.max(most(pool::FIGHTS));
        own.most_deaths = own.most_deaths.max(most(pool::DEATHS));
        for run in self.ended.lanes(pool::FURTHEST).chunk_by(|one, next| one == next) {
            own.stages[run[0] as usize].furthest += run.len() as u64;
        }
        own.add_all(&mut tally.endings, outcomes, rounds);
        let (mut paused, mut counts) = ([0_u64; WAVE_FIGHTS], [0; 4]);
        self.read_sums(pool::PAUSED, &mut paused);
        for outcome in FightOutcome::ALL.into_iter().filter(|it| outcomes.contains(&it.code())) {
            let (mut count, mut all_rounds, mut all_paused) = (0_u64, 0_u64, 0_u64);
            for (&code, (rounds, paused)) in outcomes.iter().zip(rounds.iter().zip(&paused)) {
                let mask = u64::from(code == outcome.code()).wrapping_neg();
                count = count.wrapping_sub(mask);
                all_rounds = all_rounds.wrapping_add(rounds & mask);
                all_paused = all_paused.wrapping_add(paused & mask);
            }
            let time = self.course.nanoseconds(all_rounds, all_paused);
            own.rounds[outcome.index()] += u128::from(all_rounds);
            own.nanoseconds += time;
            own.nanoseconds_of_wins += if outcome == FightOutcome::Win { time } else { 0 };
            counts[outcome.index()] = count;
        }
        tally.timeouts += counts[FightOutcome::Timeout.index()];
        counts[FightOutcome::Win.index()]
    }
}
