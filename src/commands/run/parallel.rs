//! Working on a run's matchups in parallel, with the results in order and in flat memory.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::plan::Plan;
use crate::commands::CommandError;
use crate::commands::fault::traced_to;
use crate::engine::contract::CompiledMatchup;
use crate::engine::{FightSettings, Runner, try_map_in_order};
use crate::scenario::{Matchup, Scenario, Settings};

/// This is enough that waiting for a chunk's last matchup costs little, and few enough that its results take little memory.
const CHUNK_JOBS_PER_THREAD: usize = 32;

/// One matchup, ready to be played.
pub(super) struct ReadyMatchup<'a> {
    /// This is the scenario at the matchup's point of the sweep.
    pub scenario: &'a Scenario,
    pub point: usize,
    pub matchup: &'a Matchup,
    pub compiled: Box<dyn CompiledMatchup>,
    pub settings: Settings,
    pub engine_plan: FightSettings,
}

/// A point that the plan did not keep is resolved by the first of its matchups, and dropped with the last.
#[derive(Default)]
struct SharedPoint {
    index: usize,
    /// It is counted over all points.
    first_matchup: usize,
    scenario: OnceLock<Scenario>,
}

/// Does each job on any thread, and hands the results to `consume` in the jobs' order.
///
/// A job comes with its matchup's number, counted over all points; these never fall. Only `jobs` and `consume` are
/// serial, and they overlap the work, so anything slow belongs in `work`.
pub(super) fn for_each_matchup<J: Send, T: Send>(
    plan: &Plan,
    runner: &Runner,
    jobs: impl Iterator<Item = Result<(usize, J), CommandError>> + Send,
    work: impl Fn(ReadyMatchup<'_>, J) -> Result<T, CommandError> + Sync,
    mut consume: impl FnMut(T) -> Result<(), CommandError> + Send,
) -> Result<(), CommandError> {
    let mut point = Arc::<SharedPoint>::default();
    let mut jobs = jobs.map(|job| {
        let (matchup, job) = job?;
        let (mut index, mut first_matchup) = (point.index, point.first_matchup);
        while matchup >= first_matchup + plan.matchups_by_point[index] as usize {
            first_matchup += plan.matchups_by_point[index] as usize;
            index += 1;
        }
        if index != point.index {
            point = Arc::new(SharedPoint { index, first_matchup, scenario: OnceLock::new() });
        }
        Ok((point.clone(), matchup - first_matchup, job))
    });
    let do_one = |(point, position, job): (Arc<SharedPoint>, usize, J)| {
        let resolve = || plan.request.scenario.at_point(point.index).expect("the plan resolved it");
        let kept = plan.first_points.get(point.index).and_then(Option::as_ref);
        let scenario = kept.unwrap_or_else(|| point.scenario.get_or_init(resolve));
        let matchup = &scenario.matchups()[position];
        let compiled = scenario.compile(matchup);
        let settings = scenario.settings_of(matchup);
        let mut engine_plan = settings.plan();
        if !plan.request.distributions {
            engine_plan.damage_fights = 0;
        }
        work(
            ReadyMatchup { scenario, point: point.index, matchup, compiled, settings, engine_plan },
            job,
        )
        .map_err(traced_to(scenario, matchup))
    };
    runner.install(|| {
        let size = CHUNK_JOBS_PER_THREAD * rayon::current_num_threads();
        let mut next_chunk = || jobs.by_ref().take(size).collect::<Result<Vec<_>, CommandError>>();
        let (mut chunk, mut finished) = (next_chunk()?, Vec::new());
        while !chunk.is_empty() {
            let (next, done) = rayon::join(
                || finished.drain(..).try_for_each(&mut consume).and_then(|()| next_chunk()),
                || try_map_in_order(chunk.into_par_iter().with_max_len(1), do_one),
            );
            (chunk, finished) = (next?, done?);
        }
        finished.into_iter().try_for_each(consume)
    })
}
