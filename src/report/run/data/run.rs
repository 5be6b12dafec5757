//! What the page of a run without a sweep keeps of its matchups.

use std::sync::Arc;

use super::card::{ChartBins, MatchupCard, NEGLIGIBLE};
use super::grid::MatchupGrid;
use crate::commands::run::{MatchupSummary, Worst};
use crate::scenario::Scenario;

pub(crate) struct RunData<'a> {
    pub scenario: &'a Scenario,
    pub grid: MatchupGrid<'a>,
    pub hopeless: Worst<Arc<MatchupCard>>,
    pub trivial: Worst<Arc<MatchupCard>>,
    pub stalled: Worst<Arc<MatchupCard>>,
    added: usize,
}

impl<'a> RunData<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let [hopeless, trivial, stalled] = [Worst::NONE; 3];
        Self { scenario, grid: MatchupGrid::new(scenario), hopeless, trivial, stalled, added: 0 }
    }

    pub fn add(&mut self, summary: MatchupSummary, bins: ChartBins) {
        let card = Arc::new(MatchupCard { index: self.added, summary, bins });
        self.added += 1;
        self.grid.add(&self.scenario.matchups()[card.index], &card);
        let win_rate = card.summary.win_rate.estimate;
        if card.summary.stall_rate() >= NEGLIGIBLE {
            self.stalled.add(&card, |card| card.summary.timeout_rate());
        } else if win_rate < NEGLIGIBLE && !card.summary.survives_death() {
            self.hopeless.add(&card, |card| -card.summary.win_rate.estimate);
        } else if win_rate > 1.0 - NEGLIGIBLE && !card.summary.survives_death() {
            self.trivial.add(&card, |card| card.summary.win_rate.estimate);
        }
    }
}
