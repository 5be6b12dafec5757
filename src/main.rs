//! The `fightlab` command.

fn main() -> std::process::ExitCode {
    fightlab::command_line()
}
