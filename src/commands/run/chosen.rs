//! The metrics that a designer has chosen to watch: those of `[metrics]`, and those that targets name.

use serde::Serialize;

use crate::metrics::Metric;
use crate::scenario::Scenario;

/// A summary keeps no more than this, so that it stays small.
const MOST_CHOSEN: usize = 20;

#[derive(Clone, Serialize)]
pub(crate) struct ChosenFigure {
    pub metric: Metric,
    pub value: f64,
}

/// Each comes with its position among the run's metrics.
pub(super) struct ChosenMetrics(Vec<(usize, Metric)>);

impl ChosenMetrics {
    /// Leaves out the win rate, which leads every summary.
    pub fn among(metrics: &[Metric], scenario: &Scenario) -> Self {
        let is_chosen = |(_, metric): &(usize, Metric)| {
            metric.name != "win_rate" && (metric.is_own() || scenario.targets.names(metric))
        };
        Self(metrics.iter().cloned().enumerate().filter(is_chosen).take(MOST_CHOSEN).collect())
    }

    /// Takes a value for each of the run's metrics, and leaves out those that are undefined.
    pub fn figures(&self, values: &[Option<f64>]) -> Vec<ChosenFigure> {
        let figure = |(position, metric): &(usize, Metric)| {
            values[*position].map(|value| ChosenFigure { metric: metric.clone(), value })
        };
        self.0.iter().filter_map(figure).collect()
    }
}
