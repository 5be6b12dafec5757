//! Saving what `tune` found or the studio changed: into the scenario's own file, and for values from other files into tuned.csv and
//! copies of the rosters.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::recognise::FileKind;
use super::roster_copies::{CopyFiles, remove_if_own};
use super::whole_file::{WholeFile, cannot_write};
use crate::commands::tune::Plan;
use crate::commands::{CommandError, Context};
use crate::report::table::Encoding;
use crate::report::text::counted;
use crate::report::tune::tuned_csv;
use crate::scenario::{CsvStyle, Parameter, Rewrite, Scenario};

/// The files that new values of a scenario may go to.
pub(crate) struct TunedFiles<'a> {
    scenario: &'a Scenario,
    parameters: Vec<&'a Parameter>,
    path: PathBuf,
    csv: PathBuf,
    copies: CopyFiles,
    /// A tuning replaces the files of the one before. Values that were set by hand leave those alone.
    is_tuning: bool,
}

/// A sentence on where some of the values went.
#[derive(Serialize)]
pub(crate) struct SaveNote {
    pub text: String,
    pub is_warning: bool,
}

impl<'a> TunedFiles<'a> {
    /// Tries each file that may be needed, so that no search is wasted. `folder` is for tuned.csv.
    pub fn open(
        plan: &'a Plan,
        path: &Path,
        folder: &Path,
        context: &Context,
    ) -> Result<Self, CommandError> {
        let [write, set, hero] = ["write", "set", "hero"].map(|name| context.option(name));
        let refuse = |message| Err(CommandError::Message(message));
        if plan.request.is_altered {
            return refuse(format!(
                "{write} cannot be used with {set}, or a filter such as {hero}\nThe values would be tuned for a scenario other than the file's. Leave those out, or {write}."
            ));
        }
        if !path.is_file() {
            return refuse(format!("{write} needs a file, and {} is not one", path.display()));
        }
        let files = Self::of(&plan.request.scenario, plan.parameters().collect(), path, folder)?;
        Ok(Self { is_tuning: true, ..files })
    }

    /// Does the same for any values of the scenario that was read from `path`.
    pub fn of(
        scenario: &'a Scenario,
        parameters: Vec<&'a Parameter>,
        path: &Path,
        folder: &Path,
    ) -> Result<Self, CommandError> {
        let csv = folder.join("tuned.csv");
        let is_own = |parameter: &&Parameter| scenario.can_rewrite(parameter);
        if !parameters.iter().all(is_own) {
            WholeFile::open(&csv, FileKind::TunedValues).map_err(scenario_unchanged)?;
        }
        if parameters.iter().any(is_own) {
            WholeFile::open(path, FileKind::Scenario).map_err(scenario_unchanged)?;
        }
        let copies = CopyFiles::of(scenario, folder);
        let rosters = parameters.iter().filter_map(|parameter| scenario.roster_sheet_of(parameter));
        for (original, tab) in BTreeSet::from_iter(rosters) {
            copies.check(original, tab).map_err(scenario_unchanged)?;
        }
        Ok(Self { scenario, parameters, path: path.into(), csv, copies, is_tuning: false })
    }

    /// Saves a value for each parameter, and tells where they went.
    pub fn save(
        &self,
        values: impl Iterator<Item = f64>,
        dialect: Encoding,
    ) -> Result<Vec<SaveNote>, CommandError> {
        let Self { scenario, parameters, path, csv, copies, is_tuning } = self;
        let values: Vec<_> = parameters.iter().copied().zip(values).collect();
        let has_decimal_comma = dialect == Encoding::ExcelEu;
        let is_for_excel = has_decimal_comma || dialect == Encoding::Excel;
        let rewrite = scenario.rewrite(&values, CsvStyle { is_for_excel, has_decimal_comma })?;
        let present = fs::read(path).map_err(cannot_write(path)).map_err(scenario_unchanged)?;
        let changed = |file: String| {
            let remedy = "Nothing was written. Try again.";
            CommandError::Message(format!("{file} has changed since it was read\n{remedy}"))
        };
        let bytes = rewrite.bytes(&present).ok_or_else(|| changed(path.display().to_string()))?;
        // A copy of the roster as it was would undo the edit when it took the roster's place.
        let are_rosters_kept =
            || Scenario::load(path).is_ok_and(|it| it.has_same_rosters(scenario));
        if !rewrite.copies.is_empty() && !are_rosters_kept() {
            return Err(changed(format!("a roster of {}", path.display())));
        }

        // The scenario comes last, so that after a failure it is as it was.
        if !rewrite.elsewhere.is_empty() {
            let text = tuned_csv(scenario, &rewrite.elsewhere, dialect);
            write(csv, FileKind::TunedValues, text.as_bytes())?;
        } else if *is_tuning {
            remove_if_own(csv, FileKind::TunedValues).map_err(scenario_unchanged)?;
        }
        if *is_tuning || !rewrite.elsewhere.is_empty() {
            copies.save(&rewrite.copies).map_err(scenario_unchanged)?;
        }
        if rewrite.written > 0 {
            write(path, FileKind::Scenario, &bytes)?;
        }
        Ok(self.notes(&rewrite))
    }

    fn notes(&self, Rewrite { written, elsewhere, copies, .. }: &Rewrite) -> Vec<SaveNote> {
        let (note, csv) = (|text| SaveNote { text, is_warning: false }, self.csv.display());
        let mut notes = Vec::new();
        if *written > 0 {
            let values = counted(*written as u64, "value");
            notes.push(note(format!("Wrote {values} to {}.", self.path.display())));
        }
        if !elsewhere.is_empty() {
            let sources = elsewhere.iter().map(|(_, file, _)| file.display().to_string());
            let text = format!(
                "{} came from {}, which is left alone\nPaste the new values back from {csv}. Until then the scenario has the old ones.",
                counted(elsewhere.len() as u64, "value"),
                Vec::from_iter(BTreeSet::from_iter(sources)).join(" or "),
            );
            notes.push(SaveNote { text, is_warning: true });
        }
        for copy in copies {
            let Some(path) = self.copies.path_of(&copy.original, copy.tab.as_deref()) else {
                continue;
            };
            let (path, original) = (path.display(), copy.original.display());
            let values = counted(copy.values as u64, "new value");
            notes.push(note(match &copy.tab {
                None => {
                    format!("{path} is {original} with {values}. To use it, copy it over {original}.")
                }
                Some(tab) => format!(
                    "{path} is sheet `{tab}` of {original} with {values}, cell for cell. To use it, paste the changed columns over the sheet's, which replaces any formulas in them."
                ),
            }));
        }
        let uncopied = elsewhere.len() - copies.iter().map(|copy| copy.values).sum::<usize>();
        if !copies.is_empty() && uncopied > 0 {
            let values = counted(uncopied as u64, "more value");
            notes.push(note(format!("{csv} has {values}, which no copy holds.")));
        }
        notes
    }
}

fn write(path: &Path, kind: FileKind, bytes: &[u8]) -> Result<(), CommandError> {
    WholeFile::open(path, kind).and_then(|file| file.write(bytes)).map_err(scenario_unchanged)
}

fn scenario_unchanged(error: CommandError) -> CommandError {
    CommandError::Message(format!("{error}\nThe scenario is as it was."))
}
