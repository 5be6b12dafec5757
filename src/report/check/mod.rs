//! What `check` found, as one list of findings, and that list in each form of report.

mod baseline;
mod data;
pub(super) mod figures;
mod findings;
mod html;
mod junit;
mod markdown;
mod sections;
mod terminal;

pub(crate) use baseline::baseline_csv;
pub(crate) use findings::Policy;

use crate::metrics::Metric;
use crate::scenario::Band;
use crate::stats::interval::Interval;
use crate::stats::sequential::InputChange;

/// One run of `check`.
#[derive(Default)]
pub(crate) struct CheckReport {
    pub scenarios: Vec<Checked>,
    /// Files in the folders that have neither targets nor a baseline.
    pub passed_over: Vec<String>,
}

/// One scenario's part.
#[derive(Default)]
pub(crate) struct Checked {
    /// Its path.
    pub name: String,
    /// Why it could not be checked.
    pub error: Option<String>,
    /// Where its new baseline was written.
    pub accepted: Option<String>,
    seed: Option<u64>,
    findings: Vec<Finding>,
    inputs: Vec<InputChange>,
}

/// From the best to the worst, which decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Passed,
    /// Not gated.
    Reported,
    /// It drifted, and the new baseline has it.
    Accepted,
    Undecided,
    Failed,
    Error,
}

/// One test.
struct Finding {
    kind: Kind,
    /// Unique in its scenario, and the same from run to run.
    test: String,
    status: Status,
    /// The matchup, the group or the spread.
    subject: String,
    metric: Option<Metric>,
    now: Option<Interval>,
    fights: Option<u64>,
    /// What the figures do not say.
    remark: String,
}

enum Kind {
    Target {
        target: String,
        band: Band,
        is_spread: bool,
        /// Whether the fights ran out, whatever `--undecided` then made of it.
        was_undecided: bool,
    },
    Drift {
        before: Option<f64>,
        tolerance: f64,
        /// Whether it differs by more than its tolerance, even if that is only noise.
        stands_out: bool,
    },
    /// It came or went.
    CompiledMatchup,
}

impl CheckReport {
    pub fn status(&self) -> Status {
        self.scenarios.iter().map(Checked::status).max().unwrap_or(Status::Passed)
    }

    fn worst_first(&self) -> Vec<&Checked> {
        let mut scenarios: Vec<_> = self.scenarios.iter().collect();
        scenarios.sort_by_key(|checked| std::cmp::Reverse(checked.status()));
        scenarios
    }
}

impl Checked {
    pub fn refused(name: String, error: String) -> Self {
        Self { name, error: Some(error), ..Self::default() }
    }

    fn status(&self) -> Status {
        let gating = self.findings.iter().map(|finding| finding.status);
        let worst = gating.filter(|&status| status >= Status::Undecided).max();
        self.error.as_ref().map_or(worst.unwrap_or(Status::Passed), |_| Status::Error)
    }
}

impl Status {
    fn word(self) -> &'static str {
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
