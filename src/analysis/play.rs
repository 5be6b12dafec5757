//! Playing all the matchups of a scenario, at every point of its sweep, in flat memory.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Survey, precision};
use crate::engine::{Interrupted, Plan, Runner, Tally, try_map_in_order};
use crate::rules::Matchup;
use crate::scenario::{Pairing, Scenario, Settings};

/// Enough that waiting for a chunk's last matchup costs little, and few enough that its results take little memory.
const CHUNK_MATCHUPS_PER_THREAD: usize = 32;

/// One matchup after its fights.
pub(crate) struct Played<'a> {
    /// As it is at this point of its sweep.
    pub scenario: &'a Scenario,
    pub point: usize,
    pub pairing: &'a Pairing,
    pub matchup: Box<dyn Matchup>,
    pub tally: Tally,
}

/// Resolved by the first of its matchups to be played, and dropped with the last.
struct Point {
    index: usize,
    scenario: OnceLock<Scenario>,
}

/// Plays every matchup, turns each into a digest on any thread, and hands those to `consume` in the scenario's order.
///
/// Only `consume` is serial, and it overlaps the next chunk's fights, so anything slow belongs in `digest`. Without
/// `with_distributions` the tallies' damage histograms stay empty, which is quicker.
pub(crate) fn play_all<T: Send, E: From<Interrupted> + Send>(
    survey: &Survey<'_>,
    runner: &Runner,
    with_distributions: bool,
    digest: impl Fn(Played<'_>) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let play_one = |(point, position): &(Arc<Point>, usize)| {
        let resolve = || survey.scenario.at_point(point.index).expect("the survey resolved it");
        let scenario = point.scenario.get_or_init(resolve);
        let (pairing, settings) = (&scenario.pairings()[*position], scenario.settings());
        let matchup = scenario.compile(pairing);
        let damage_fights = if with_distributions { settings.damage_fights } else { 0 };
        let tally =
            play_matchup(&*matchup, settings, Plan { damage_fights, ..settings.plan() }, runner)?;
        Ok(digest(Played { scenario, point: point.index, pairing, matchup, tally }))
    };
    let mut jobs = survey.sizes.iter().enumerate().flat_map(|(index, &size)| {
        let point = Arc::new(Point { index, scenario: OnceLock::new() });
        (0..size as usize).map(move |position| (point.clone(), position))
    });
    runner.install(|| {
        let mut finished = Vec::new();
        loop {
            let chunk: Vec<_> = jobs
                .by_ref()
                .take(CHUNK_MATCHUPS_PER_THREAD * rayon::current_num_threads())
                .collect();
            if chunk.is_empty() {
                return finished.into_iter().try_for_each(consume);
            }
            let (consumed, played) = rayon::join(
                || finished.drain(..).try_for_each(&mut consume),
                || {
                    try_map_in_order::<_, T, Interrupted>(
                        chunk.into_par_iter().with_max_len(1),
                        |job| play_one(&job),
                    )
                },
            );
            consumed?;
            finished = played?;
        }
    })
}

fn play_matchup(
    matchup: &dyn Matchup,
    settings: &Settings,
    plan: Plan,
    runner: &Runner,
) -> Result<Tally, Interrupted> {
    let play = |fights| runner.tally(matchup.simulation(), plan, fights);
    let Some(precision) = settings.precision else {
        return play(0..settings.fights);
    };
    let mut tally = play(0..precision::first_look(settings.fights))?;
    while let Some(look) =
        precision::next_look(tally.wins(), tally.fights(), precision, settings.fights)
    {
        tally.merge(&play(tally.fights()..look)?);
    }
    Ok(tally)
}
