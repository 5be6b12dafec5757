//! Adds a batch's fights, and its attempts as they end, to a tally.

use std::ops::Range;

use super::course::Course;
use super::ended::Ended;
use super::passes::further_columns;
use super::pool::{self, CARRIED, Group, maximums};
use super::{AttemptTally, CompiledAttempt};
use crate::engine::recorder::Recorder;
use crate::engine::simulation::Batch;
use crate::engine::wave::Cells;
use crate::engine::{
    ActionTotals, Actor, Column, FightOutcome, FightRecord, Layout, MAX_MEMBERS, Side, Simulation,
    Tally,
};

pub(super) struct Results {
    pub recorder: Recorder,
    /// How many attempts have ended.
    pub attempts: u64,
    own: AttemptTally,
    first_attempt: u64,
    damage_fights: u64,
    heroes: usize,
    /// It is kept only to save allocating it.
    ended: Vec<FightRecord>,
}

impl Results {
    pub fn new(attempt: &CompiledAttempt, batch: &Batch<'_>, keep_records: bool) -> Self {
        let layout = attempt.kernel(0).layout();
        let mut recorder = Recorder::new(layout, batch.settings.max_rounds, keep_records);
        let tally = &mut recorder.tally;
        tally.counters = vec![0; attempt.layouts().map(|it| it.counters).fold(0, usize::max)];
        tally.full_health = attempt.extremes().full_health[Side::Hero as usize];
        // Any line-up may add to its members.
        tally
            .sides
            .iter_mut()
            .for_each(|side| side.members = vec![Default::default(); MAX_MEMBERS]);
        let own = AttemptTally {
            stages: vec![Default::default(); attempt.course.stages.len()],
            line_ups: vec![Default::default(); attempt.line_ups.len()],
            ..AttemptTally::default()
        };
        Self {
            recorder,
            attempts: 0,
            own,
            first_attempt: batch.fights.start,
            damage_fights: batch.settings.damage_fights,
            heroes: layout.members(Side::Hero).len(),
            ended: Vec::new(),
        }
    }

    /// Takes a group that has been judged, and has not yet moved on.
    pub fn add_fights(
        &mut self,
        attempt: &CompiledAttempt,
        line_up: usize,
        group: &Group,
        finals: &[Cells],
    ) {
        let layout = attempt.kernel(line_up).layout();
        let rounds = &finals[further_columns(layout)[0].0].0[..group.len];
        let longest = &mut self.own.line_ups[line_up].longest;
        *longest = rounds.iter().copied().fold(0, i32::max).cast_unsigned().max(*longest);
        let (stages, mut start) = (group.lanes(pool::STAGE), 0);
        while let Some(&stage) = stages.get(start) {
            let len = match self.own.stages.len() {
                1 => group.len,
                _ => stages[start..].iter().take_while(|&&it| it == stage).count(),
            };
            let wins = self.add_stage(stage as usize, layout, group, rounds, start..start + len);
            self.own.line_ups[line_up].wins += wins;
            start += len;
        }
        for score in &layout.win_scores {
            let fights = finals[score.column.0].0.iter().zip(group.lanes(pool::OUTCOME));
            let scores = fights.map(|(&value, &code)| {
                u128::from(score.of(value as u64, code == FightOutcome::Win.code()))
            });
            self.recorder.tally.counters[score.counter.0] += scores.sum::<u128>();
        }
    }

