//! How the metrics of matchups become the one number that a check bounds, and how their intervals become its interval.
//!
//! Matchups share their luck, so their errors do not cancel as independent ones would. Every interval here is therefore
//! made from the members' bounds, and holds however they are related.

use serde::Serialize;

use crate::metrics::{Interval, Scale};

/// How a group's value follows from those of its matchups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Mean,
    Lowest,
    Highest,
}

/// How a check's number follows from the values of its groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    /// The value of the only group.
    Value,
    /// The highest group less the lowest.
    Spread,
    /// The highest group over the lowest.
    Ratio,
    /// The second of two groups over the first.
    Step,
}

impl Aggregate {
    pub(super) const ALL: [Self; 3] = [Self::Mean, Self::Lowest, Self::Highest];

    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Mean => "mean_by",
            Self::Lowest => "min_by",
            Self::Highest => "max_by",
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Lowest => "lowest",
            Self::Highest => "highest",
        }
    }

    /// There must be at least one value.
    pub fn value(self, values: impl ExactSizeIterator<Item = f64>) -> f64 {
        match self {
            Self::Mean => {
                let count = values.len() as f64;
                values.sum::<f64>() / count
            }
            Self::Lowest => values.fold(f64::INFINITY, f64::min),
            Self::Highest => values.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// An aggregate never falls when a member rises, so its bounds are those of the members' bounds.
    pub fn interval(self, members: &[Interval]) -> Interval {
        let of = |end: fn(&Interval) -> f64| self.value(members.iter().map(end));
        Interval { low: of(|it| it.low), estimate: of(|it| it.estimate), high: of(|it| it.high) }
    }

    /// Finds the member whose value is the group's. A mean has none.
    pub fn deciding(self, values: &[f64]) -> Option<usize> {
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        match self {
            Self::Mean => None,
            Self::Lowest => (0..values.len()).min_by(by_value),
            Self::Highest => (0..values.len()).max_by(by_value),
        }
    }

    /// Whether a narrower interval for this member could narrow the group's.
    pub fn depends_on(self, member: Interval, group: Interval) -> bool {
        match self {
            Self::Mean => true,
            Self::Lowest => member.low <= group.high,
            Self::Highest => member.high >= group.low,
        }
    }
}

impl Statistic {
    /// Gives the key that asks for it, which is also what reports call it. A plain value has none.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::Value => None,
            Self::Spread => Some("spread"),
            Self::Ratio => Some("ratio"),
            Self::Step => Some("step"),
        }
    }

    /// Gives `win_rate`, or `win_rate spread`.
    pub fn title(self, metric: &str) -> String {
        self.key().map_or_else(|| metric.into(), |key| format!("{metric} {key}"))
    }

    pub fn is_quotient(self) -> bool {
        matches!(self, Self::Ratio | Self::Step)
    }

    /// Gives the kind of number that it is, for a metric of this kind.
    pub fn scale(self, of_metric: Scale) -> Scale {
        if self.is_quotient() { Scale::Factor } else { of_metric }
    }

    /// Finds the group that is subtracted or divided by, and then the group that it is held against.
    pub fn compared(self, groups: &[f64]) -> [usize; 2] {
        match self {
            Self::Step => [0, 1],
            _ => {
                [Aggregate::Lowest, Aggregate::Highest].map(|end| end.deciding(groups).unwrap_or(0))
            }
        }
    }

    /// Gives `None` where [`Self::interval`] does.
    pub fn value(self, groups: &[f64]) -> Option<f64> {
        let groups = Vec::from_iter(groups.iter().copied().map(Interval::exactly));
        Some(self.interval(&groups)?.estimate)
    }

    /// A quotient is infinite for something over 0. It is `None` for nothing over 0, and for a negative divisor.
    pub fn interval(self, groups: &[Interval]) -> Option<Interval> {
        let ends = || [Aggregate::Lowest, Aggregate::Highest].map(|end| end.interval(groups));
        let at_least = |least: f64, it: Interval| Interval { low: it.low.max(least), ..it };
        match self {
            Self::Value => Some(groups[0]),
            Self::Spread => {
                let [worst, best] = ends();
                let (low, high) = (best.low - worst.high, best.high - worst.low);
                let estimate = best.estimate - worst.estimate;
                Some(at_least(0.0, Interval { low, estimate, high }))
            }
            Self::Ratio => {
                let [worst, best] = ends();
                quotient(best, worst).map(|ratio| at_least(1.0, ratio))
            }
            Self::Step => quotient(groups[1], groups[0]),
        }
    }

    /// Whether a narrower interval for this group could bring the statistic's upper bound down to `max`. `all` runs from
    /// the lowest bound of any group to the highest.
    pub fn depends_on(self, group: Interval, all: (f64, f64), max: f64) -> bool {
        let is_too_far = |from: f64, to: f64| self.value(&[from, to]).is_none_or(|gap| gap > max);
        matches!(self, Self::Value | Self::Step)
            || is_too_far(all.0, group.high)
            || is_too_far(group.low, all.1)
    }
}

fn quotient(dividend: Interval, divisor: Interval) -> Option<Interval> {
    // Adding zero takes the sign off a negative zero.
    let over = |dividend: f64, divisor: f64| dividend / (divisor + 0.0);
    let estimate = over(dividend.estimate, divisor.estimate);
    if divisor.estimate < 0.0 || estimate.is_nan() || estimate == f64::NEG_INFINITY {
        return None;
    }
    if divisor.low < 0.0 {
        return Some(Interval { low: f64::NEG_INFINITY, estimate, high: f64::INFINITY });
    }
    // An end of 0 stays 0, even over a divisor that may be 0.
    let end = |end: f64, divisor| if end == 0.0 { 0.0 } else { over(end, divisor) };
    let low = end(dividend.low, if dividend.low > 0.0 { divisor.high } else { divisor.low });
    let high = end(dividend.high, if dividend.high > 0.0 { divisor.low } else { divisor.high });
    Some(Interval { low, estimate, high })
}
