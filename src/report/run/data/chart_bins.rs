//! A matchup's distributions, coarse enough to draw.

use crate::engine::Tally;
use crate::report::chart::bars::Bars;
use crate::stats::distribution::Distribution;

#[derive(Default)]
pub(crate) struct ChartBins {
    /// Its series are the wins and the losses, as shares of all fights.
    pub rounds: Bars,
    pub health_left: Bars,
    pub hero_blows: Bars,
    pub foe_blows: Bars,
    pub full_health: u32,
}

impl ChartBins {
    pub fn of(tally: &Tally) -> Self {
        use Distribution::*;
        let alone = |distribution: Distribution| {
            let bins = distribution.bins(tally);
            let total = bins.iter().map(|bin| bin.count).sum();
            Bars::of([&bins, &[]], total)
        };
        let [wins, losses] = [RoundsOfWins, RoundsOfLosses].map(|rounds| rounds.bins(tally));
        Self {
            rounds: Bars::of([&wins, &losses], tally.fights()),
            health_left: alone(HealthLeft),
            hero_blows: alone(HeroDamagePerHit),
            foe_blows: alone(FoeDamagePerHit),
            full_health: tally.full_health,
        }
    }
}