    /// Adds some lanes whose fights were of one stage, and returns their wins.
    #[inline(always)]
    fn add_stage(
        &mut self,
        stage: usize,
        layout: &Layout,
        group: &Group,
        rounds: &[i32],
        lanes: Range<usize>,
    ) -> u128 {
        let (stage, fights) = (&mut self.own.stages[stage], lanes.len() as u128);
        let sum_of = |column| sum(&group.lanes(column)[lanes.clone()]);
        let count = |outcome: FightOutcome| {
            let codes = group.lanes(pool::OUTCOME)[lanes.clone()].iter();
            u128::from(
                codes.fold(0_u32, |all, &it| all.wrapping_add((it == outcome.code()).into())),
            )
        };
        let wins = count(FightOutcome::Win);
        stage.fights += fights;
        stage.wins += wins;
        stage.losses += if wins < fights { count(FightOutcome::Loss) } else { 0 };
        stage.rounds += sum(&rounds[lanes.clone()]);
        for (hero, maximum) in maximums(layout).enumerate() {
            stage.health += sum_of(Column(CARRIED + hero));
            stage.full_health += maximum.map_or(fights * layout.starts[hero] as u128, sum_of);
        }
        wins
    }

    pub fn add_rests(&mut self, milliseconds: &[i32]) {
        self.own.nanoseconds_of_rest += sum(milliseconds) * 1_000_000;
    }

    /// Credits each hero with what its health has gained from one run of columns to another.
    pub fn credit_healing(
        &mut self,
        action: &str,
        before: &[Cells],
        after: &[Cells],
        lanes: usize,
    ) {
        let log = &mut self.recorder.actions;
        for fighter in 0..if log.is_open { self.heroes } else { 0 } {
            let gains = before[fighter].0[..lanes].iter().zip(&after[fighter].0);
            let (uses, healing) = gains.fold((0_u32, 0_u64), |(uses, sum), (before, after)| {
                (uses + u32::from(after > before), sum + (after - before).max(0) as u64)
            });
            let totals =
                ActionTotals { uses: uses.into(), healing: healing.into(), ..Default::default() };
            log.add(Actor { side: Side::Hero, line_up: 0, fighter }, &action, totals);
        }
    }

    /// Adds attempts that are over.
    pub fn add_attempts(&mut self, course: &Course, ended: Ended<'_>) {
        let (tally, records) = (&mut self.recorder.tally, &mut self.ended);
        self.attempts += ended.lanes.len() as u64;
        ended.list(self.first_attempt, records);
        ended.add_survivors(tally, records);
        ended.add_health_after(tally);
        ended.add_lengths(course, records, tally, &mut self.own);
        let wins = records.iter().filter(|record| record.outcome == FightOutcome::Win);
        tally.health_left.add_all(wins.clone().map(|record| record.hero_health));
        for record in wins {
            tally.health_left_total += u128::from(record.hero_health);
            tally.full_health_shortfall += u128::from(tally.full_health - record.hero_full_health);
        }
        let sampled = records.iter().filter(|record| record.fight < self.damage_fights);
        let has_sampled = sampled.clone().next().is_some();
        for (index, side) in tally.sides.iter_mut().enumerate() {
            let damage = records.iter().map(|record| u128::from(record.damage[index]));
            side.damage += damage.clone().sum::<u128>();
            let squares = &mut side.health.get_or_insert_default().squared_damage;
            *squares = damage.fold(*squares, |sum, it| sum.saturating_add(it * it));
            if has_sampled {
                side.damage_per_fight.add_all(sampled.clone().map(|record| record.damage[index]));
            }
        }
        self.recorder.records.iter_mut().for_each(|all| all.extend_from_slice(records));
    }

    pub fn finish(self) -> (Tally, Vec<FightRecord>) {
        let (mut tally, records) = self.recorder.finish();
        // The foes change from fight to fight, and a lone hero's totals are those of its side.
        tally.sides[Side::Hero as usize].members.truncate(if self.heroes > 1 {
            self.heroes
        } else {
            0
        });
        tally.sides[Side::Foe as usize].members.clear();
        tally.attempts = Some(Box::new(self.own));
        (tally, records)
    }
}

/// A wave's values cannot overflow the sum, and a check for that would keep it from using vectors.
#[inline(always)]
fn sum(values: &[i32]) -> u128 {
    values.iter().fold(0_u64, |sum, value| sum.wrapping_add(value.cast_unsigned().into())).into()
}
