//! Plays a batch of attempts, a wave of fights at a time.

use std::mem::take;

use fearless_simd::prelude::*;

use super::passes::{Passes, further_columns};
use super::pool::{self, CARRIED, Group, Pool};
use super::results::Results;
use super::watch::Watch;
use super::{AfterFight, AfterStep, CompiledAttempt, HEAL, NEW_START, REST};
use crate::engine::kernel::{Kernel, Pause, WaveData};
use crate::engine::recorder::Destination;
use crate::engine::simd::with_simd;
use crate::engine::simulation::{Batch, Played, Purpose};
use crate::engine::wave::{Cells, Columns, WAVE_FIGHTS, start};
use crate::engine::{Interrupted, Layout, Side};

/// Evaluates `$body` with `$passes` bound to the player's [`Passes`], in the batch's instruction set.
macro_rules! with_passes {
    ($player:ident, $layout:expr, $passes:ident => $body:expr) => {{
        let (course, layout) = (&$player.attempt.course, $layout);
        let (len, zeros) = ($player.group.len, &mut $player.group.zeros);
        let finals = &mut $player.finals[..];
        let (own, carried) = $player.group.columns.split_first_chunk_mut().expect("a group has them");
        with_simd!($player.batch.level, simd => simd.vectorize(
            #[inline(always)]
            || {
                let mut $passes = Passes { simd, course, layout, len, own, carried, zeros, finals };
                $body
            }
        ))
    }};
}

pub(super) struct Player<'a, 'w> {
    attempt: &'a CompiledAttempt,
    batch: &'a Batch<'a>,
    watch: Watch<'a, 'w>,
    results: Results<'a>,
    group: Group,
    pool: Pool,
    /// These hold the fights as they are played, and each fight's last values in the lane in which it began.
    columns: Columns,
    finals: Columns,
    over: Cells,
    /// How many attempts are counted as played.
    counted: u64,
}

impl<'a, 'w> Player<'a, 'w> {
    pub fn new(attempt: &'a CompiledAttempt, batch: &'a Batch<'a>, watch: Watch<'a, 'w>) -> Self {
        let columns = attempt.layouts().map(Layout::columns).fold(0, usize::max);
        Self {
            attempt,
            batch,
            watch,
            results: Results::new(attempt, batch),
            group: Group::new(attempt.carried_starts.len(), attempt.course.stages.len()),
            pool: Pool::new(attempt.line_ups.len()),
            columns: Columns::new(columns + 1),
            finals: Columns::new(columns + 3),
            over: Cells::ZERO,
            counted: 0,
        }
    }

    pub fn play(mut self) -> Result<Played, Interrupted> {
        match self.batch.purpose {
            Purpose::Repeat(attempts) => self.play_all(attempts.iter().copied())?,
            _ => self.play_all(0..self.batch.len() as i32)?,
        }
        Ok(self.results.finish(self.attempt.kernel(0).layout()))
    }

    /// New attempts begin whenever no wave is full, so waves thin out only at the very end.
    fn play_all(
        &mut self,
        mut attempts: impl ExactSizeIterator<Item = i32>,
    ) -> Result<(), Interrupted> {
        loop {
            if self.attempt.line_ups.len() == 1 {
                self.group.admit(&mut attempts, &self.attempt.carried_starts);
            }
            let is_all = attempts.len() == 0 && self.pool.fullest().is_none();
            match self.choose_line_ups() {
                Some(line_up) if is_all || self.group.len == WAVE_FIGHTS => {
                    self.play_wave(line_up)?;
                    continue;
                }
                Some(line_up) => self.pool.add_all(&mut self.group, line_up),
                None => self.pool.add_each(&mut self.group),
            }
            match self.pool.fullest() {
                Some((line_up, len)) if len >= WAVE_FIGHTS || attempts.len() == 0 => {
                    self.pool.take(line_up, &mut self.group);
                    self.play_wave(line_up)?;
                }
                _ if attempts.len() == 0 => return Ok(()),
                _ => self.group.admit(&mut attempts, &self.attempt.carried_starts),
            }
        }
    }

    /// Gives the group's next line-up, if it is the same for all. Otherwise each is in its [`pool::LINE_UP`] column.
    fn choose_line_ups(&mut self) -> Option<usize> {
        let (attempt, len) = (self.attempt, self.group.len);
        if len == 0 || attempt.line_ups.len() == 1 {
            return (len > 0).then_some(0);
        }
        if attempt.course.has_choice {
            let (seed, first) = (self.batch.settings.seed, self.batch.fights.start);
            with_passes!(self, attempt.kernel(0).layout(), it => it.roll_line_ups(seed, first));
        }
        let columns = self.group.columns.get_disjoint_mut([pool::LINE_UP.0, pool::STAGE.0]);
        let [line_ups, stages] = columns.expect("two columns of the group");
        for (cell, &stage) in line_ups.0[..len].iter_mut().zip(&stages.0) {
            *cell = attempt.course.line_up(stage as usize, cell.cast_unsigned()) as i32;
        }
        let first = line_ups.0[0];
        line_ups.0[..len].iter().all(|&it| it == first).then_some(first as usize)
    }

