//! Playing all the matchups of a scenario, in flat memory.

use rayon::prelude::*;

use super::precision;
use crate::engine::{Interrupted, Runner, Tally, try_map_in_order};
use crate::rules::Matchup;
use crate::scenario::{Pairing, Scenario, Settings};

/// Enough that waiting for a chunk's last matchup costs little, and few enough that its results take little memory.
const CHUNK_MATCHUPS_PER_THREAD: usize = 32;

/// One matchup after its fights.
pub(crate) struct Played<'a> {
    pub pairing: &'a Pairing,
    pub matchup: Box<dyn Matchup>,
    pub tally: Tally,
}

/// Plays every matchup, turns each into a digest on any thread, and hands those to `consume` in the scenario's order.
///
/// Only `consume` is serial, and it overlaps the next chunk's fights, so anything slow belongs in `digest`.
pub(crate) fn play_all<'a, T: Send, E: From<Interrupted> + Send>(
    scenario: &'a Scenario,
    runner: &Runner,
    digest: impl Fn(Played<'a>) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let play_one = |pairing: &'a Pairing| {
        let matchup = scenario.compile(pairing);
        let tally = play_matchup(&*matchup, scenario.settings(), runner)?;
        Ok(digest(Played { pairing, matchup, tally }))
    };
    runner.install(|| {
        let mut finished = Vec::new();
        for chunk in
            scenario.pairings().chunks(CHUNK_MATCHUPS_PER_THREAD * rayon::current_num_threads())
        {
            let (consumed, played) = rayon::join(
                || finished.drain(..).try_for_each(&mut consume),
                || {
                    try_map_in_order::<_, T, Interrupted>(
                        chunk.par_iter().with_max_len(1),
                        play_one,
                    )
                },
            );
            consumed?;
            finished = played?;
        }
        finished.into_iter().try_for_each(consume)
    })
}

fn play_matchup(
    matchup: &dyn Matchup,
    settings: &Settings,
    runner: &Runner,
) -> Result<Tally, Interrupted> {
    let play = |fights| runner.tally(matchup.simulation(), settings.plan(), fights);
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
