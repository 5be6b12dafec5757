//! One file of a run, as bytes for a front end that hands it on.

use std::time::Instant;

use super::folder::Cleanup;
use super::run::Destination;
use super::whole_file::cannot_write;
use crate::commands::{CommandError, Context};
use crate::report::run::{FileOptions, ResultFile};
use crate::report::table::Encoding;
use crate::scenario::Scenario;

/// Plays a run in a temporary folder, so that the summary or the workbook is the very one that `run` writes.
pub(crate) fn result_file(
    scenario: Scenario,
    file: ResultFile,
    context: &Context,
) -> Result<Vec<u8>, CommandError> {
    let temporary = tempfile::tempdir().map_err(cannot_write("a temporary folder".as_ref()))?;
    let (folder, workbook) = (temporary.path(), file == ResultFile::Workbook);
    let options = FileOptions {
        label: None,
        csv_dialect: Encoding::Csv,
        distributions: workbook,
        report: false,
        workbook,
        per_fight: false,
    };
    let plan = options.request(scenario).prepare(context)?;
    let (cleanup, started) = (Cleanup::default(), Instant::now());
    let destination = Destination { folder, options, echo: None, cleanup, started };
    destination.stage_run(plan, None, context)?.commit(context)?;
    let path = folder.join(file.name());
    std::fs::read(&path).map_err(cannot_write(&path))
}