    /// Leaves in the group the attempts that go on.
    fn play_wave(&mut self, line_up: usize) -> Result<(), Interrupted> {
        let (attempt, kernel) = (self.attempt, self.attempt.kernel(line_up));
        let layout = kernel.layout();
        self.results.recorder.actions.line_up = line_up;
        self.play_fights(line_up).map_err(|error| self.located(error, false))?;
        with_passes!(self, layout, it => it.judge());
        self.results.add_fights(attempt, line_up, &self.group, &self.finals);
        self.watch.end_fight(layout, &self.group, &self.finals);
        self.play_step(kernel, AfterStep::PayOut)?;
        with_passes!(self, layout, it => it.advance());
        self.recover(kernel)?;
        let (starts, over) = (&attempt.carried_starts, &mut self.over);
        let count = with_passes!(self, layout, it => it.carry_over(starts, over));
        self.watch.start_afresh(&attempt.course, layout, &self.group, &self.finals);
        let [before, after] = [&self.finals[layout.health(0).0..], &self.group.columns[CARRIED..]];
        self.results.credit_healing(NEW_START, before, after, self.group.len);
        self.results.take_attempts(layout, &mut self.group, &self.finals, &self.over.0[..count]);
        self.count_progress();
        Ok(())
    }

    fn play_fights(&mut self, line_up: usize) -> Result<(), Interrupted> {
        let (kernel, live) = (self.attempt.kernel(line_up), self.group.len);
        let (layout, seed) = (kernel.layout(), self.batch.settings.seed);
        let (columns, first_fight) =
            (&mut self.columns[..=layout.columns()], self.batch.fights.start);
        with_passes!(self, layout, it => it.seed(seed, first_fight, columns));
        start::fill(layout, columns, 0, live);
        for (column, cells) in layout.carried().zip(&self.group.columns[CARRIED..]) {
            columns[column.0].0[..live].copy_from_slice(&cells.0[..live]);
        }
        start::fill(layout, &mut self.finals[..layout.columns()], 0, live);
        for fighter in 0..layout.fighters {
            self.finals[layout.health(fighter).0].clear_from(live);
        }
        self.finals[further_columns(layout)[2].0].0[..live].fill(0);
        self.watch.start_fight(line_up, layout, &self.group, columns);

        let recorder = &mut self.results.recorder;
        recorder.destination =
            Destination::Finals(take(&mut self.finals), layout.finals().collect());
        let data = WaveData { columns, recorder, live, round: 0 };
        let played = kernel.play_fights(data, self.batch, Pause::NEVER, self.watch.watcher());
        if let Destination::Finals(finals, _) = &mut self.results.recorder.destination {
            self.finals = take(finals);
        }
        played.map(drop)
    }

    /// Plays `between` for the attempts that go on after a win.
    fn recover(&mut self, kernel: &dyn Kernel) -> Result<(), Interrupted> {
        let (course, layout) = (&self.attempt.course, kernel.layout());
        self.watch.pause(course.pause, layout, &self.finals);
        self.play_step(kernel, AfterStep::Recover { milliseconds: course.pause.cast_unsigned() })?;
        if course.heal > 0.0 {
            self.heal(HEAL, course.heal, layout);
            self.watch.note_healing(HEAL, layout, &self.finals);
        }
        if course.rest_below > 0.0 {
            with_passes!(self, layout, it => it.choose_resting());
            match course.rest_per_second {
                Some(_) => self.heal(REST, 1.0, layout),
                None => self.play_step(kernel, AfterStep::Rest)?,
            }
            self.watch.rest(layout, &self.finals);
            self.results.add_rests(&self.finals[further_columns(layout)[2].0].0[..self.group.len]);
        }
        Ok(())
    }

    fn heal(&mut self, action: &str, share: f64, layout: &Layout) {
        let first = layout.health(0).0;
        let heroes = first..first + layout.members(Side::Hero).len();
        let before = self.results.recorder.actions.is_open.then(|| self.finals[heroes].to_vec());
        with_passes!(self, layout, it => it.heal(share));
        if let Some(before) = before {
            self.results.credit_healing(action, &before, &self.finals[first..], self.group.len);
        }
    }

    fn play_step(&mut self, kernel: &dyn Kernel, step: AfterStep) -> Result<(), Interrupted> {
        let (layout, live) = (kernel.layout(), self.group.len);
        let [rounds, chosen, rested] = further_columns(layout);
        if self.finals[chosen.0].0[..live].iter().all(|&lane| lane == 0) {
            return Ok(());
        }
        let recorder = &mut self.results.recorder;
        let data = WaveData { columns: &mut self.finals, recorder, live, round: 0 };
        let after = AfterFight { step, chosen, rounds, rested };
        let played = kernel.play_after_fights(after, data, self.batch, self.watch.watcher());
        self.watch.catch_up(layout, &self.finals);
        played.map_err(|error| self.located(error, true))
    }

    /// Says where the group's first attempt is, which in the end is the only one.
    fn located(&self, mut interrupted: Interrupted, is_after_fight: bool) -> Interrupted {
        if let Interrupted::ByError(failed) = &mut interrupted {
            let [fights, stage] = [pool::FIGHTS, pool::STAGE].map(|it| self.group.value(it, 0));
            failed.in_attempt = Some(match is_after_fight {
                true => format!("after fight {fights}"),
                false => format!(
                    "in round {} of fight {} (stage {})",
                    failed.round,
                    fights + 1,
                    stage + 1
                ),
            });
        }
        interrupted
    }

    /// Counts the group's attempts in part, as if all had come as far as the first. Otherwise a batch of
    /// long attempts would show no progress until its end.
    fn count_progress(&mut self) {
        if self.watch.is_watching() {
            return;
        }
        let (course, group, ended) = (&self.attempt.course, &self.group, self.results.attempts);
        let share = match course.time_limit {
            _ if group.len == 0 => 0.0,
            Some(limit) => {
                let time =
                    course.nanoseconds(group.sum(pool::ROUNDS, 0), group.sum(pool::PAUSED, 0));
                time as f64 / 1e6 / f64::from(limit)
            }
            None => f64::from(group.value(pool::FIGHTS, 0)) / course.most_fights as f64,
        };
        let done = self.counted.max(ended + (group.len as f64 * share.min(1.0)) as u64);
        self.batch.count_played(done - self.counted);
        self.counted = done;
    }
}
