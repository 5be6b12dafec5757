//! What `weights` found.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::commands::MatchupNames;
use crate::metrics::Metric;
use crate::stats::paired::Difference;

#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub seed: u64,
    /// Each matchup played a number of fights in this range.
    pub fights: RangeInclusive<u64>,
    pub metric: Metric,
    pub key_columns: Vec<String>,
    /// If the scenario's first and last matchups share a name, a page need not repeat it.
    pub usual_name: Option<String>,
    pub rankings: Vec<WeightRanking>,
    /// Where the rankings say little, this tells what to try instead.
    pub advice: Option<String>,
    pub warnings: Vec<String>,
}

/// The weights in one matchup, or in the mean of several.
#[derive(Debug, Serialize)]
pub(crate) struct WeightRanking {
    pub matchups: Vec<MatchupNames>,
    /// This is the metric's value before any change.
    pub value: Option<f64>,
    /// If all the values are one fighter's or one group's, this names it.
    pub fighter: Option<String>,
    /// The heaviest comes first.
    pub weights: Vec<Weight>,
    /// Exchange rates are in points of the weight with this index.
    pub unit: Option<usize>,
    /// This is set if they count points taken off that weight, since it is harmful and others are not.
    pub counts_fewer: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Weight {
    pub path: String,
    /// This is the path less its owner, if the whole ranking has one owner.
    pub name: String,
    pub value: f64,
    /// This much of the value counts as one point.
    pub point: f64,
    /// It is `None` where the metric is undefined, or the value cannot move.
    pub per_point: Option<Difference>,
    /// This many points of the unit do as much.
    pub worth: Option<Difference>,
    pub response: Response,
}

/// How the fights respond as a value rises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Response {
    /// Each point does about as much as the last.
    Slope,
    /// Nothing changes before this value, which brings this gain.
    StepAhead { at: f64, gain: Option<Difference> },
    /// The next point is a step, after which nothing changes until `then`, or ever.
    StepNow { at: f64, then: Option<f64> },
    /// Nothing changes from this value up.
    Capped { from: f64 },
    /// It may not be higher, so the weight is that of the last point.
    AtLimit,
    /// No value changes any fight.
    NoEffect,
}

impl WeightRanking {
    /// Finds the heaviest of the weights that are more than noise.
    pub fn heaviest(&self) -> Option<&Weight> {
        self.weights.iter().find(|weight| weight.is_clear())
    }

    pub fn unit(&self) -> Option<&Weight> {
        self.unit.map(|unit| &self.weights[unit])
    }
}

impl Weight {
    /// Whether a point does more than noise.
    pub fn is_clear(&self) -> bool {
        self.per_point.is_some_and(Difference::is_clear)
    }
}
