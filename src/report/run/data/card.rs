//! All that is shown of one matchup.

use super::chart_bins::ChartBins;
use crate::commands::run::MatchupSummary;

/// A matchup is hopeless if the hero wins less often than this, trivial if the hero fails less often, and stalled
/// if at least this share of its fights time out.
pub(crate) const NEGLIGIBLE: f64 = 0.01;

pub(crate) struct MatchupCard {
    /// This is its position among the scenario's matchups.
    pub index: usize,
    pub summary: MatchupSummary,
    pub bins: ChartBins,
}

impl MatchupCard {
    /// How far the fight is from an even one.
    pub fn imbalance(&self) -> f64 {
        (self.summary.win_rate.estimate - 0.5).abs()
    }
}
