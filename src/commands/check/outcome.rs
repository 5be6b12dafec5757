//! What `check` found: for each scenario, a list of tests that passed or failed.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::since::Since;
use crate::commands::{CommandError, Context};
use crate::metrics::{Interval, Metric};
use crate::scenario::{Band, Baseline, Evidence, InputChange, MatchupKey, Statistic};
use crate::stats::sequential::{DriftState, Verdict};

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// The worst of the scenarios' statuses.
    pub status: Status,
    pub scenarios: Vec<ScenarioResult>,
    /// The files in the searched folders that have neither targets nor a baseline.
    pub passed_over: Vec<String>,
    /// These belong to no scenario.
    pub warnings: Vec<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct ScenarioResult {
    /// The scenario's path.
    pub name: String,
    pub status: Status,
    /// Why the scenario could not be checked.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub seed: Option<u64>,
    pub tests: Vec<TestResult>,
    pub changed_inputs: Vec<InputChange>,
    pub since: Option<Since>,
    /// Where the new baseline was written, once it has been.
    pub accepted: Option<String>,
    /// A filter may have hidden a missed target, or an override met one.
    #[serde(skip)]
    pub is_altered: bool,
    /// A new baseline waits here until every scenario has been played, so that cancelling changes no file.
    #[serde(skip)]
    pub(super) new_baseline: Option<(PathBuf, Baseline)>,
}

/// The variants run from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    #[default]
    Passed,
    /// The test is shown, but cannot fail the check.
    Reported,
    /// The metric drifted, and the new baseline has its value.
    Accepted,
    Undecided,
    Failed,
    Error,
}

#[derive(Serialize)]
pub(crate) struct TestResult {
    /// It is unique in its scenario, and the same from run to run.
    pub name: String,
    pub status: Status,
    /// The matchup, the group or the comparison that was measured.
    pub subject: String,
    /// Each part is empty unless all the subject's matchups share it.
    pub key: MatchupKey,
    pub metric: Option<Metric>,
    pub value: Option<Interval>,
    pub fights: Option<u64>,
    #[serde(flatten)]
    pub kind: TestKind,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum TestKind {
    Target {
        target: String,
        band: Band,
        /// What the fights showed. An undecided target has the status that the request gives it.
        verdict: Verdict,
        statistic: Statistic,
        evidence: Option<Evidence>,
        why_undefined: Option<String>,
    },
    Drift {
        before: Option<f64>,
        tolerance: f64,
        state: DriftState,
        /// Whether it differs by more than its tolerance, even if that is only noise.
        stands_out: bool,
    },
    /// A matchup is only in the scenario, or only in the baseline.
    Matchup { is_new: bool },
}

impl Outcome {
    /// Hands each new baseline to `save`. A scenario whose baseline cannot be saved becomes an error.
    pub fn save_baselines(
        &mut self,
        context: &Context,
        save: impl Fn(&Path, &Baseline) -> Result<(), CommandError>,
    ) {
        for scenario in &mut self.scenarios {
            let Some((path, baseline)) = scenario.new_baseline.take() else { continue };
            if let Err(error) = save(&path, &baseline) {
                let error = context.report_error(error);
                let warnings = std::mem::take(&mut scenario.warnings);
                let refused = ScenarioResult::refused(scenario.name.clone(), error);
                *scenario = ScenarioResult { warnings, ..refused };
                self.status = Status::Error;
            } else {
                scenario.accepted = Some(display_name(&path));
            }
        }
    }

    pub fn worst_first(&self) -> Vec<&ScenarioResult> {
        let mut scenarios: Vec<_> = self.scenarios.iter().collect();
        scenarios.sort_by_key(|scenario| std::cmp::Reverse(scenario.status));
        scenarios
    }
}

impl ScenarioResult {
    pub(super) fn refused(name: String, error: String) -> Self {
        Self { name, status: Status::Error, error: Some(error), ..Self::default() }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::Fail => Self::Failed,
            Verdict::Undecided => Self::Undecided,
        }
    }
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Reported => "reported",
            Self::Accepted => "accepted",
            Self::Undecided => "undecided",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }
}

impl TestResult {
    pub fn is_target(&self) -> bool {
        matches!(self.kind, TestKind::Target { .. })
    }

    /// Whether the fights left it open, whatever it was then counted as.
    pub fn is_undecided(&self) -> bool {
        matches!(
            self.kind,
            TestKind::Target { verdict: Verdict::Undecided, .. }
                | TestKind::Drift { state: DriftState::Undecided, .. }
        )
    }

    pub fn metric_name(&self) -> &str {
        self.metric.as_ref().map_or("", |metric| &metric.name)
    }

    /// Gives how far the value has moved from the baseline's, in the metric's unit.
    pub fn change(&self) -> Option<f64> {
        let TestKind::Drift { before, .. } = self.kind else { return None };
        Some(self.value?.estimate - before?)
    }

    /// Gives how far the value lies outside its band or its tolerance. It is negative inside.
    pub fn excess(&self) -> f64 {
        match self.kind {
            TestKind::Target { band, .. } => band.excess(self.value.map(|now| now.estimate)),
            TestKind::Drift { tolerance, .. } => {
                self.change().map_or(f64::NEG_INFINITY, |change| change.abs() - tolerance)
            }
            TestKind::Matchup { .. } => 0.0,
        }
    }
}

/// Names a file in the same way on every system, and with or without `./`.
pub(super) fn display_name(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
