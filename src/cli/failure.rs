//! The ways in which a command can end early, and the exit code of each.

use std::io;
use std::process::ExitCode;

use super::console;
use crate::commands::CommandError;
use crate::engine::Interrupted;
use crate::report::shell;
use crate::scenario::ScenarioError;

const UNMET: u8 = 1;
const BAD_INPUT_OR_IO: u8 = 2;
const UNDECIDED: u8 = 3;
pub(super) const INTERRUPTED: u8 = 130;

#[derive(Debug)]
pub(super) enum CliError {
    Usage(clap::Error),
    Scenario(ScenarioError),
    /// The problem is on the first line, and what to do about it on the others.
    Message(String),
    Stdout(io::Error),
    Interrupted,
    /// Ctrl-C ended a command that has no other end, and that may have saved files.
    Stopped,
    /// A check failed or the targets cannot be met. The command has said how, as with the next two.
    Unmet,
    Undecided,
    /// Some of several inputs were bad.
    Reported,
}

impl CliError {
    /// Tells whether it is only that the reader, such as `head`, has seen enough.
    fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Stdout(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn unless_closed_pipe(self) -> Result<(), Self> {
        if self.is_closed_pipe() { Ok(()) } else { Err(self) }
    }

    pub fn report(self) -> ExitCode {
        match self {
            _ if self.is_closed_pipe() => return ExitCode::SUCCESS,
            Self::Interrupted => {
                console::note("Interrupted. Nothing was changed.");
                return INTERRUPTED.into();
            }
            Self::Stopped => return INTERRUPTED.into(),
            Self::Unmet => return UNMET.into(),
            Self::Undecided => return UNDECIDED.into(),
            Self::Reported => {}
            Self::Usage(error) => _ = error.print(),
            Self::Scenario(error) => console::styled(error.styled().trim_end()),
            Self::Message(message) => console::error(&message),
            Self::Stdout(error) => {
                console::error(&format!("cannot write to standard output: {error}"))
            }
        }
        BAD_INPUT_OR_IO.into()
    }
}

impl<E: Into<CommandError>> From<E> for CliError {
    fn from(error: E) -> Self {
        match error.into() {
            CommandError::Scenario(error) => Self::Scenario(error),
            CommandError::Interrupted(Interrupted::OnRequest) => Self::Interrupted,
            CommandError::Fault(fault) => Self::Message(shell::fault_message(&fault)),
            CommandError::Interrupted(Interrupted::ByError(failed)) => {
                let hero = shell::option("--hero", &failed.error.hero);
                let foe = shell::option("--foe", &failed.error.foe);
                Self::Message(format!(
                    "{failed}\nTo watch it, give `fightlab replay` the scenario, those values with --set, and:\n {hero}{foe} --seed {} --fight {}",
                    failed.seed, failed.fight
                ))
            }
            CommandError::Output(error) => Self::Stdout(error),
            other => Self::Message(other.to_string()),
        }
    }
}
