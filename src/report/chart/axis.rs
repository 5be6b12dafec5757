//! An axis: its extent, its round ticks, and where a value lies on it.

use std::fmt;

use crate::report::unit::DisplayUnit;

/// About this many steps fit on a phone.
const STEPS: f64 = 5.0;

pub(crate) struct Axis {
    pub title: String,
    pub unit: DisplayUnit,
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// Runs from one tick to another, around the finite values. If those are all the same, it leaves room around them.
    pub fn around(title: String, unit: DisplayUnit, values: impl Iterator<Item = f64>) -> Self {
        let finite = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (low, high) = match low.abs().max(high.abs()) {
            size if high - low > size * 1e-9 => (low, high),
            0.0 => (0.0, 1.0),
            size if unit == DisplayUnit::Share => {
                (low - size / 10.0, (high + size / 10.0).min(1.0))
            }
            size => (low - size / 10.0, high + size / 10.0),
        };
        let step = round_step((high - low) / STEPS);
        let (low, high) = ((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step);
        Self { title, unit, low, high, step }
    }

    /// Measures from the low end. A value beyond an end lies at that end.
    pub fn at(&self, value: f64) -> Position {
        Position(((value - self.low) / (self.high - self.low) * 100.0).clamp(0.0, 100.0))
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let first = (self.low / self.step - 1e-6).ceil() as i64;
        let last = (self.high / self.step + 1e-6).floor() as i64;
        (first..=last).map(|tick| tick as f64 * self.step).map(|value| (value, self.label(value)))
    }

    fn label(&self, value: f64) -> String {
        let size = self.low.abs().max(self.high.abs());
        let fitting = [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(multiple, _)| {
            (multiple * 10.0..1e13).contains(&size) && self.step * 10.0 >= multiple && value != 0.0
        });
        match fitting {
            Some((multiple, suffix)) => self.unit.exact(value / multiple) + suffix,
            None => self.unit.exact(value),
        }
    }
}

/// Finds the first of 1, 2 and 5 times a power of ten that is at least this. A logarithm's last bit
/// could differ between systems.
fn round_step(least: f64) -> f64 {
    let least = least.clamp(1e-30, 1e300) * (1.0 - 1e-9);
    let mut power = 1.0;
    while power > least {
        power /= 10.0;
    }
    while power * 10.0 <= least {
        power *= 10.0;
    }
    [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least).unwrap_or(10.0) * power
}

/// A place in a plot, from 0 to 100. It prints no finer than a screen shows.
pub(crate) struct Position(pub f64);

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as u64;
        match (hundredths / 100, hundredths % 100) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, part) => write!(f, "{whole}.{part:02}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(unit: DisplayUnit, values: &[f64]) -> String {
        let axis = Axis::around(String::new(), unit, values.iter().copied());
        axis.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_take_in_every_value() {
        assert_eq!(labels(DisplayUnit::Share, &[0.0, 1.0]), "0% 20% 40% 60% 80% 100%");
        assert_eq!(labels(DisplayUnit::Plain, &[1.1, 1.3]), "1.1 1.15 1.2 1.25 1.3");
        assert_eq!(labels(DisplayUnit::Plain, &[-3.0, 4.5, f64::INFINITY]), "−4 −2 0 2 4 6");
        assert_eq!(labels(DisplayUnit::Plain, &[0.0, 2e9]), "0 500M 1,000M 1,500M 2,000M");
    }

    #[test]
    fn an_axis_of_one_value_or_none_still_has_a_length() {
        assert_eq!(labels(DisplayUnit::Plain, &[]), "0 0.2 0.4 0.6 0.8 1");
        assert_eq!(labels(DisplayUnit::Plain, &[10.0]), "9 9.5 10 10.5 11");
        assert_eq!(labels(DisplayUnit::Share, &[1.0]), "90% 92% 94% 96% 98% 100%");
    }
}
