//! `tune --write`: the scenario's own file, and tuned.csv for values from other files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cli::{CliError, console};
use crate::commands::tune::Problem;
use crate::files::whole_file::WholeFile;
use crate::report::table::Encoding;
use crate::report::text::counted;
use crate::report::tune::{is_tuned_csv, tuned_csv};
use crate::scenario::{Parameter, Scenario, SearchVariable};

/// The files that may be needed, each tried before the search starts.
pub(super) struct Destinations {
    scenario: Destination,
    csv: Destination,
}

struct Destination {
    path: PathBuf,
    file: Option<WholeFile>,
}

impl Destinations {
    pub fn open(
        path: &Path,
        folder: &Path,
        scenario: &Scenario,
        problem: &Problem,
    ) -> Result<Self, CliError> {
        if !path.is_file() {
            return Err(CliError::Message(format!(
                "--write needs a file, and {} is not one",
                path.display()
            )));
        }
        let parameters = || problem.variables.iter().flat_map(SearchVariable::parameters);
        let csv = Destination::open(
            folder.join("tuned.csv"),
            parameters().any(|parameter| !scenario.can_rewrite(parameter)),
        )?;
        if csv.file.is_some() && csv.path.exists() && !csv.is_tuned_csv() {
            return Err(CliError::Message(format!(
                "{} is not a file that fightlab wrote, so it will not be replaced\nMove it, or choose another folder with --out.",
                csv.path.display()
            )));
        }
        let scenario = Destination::open(
            path.into(),
            parameters().any(|parameter| scenario.can_rewrite(parameter)),
        )?;
        Ok(Self { scenario, csv })
    }

    pub fn write(
        &self,
        scenario: &Scenario,
        values: &[(&Parameter, f64)],
        dialect: Encoding,
    ) -> Result<(), CliError> {
        let rewrite = scenario.rewrite(&scenario.edits(values)?)?;
        let name = self.scenario.path.display();
        let on_disk = fs::read(&self.scenario.path).map_err(|error| self.scenario.blame(error))?;
        let bytes = rewrite.bytes(&on_disk).ok_or_else(|| {
            CliError::Message(format!(
                "{name} has changed since it was read\nNothing was written. Run the command again."
            ))
        })?;

        // The scenario comes last, so that after a failure it is as it was.
        if !rewrite.elsewhere.is_empty() {
            self.csv.write(tuned_csv(scenario, &rewrite.elsewhere, dialect).as_bytes())?;
        } else if self.csv.is_tuned_csv() {
            fs::remove_file(&self.csv.path).map_err(|error| self.csv.blame(error))?;
        }
        if rewrite.written > 0 {
            self.scenario.write(&bytes)?;
            console::note(&format!(
                "Wrote {} to {name}.",
                counted(rewrite.written as u64, "value")
            ));
        }
        if !rewrite.elsewhere.is_empty() {
            let files: BTreeSet<String> =
                rewrite.elsewhere.iter().map(|(_, file, _)| file.display().to_string()).collect();
            console::warning(&format!(
                "{} came from {}, which is left alone\nPaste the new values back from {}. Until then the targets may not hold.",
                counted(rewrite.elsewhere.len() as u64, "value"),
                Vec::from_iter(files).join(" or "),
                self.csv.path.display()
            ));
        }
        Ok(())
    }
}

impl Destination {
    fn open(path: PathBuf, is_needed: bool) -> Result<Self, CliError> {
        let mut destination = Self { path, file: None };
        if is_needed {
            destination.file =
                Some(WholeFile::open(&destination.path).map_err(|error| destination.blame(error))?);
        }
        Ok(destination)
    }

    fn write(&self, bytes: &[u8]) -> Result<(), CliError> {
        let file = self.file.as_ref().expect("it was opened if any value belongs in it");
        file.write(bytes).map_err(|error| self.blame(error))
    }

    fn is_tuned_csv(&self) -> bool {
        self.path.is_file() && fs::read(&self.path).is_ok_and(|bytes| is_tuned_csv(&bytes))
    }

    fn blame(&self, error: io::Error) -> CliError {
        CliError::Message(format!(
            "cannot write to {}: {error}\nThe scenario is as it was.",
            self.path.display()
        ))
    }
}
