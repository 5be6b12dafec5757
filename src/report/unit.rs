//! Metrics and their values, in a designer's words.

use serde::Serialize;

use super::number::{brief, grouped, percent};
use super::page::{capitalised, shown};
use crate::metrics::{Metric, Scale};
use crate::scenario::Band;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DisplayUnit {
    /// A share from 0 to 1 is shown as a percentage.
    Share,
    Plain,
    /// One value over another is shown as `×1.2`.
    Factor,
    /// A difference has a sign, and its axis takes in 0.
    Change,
}

impl DisplayUnit {
    pub fn of(metric: &Metric) -> Self {
        Self::of_scale(metric.scale)
    }

    pub fn of_scale(scale: Scale) -> Self {
        match scale {
            Scale::Share => Self::Share,
            Scale::Factor => Self::Factor,
            Scale::Whole | Scale::Real => Self::Plain,
        }
    }

    /// Shares change in points.
    pub fn change_scale(self) -> f64 {
        if self == Self::Share { 100.0 } else { 1.0 }
    }

    /// Writes a measured value, to about three digits.
    pub fn figure(self, value: f64) -> String {
        match self {
            Self::Share if value == 0.0 || value == 1.0 => self.exact(value),
            Self::Share => percent(value),
            Self::Factor if value == f64::INFINITY => "infinite".into(),
            Self::Factor => format!("×{}", rounded(value)),
            Self::Plain | Self::Change => rounded(value),
        }
    }

    /// Writes a value that somebody chose, such as a bound or a tick.
    pub fn exact(self, value: f64) -> String {
        match self {
            Self::Share => format!("{}%", in_full(value * 100.0)),
            Self::Change if value > 0.0 => format!("+{}", in_full(value)),
            Self::Factor => format!("×{}", in_full(value)),
            Self::Plain | Self::Change => in_full(value),
        }
    }

    /// Writes a band, as in `60% to 80%` or `at most 12`.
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

/// Gives what to call a metric, and its unit.
pub(crate) fn metric_words(name: &str) -> (String, &'static str) {
    match Metric::label(name) {
        Some((words, unit)) => (words.into(), unit),
        None => {
            let words = name.split('_').map(|word| if word == "xp" { "XP" } else { word });
            (shown(&Vec::from_iter(words).join(" ").replace('.', ": ")), "")
        }
    }
}

/// Gives an axis title such as `Time to kill (rounds)`.
pub(crate) fn metric_title(name: &str) -> String {
    let (words, unit) = metric_words(name);
    let words = capitalised(&words);
    if unit.is_empty() { words } else { format!("{words} ({unit})") }
}

/// Gives an axis title such as `Change in win rate (points)`.
pub(crate) fn change_title(name: &str, unit: DisplayUnit) -> String {
    match metric_words(name) {
        (words, _) if unit == DisplayUnit::Share => format!("Change in {words} (points)"),
        (words, "") => format!("Change in {words}"),
        (words, unit) => format!("Change in {words} ({unit})"),
    }
}
