//! The chief figures of a matchup of fights in a row, and those of each of its stages.

use serde::Serialize;

use super::parallel::ReadyMatchup;
use crate::engine::{StageTally, Tally};
use crate::metrics::{Metric, quotient};

#[derive(Clone, Serialize)]
pub(crate) struct AttemptSummary {
    /// Whether an attempt goes on after a death.
    pub survives_death: bool,
    pub kills_mean: Option<f64>,
    pub deaths_mean: Option<f64>,
    pub deaths_per_hour: Option<f64>,
    pub resting_share: Option<f64>,
    pub stages: Vec<StageSummary>,
}

/// A stage's repeats are pooled. Its figures are `None` if no attempt came to it.
#[derive(Clone, Serialize)]
pub(crate) struct StageSummary {
    /// It names the foes that the stage may hold.
    pub name: String,
    pub reach_rate: Option<f64>,
    pub win_rate: Option<f64>,
    pub health_on_entry_mean: Option<f64>,
    pub rounds_mean: Option<f64>,
    /// These count the fights that were lost here, and those that were drawn or timed out.
    pub deaths: u64,
    pub undecided: u64,
}

impl AttemptSummary {
    /// Gives `None` for a matchup of single fights.
    pub(super) fn new(ready: &ReadyMatchup<'_>, tally: &Tally) -> Option<Self> {
        let (attempt, played) = ready.compiled.attempt().zip(tally.attempts.as_deref())?;
        let common = |name| Metric::common(name)?.take(tally, &*ready.compiled);
        let (attempts, mut stages) = (tally.fights(), Vec::new());
        let mut reached = attempts;
        for (name, stage) in attempt.stage_names().into_iter().zip(&played.stages) {
            stages.push(StageSummary::new(name, stage, reached, attempts));
            reached -= stage.furthest;
        }
        Some(Self {
            survives_death: attempt.survives_death(),
            kills_mean: common("kills_mean"),
            deaths_mean: common("deaths_mean"),
            deaths_per_hour: common("deaths_per_hour"),
            resting_share: common("resting_share"),
            stages,
        })
    }
}

impl StageSummary {
    /// Counts the attempts that ended here early or, if they go on after a death, the deaths.
    pub fn endings(&self, survives_death: bool) -> u64 {
        self.deaths + if survives_death { 0 } else { self.undecided }
    }

    fn new(name: String, stage: &StageTally, reached: u64, attempts: u64) -> Self {
        Self {
            name,
            reach_rate: quotient(reached.into(), attempts.into()),
            win_rate: quotient(stage.wins, stage.fights),
            health_on_entry_mean: quotient(stage.health, stage.full_health),
            rounds_mean: quotient(stage.rounds, stage.fights),
            deaths: stage.losses as u64,
            undecided: (stage.fights - stage.wins - stage.losses) as u64,
        }
    }
}
