//! The files that `check` writes: baselines and reports.

use std::path::{Path, PathBuf};

use super::recognise::is_result;
use super::whole_file::WholeFile;
use crate::commands::CommandError;
use crate::report::check::baseline_csv;
use crate::report::run::ResultFile;
use crate::scenario::Baseline;

/// Rosters and rules files are here too, since a scenario that is refused does not say which it names.
const INPUT_SUFFIXES: [&str; 6] = [".toml", ".rules", ".csv", ".tsv", ".xlsx", ".ods"];

/// Fails unless it looks as if a baseline can be written here.
pub(crate) fn probe_baseline(path: &Path) -> Result<(), CommandError> {
    WholeFile::open(path).map(drop)
}

pub(crate) fn write_baseline(path: &Path, baseline: &Baseline) -> Result<(), CommandError> {
    let text = baseline_csv(baseline);
    Baseline::verify(&text, path)?;
    WholeFile::open(path)?.write(text)
}

/// Keeps a report from replacing an input, a run's result or another report.
pub(crate) struct ReportPaths {
    taken: Vec<Option<PathBuf>>,
}

impl ReportPaths {
    pub fn apart_from<'a>(inputs: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self { taken: inputs.map(|path| resolved(path)).collect() }
    }

    pub fn open(&mut self, path: &Path) -> Result<WholeFile, CommandError> {
        // Whoever gives a scenario's name as a report's has most likely left the report's out.
        let name = path.to_string_lossy().to_lowercase();
        let holds = |&file: &ResultFile| {
            file != ResultFile::Report && is_result(file, path).unwrap_or(false)
        };
        if INPUT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
            || ResultFile::ALL.iter().any(holds)
            || self.taken.contains(&resolved(path))
        {
            return Err(CommandError::Message(format!(
                "{} is a scenario or a part of one, a baseline, a result or another report\nGive each report a file of its own.",
                path.display()
            )));
        }
        self.taken.push(resolved(path));
        WholeFile::open(path)
    }
}

fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path)).ok()
}
