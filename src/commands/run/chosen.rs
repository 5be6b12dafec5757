//! The metrics that a run shows: those that its request names, or else those that the scenario suggests.

use serde::Serialize;

use crate::commands::metric_choice::{find_metrics, suggested_metrics};
use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};

#[derive(Clone, Serialize)]
pub(crate) struct ChosenFigure {
    pub metric: Metric,
    pub value: f64,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct ChosenMetrics {
    pub metrics: Vec<Metric>,
    /// Whether the request named them. They then take the place of the usual figures, which otherwise come first.
    pub are_named: bool,
    /// Each is a position among all the metrics of the run.
    #[serde(skip)]
    pub positions: Vec<usize>,
    /// These are the ones of `[metrics]` and of the targets, whatever the request names, each with its position.
    #[serde(skip)]
    watched: Vec<(usize, Metric)>,
}

impl ChosenMetrics {
    /// `option` is what an error calls the names.
    pub(super) fn among(
        all: &[Metric],
        names: &[String],
        scenario: &Scenario,
        option: &str,
    ) -> Result<Self, ScenarioError> {
        let suggested = suggested_metrics(all, scenario);
        let metrics = match names {
            [] => suggested.clone(),
            _ => find_metrics(all, names, option)?,
        };
        let position = |metric: &Metric| all.iter().position(|other| other.name == metric.name);
        let positions = metrics.iter().filter_map(position).collect();
        let watched = suggested.into_iter().filter(|it| it.is_own() || scenario.targets.names(it));
        let watched = watched.filter_map(|metric| Some((position(&metric)?, metric))).collect();
        Ok(Self { metrics, are_named: !names.is_empty(), positions, watched })
    }

    /// Lists those that groups are averaged in.
    pub(super) fn for_groups(&self) -> Vec<Metric> {
        let win_rate = Metric::common("win_rate").filter(|_| !self.are_named);
        win_rate.into_iter().chain(self.metrics.iter().cloned()).collect()
    }

    /// Takes a value for each of the run's metrics, and gives the watched ones that are defined.
    pub(super) fn figures(&self, values: &[Option<f64>]) -> Vec<ChosenFigure> {
        let figure = |(position, metric): &(usize, Metric)| {
            values[*position].map(|value| ChosenFigure { metric: metric.clone(), value })
        };
        self.watched.iter().filter_map(figure).collect()
    }
}
