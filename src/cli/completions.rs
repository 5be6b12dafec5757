//! `fightlab completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, CliError, console};

const EXAMPLES: &str = "\
Examples:
  fightlab completions bash > ~/.local/share/bash-completion/completions/fightlab
  fightlab completions fish > ~/.config/fish/completions/fightlab.fish";

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn execute(&self) -> Result<(), CliError> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "fightlab", &mut script);
        console::print(script)
    }
}
