//! What a run shows, in a designer's words. Findings rest on every matchup, however many the page draws.

mod brief;
mod rankings;
mod sweep;
mod troubles;

use super::note::Note;
use crate::commands::run::{MatchupSummary, Outcome};
use crate::metrics::Metric;
use crate::scenario::{Scenario, Sweep};
use brief::Brief;
use sweep::SweepFindings;

/// So many of the game's own metrics get a finding.
const MOST_SPECIAL: usize = 2;

pub(super) enum Findings {
    /// The special metrics are the game's or the scenario's own. Each comes with its position among the run's.
    Run {
        special: Vec<(usize, Metric)>,
        briefs: Vec<Brief>,
    },
    Sweep(Box<SweepFindings>),
}

impl Findings {
    pub fn new(scenario: &Scenario, special: impl Iterator<Item = (usize, Metric)>) -> Self {
        match scenario.sweep() {
            sweep if sweep.is_empty() => {
                Self::Run { special: special.take(MOST_SPECIAL).collect(), briefs: Vec::new() }
            }
            sweep => Self::Sweep(SweepFindings::new(sweep).into()),
        }
    }

    pub fn add(&mut self, sweep: &Sweep, summary: &MatchupSummary, values: &[Option<f64>]) {
        match self {
            Self::Run { special, briefs } => {
                let special = special.iter().map(|&(at, _)| values[at]).collect();
                briefs.push(Brief::new(summary, special));
            }
            Self::Sweep(findings) => findings.add(sweep, summary),
        }
    }

    pub fn word(&self, scenario: &Scenario, outcome: &Outcome) -> Vec<Note> {
        match self {
            Self::Run { special, briefs } => {
                let mut notes = rankings::rankings(scenario, briefs, special, &outcome.tiers);
                notes.extend(troubles::troubles(scenario, briefs, &outcome.checks));
                notes
            }
            Self::Sweep(findings) => findings.word(scenario, &outcome.meets_targets),
        }
    }
}
