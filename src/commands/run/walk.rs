//! Working on a run's matchups in parallel, with the results in order and in flat memory.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::plan::RunPlan;
use crate::engine::contract::CompiledMatchup;
use crate::engine::{Runner, try_map_in_order};
use crate::scenario::{Matchup, Scenario};

/// Enough that waiting for a chunk's last matchup costs little, and few enough that its results take little memory.
const CHUNK_JOBS_PER_THREAD: usize = 32;

/// One matchup, ready to be played.
pub(super) struct Compiled<'a> {
    /// As it is at this point of its sweep.
    pub scenario: &'a Scenario,
    pub point: usize,
    pub matchup: &'a Matchup,
    pub compiled: Box<dyn CompiledMatchup>,
}

/// Resolved by the first of its matchups to be worked on, and dropped with the last.
#[derive(Default)]
struct Point {
    index: usize,
    /// Counted over all points.
    first_matchup: usize,
    scenario: OnceLock<Scenario>,
}

/// Does each job on any thread, and hands the results to `consume` in the jobs' order.
///
/// A job comes with its matchup's number, counted over all points; these never fall. Only `jobs` and `consume` are
/// serial, and they overlap the work, so anything slow belongs in `work`.
pub(super) fn walk<J: Send, T: Send, E: Send>(
    survey: &RunPlan<'_>,
    runner: &Runner,
    jobs: impl Iterator<Item = Result<(usize, J), E>> + Send,
    work: impl Fn(Compiled<'_>, J) -> Result<T, E> + Sync,
    mut consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut point = Arc::<Point>::default();
    let mut jobs = jobs.map(|job| {
        let (matchup, job) = job?;
        let (mut index, mut first_matchup) = (point.index, point.first_matchup);
        while matchup >= first_matchup + survey.sizes[index] as usize {
            first_matchup += survey.sizes[index] as usize;
            index += 1;
        }
        if index != point.index {
            point = Arc::new(Point { index, first_matchup, scenario: OnceLock::new() });
        }
        Ok((point.clone(), matchup - first_matchup, job))
    });
    let do_one = |(point, position, job): (Arc<Point>, usize, J)| {
        let resolve = || survey.scenario.at_point(point.index).expect("the survey resolved it");
        let scenario = point.scenario.get_or_init(resolve);
        let matchup = &scenario.matchups()[position];
        let compiled = scenario.compile(matchup);
        work(Compiled { scenario, point: point.index, matchup, compiled }, job)
    };
    runner.install(|| {
        let size = CHUNK_JOBS_PER_THREAD * rayon::current_num_threads();
        let mut next_chunk = || jobs.by_ref().take(size).collect::<Result<Vec<_>, E>>();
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
