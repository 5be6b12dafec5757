//! Adds a batch's fights, and its attempts as they end, to a tally.

use std::ops::Range;

use super::passes::further_columns;
use super::pool::{self, CARRIED, Group};
use super::{AttemptTally, CompiledAttempt};
use crate::engine::recorder::Recorder;
use crate::engine::simulation::Batch;
use crate::engine::wave::Cells;
use crate::engine::{
    ActionTotals, Actor, Column, FightOutcome, FightRecord, Layout, MAX_MEMBERS, MemberTotal, Side,
    Simulation, Tally,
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

    /// Adds the health that was left by the fights which ended the attempts in these lanes.
    pub fn add_last_fights(
        &mut self,
        layout: &Layout,
        group: &Group,
        finals: &[Cells],
        lanes: &[i32],
    ) {
        for (outcome, sides) in FightOutcome::WITH_HEALTH_SUMS {
            let lanes = lanes.iter().map(|&lane| lane as usize);
            for lane in lanes.filter(|&lane| group.value(pool::OUTCOME, lane) == outcome.code()) {
                for &side in sides {
                    for fighter in layout.members(side) {
                        let full = layout.maximum(fighter).map(|column| finals[column.0].0[lane]);
                        let left = finals[layout.health(fighter).0].0[lane];
                        let health = [left as u64, full.unwrap_or(layout.starts[fighter]) as u64];
                        self.recorder.tally.health_mut(side).add_after(outcome, health);
                    }
                }
            }
        }
    }

    /// Adds the attempts in these lanes, which are over.
    pub fn add_attempts(&mut self, attempt: &CompiledAttempt, group: &Group, lanes: &[i32]) {
        let layout = attempt.kernel(0).layout();
        self.attempts += lanes.len() as u64;
        self.ended.clear();
        for &lane in lanes {
            let (lane, [hero_health, hero_full_health]) =
                (lane as usize, self.add_survivors(layout, group, lane as usize));
            let deaths = group.value(pool::DEATHS, lane).cast_unsigned();
            let outcome = match FightOutcome::from_code(group.value(pool::OUTCOME, lane)) {
                Some(FightOutcome::Win) if deaths > 0 => FightOutcome::Loss,
                last => last.expect("an outcome"),
            };
            let record = FightRecord {
                fight: self.first_attempt + group.value(pool::ATTEMPT, lane) as u64,
                outcome,
                rounds: group.sum(pool::ROUNDS, lane),
                hero_health,
                hero_full_health,
                damage: pool::DAMAGE.map(|damage| group.sum(damage, lane)),
            };
            let fights = group.value(pool::FIGHTS, lane).cast_unsigned();
            self.own.most_fights = self.own.most_fights.max(fights);
            self.own.most_deaths = self.own.most_deaths.max(deaths);
            self.own.stages[group.value(pool::FURTHEST, lane) as usize].furthest += 1;
            let time = attempt.course.nanoseconds(record.rounds, group.sum(pool::PAUSED, lane));
            self.add_attempt(record, time);
        }
        let (ended, tally) = (self.ended.iter(), &mut self.recorder.tally);
        let wins = ended.clone().filter(|record| record.outcome == FightOutcome::Win);
        tally.health_left.add_all(wins.map(|record| record.hero_health));
        let sampled = ended.clone().filter(|record| record.fight < self.damage_fights);
        for (index, side) in tally.sides.iter_mut().enumerate() {
            side.damage_per_fight.add_all(sampled.clone().map(|record| record.damage[index]));
        }
        if let Some(records) = &mut self.recorder.records {
            records.extend(ended);
        }
    }

    /// Adds who stands at an attempt's end, and returns the health of the hero's side and its maximum.
    #[inline(always)]
    fn add_survivors(&mut self, layout: &Layout, group: &Group, lane: usize) -> [u64; 2] {
        let [heroes, foes] = &mut self.recorder.tally.sides;
        let (mut standing, mut health, mut full_health) = (0, 0, 0);
        for ((hero, maximum), member) in maximums(layout).enumerate().zip(&mut heroes.members) {
            let left = group.value(Column(CARRIED + hero), lane) as u64;
            let full = maximum.map_or(layout.starts[hero], |it| group.value(it, lane)) as u64;
            member[MemberTotal::Survivals as usize] += u128::from(left > 0);
            member[MemberTotal::HealthLeft as usize] += u128::from(left);
            member[MemberTotal::FullHealth as usize] += u128::from(full);
            standing += u128::from(left > 0);
            (health, full_health) = (health + left, full_health + full);
        }
        *heroes.survivors.get_or_insert(0) += standing;
        *foes.survivors.get_or_insert(0) += group.value(pool::FOE_SURVIVORS, lane) as u128;
        [health, full_health]
    }

    #[inline(always)]
    fn add_attempt(&mut self, record: FightRecord, nanoseconds: u128) {
        let tally = &mut self.recorder.tally;
        self.own.add(&mut tally.endings, record.outcome, record.rounds);
        self.own.nanoseconds += nanoseconds;
        tally.timeouts += u64::from(record.outcome == FightOutcome::Timeout);
        for (side, damage) in tally.sides.iter_mut().zip(record.damage) {
            side.damage += u128::from(damage);
            let squares = &mut side.health.get_or_insert_default().squared_damage;
            *squares = squares.saturating_add(u128::from(damage).pow(2));
        }
        if record.outcome == FightOutcome::Win {
            self.own.nanoseconds_of_wins += nanoseconds;
            tally.health_left_total += u128::from(record.hero_health);
            tally.full_health_shortfall += u128::from(tally.full_health - record.hero_full_health);
        }
        self.ended.push(record);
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

/// Gives each hero's column in a [`Group`] for its maximum health, if that varies.
#[inline(always)]
fn maximums(layout: &Layout) -> impl Iterator<Item = Option<Column>> {
    let heroes = layout.members(Side::Hero);
    let mut next = CARRIED + heroes.len();
    heroes.map(move |hero| {
        layout.maximum(hero)?;
        next += 1;
        Some(Column(next - 1))
    })
}

/// A wave's values cannot overflow the sum, and a check for that would keep it from using vectors.
#[inline(always)]
fn sum(values: &[i32]) -> u128 {
    values.iter().fold(0_u64, |sum, value| sum.wrapping_add(value.cast_unsigned().into())).into()
}
