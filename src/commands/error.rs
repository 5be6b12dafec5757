//! Why a command ends without an outcome.

use crate::engine::{FailedFight, Interrupted, RunnerError};
use crate::scenario::{Matchup, Scenario, ScenarioError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The command was cancelled, or a fight ran into an error of its rules.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error("{}", .0.failed)]
    Fault(Box<TracedFault>),
    #[error(transparent)]
    Runner(#[from] RunnerError),
    /// A sink could not write to the stream that it was given.
    #[error("cannot write the results: {0}")]
    Output(std::io::Error),
    /// The problem is on the first line, and what to do about it on the others.
    #[error("{0}")]
    Message(String),
}

/// An error of the rules that replaying this matchup of this scenario is known to repeat.
#[derive(Debug)]
pub(crate) struct TracedFault {
    pub failed: FailedFight,
    pub scenario: Scenario,
    pub matchup: Matchup,
}
