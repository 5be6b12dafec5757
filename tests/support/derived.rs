//! Metrics that are no estimates of their own: they must follow exactly from the product's rounds, and those are judged
//! by the oracle.

use fightlab::{Bin, Distribution, MatchupResult};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

pub const PERCENTILES: [(&str, u64); 3] = [("ttk_p05", 5), ("ttk_p50", 50), ("ttk_p95", 95)];

pub fn metrics(result: &MatchupResult, fights: u64) -> Vec<(&'static str, Option<f64>)> {
    let [won, lost, drawn] =
        [Distribution::RoundsOfWins, Distribution::RoundsOfLosses, Distribution::RoundsOfDraws]
            .map(|which| result.distribution(which));
    let (fights, wins, losses) = (fights as f64, sum(&won, |_| 1.0), sum(&lost, |_| 1.0));
    let draws = sum(&drawn, |_| 1.0);
    let timeouts = fights - wins - losses - draws;
    let ttk = sum(&won, |rounds| rounds) / wins;
    let ttk_variance = sum(&won, |rounds| (rounds - ttk).powi(2)) / (wins - 1.0);
    let centre = (wins + Z * Z / 2.0) / (fights + Z * Z);
    let margin = Z * (wins * (fights - wins) / fights + Z * Z / 4.0).sqrt() / (fights + Z * Z);
    let mut metrics = vec![
        ("fights", Some(fights)),
        ("wins", Some(wins)),
        ("losses", Some(losses)),
        ("draws", Some(draws)),
        ("timeouts", Some(timeouts)),
        ("win_rate", Some(wins / fights)),
        ("loss_rate", Some(losses / fights)),
        ("draw_rate", Some(draws / fights)),
        ("timeout_rate", Some(timeouts / fights)),
        ("win_rate_low", Some(centre - margin)),
        ("win_rate_high", Some(centre + margin)),
        ("ttk_mean", (wins > 0.0).then_some(ttk)),
        ("ttk_se", (wins > 1.0).then(|| (ttk_variance / wins).sqrt())),
        ("ttd_mean", (losses > 0.0).then(|| sum(&lost, |rounds| rounds) / losses)),
    ];
    metrics.extend(PERCENTILES.map(|(name, percent)| (name, percentile(&won, percent))));
    metrics
}

fn sum(bins: &[Bin], of: impl Fn(f64) -> f64) -> f64 {
    bins.iter().map(|bin| of(bin.low as f64) * bin.count as f64).sum()
}

fn percentile(bins: &[Bin], percent: u64) -> Option<f64> {
    let total: u64 = bins.iter().map(|bin| bin.count).sum();
    let mut so_far = 0;
    bins.iter().find_map(|bin| {
        so_far += bin.count;
        (so_far * 100 >= total * percent).then_some(bin.low as f64)
    })
}
