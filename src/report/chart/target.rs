//! One metric of one target, drawn alike by `run`, `check` and `tune`.

use super::dot_plot::{Dot, Plot};
use crate::metrics::Metric;
use crate::report::number::grouped;
use crate::report::page::{Tone, shown};
use crate::report::unit::{DisplayUnit, metric_title, metric_words};
use crate::scenario::{Band, TargetCheck};

/// How many of a target's checks are drawn.
pub(crate) const MOST_ROWS: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct TargetView<'a> {
    pub target: &'a str,
    pub metric: &'a Metric,
    pub band: Band,
    pub is_spread: bool,
}

impl<'a> TargetView<'a> {
    pub fn of(check: &'a TargetCheck) -> Self {
        let TargetCheck { target, metric, band, .. } = check;
        Self { target, metric, band: *band, is_spread: check.is_spread() }
    }

    /// Compares a value with the band, as in `win rate is 57.8%, and should be 60% to 80%`.
    pub fn describe(self, value: Option<f64>) -> String {
        let (metric, band) =
            (metric_words(&self.metric.name).0, DisplayUnit::of(self.metric).band(self.band));
        let verb = if self.is_spread { "spreads over" } else { "is" };
        format!("{metric} {verb} {}, and should be {band}", self.figure(value))
    }

    pub fn figure(self, value: Option<f64>) -> String {
        value.map_or("undefined".into(), |value| DisplayUnit::of(self.metric).figure(value))
    }

    /// `dots` has one for each check, the worst first, and `counts` tells of them all.
    pub fn plot(self, counts: &str, dots: impl Iterator<Item = Dot>) -> Plot {
        let (unit, (metric, _)) = (DisplayUnit::of(self.metric), metric_words(&self.metric.name));
        let spread = if self.is_spread { " spread" } else { "" };
        let note = format!("{metric}{spread} {}: {counts}", unit.band(self.band));
        let dots = dots.take(MOST_ROWS).map(|dot| Dot {
            label: if self.is_spread { "best less worst".into() } else { dot.label },
            band: Some(self.band.ends()),
            ..dot
        });
        Plot::new(shown(self.target), note, metric_title(&self.metric.name), unit, dots.collect())
    }
}

/// Counts the checks by their tones, as in `1,256 of 2,000 met; the worst 10 are drawn`.
pub(crate) fn count_note(tones: impl ExactSizeIterator<Item = Tone>, verb: &str) -> String {
    let (all, good) = (tones.len(), tones.filter(|&tone| tone == Tone::Good).count());
    let text = format!("{} of {} {verb}", grouped(good as u64), grouped(all as u64));
    if all > MOST_ROWS { format!("{text}; the worst {MOST_ROWS} are drawn") } else { text }
}
