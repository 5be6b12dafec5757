//! Saving what `tune` found: into the scenario's own file, and for values from other files into tuned.csv and
//! copies of the rosters.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::recognise::FileKind;
use super::roster_copies::{CopyFiles, remove_if_own};
use super::whole_file::{WholeFile, cannot_write};
use crate::commands::tune::{Outcome, Plan};
use crate::commands::{CommandError, Context};
use crate::report::table::Encoding;
use crate::report::tune::tuned_csv;
use crate::scenario::{CsvStyle, Rewrite, RosterCopy};

/// The files that a plan's values may go to.
pub(crate) struct TunedFiles<'a> {
    plan: &'a Plan,
    pub scenario: PathBuf,
    pub csv: PathBuf,
    copies: CopyFiles,
}

impl<'a> TunedFiles<'a> {
    /// Tries each file that may be needed, so that no search is wasted. `folder` is for tuned.csv.
    pub fn open(
        plan: &'a Plan,
        path: &Path,
        folder: &Path,
        context: &Context,
    ) -> Result<Self, CommandError> {
        let [write, set, hero, foe] =
            ["write", "set", "hero", "foe"].map(|name| context.option(name));
        let refuse = |message| Err(CommandError::Message(message));
        if plan.request.is_altered {
            return refuse(format!(
                "{write} cannot be used with {set}, {hero} or {foe}\nThe values would be tuned for a scenario other than the file's. Leave those out, or {write}."
            ));
        }
        if !path.is_file() {
            return refuse(format!("{write} needs a file, and {} is not one", path.display()));
        }
        let csv = folder.join("tuned.csv");
        let is_own = |parameter| plan.request.scenario.can_rewrite(parameter);
        if !plan.parameters().all(is_own) {
            WholeFile::open(&csv, FileKind::TunedValues).map_err(scenario_unchanged)?;
        }
        if plan.parameters().any(is_own) {
            WholeFile::open(path, FileKind::Scenario).map_err(scenario_unchanged)?;
        }
        let (scenario, copies) =
            (&plan.request.scenario, CopyFiles::of(&plan.request.scenario, folder));
        let rosters = plan.parameters().filter_map(|parameter| scenario.roster_sheet_of(parameter));
        for (original, tab) in BTreeSet::from_iter(rosters) {
            copies.check(original, tab).map_err(scenario_unchanged)?;
        }
        Ok(Self { plan, scenario: path.into(), csv, copies })
    }

    pub fn path_of(&self, copy: &RosterCopy) -> Option<&Path> {
        self.copies.path_of(&copy.original, copy.tab.as_deref())
    }

    /// Saves the values of the plan's outcome, and tells where each went.
    pub fn save(&self, outcome: &Outcome, dialect: Encoding) -> Result<Rewrite, CommandError> {
        let (scenario, Self { plan, scenario: path, csv, copies }) =
            (&self.plan.request.scenario, self);
        let values: Vec<_> =
            plan.parameters().zip(outcome.values().map(|value| value.after)).collect();
        let has_decimal_comma = dialect == Encoding::ExcelEu;
        let is_for_excel = has_decimal_comma || dialect == Encoding::Excel;
        let rewrite = scenario.rewrite(&values, CsvStyle { is_for_excel, has_decimal_comma })?;
        let present = fs::read(path).map_err(cannot_write(path)).map_err(scenario_unchanged)?;
        let Some(bytes) = rewrite.bytes(&present) else {
            return Err(CommandError::Message(format!(
                "{} has changed since it was read\nNothing was written. Run the command again.",
                path.display()
            )));
        };

        // The scenario comes last, so that after a failure it is as it was.
        if !rewrite.elsewhere.is_empty() {
            let text = tuned_csv(scenario, &rewrite.elsewhere, dialect);
            write(csv, FileKind::TunedValues, text.as_bytes())?;
        } else {
            remove_if_own(csv, FileKind::TunedValues).map_err(scenario_unchanged)?;
        }
        copies.save(&rewrite.copies).map_err(scenario_unchanged)?;
        if rewrite.written > 0 {
            write(path, FileKind::Scenario, &bytes)?;
        }
        Ok(rewrite)
    }
}

fn write(path: &Path, kind: FileKind, bytes: &[u8]) -> Result<(), CommandError> {
    WholeFile::open(path, kind).and_then(|file| file.write(bytes)).map_err(scenario_unchanged)
}

fn scenario_unchanged(error: CommandError) -> CommandError {
    CommandError::Message(format!("{error}\nThe scenario is as it was."))
}
