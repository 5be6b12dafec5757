//! All that is shown of one matchup.

use crate::commands::run::MatchupSummary;
use crate::engine::Tally;
use crate::report::chart::bars::Bars;
use crate::stats::distribution::Distribution;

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

#[derive(Default)]
pub(crate) struct ChartBins {
    /// Its series are the wins, the losses and the draws, as shares of all fights.
    pub rounds: Bars,
    pub health_left: Bars,
    pub hero_blows: Bars,
    pub foe_blows: Bars,
    /// It is `None` where the maximum is rolled.
    pub full_health: Option<u64>,
}

impl ChartBins {
    pub fn of(tally: &Tally) -> Self {
        use Distribution::*;
        let alone = |distribution: Distribution| {
            let bins = distribution.bins(tally);
            let total = bins.iter().map(|bin| bin.count).sum();
            Bars::of(&[&bins], total)
        };
        let [wins, losses, draws] =
            [RoundsOfWins, RoundsOfLosses, RoundsOfDraws].map(|rounds| rounds.bins(tally));
        Self {
            rounds: Bars::of(&[&wins, &losses, &draws], tally.fights()),
            health_left: alone(HealthLeft),
            hero_blows: alone(HeroDamagePerHit),
            foe_blows: alone(FoeDamagePerHit),
            full_health: (tally.full_health_shortfall == 0).then_some(tally.full_health),
        }
    }
}
