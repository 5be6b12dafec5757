//! report.html, which has one form for a sweep and another for any other run.

use super::data::{ChartBins, RunData, SweepData};
use super::html::run_page;
use super::sweep_html::sweep_page;
use crate::commands::run::{MatchupSummary, Outcome};
use crate::scenario::Scenario;

/// What the page needs besides the outcome, gathered as the matchups stream by.
pub(crate) enum PageData<'a> {
    Run(Box<RunData<'a>>),
    Sweep(Box<SweepData<'a>>),
}

impl<'a> PageData<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        if scenario.sweep().is_empty() {
            Self::Run(RunData::new(scenario).into())
        } else {
            Self::Sweep(SweepData::new(scenario).into())
        }
    }

    /// Matchups come in the scenario's order.
    pub fn add(&mut self, summary: MatchupSummary, bins: ChartBins) {
        match self {
            Self::Run(data) => data.add(summary, bins),
            Self::Sweep(data) => data.add(summary),
        }
    }

    pub fn render(self, outcome: &Outcome, label: Option<&str>) -> String {
        match self {
            Self::Run(data) => run_page(&data, outcome, label),
            Self::Sweep(mut data) => {
                data.meets_targets.clone_from(&outcome.meets_targets);
                sweep_page(&data, &outcome.overview, label)
            }
        }
    }
}
