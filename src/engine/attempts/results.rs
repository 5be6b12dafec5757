//! Adds a batch's fights, and its attempts as they end, to a tally.

use std::ops::Range;

use super::ended::EndedAttempts;
use super::passes::further_columns;
use super::pool::{self, CARRIED, Group, maximums};
use super::{AttemptTally, CompiledAttempt};
use crate::engine::recorder::Recorder;
use crate::engine::simulation::{Batch, Played};
use crate::engine::wave::{Cells, WAVE_FIGHTS};
use crate::engine::{
    ActionTotals, Actor, Column, FightOutcome, Layout, MAX_MEMBERS, Side, Simulation,
};

pub(super) struct Results<'a> {
    pub recorder: Recorder,
    /// How many attempts have ended.
    pub attempts: u64,
    own: AttemptTally,
    heroes: usize,
    ended: EndedAttempts<'a>,
}

impl<'a> Results<'a> {
    pub fn new(attempt: &'a CompiledAttempt, batch: &Batch<'_>) -> Self {
        let layout = attempt.kernel(0).layout();
        let mut recorder = Recorder::new(layout, batch);
        let tally = &mut recorder.played.tally;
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
            heroes: layout.members(Side::Hero).len(),
            ended: EndedAttempts::new(&attempt.course, layout, batch),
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
            let sum = score.sum(&finals[score.column.0].0, group.lanes(pool::OUTCOME));
            self.recorder.played.tally.counters[score.counter.0] += sum;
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
            log.add(Actor { side: Side::Hero, line_up: 0, fighter }, action, totals);
        }
    }

    /// Takes the attempts in some lanes, which are over, out of their group. `finals` are those of their last fights.
    pub fn take_attempts(
        &mut self,
        layout: &Layout,
        group: &mut Group,
        finals: &[Cells],
        lanes: &[i32],
    ) {
        self.attempts += lanes.len() as u64;
        self.add_last_healths(layout, group, finals, lanes);
        self.ended.take(group, lanes, &mut self.recorder.played, &mut self.own);
    }

    fn add_last_healths(
        &mut self,
        layout: &Layout,
        group: &Group,
        finals: &[Cells],
        lanes: &[i32],
    ) {
        let lanes = lanes.iter().map(|&lane| lane as usize % WAVE_FIGHTS);
        let codes = &group.columns[pool::OUTCOME.0].0;
        let seen = lanes.clone().fold(0, |seen, lane| seen | 1 << (codes[lane] % 8));
        for (outcome, sides) in FightOutcome::WITH_HEALTH_SUMS {
            let sum = |cells: &Cells| {
                let own = |lane| if codes[lane] == outcome.code() { cells.0[lane] } else { 0 };
                u128::from(lanes.clone().map(|lane| own(lane) as u64).sum::<u64>())
            };
            for &side in sides.iter().filter(|_| seen >> outcome.code() & 1 != 0) {
                for fighter in layout.members(side) {
                    let full = match layout.maximum(fighter) {
                        Some(column) => sum(&finals[column.0]),
                        None => {
                            let count =
                                lanes.clone().filter(|&lane| codes[lane] == outcome.code()).count();
                            count as u128 * layout.starts[fighter] as u128
                        }
                    };
                    let left = sum(&finals[layout.health(fighter).0]);
                    self.recorder.played.tally.health_mut(side).add_after(outcome, [left, full]);
                }
            }
        }
    }

    pub fn finish(mut self, layout: &Layout) -> Played {
        self.ended.add_to_tally(&mut self.recorder.played, &mut self.own);
        let mut played = self.recorder.finish(layout);
        let tally = &mut played.tally;
        // The foes change from fight to fight, and a lone hero's totals are those of its side.
        tally.sides[Side::Hero as usize].members.truncate(if self.heroes > 1 {
            self.heroes
        } else {
            0
        });
        tally.sides[Side::Foe as usize].members.clear();
        tally.attempts = Some(Box::new(self.own));
        played
    }
}

/// A wave's values cannot overflow the sum, and a check for that would keep it from using vectors.
#[inline(always)]
fn sum(values: &[i32]) -> u128 {
    values.iter().fold(0_u64, |sum, value| sum.wrapping_add(value.cast_unsigned().into())).into()
}
