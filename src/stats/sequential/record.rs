//! From a measurement to a baseline's row, and back.

use super::BASELINE_RISK;
use super::bounds::Significance;
use super::sample::Measurement;
use crate::metrics::{Interval, Metric};
use crate::scenario::{Baseline, RecordedMetric};

/// Every row takes the share of the risk that it would have in the largest baseline. So no row depends on how many
/// others there are, and all of them together stay within the risk.
pub(super) fn row_significance() -> Significance {
    Significance::shared(BASELINE_RISK, Baseline::MAX_FIGURES)
}

/// The rate of an outcome is a count of fights, so its interval can be worked out again for a scenario's real size.
pub(super) fn narrowed(
    row: RecordedMetric,
    metric: &Metric,
    significance: Significance,
) -> RecordedMetric {
    let is_counted = metric.is_outcome_rate() && row.fights > 0;
    let Some(value) = row.value.filter(|_| is_counted) else { return row };
    // The value was rounded, which leaves the count in doubt by less than a millionth.
    let [fewest, most] = [1.0 - 1e-6, 1.0 + 1e-6].map(|factor| {
        let count = (value * factor * row.fights as f64).round() as u64;
        significance.of_share(count.min(row.fights), row.fights)
    });
    RecordedMetric { low: row.low.max(fewest.low), high: row.high.min(most.high), ..row }
}

/// Keeps few enough digits to be read in a diff. The bounds are rounded outwards.
pub(super) fn recorded(measurement: &Measurement) -> RecordedMetric {
    let Some(Interval { low, estimate, high }) = measurement.interval else {
        return RecordedMetric { value: None, low: -f64::INFINITY, high: f64::INFINITY, fights: 0 };
    };
    let (value, (low, high)) = (shortened(estimate), storable(low, high));
    let rounded = |bound: f64, outwards: fn(f64) -> f64| {
        let margin = (bound - estimate).abs();
        if margin == 0.0 || !margin.is_finite() {
            return bound;
        }
        let decimals = (2.0 - libm::log10(margin).floor()).clamp(0.0, 15.0);
        let scale = libm::exp10(decimals);
        outwards(bound * scale) / scale
    };
    RecordedMetric {
        value: Some(value),
        low: rounded(low, f64::floor).min(value),
        high: rounded(high, f64::ceil).max(value),
        fights: measurement.fights,
    }
}

/// A baseline's reader takes a row with one bound for a damaged one, unless that is a low of 0. So such an interval is
/// widened, as that of an own metric or of a percentile of attempts may need.
fn storable(low: f64, high: f64) -> (f64, f64) {
    match low {
        _ if low.is_finite() && high.is_finite() => (low, high),
        0.0.. => (0.0, f64::INFINITY),
        _ => (f64::NEG_INFINITY, f64::INFINITY),
    }
}

/// Rounds to seven significant digits.
pub(super) fn shortened(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}
