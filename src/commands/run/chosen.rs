//! The metrics that a run shows: those that its request names, or else those that the scenario suggests.

use serde::Serialize;

use crate::commands::metric_choice::{find_metrics, suggested_metrics};
use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};

#[derive(Clone, Default, Serialize)]
pub(crate) struct ChosenMetrics {
    pub metrics: Vec<Metric>,
    /// Whether the request named them. They then take the place of the usual figures, which otherwise come first.
    pub are_named: bool,
    /// Each is a position among all the metrics of the run.
    #[serde(skip)]
    pub positions: Vec<usize>,
    /// These are the positions of those that the scenario suggests, whatever the request names.
    #[serde(skip)]
    pub suggested: Vec<usize>,
}

impl ChosenMetrics {
    /// `option` is what an error calls the names.
    pub(super) fn among(
        all: &[Metric],
        names: &[String],
        scenario: &Scenario,
        option: &str,
    ) -> Result<Self, ScenarioError> {
        let (suggested, are_named) = (suggested_metrics(all, scenario), !names.is_empty());
        let metrics = if are_named { find_metrics(all, names, option)? } else { suggested.clone() };
        let position = |metric: &Metric| all.iter().position(|other| other.name == metric.name);
        let [positions, suggested] =
            [&metrics, &suggested].map(|some| some.iter().filter_map(position).collect());
        Ok(Self { metrics, are_named, positions, suggested })
    }

    /// Lists those that groups are averaged in.
    pub(super) fn for_groups(&self) -> Vec<Metric> {
        let win_rate = Metric::common("win_rate").filter(|_| !self.are_named);
        win_rate.into_iter().chain(self.metrics.iter().cloned()).collect()
    }
}
