//! What a change did to the mean of each group of matchups.

use super::outcome::{ComparedGroups, ComparedMatchup, Move, Presence};
use crate::commands::grouping::OpenGroups;
use crate::metrics::{Metric, Scale};
use crate::stats::group_mean::GroupMean;
use crate::stats::paired::BatchEstimate;

/// After minus before in one matchup, for each metric.
pub(super) struct Gains {
    pub fights: u64,
    pub estimates: Vec<Option<BatchEstimate>>,
}

#[derive(Clone)]
struct Sums {
    before: Option<f64>,
    after: Option<f64>,
    matchups: f64,
    gain: GroupMean,
}

impl ComparedGroups {
    pub(super) fn fill(&mut self, matchups: &[(ComparedMatchup, Gains)], metrics: &[Metric]) {
        let gain = GroupMean::default();
        let zero = Sums { before: Some(0.0), after: Some(0.0), matchups: 0.0, gain };
        let plus = |sum: Option<f64>, more: Option<f64>| Some(sum? + more?);
        let mut open = OpenGroups::new();
        for (matchup, gains) in matchups.iter().filter(|it| it.0.presence == Presence::Both) {
            let all = open.add(&self.by, &matchup.names, || vec![zero.clone(); metrics.len()]);
            for ((sums, moved), gain) in all.iter_mut().zip(&matchup.moves).zip(&gains.estimates) {
                sums.before = plus(sums.before, moved.before);
                sums.after = plus(sums.after, moved.after);
                sums.matchups += 1.0;
                sums.gain.add(gain.as_ref(), gains.fights);
            }
        }
        let mean = |(sums, metric): (&Sums, &Metric)| {
            let most = if metric.scale == Scale::Share { 1.0 } else { f64::MAX };
            let [before, after] = [sums.before, sums.after].map(|sum| Some(sum? / sums.matchups));
            Move { before, after, difference: sums.gain.within(-most, most) }
        };
        self.groups = open.close(|all: Vec<Sums>| all.iter().zip(metrics).map(mean).collect());
    }
}
