//! Executing a run that leaves nothing behind.

use std::io::{self, Seek};

use tempfile::SpooledTempFile;

use crate::commands::run::{MatchupSummary, Outcome, Plan, Sink};
use crate::commands::{CommandError, Context};
use crate::report::run::{FileOptions, FormattedMatchup, RunTables};
use crate::report::table::{Encoding, TableWriter};

/// A larger summary waits in a temporary file without a name.
const MOST_IN_MEMORY: usize = 1 << 26;

struct Echo(Option<TableWriter<SpooledTempFile>>);

/// Also gives the summary in the encoding `echo`. It is held back, so that a run which fails has printed nothing.
pub(crate) fn run_without_files(
    plan: Plan,
    options: &FileOptions,
    echo: Option<Encoding>,
    context: &Context,
) -> Result<(Outcome, Option<SpooledTempFile>), CommandError> {
    let mut tables = RunTables::new(&plan, options, echo);
    tables.files.clear();
    let start = |table| TableWriter::start(table, SpooledTempFile::new(MOST_IN_MEMORY));
    let mut sink = Echo(tables.echo.as_ref().map(start).transpose().map_err(unheld)?);
    let outcome = plan.execute(None, &&tables, &mut sink, context)?;
    let rewound = |writer: TableWriter<SpooledTempFile>| {
        let mut held = writer.finish()?;
        held.rewind().map(|()| held)
    };
    Ok((outcome, sink.0.map(rewound).transpose().map_err(unheld)?))
}

fn unheld(error: io::Error) -> CommandError {
    CommandError::Message(format!(
        "cannot keep so large a summary in a temporary file: {error}\nFree some space, or run fewer matchups."
    ))
}

impl<'t> Sink<&'t RunTables> for Echo {
    fn matchup(
        &mut self,
        _: MatchupSummary,
        mut formatted: FormattedMatchup<'t>,
    ) -> Result<(), CommandError> {
        let mut writes = self.0.iter_mut().zip(&mut formatted.rows);
        writes.try_for_each(|(writer, rows)| writer.write(rows)).map_err(unheld)
    }
}
