//! `run` for one shard: playing a part of every matchup's fights, for `merge` to add up.

mod division;

use std::ops::Range;

pub(crate) use division::Shard;
use serde::Serialize;

use super::parallel::{ReadyMatchup, for_each_matchup};
use super::plan::check_size;
use crate::commands::duration::warn_of_hours;
use crate::commands::{CommandError, Context};
use crate::engine::contract::Warning;
use crate::engine::{Extremes, FightSettings, Interrupted, Side, Tally};
use crate::scenario::Scenario;

const MOST_PROBES: usize = 32;
const PROBE_FIGHTS: u64 = 256;
const PROBE_ROUNDS: u32 = 1000;

pub(crate) struct Request {
    pub shard: Shard,
    pub run: super::Request,
}

pub(crate) struct Plan {
    pub shard: Shard,
    /// Only this shard's points are resolved in it, so it must not be executed itself.
    run: super::Plan,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub fights: u64,
    pub warnings: Vec<String>,
}

/// Some consecutive fights of one matchup.
pub(crate) struct Piece {
    /// It counts from 0, over all points of the sweep.
    pub matchup: usize,
    pub fights: Range<u64>,
    pub tally: Tally,
    pub warnings: Vec<Warning>,
}

/// Where the pieces of a shard go.
pub(crate) trait PieceSink: Send {
    /// It is called on every thread at once.
    fn encode(piece: &Piece, with_distributions: bool) -> Vec<u8>;

    /// Takes the encoded pieces one at a time, in order.
    fn write(&mut self, encoded: &[u8]) -> Result<(), CommandError>;
}

impl Request {
    /// Resolves only this shard's points, since that can take as long as their fights.
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        self.refuse_what_cannot_be_divided(context)?;
        let (sweep, size) = (self.run.scenario.sweep(), self.run.scenario.matchups().len());
        let mut is_mine = vec![false; sweep.points()];
        if !sweep.changes_tags() {
            let matchups = sweep.points().saturating_mul(size);
            check_size(sweep, matchups, context)?;
            self.shard.slices(matchups).for_each(|(matchup, _)| is_mine[matchup / size] = true);
        }
        let run = self.run.prepare_points(context, |point| is_mine[point])?;
        Ok(Plan { shard: self.shard, run })
    }

    fn refuse_what_cannot_be_divided(&self, context: &Context) -> Result<(), CommandError> {
        let [shard, precision, fights, per_fight] =
            ["shard", "precision", "fights", "per_fight"].map(|name| context.option(name));
        // A sweep may be what sets the precision.
        let refusal = if self.run.scenario.at_point(0)?.settings().precision.is_some() {
            format!(
                "{shard} cannot be used with {precision}, or a scenario's `precision`: when to stop depends on all the fights so far\n\
                 Leave the precision out, and choose the number of fights with {fights}."
            )
        } else if self.run.per_fight {
            format!(
                "{shard} cannot be used with {per_fight}: a shard keeps only totals\n\
                 For fights.csv, run without {shard}; the same seed gives the same fights."
            )
        } else {
            return Ok(());
        };
        Err(CommandError::Message(refusal))
    }
}

impl Plan {
    pub fn scenario(&self) -> &Scenario {
        &self.run.request.scenario
    }

    pub fn execute<S: PieceSink>(
        &self,
        sink: &mut S,
        context: &Context,
    ) -> Result<Outcome, CommandError> {
        let Self { shard, run } = self;
        let repeats = self.scenario().sweep().points() as f64 / f64::from(shard.count);
        warn_of_hours(self.scenario(), self.scenario().matchups(), repeats, context)?;
        context.expect_fights(run.most_fights.div_ceil(shard.count.into()));
        let cuts = shard.cuts(run.matchups);
        let work = |ready: ReadyMatchup<'_>, (matchup, slice): (usize, u64)| {
            let edge = |slice| ready.settings.fights * slice / cuts;
            let fights = edge(slice)..edge(slice + 1);
            if fights.is_empty() {
                return Ok(Vec::new());
            }
            let simulation = ready.compiled.simulation();
            let tally = context.runner.tally(simulation, ready.engine_plan, fights.clone())?;
            let warnings = ready.compiled.warnings();
            run.warnings.add(warnings.clone());
            Ok(S::encode(&Piece { matchup, fights, tally, warnings }, run.request.distributions))
        };
        let jobs = shard.slices(run.matchups).map(|slice| Ok((slice.0, slice)));
        for_each_matchup(run, &context.runner, jobs, work, |encoded| sink.write(&encoded))?;
        context.warn_once(&run.warnings);
        Ok(Outcome { fights: context.control.fights_played(), warnings: context.take_warnings() })
    }
}

/// Plays a few fights of a few matchups from all over a run. Programs that agree on them roll the same dice by the
/// same rules. An error of the rules is left for the shard that has the fight, if any has.
pub(crate) fn dice_probes(
    scenario: &Scenario,
    context: &Context,
) -> Result<Vec<Piece>, CommandError> {
    let points = scenario.sweep().points();
    let probes = points.saturating_mul(scenario.matchups().len()).min(MOST_PROBES);
    let mut pieces = Vec::new();
    for probe in 0..probes {
        let point = scenario.at_point(probe * points / probes)?;
        let matchups = point.matchups();
        let matchup = &matchups[probe * matchups.len().div_ceil(probes) % matchups.len()];
        let (compiled, plan) = (point.compile(matchup), point.settings_of(matchup).plan());
        let max_rounds = plan.max_rounds.min(PROBE_ROUNDS);
        let plan = FightSettings { max_rounds, damage_fights: PROBE_FIGHTS, ..plan };
        let fights = 0..compiled.simulation().sample_size(PROBE_FIGHTS);
        match context.runner.tally(compiled.simulation(), plan, fights.clone()) {
            Ok(mut tally) => {
                widen_bins(&mut tally, &compiled.simulation().extremes());
                pieces.push(Piece { matchup: probe, fights, tally, warnings: Vec::new() });
            }
            Err(Interrupted::ByError(_)) => {}
            Err(stopped) => return Err(stopped.into()),
        }
    }
    context.control.restart_count();
    Ok(pieces)
}

/// Shards of format 1 have a checksum of probes whose bins reach from 0 to all that can be expected.
fn widen_bins(tally: &mut Tally, extremes: &Extremes) {
    tally.health_left.cover_from_zero(extremes.full_health[Side::Hero as usize]);
    for (side, dealt) in Side::BOTH.into_iter().zip(&mut tally.sides) {
        dealt.damage_per_hit.cover_from_zero(extremes.expected_blow[side as usize]);
        dealt.damage_per_fight.cover_from_zero(extremes.full_health[side.other() as usize]);
    }
}
