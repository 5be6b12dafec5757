//! Metrics and their values, in a designer's words.

use super::number::{brief, grouped, percent};
use crate::metrics::{Metric, Scale};
use crate::scenario::Band;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// From 0 to 1, shown as a percentage.
    Share,
    Plain,
    /// A difference, which has a sign, on an axis that takes in 0.
    Change,
}

impl Unit {
    pub fn of(metric: &Metric) -> Self {
        if metric.scale == Scale::Share { Self::Share } else { Self::Plain }
    }

    /// Shares change in points.
    pub fn change_scale(self) -> f64 {
        if self == Self::Share { 100.0 } else { 1.0 }
    }

    /// A measured value, to about three digits.
    pub fn figure(self, value: f64) -> String {
        match self {
            Self::Share if value == 0.0 || value == 1.0 => self.exact(value),
            Self::Share => percent(value),
            Self::Plain | Self::Change => rounded(value),
        }
    }

    /// A value that somebody chose, such as a bound or a tick.
    pub fn exact(self, value: f64) -> String {
        match self {
            Self::Share => format!("{}%", in_full(value * 100.0)),
            Self::Change if value > 0.0 => format!("+{}", in_full(value)),
            Self::Plain | Self::Change => in_full(value),
        }
    }

    /// `60% to 80%`, `at most 12`.
    pub fn band(self, band: Band) -> String {
        match (band.min.map(|min| self.exact(min)), band.max.map(|max| self.exact(max))) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, max) => format!("at most {}", max.unwrap_or_default()),
        }
    }
}

fn in_full(value: f64) -> String {
    match value {
        _ if value < 0.0 => format!("−{}", in_full(-value)),
        _ if value.fract() == 0.0 && value < 1e15 => grouped(value as u64),
        _ => brief(value),
    }
}

fn rounded(value: f64) -> String {
    let mut scale = 1.0;
    while value != 0.0 && value.abs() * scale < 100.0 && scale < 1e12 {
        scale *= 10.0;
    }
    in_full((value * scale).round() / scale)
}

/// What to call a metric, and its unit. A game's own are called as in summary.csv.
pub(crate) fn metric_words(name: &str) -> (String, &'static str) {
    match Metric::label(name) {
        Some((words, unit)) => (words.into(), unit),
        None => (super::page::shown(&name.replace('_', " ")), ""),
    }
}

/// `Time to kill (rounds)`.
pub(crate) fn metric_title(name: &str) -> String {
    let (words, unit) = metric_words(name);
    let words = super::page::capitalised(&words);
    if unit.is_empty() { words } else { format!("{words} ({unit})") }
}

/// `Change in win rate (points)`.
pub(crate) fn change_title(name: &str, unit: Unit) -> String {
    match metric_words(name) {
        (words, _) if unit == Unit::Share => format!("Change in {words} (points)"),
        (words, "") => format!("Change in {words}"),
        (words, unit) => format!("Change in {words} ({unit})"),
    }
}
