//! Writing a test's figures with enough digits to show why the verdict is what it is.

use crate::commands::check::{TestKind, TestResult};
use crate::metrics::Scale;
use crate::report::figures::{decimals, fixed, given, signed, wanted};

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

pub(super) fn tolerance(test: &TestResult) -> String {
    let TestKind::Drift { tolerance, .. } = test.kind else { return String::new() };
    given(format!("{tolerance:.2e}").parse().unwrap_or(tolerance), scale(test), " pt")
}

pub(super) fn band(test: &TestResult) -> String {
    let TestKind::Target { band, .. } = test.kind else { return String::new() };
    wanted(band, scale(test))
}
