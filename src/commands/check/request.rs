//! What `check` is asked to do.

use std::path::PathBuf;

use crate::commands::Overrides;
use crate::stats::sequential::Verdict;

pub(crate) struct Request {
    /// Scenario files, and folders to search for more.
    pub paths: Vec<PathBuf>,
    pub overrides: Overrides,
    pub baseline: BaselineMode,
    /// The most fights for a matchup that is a close call.
    pub max_fights: u64,
    /// What a test counts as if it is still too close to call after those fights.
    pub undecided: Verdict,
}

/// What to do about the baseline beside each scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BaselineMode {
    /// A drift from it fails the check.
    Enforce,
    /// A missing baseline is an error too.
    Require,
    /// A drift is only reported, and the outcome carries a new baseline.
    Accept,
    Ignore,
}
