//! The mean of some metrics over each group of a run's matchups.

use serde::Serialize;

use super::summary::MatchupSummary;
use crate::commands::grouping::{Group, Grouping, OpenGroups};
use crate::metrics::{Metric, Scale};
use crate::scenario::SweepValue;
use crate::stats::group_mean::GroupMean;
use crate::stats::paired::{BatchEstimate, Difference};

#[derive(Serialize)]
pub(crate) struct GroupedRun {
    pub by: Grouping,
    pub metrics: Vec<Metric>,
    /// A run without a sweep has one point.
    pub points: Vec<GroupedPoint>,
}

#[derive(Serialize)]
pub(crate) struct GroupedPoint {
    pub swept: Vec<SweepValue>,
    /// Each has a mean for each metric, which is `None` if any of its matchups lacks the metric.
    pub groups: Vec<Group<Vec<Option<Difference>>>>,
}

/// Only the groups of the latest point are open.
pub(super) struct GroupCollector {
    grouped: GroupedRun,
    open: OpenGroups<Vec<GroupMean>>,
}

impl GroupCollector {
    pub fn new(by: Grouping, metrics: Vec<Metric>) -> Self {
        Self { grouped: GroupedRun { by, metrics, points: Vec::new() }, open: OpenGroups::new() }
    }

    /// Takes the matchups in order, each with an estimate for each metric.
    pub fn add(&mut self, summary: &MatchupSummary, estimates: &[Option<BatchEstimate>]) {
        if summary.point == self.grouped.points.len() {
            self.close_point();
            let point = GroupedPoint { swept: summary.swept.clone(), groups: Vec::new() };
            self.grouped.points.push(point);
        }
        let empty = || vec![GroupMean::default(); estimates.len()];
        let means = self.open.add(&self.grouped.by, &summary.names, empty);
        for (mean, estimate) in means.iter_mut().zip(estimates) {
            mean.add(estimate.as_ref(), summary.fights);
        }
    }

    pub fn finish(mut self) -> GroupedRun {
        self.close_point();
        self.grouped
    }

    fn close_point(&mut self) {
        let GroupedRun { metrics, points, .. } = &mut self.grouped;
        let Some(point) = points.last_mut() else { return };
        let mean = |(mean, metric): (&GroupMean, &Metric)| match metric.scale {
            Scale::Share => mean.within(0.0, 1.0),
            _ if Metric::common(&metric.name).is_some() => mean.within(0.0, f64::MAX),
            _ => mean.within(f64::MIN, f64::MAX),
        };
        point.groups = self.open.close(|means| means.iter().zip(&*metrics).map(mean).collect());
    }
}
