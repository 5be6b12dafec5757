//! A finding's figures for a person, with enough digits to show why the verdict is what it is.

use super::{Finding, Kind};
use crate::metrics::Scale;
use crate::report::number::{brief, decimals_to_show};
use crate::scenario::Band;

const MOST_DECIMALS: usize = 9;

/// A figure that stands alone.
pub(crate) fn value(value: f64, scale: Scale) -> String {
    fixed(value, scale, decimals(value, scale, f64::INFINITY))
}

/// Enough for the value itself, and to tell it from something `gap` away.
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
        _ => format!("{:.decimals$}", value + 0.0),
    }
}

/// A bound or a tolerance, as it was written.
fn given(value: f64, scale: Scale, unit: &str) -> String {
    if scale == Scale::Share { brief(value * 100.0) + unit } else { brief(value) }
}

pub(crate) fn wanted(band: Band, scale: Scale) -> String {
    match [band.min, band.max].map(|bound| bound.map(|bound| given(bound, scale, "%"))) {
        [Some(min), Some(max)] if min == max => min,
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

impl Finding {
    fn scale(&self) -> Scale {
        self.metric.as_ref().map_or(Scale::Real, |metric| metric.scale)
    }

    fn decimals(&self, value: f64) -> usize {
        let marks = match self.kind {
            Kind::Target { band, .. } => [band.min, band.max],
            Kind::Drift { before, stands_out: true, .. } => [before, None],
            _ => [None, None],
        };
        let estimate = self.now.map_or(f64::INFINITY, |now| now.estimate);
        let gaps = marks.into_iter().flatten().map(|mark| (estimate - mark).abs());
        decimals(value, self.scale(), gaps.filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min))
    }

    fn shown(&self, value: Option<f64>) -> String {
        value.map_or("undefined".into(), |value| fixed(value, self.scale(), self.decimals(value)))
    }

    pub(super) fn shown_now(&self) -> String {
        self.shown(self.now.map(|now| now.estimate))
    }

    pub(super) fn shown_before(&self) -> String {
        let Kind::Drift { before, .. } = self.kind else { return String::new() };
        self.shown(before)
    }

    pub(super) fn shown_interval(&self) -> String {
        let Some(now) = self.now else { return String::new() };
        let decimals =
            self.decimals(now.estimate).max(decimals(now.estimate, self.scale(), now.margin()));
        let [low, high] = [now.low, now.high].map(|end| fixed(end, self.scale(), decimals));
        match (now.low.is_finite(), now.high.is_finite()) {
            (true, true) => format!("{low} to {high}"),
            (true, false) => format!("{low} or more"),
            (false, _) => "unbounded".into(),
        }
    }

    /// How far it lies outside its band or its tolerance; negative inside.
    pub(super) fn excess(&self) -> f64 {
        match self.kind {
            Kind::Target { band, .. } => {
                let (min, max) = band.ends();
                self.now.map_or(f64::INFINITY, |now| (min - now.estimate).max(now.estimate - max))
            }
            Kind::Drift { tolerance, .. } => {
                self.change().map_or(f64::NEG_INFINITY, |change| change.abs() - tolerance)
            }
            Kind::CompiledMatchup => 0.0,
        }
    }

    /// How far it has moved, in the metric's unit.
    pub(super) fn change(&self) -> Option<f64> {
        let Kind::Drift { before, .. } = self.kind else { return None };
        Some(self.now?.estimate - before?)
    }

    pub(super) fn shown_change(&self) -> String {
        let Some(change) = self.change() else { return String::new() };
        let (size, unit) = match self.scale() {
            Scale::Share => (change * 100.0, " pt"),
            Scale::Whole => return format!("{change:+}"),
            Scale::Real => (change, ""),
        };
        let decimals = decimals_to_show(size.abs(), 0, 10.0).min(MOST_DECIMALS);
        format!("{size:+.decimals$}{unit}")
    }

    pub(super) fn shown_tolerance(&self) -> String {
        let Kind::Drift { tolerance, .. } = self.kind else { return String::new() };
        given(format!("{tolerance:.2e}").parse().unwrap_or(tolerance), self.scale(), " pt")
    }

    pub(super) fn shown_wanted(&self) -> String {
        let Kind::Target { band, .. } = self.kind else { return String::new() };
        wanted(band, self.scale())
    }
}
