//! Whether a baseline's rows are narrow enough to show a move that matters. A metric passes anywhere within its recorded
//! interval, so a wide one guards nothing.

use super::drift::{FEWEST_GATED, MOST_GROWTH, significance};
use super::record::narrowed;
use crate::metrics::Metric;
use crate::scenario::{Baseline, MatchupKey, RecordedMetric, Scenario, Tolerance};

/// A row that rests on fewer fights, as a rare win's does, is rough by nature.
const MANY_FIGHTS: u64 = 10_000;

/// A row that could hide a move that matters.
pub(crate) struct NoisyRow<'a> {
    pub metric: Metric,
    pub matchup: &'a MatchupKey,
    pub value: f64,
    /// This is the smallest move that the row is sure to show. It may be infinite.
    pub unseen: f64,
}

/// Gives the noisiest row of each metric that has any.
pub(crate) fn noisy_rows<'a>(baseline: &'a Baseline, scenario: &Scenario) -> Vec<NoisyRow<'a>> {
    let significance = significance(scenario);
    let noisiest = |metric: Metric| {
        let (name, tolerance) = (Baseline::name(&metric), scenario.targets.tolerances.of(&metric));
        let rows = baseline.matchups.iter().filter_map(|(matchup, rows)| {
            let row = rows.get(&name).filter(|row| row.fights >= FEWEST_GATED)?;
            Some((matchup, *row, row.value?))
        });
        let usual = usual_size(rows.clone().map(|(_, _, value)| value));
        let noisy = rows.filter_map(|(matchup, row, value)| {
            let matters = move_that_matters(&metric, &row, tolerance, usual);
            // Narrowing is slow, and most rows pass without it.
            let is_noisy = |row: &RecordedMetric| matters > 0.0 && unseen(row, value) > matters;
            let row = Some(row).filter(is_noisy).map(|row| narrowed(row, &metric, significance));
            let unseen = unseen(&row.filter(is_noisy)?, value);
            Some((unseen / matters, matchup, value, unseen))
        });
        let (_, matchup, value, unseen) = noisy.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(NoisyRow { metric, matchup, value, unseen })
    };
    scenario.targetable_metrics().into_iter().filter_map(noisiest).collect()
}

/// A later run's own interval must clear the recorded one, and narrows only so far.
fn unseen(row: &RecordedMetric, value: f64) -> f64 {
    (value - row.low).max(row.high - value) * (1.0 + 1.0 / (MOST_GROWTH as f64).sqrt())
}

/// A move matters once it is twice the tolerance. For any metric but the win rate, which is what `fights` is chosen for,
/// it must also be a large part of the row's value, and not be lost beside the metric's `usual` size.
fn move_that_matters(
    metric: &Metric,
    row: &RecordedMetric,
    tolerance: Tolerance,
    usual: f64,
) -> f64 {
    let value = row.value.unwrap_or(0.0);
    let beyond_tolerance = 2.0 * tolerance.around(value);
    if metric.name == "win_rate" {
        return beyond_tolerance;
    }
    let part = if row.fights < MANY_FIGHTS { 1.0 } else { 0.5 };
    beyond_tolerance.max(part * value.abs().max(usual / 2.0))
}

/// Gives the median size of the values that are not 0, or 0 if all are.
fn usual_size(values: impl Iterator<Item = f64>) -> f64 {
    let mut sizes = Vec::from_iter(values.map(f64::abs).filter(|&size| size > 0.0));
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
