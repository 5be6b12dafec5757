//! Writing the baselines that `check` accepts.

use std::path::Path;

use super::recognise::FileKind;
use super::whole_file::WholeFile;
use crate::commands::CommandError;
use crate::report::check::baseline_csv;
use crate::scenario::Baseline;

/// Fails unless it looks as if a baseline can be written here.
pub(crate) fn probe_baseline(path: &Path) -> Result<(), CommandError> {
    WholeFile::open(path, FileKind::Baseline).map(drop)
}

pub(crate) fn write_baseline(path: &Path, baseline: &Baseline) -> Result<(), CommandError> {
    let text = baseline_csv(baseline);
    Baseline::verify(&text, path)?;
    WholeFile::open(path, FileKind::Baseline)?.write(text)
}
