//! What `tune` found.

use serde::Serialize;

use super::search::Direction;
use super::sides::SharedSides;
use crate::metrics::{Metric, Scale};
use crate::scenario::{Band, Evidence, SearchVariable, Statistic};
use crate::stats::sequential::Verdict;

/// Checks are referred to by their index in `before` and `after`, which list the same ones.
#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub verdict: Verdict,
    /// With this, the values are the best that had been found, and were judged on few fights.
    pub stop: Option<Stop>,
    pub variables: Vec<TunedVariable>,
    /// The checks were judged on this seed, which the search never used.
    pub fresh_seed: u64,
    pub before: Vec<JudgedCheck>,
    pub after: Vec<JudgedCheck>,
    /// An aim is the checks of one metric of one target.
    pub aims: Vec<Vec<usize>>,
    /// These checks have less than a tenth of their band to spare.
    pub narrow: Vec<usize>,
    /// Each conflict is a set of aims that cannot be met together.
    pub conflicts: Vec<Vec<Vec<usize>>>,
    /// Each is the index of a variable, and the direction in which a bound keeps it from helping.
    pub binding: Vec<(usize, Direction)>,
    /// The filters kept this many further checks from being judged.
    pub left_out: usize,
    pub warnings: Vec<String>,
}

/// Why the work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    Time,
    Request,
}

#[derive(Debug, Serialize)]
pub(crate) struct TunedVariable {
    pub variable: SearchVariable,
    pub sides: SharedSides,
    pub number: f64,
    pub values: Vec<TunedValue>,
}

/// One value of the scenario that a variable sets.
#[derive(Debug, Serialize)]
pub(crate) struct TunedValue {
    pub path: String,
    pub before: f64,
    pub after: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct JudgedCheck {
    pub target: String,
    pub subject: String,
    pub sides: SharedSides,
    /// This is the subject with its metric.
    pub title: String,
    pub metric: Metric,
    pub band: Band,
    pub statistic: Statistic,
    pub evidence: Option<Evidence>,
    /// Whether any variable can move it.
    pub is_tunable: bool,
    /// It is `None` where the metric is undefined.
    pub value: Option<f64>,
    pub verdict: Verdict,
    /// The verdict took this many fights of a matchup.
    pub fights: u64,
}

impl Outcome {
    pub fn values(&self) -> impl Iterator<Item = &TunedValue> {
        self.variables.iter().flat_map(|variable| &variable.values)
    }

    pub fn changed_values(&self) -> impl Iterator<Item = &TunedValue> {
        self.values().filter(|value| value.is_changed())
    }
}

impl TunedValue {
    pub fn is_changed(&self) -> bool {
        self.before != self.after
    }
}

impl JudgedCheck {
    pub fn scale(&self) -> Scale {
        self.statistic.scale(self.metric.scale)
    }

    pub fn worst_verdict(checks: &[Self]) -> Verdict {
        let is_given = |verdict: &Verdict| checks.iter().any(|check| check.verdict == *verdict);
        [Verdict::Fail, Verdict::Undecided].into_iter().find(is_given).unwrap_or(Verdict::Pass)
    }
}
