//! The values, bands and changes that targets and baselines are about, as text.

use super::number::{HUGE, brief, decimals_to_show};
use crate::metrics::Scale;
use crate::scenario::{Band, Evidence};

const MOST_DECIMALS: usize = 9;

/// Writes a figure that is compared with nothing.
fn value(value: f64, scale: Scale) -> String {
    fixed(value, scale, decimals(value, scale, f64::INFINITY))
}

pub(super) fn value_or_undefined(figure: Option<f64>, scale: Scale) -> String {
    figure.map_or("undefined".into(), |figure| value(figure, scale))
}

/// Gives enough decimals for the value itself, and to tell it from something `gap` away.
pub(super) fn decimals(value: f64, scale: Scale, gap: f64) -> usize {
    let (own, gap) = match scale {
        Scale::Share => (decimals_to_show(value.min(1.0 - value) * 100.0, 1, 1.0), gap * 100.0),
        Scale::Whole if value.fract() == 0.0 => return 0,
        _ => (decimals_to_show(value.abs(), 0, 100.0), gap),
    };
    let digits_of_gap = if scale == Scale::Share { 1.0 } else { 3.0 };
    own.max(decimals_to_show(gap, 0, digits_of_gap)).min(MOST_DECIMALS)
}

pub(super) fn fixed(value: f64, scale: Scale, decimals: usize) -> String {
    match scale {
        Scale::Share => format!("{:.decimals$}%", value * 100.0),
        Scale::Factor if value == f64::INFINITY => "infinite".into(),
        _ if value.abs() >= HUGE => given(value, scale, ""),
        Scale::Factor => format!("×{:.decimals$}", value + 0.0),
        _ => format!("{:.decimals$}", value + 0.0),
    }
}

/// Writes a bound or a tolerance as it was written.
pub(super) fn given(value: f64, scale: Scale, unit: &str) -> String {
    match scale {
        Scale::Share => brief(value * 100.0) + unit,
        Scale::Factor => format!("×{}", brief(value)),
        _ => brief(value),
    }
}

pub(super) fn wanted(band: Band, scale: Scale) -> String {
    match [band.min, band.max].map(|bound| bound.map(|bound| given(bound, scale, "%"))) {
        [Some(min), Some(max)] if min == max => min,
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

/// Says where a check's number comes from, as in `from hero = mage at 40.0% to hero = knight at 61.2%`. `scale` is
/// the metric's.
pub(super) fn evidence_text(evidence: &Evidence, scale: Scale) -> String {
    match evidence {
        Evidence::Matchup(title) => format!("that is {title}"),
        Evidence::Extremes([(worst, low), (best, high)]) => {
            format!("from {worst} at {} to {best} at {}", value(*low, scale), value(*high, scale))
        }
        Evidence::Step([from, to]) => {
            format!("from {} to {}", value(*from, scale), value(*to, scale))
        }
    }
}

/// Writes a difference, which for a share is in points.
pub(super) fn signed(change: f64, scale: Scale) -> String {
    let (size, unit) = match scale {
        Scale::Share => (change * 100.0, " pt"),
        _ if change.abs() >= HUGE => return format!("{change:+.3e}"),
        Scale::Whole => return format!("{change:+}"),
        Scale::Real | Scale::Factor => (change, ""),
    };
    let decimals = decimals_to_show(size.abs(), 0, 10.0).min(MOST_DECIMALS);
    format!("{size:+.decimals$}{unit}")
}
