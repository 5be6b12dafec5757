//! What `run` and `merge` share: some flags, and the way in which they end.

use std::io::{self, Read, Write};

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::progress::show_progress;
use super::{CliError, console};
use crate::commands::Context;
use crate::commands::run::{Outcome, Overview, Plan};
use crate::files::no_files::run_without_files;
use crate::files::run::Destination;
use crate::files::shard::ShardSet;
use crate::report::run::{groups_table, run_text};
use crate::report::text::counted;

/// The flags that change the files, and need no other fights.
#[derive(Args)]
pub(super) struct FileArgs {
    /// Add a `run` column with this text, to tell runs apart in one spreadsheet
    #[arg(long, value_name = "TEXT", help_heading = "Files")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub label: Option<String>,

    /// Also write results.xlsx: each table as a sheet, and a coloured one of win rates
    #[arg(long, help_heading = "Files")]
    pub xlsx: bool,
}

/// Writes the files of a run and prints its summary. The fights are played, unless `shards` have them.
pub(super) fn publish(
    plan: Plan,
    shards: Option<&ShardSet>,
    destination: &Destination<'_>,
    quiet: bool,
    context: &Context,
) -> Result<(), CliError> {
    let mut staged =
        show_progress(quiet, context, || destination.stage_run(plan, shards, context))?;
    let elapsed = destination.started.elapsed();
    // Printing comes first, so that a run which ends in an error has changed nothing.
    print_results(&staged.outcome, staged.echo.as_mut(), destination)?;
    let outcome = staged.commit(context)?;
    outcome.result_warnings.iter().for_each(|warning| console::warning(warning));
    if !quiet {
        let (work, folder) = (work_done(&outcome.overview, shards), destination.folder.display());
        console::note(&format!("\n{work} took {elapsed:.1?}. Results are in {folder}"));
    }
    Ok(())
}

/// Plays a run and prints its summary, but leaves the destination's folder alone.
pub(super) fn print_only(
    plan: Plan,
    destination: &Destination<'_>,
    quiet: bool,
    context: &Context,
) -> Result<(), CliError> {
    let run = || run_without_files(plan, &destination.options, destination.echo, context);
    let (outcome, echo) = show_progress(quiet, context, run)?;
    let elapsed = destination.started.elapsed();
    print_results(&outcome, echo, destination)?;
    outcome.result_warnings.iter().for_each(|warning| console::warning(warning));
    if !quiet {
        let work = work_done(&outcome.overview, None);
        console::note(&format!("\n{work} took {elapsed:.1?}. No files were written"));
    }
    Ok(())
}

fn print_results(
    outcome: &Outcome,
    summary: Option<impl Read>,
    destination: &Destination<'_>,
) -> Result<(), CliError> {
    let printed = match (summary, outcome.groups.as_ref().zip(destination.echo)) {
        (Some(mut summary), _) => {
            let mut out = console::stdout();
            io::copy(&mut summary, &mut out).and_then(|_| out.flush()).map_err(CliError::Stdout)
        }
        (None, Some((groups, encoding))) => {
            let label = destination.options.label.as_deref();
            console::print(groups_table(&outcome.overview, groups, label, encoding))
        }
        (None, None) => console::print(run_text(outcome, console::width())),
    };
    printed.or_else(CliError::unless_closed_pipe)
}

fn work_done(overview: &Overview, shards: Option<&ShardSet>) -> String {
    let fights = counted(overview.fights, "fight");
    let mut work = format!("{fights} in {}", counted(overview.matchups as u64, "matchup"));
    if !overview.axes.is_empty() {
        work += &format!(" over {}", counted(overview.points as u64, "point"));
    }
    match shards {
        Some(shards) => format!("Merging {work} from {}", counted(shards.count() as u64, "shard")),
        None => work,
    }
}
