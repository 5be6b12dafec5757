//! One metric of one target, worded and drawn alike by every page.

use super::dot_plot::{Dot, Plot};
use crate::metrics::Metric;
use crate::report::figures;
use crate::report::number::grouped;
use crate::report::page::{Tone, capitalised, shown};
use crate::report::text::printable;
use crate::report::unit::{DisplayUnit, metric_title, metric_words};
use crate::scenario::{Band, Evidence, Statistic, TargetCheck};

/// How many of a target's checks are drawn.
pub(crate) const MOST_ROWS: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct TargetView<'a> {
    pub target: &'a str,
    pub metric: &'a Metric,
    pub band: Band,
    pub statistic: Statistic,
}

impl<'a> TargetView<'a> {
    pub fn of(check: &'a TargetCheck) -> Self {
        let TargetCheck { target, metric, band, .. } = check;
        Self { target, metric, band: *band, statistic: check.statistic }
    }

    pub fn unit(self) -> DisplayUnit {
        DisplayUnit::of_scale(self.statistic.scale(self.metric.scale))
    }

    /// Says what it asks for, as in `win rate 60% to 80%`.
    pub fn wanted(self) -> String {
        let title = self.statistic.title(&metric_words(&self.metric.name).0);
        format!("{title} {}", self.unit().band(self.band))
    }

    /// Compares a value with the band, as in `win rate is 57.8%, and should be 60% to 80%`.
    pub fn describe(self, value: Option<f64>, evidence: Option<&Evidence>) -> String {
        let (metric, band) = (metric_words(&self.metric.name).0, self.unit().band(self.band));
        let verb = match self.statistic {
            Statistic::Value => "is",
            Statistic::Spread => "spreads over",
            Statistic::Ratio => "differs by",
            Statistic::Step => "changes by",
        };
        let evidence = evidence.map(|evidence| figures::evidence_text(evidence, self.metric.scale));
        let evidence = evidence.map(|text| format!(" ({})", printable(&text))).unwrap_or_default();
        format!("{metric} {verb} {}{evidence}, and should be {band}", self.figure(value))
    }

    /// Says what a finding is about. The bare word `spread` would say less than the target's name.
    pub fn heading(self, subject: &str) -> String {
        shown(if self.statistic.key() == Some(subject) { self.target } else { subject })
    }

    pub fn figure(self, value: Option<f64>) -> String {
        value.map_or("undefined".into(), |value| self.unit().figure(value))
    }

    /// `dots` has one for each check, the worst first, and `counts` tells of them all.
    pub fn plot(self, counts: &str, dots: impl Iterator<Item = Dot>) -> Plot {
        let (unit, name) = (self.unit(), &self.metric.name);
        let title = self.statistic.title(&metric_words(name).0);
        let note = format!("{}: {counts}", self.wanted());
        let axis =
            if self.statistic.is_quotient() { capitalised(&title) } else { metric_title(name) };
        let dots = dots.take(MOST_ROWS).map(|dot| Dot { band: Some(self.band.ends()), ..dot });
        Plot::new(shown(self.target), note, axis, unit, dots.collect())
    }
}

/// Counts the checks by their tones, as in `1,256 of 2,000 met; the worst 10 are drawn`.
pub(crate) fn count_note(tones: impl ExactSizeIterator<Item = Tone>, verb: &str) -> String {
    let (all, good) = (tones.len(), tones.filter(|&tone| tone == Tone::Good).count());
    let text = format!("{} of {} {verb}", grouped(good as u64), grouped(all as u64));
    if all > MOST_ROWS { format!("{text}; the worst {MOST_ROWS} are drawn") } else { text }
}
