//! Why a command ends without an outcome.

use crate::engine::{Interrupted, RunnerError};
use crate::scenario::ScenarioError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The command was cancelled, or a fight ran into an error of its rules.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    Runner(#[from] RunnerError),
    /// A sink could not write to the stream that it was given.
    #[error("cannot write the results: {0}")]
    Output(std::io::Error),
    /// The problem is on the first line, and what to do about it on the others.
    #[error("{0}")]
    Message(String),
}
