//! Picking one fight of a matchup to look at.

use crate::engine::{FightOutcome, FightRecord, Interrupted, Runner, Simulation};
use crate::scenario::Settings;

/// Chunks double between these sizes: what is common is found at once, and memory stays flat for what is rare.
const FIRST_CHUNK: u64 = 1 << 10;
const LARGEST_CHUNK: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sought {
    First(FightOutcome),
    Shortest,
    Longest,
}

impl Sought {
    /// Says how far a fight is from being one that no other could beat, or `None` if it will not do at all.
    fn shortfall(self, record: &FightRecord, max_rounds: u32) -> Option<u32> {
        match self {
            Self::First(outcome) => (record.outcome == outcome).then_some(0),
            Self::Shortest => Some(record.rounds.saturating_sub(1)),
            Self::Longest => Some(max_rounds - record.rounds),
        }
    }
}

/// Finds the number of the fight that fits best among a run's fights. Of equals, it takes the first.
pub(super) fn find_fight(
    sought: Sought,
    simulation: &dyn Simulation,
    settings: &Settings,
    runner: &Runner,
) -> Result<Option<u64>, Interrupted> {
    let mut best: Option<(u32, u64)> = None;
    let mut start = 0;
    while start < settings.fights && !matches!(best, Some((0, _))) {
        let end = (start + start.clamp(FIRST_CHUNK, LARGEST_CHUNK)).min(settings.fights);
        let records = runner.records(simulation, settings.plan(), start..end)?;
        let ranked = records.iter().filter_map(|record| {
            Some((sought.shortfall(record, settings.max_rounds)?, record.fight))
        });
        best = ranked.chain(best).min();
        start = end;
    }
    Ok(best.map(|(_, fight)| fight))
}
