//! Standard output and standard error. Unlike `println!`, nothing here panics when the reader has gone.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use terminal_size::{Width, terminal_size_of};

use super::CliError;
use crate::commands::{CommandError, FrontEnd};
use crate::report::shell;
use crate::report::text::{printable, wrap};

const DEFAULT_WIDTH: usize = 80;
const LEAST_WIDTH: usize = 40;

/// The command line as a command sees it.
pub(super) struct Terminal;

impl FrontEnd for Terminal {
    fn warn(&self, message: &str) {
        warning(message);
    }

    fn report_error(&self, failure: CommandError) -> String {
        let failure = CliError::from(failure);
        let text = match &failure {
            CliError::Scenario(error) => error.to_string(),
            CliError::Message(message) => format!("error: {message}"),
            _ => "error: the command was cut short".into(),
        };
        failure.report();
        text
    }

    fn option(&self, name: &str) -> String {
        shell::flag(name)
    }

    fn path_argument(&self, path: &Path) -> String {
        shell::path(path)
    }
}

/// Tells how many columns standard output has.
pub(super) fn width() -> usize {
    columns(terminal_size_of(io::stdout()).map(|(width, _)| width))
}

fn columns(terminal: Option<Width>) -> usize {
    let asked_for = || std::env::var("COLUMNS").ok()?.parse().ok();
    let columns = terminal.map(|Width(width)| width.into()).or_else(asked_for);
    columns.unwrap_or(DEFAULT_WIDTH).max(LEAST_WIDTH)
}

/// Buffers standard output, for results that come in many pieces. The caller flushes it.
pub(super) fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

pub(super) fn print(results: impl AsRef<[u8]>) -> Result<(), CliError> {
    let mut out = io::stdout().lock();
    out.write_all(results.as_ref()).and_then(|()| out.flush()).map_err(CliError::Stdout)
}

/// Prints for a command whose exit code matters. A reader that has seen enough must not turn a failure into a pass.
pub(super) fn print_verdict(results: String) -> Result<(), CliError> {
    print(results).or_else(CliError::unless_closed_pipe)
}

pub(super) fn error(message: &str) {
    labelled("error:", AnsiColor::Red.on_default().bold(), message);
}

pub(super) fn warning(message: &str) {
    labelled("warning:", AnsiColor::Yellow.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: &str) {
    let text = fitted(&format!("{label} {}", message.replace('\n', "\n  ")));
    styled(&format!("{style}{label}{style:#}{}", &text[label.len()..]));
}

pub(super) fn note(message: &str) {
    styled(&fitted(message));
}

/// Wraps only for a terminal: in a log, a message is easier to search for in one piece.
fn fitted(message: &str) -> String {
    let width =
        terminal_size_of(io::stderr()).map_or(usize::MAX, |(width, _)| columns(Some(width)));
    let fit = |line: &str| {
        let text = line.trim_start();
        // A command that is broken over lines cannot be pasted.
        let width = if text.starts_with("fightlab ") { usize::MAX } else { width };
        wrap(&printable(line), width, (line.len() - text.len()).max(2)).into_owned()
    };
    message.lines().map(fit).collect::<Vec<_>>().join("\n")
}

/// Writes a line to standard error, without its colours unless that is a terminal and `NO_COLOR` is not set.
pub(super) fn styled(text: &str) {
    // If standard error has gone, there is nowhere to say so.
    _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}
