//! Writing a test's figures with enough digits to show why the verdict is what it is.

use crate::commands::check::{TestKind, TestResult};
use crate::metrics::Scale;
use crate::report::number::{brief, decimals_to_show};
use crate::scenario::{Band, Evidence};

const MOST_DECIMALS: usize = 9;

/// Writes a figure that is compared with nothing.
pub(crate) fn value(value: f64, scale: Scale) -> String {
    fixed(value, scale, decimals(value, scale, f64::INFINITY))
}

/// Gives enough decimals for the value itself, and to tell it from something `gap` away.
fn decimals(value: f64, scale: Scale, gap: f64) -> usize {
    let (own, gap) = match scale {
        Scale::Share => (decimals_to_show(value.min(1.0 - value) * 100.0, 1, 1.0), gap * 100.0),
        Scale::Whole if value.fract() == 0.0 => return 0,
        _ => (decimals_to_show(value.abs(), 0, 100.0), gap),
    };
    let digits_of_gap = if scale == Scale::Share { 1.0 } else { 3.0 };
    own.max(decimals_to_show(gap, 0, digits_of_gap)).min(MOST_DECIMALS)
}

fn fixed(value: f64, scale: Scale, decimals: usize) -> String {
    match scale {
        Scale::Share => format!("{:.decimals$}%", value * 100.0),
        Scale::Factor if value == f64::INFINITY => "infinite".into(),
        Scale::Factor => format!("×{:.decimals$}", value + 0.0),
        _ => format!("{:.decimals$}", value + 0.0),
    }
}

/// Writes a bound or a tolerance as it was written.
fn given(value: f64, scale: Scale, unit: &str) -> String {
    match scale {
        Scale::Share => brief(value * 100.0) + unit,
        Scale::Factor => format!("×{}", brief(value)),
        _ => brief(value),
    }
}

pub(crate) fn wanted(band: Band, scale: Scale) -> String {
    match [band.min, band.max].map(|bound| bound.map(|bound| given(bound, scale, "%"))) {
        [Some(min), Some(max)] if min == max => min,
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

/// Says where a check's number comes from, as in `from hero = mage at 40.0% to hero = knight at 61.2%`. `scale` is
/// the metric's.
pub(crate) fn evidence(evidence: &Evidence, scale: Scale) -> String {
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

pub(super) fn metric_scale(test: &TestResult) -> Scale {
    test.metric.as_ref().map_or(Scale::Real, |metric| metric.scale)
}

fn scale(test: &TestResult) -> Scale {
    match test.kind {
        TestKind::Target { statistic, .. } => statistic.scale(metric_scale(test)),
        _ => metric_scale(test),
    }
}

fn decimals_for(test: &TestResult, value: f64) -> usize {
    let marks = match test.kind {
        TestKind::Target { band, .. } => [band.min, band.max],
        TestKind::Drift { before, stands_out: true, .. } => [before, None],
        _ => [None, None],
    };
    let estimate = test.value.map_or(f64::INFINITY, |now| now.estimate);
    let gaps = marks.into_iter().flatten().map(|mark| (estimate - mark).abs());
    decimals(value, scale(test), gaps.filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min))
}

fn shown(test: &TestResult, value: Option<f64>) -> String {
    value.map_or("undefined".into(), |value| fixed(value, scale(test), decimals_for(test, value)))
}

pub(super) fn now(test: &TestResult) -> String {
    shown(test, test.value.map(|now| now.estimate))
}

pub(super) fn before(test: &TestResult) -> String {
    let TestKind::Drift { before, .. } = test.kind else { return String::new() };
    shown(test, before)
}

pub(super) fn interval(test: &TestResult) -> String {
    let Some(now) = test.value else { return String::new() };
    let middle = if now.estimate.is_finite() { now.estimate } else { now.low };
    let decimals = decimals_for(test, middle).max(decimals(middle, scale(test), now.margin()));
    let [low, high] = [now.low, now.high].map(|end| fixed(end, scale(test), decimals));
    match (now.low.is_finite(), now.high.is_finite()) {
        (true, true) => format!("{low} to {high}"),
        (true, false) => format!("{low} or more"),
        (false, _) => "unbounded".into(),
    }
}

pub(super) fn change(test: &TestResult) -> String {
    test.change().map_or(String::new(), |change| signed(change, scale(test)))
}

/// Writes a difference, which for a share is in points.
pub(crate) fn signed(change: f64, scale: Scale) -> String {
    let (size, unit) = match scale {
        Scale::Share => (change * 100.0, " pt"),
        Scale::Whole => return format!("{change:+}"),
        Scale::Real | Scale::Factor => (change, ""),
    };
    let decimals = decimals_to_show(size.abs(), 0, 10.0).min(MOST_DECIMALS);
    format!("{size:+.decimals$}{unit}")
}

pub(super) fn tolerance(test: &TestResult) -> String {
    let TestKind::Drift { tolerance, .. } = test.kind else { return String::new() };
    given(format!("{tolerance:.2e}").parse().unwrap_or(tolerance), scale(test), " pt")
}

pub(super) fn band(test: &TestResult) -> String {
    let TestKind::Target { band, .. } = test.kind else { return String::new() };
    wanted(band, scale(test))
}
