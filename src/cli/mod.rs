//! The command line, one file a command. Nothing else prints, exits or reads the environment.

mod args;
mod browser;
mod check;
mod compare;
mod completions;
mod console;
mod explain;
mod failure;
mod format;
mod git;
mod init;
mod merge;
mod out_path;
mod output;
mod progress;
mod publish;
mod replay;
mod run;
mod schema;
mod session;
mod studio;
mod tune;
mod watch;
mod weights;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::DEFAULT_SCENARIO;
use failure::CliError;
use session::Session;

const AFTER_HELP: &str = "\
To write a scenario, simulate it, and see a command's flags and examples:
  fightlab init
  fightlab run
  fightlab run --help

Exit codes: 0 done, 1 targets missed or a check failed, 2 bad input or an I/O error, 3 undecided,
130 interrupted.";

/// Simulate millions of fights to see who beats whom, how fast and by how much
#[derive(Parser)]
#[command(name = "fightlab", bin_name = "fightlab", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Studio(studio::Studio),
    Explain(explain::Explain),
    Replay(replay::Replay),
    Check(check::Check),
    Compare(compare::Compare),
    Weights(weights::Weights),
    Tune(tune::Tune),
    Ranges(tune::Ranges),
    Merge(merge::Merge),
    Init(init::Init),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

/// The whole of the `fightlab` program. It is no part of the library's API.
pub fn command_line() -> ExitCode {
    execute().map_or_else(CliError::report, |()| ExitCode::SUCCESS)
}

fn execute() -> Result<(), CliError> {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(usage) if usage.use_stderr() => return Err(CliError::Usage(usage)),
        Err(help) => return help.print().map_err(CliError::Stdout),
    };
    let session = Session::start();
    match command {
        Command::Run(command) => command.execute(&session),
        Command::Studio(command) => command.execute(&session),
        Command::Explain(command) => command.execute(&session),
        Command::Replay(command) => command.execute(&session),
        Command::Check(command) => command.execute(&session),
        Command::Compare(command) => command.execute(&session),
        Command::Weights(command) => command.execute(&session),
        Command::Tune(command) => command.execute(&session),
        Command::Ranges(command) => command.execute(&session),
        Command::Merge(command) => command.execute(&session),
        Command::Init(command) => command.execute(),
        Command::Schema(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    }
}
