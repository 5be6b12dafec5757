//! Where the results of a run go, as they arise.

use super::summary::MatchupSummary;
use crate::commands::CommandError;
use crate::engine::{FightRecord, Tally};

/// Turns results into what a [`Sink`] takes. It works on every thread at once, so anything slow belongs here.
pub(crate) trait Formatter: Sync {
    type Matchup: Send;
    type Fights: Send;

    /// `values` has one for each of the plan's metrics.
    fn matchup(
        &self,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        tally: Tally,
    ) -> Self::Matchup;

    /// Formats some consecutive fights, if the request is `per_fight`.
    fn fights(&self, summary: &MatchupSummary, records: &[FightRecord]) -> Self::Fights;
}

/// Takes formatted results one at a time, in the scenario's order. An error ends the run.
pub(crate) trait Sink<F: Formatter>: Send {
    fn matchup(
        &mut self,
        summary: MatchupSummary,
        formatted: F::Matchup,
    ) -> Result<(), CommandError>;

    /// All the fights of a matchup come before the matchup itself.
    fn fights(&mut self, _formatted: F::Fights) -> Result<(), CommandError> {
        Ok(())
    }
}
