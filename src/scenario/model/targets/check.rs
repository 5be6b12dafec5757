//! Targets resolved to the single numbers that they bound.

use std::sync::Arc;

use serde::Serialize;

use crate::metrics::Metric;

/// One number that must lie in a band: a matchup's metric, a group's mean, or a spread.
#[derive(Clone, Debug)]
pub(crate) struct TargetCheck {
    /// This is the target's name, or else a description of what it selects.
    pub target: Arc<str>,
    pub metric: Arc<Metric>,
    /// A spread has only a `max`.
    pub band: Band,
    /// With one group, its mean is judged. With several, the gap between the highest and the lowest mean is.
    pub groups: Vec<MatchupGroup>,
    /// It is true if the groups come from `mean_by`, and false if each is a single matchup.
    pub is_of_means: bool,
}

/// A range of passing values, which includes both bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Band {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// Matchups that count equally towards one mean.
#[derive(Clone, Debug)]
pub(crate) struct MatchupGroup {
    /// It reads `knight vs ogre`, or `hero.build = melee`.
    pub label: String,
    /// These are indices into the scenario's matchups. There is at least one.
    pub matchups: Vec<usize>,
}

impl Band {
    /// Measures how far a value lies outside; it is negative inside, and infinite for an undefined value.
    pub fn excess(self, value: Option<f64>) -> f64 {
        let (min, max) = self.ends();
        value.map_or(f64::INFINITY, |value| (min - value).max(value - max))
    }

    /// A missing bound is given as infinite.
    pub fn ends(self) -> (f64, f64) {
        (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY))
    }
}

impl MatchupGroup {
    /// The mean is `None` if any matchup's value is undefined.
    pub fn mean(&self, value_of: impl Fn(usize) -> Option<f64>) -> Option<f64> {
        let total: Option<f64> = self.matchups.iter().map(|&matchup| value_of(matchup)).sum();
        Some(total? / self.matchups.len() as f64)
    }
}

impl TargetCheck {
    pub fn is_spread(&self) -> bool {
        self.groups.len() > 1
    }

    /// Lists each matchup that it depends on once.
    pub fn matchups(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| group.matchups.iter().copied())
    }

    /// Computes the judged number from each matchup's metric. It is `None` if any is undefined.
    pub fn value(&self, value_of: impl Fn(usize) -> Option<f64>) -> Option<f64> {
        let means = self.groups.iter().map(|group| group.mean(&value_of));
        Some(self.value_of_means(&means.collect::<Option<Vec<_>>>()?))
    }

    /// Computes the judged number from each group's mean.
    pub fn value_of_means(&self, means: &[f64]) -> f64 {
        let [worst, best] =
            [f64::min, f64::max].map(|pick| means.iter().copied().fold(means[0], pick));
        if self.is_spread() { best - worst } else { best }
    }

    /// Names what is measured: `knight vs ogre`, `mean of hero.build = melee` or `spread`.
    pub fn subject(&self) -> String {
        match &self.groups[..] {
            [group] if self.is_of_means => format!("mean of {}", group.label),
            [matchup] => matchup.label.clone(),
            _ => "spread".into(),
        }
    }
}
