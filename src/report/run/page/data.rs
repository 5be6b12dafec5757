//! What the page needs besides the outcome, gathered as the matchups stream by.

use std::collections::HashMap;

use super::bins::ChartBins;
use super::findings::Findings;
use super::rows::Rows;
use crate::commands::run::{MatchupSummary, Plan};
use crate::metrics::Metric;
use crate::scenario::Scenario;
use crate::stats::paired::Difference;

/// No file has room for the details of more matchups.
const MOST_PLAYED: usize = 2500;

pub(crate) struct PageData {
    pub(super) scenario: Scenario,
    pub(super) key_columns: Vec<String>,
    pub(super) metrics: Vec<Metric>,
    /// These are the positions of the metrics that are shown without being asked for. The page opens with the first.
    pub(super) chief: Vec<usize>,
    pub(super) has_only_chief: bool,
    pub(super) rows: Rows,
    pub(super) findings: Findings,
    pub(super) played: HashMap<usize, (MatchupSummary, ChartBins)>,
}

impl PageData {
    pub fn new(plan: &Plan) -> Self {
        let (scenario, metrics, chosen) = (&plan.request.scenario, &plan.metrics, &plan.chosen);
        let position = |name| metrics.iter().position(|metric| metric.name == name);
        let is_special = |&at: &usize| Metric::common(&metrics[at].name).is_none();
        let mut special = Vec::from_iter(chosen.suggested.iter().copied().filter(is_special));
        if special.is_empty() {
            special.extend((0..metrics.len()).find(is_special));
        }
        let mut chief = indexmap::IndexSet::<usize>::new();
        chief.extend(position("win_rate"));
        chief.extend(&chosen.suggested);
        chief.extend(["ttk_mean", "health_left_mean"].into_iter().filter_map(position));
        Self {
            scenario: scenario.clone(),
            key_columns: plan.key_columns.columns().into(),
            metrics: metrics.clone(),
            chief: chief.into_iter().collect(),
            has_only_chief: false,
            rows: Rows::default(),
            findings: Findings::new(scenario, special.iter().map(|&at| (at, metrics[at].clone()))),
            played: HashMap::new(),
        }
    }

    /// Matchups come in the scenario's order. `values` has one for each of the plan's metrics, and so has `changes`,
    /// unless it is empty. Those are the paired differences from an earlier scenario.
    pub fn add(
        &mut self,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        changes: &[Option<Difference>],
    ) {
        self.findings.add(self.scenario.sweep(), summary, values);
        self.rows.add(self.scenario.sweep(), summary, values, changes);
    }

    /// Keeps what a report's detail needs of the matchup that was added last.
    pub fn keep(&mut self, summary: MatchupSummary, bins: ChartBins) {
        let is_worth_it = self.scenario.matchups().len() <= MOST_PLAYED || summary.is_contested();
        if is_worth_it && self.played.len() < MOST_PLAYED && self.scenario.sweep().is_empty() {
            self.played.insert(self.rows.seen - 1, (summary, bins));
        }
    }
}
