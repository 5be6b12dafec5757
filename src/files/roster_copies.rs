//! The copies of rosters that `tune` leaves beside tuned.csv.
//!
//! A copy looks like the designer's own file, so it cannot show who wrote it. A list of checksums in the same folder
//! does: a copy is fightlab's own for as long as it is just as it was written.

use std::fs;
use std::path::{Path, PathBuf};

use super::in_use::retry_briefly;
use super::recognise::{COPY_LIST, COPY_LIST_OPENING, Contents, FileKind, copy_list_line};
use super::whole_file::{WholeFile, cannot_write};
use crate::commands::CommandError;
use crate::scenario::{RosterCopy, Scenario};

pub(super) struct CopyFiles {
    folder: PathBuf,
    /// Each roster's file and sheet comes with the path of its copy.
    paths: Vec<(PathBuf, Option<String>, PathBuf)>,
    /// The scenario reads these, so they stay even if they once were copies.
    inputs: Vec<PathBuf>,
}

impl CopyFiles {
    pub fn of(scenario: &Scenario, folder: &Path) -> Self {
        let inputs = scenario.files().iter().filter_map(|file| file.canonicalize().ok()).collect();
        let mut files = Self { folder: folder.into(), paths: Vec::new(), inputs };
        for (original, tab) in scenario.roster_sheets() {
            let name = copy_name(original, tab);
            let numbered = (2..).map(|number| format!("tuned-{number}-{name}"));
            let mut paths =
                [format!("tuned-{name}")].into_iter().chain(numbered).map(|it| folder.join(it));
            if files.path_of(original, tab).is_none()
                && let Some(path) = paths.find(|path| !files.is_taken(path))
            {
                files.paths.push((original.into(), tab.map(String::from), path));
            }
        }
        files
    }

    pub fn path_of(&self, original: &Path, tab: Option<&str>) -> Option<&Path> {
        let found = self.paths.iter().find(|it| it.0 == original && it.1.as_deref() == tab);
        found.map(|(.., path)| path.as_path())
    }

    /// Some file systems ignore case.
    fn is_taken(&self, path: &Path) -> bool {
        self.is_input(path)
            || self.paths.iter().any(|it| it.2.as_os_str().eq_ignore_ascii_case(path))
    }

    fn is_input(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    /// Fails unless the copy of this roster could be written.
    pub fn check(&self, original: &Path, tab: Option<&str>) -> Result<(), CommandError> {
        let Some(path) = self.path_of(original, tab) else { return Ok(()) };
        WholeFile::open(path, FileKind::RosterCopy)?;
        WholeFile::open(&self.folder.join(COPY_LIST), FileKind::CopyList).map(drop)
    }

    /// Writes the copies, and removes those of an earlier search.
    pub fn save(&self, copies: &[RosterCopy]) -> Result<(), CommandError> {
        let path_of = |it: &RosterCopy| self.path_of(&it.original, it.tab.as_deref());
        let new = Vec::from_iter(copies.iter().filter_map(|it| Some((path_of(it)?, &it.bytes))));
        let lines =
            String::from_iter(new.iter().map(|(path, bytes)| copy_list_line(path, bytes) + "\n"));
        let list = self.folder.join(COPY_LIST);
        let write_list = |text: String| WholeFile::open(&list, FileKind::CopyList)?.write(text);
        if !new.is_empty() {
            // The list knows the old copies and the new ones until all are written, in case that is interrupted.
            let old =
                fs::read_to_string(&list).ok().filter(|old| old.starts_with(COPY_LIST_OPENING));
            write_list(old.unwrap_or_else(|| COPY_LIST_OPENING.into()) + &lines)?;
        }
        for (path, bytes) in &new {
            WholeFile::open(path, FileKind::RosterCopy)?.write(bytes)?;
        }
        let is_stale = |path: &&PathBuf| new.iter().all(|(new, _)| new != path);
        for path in self.paths.iter().map(|(.., path)| path).filter(is_stale) {
            remove_if_own(path, FileKind::RosterCopy)?;
        }
        if new.is_empty() {
            return remove_if_own(&list, FileKind::CopyList);
        }
        write_list(format!("{COPY_LIST_OPENING}{lines}"))
    }
}

pub(super) fn remove_if_own(path: &Path, kind: FileKind) -> Result<(), CommandError> {
    if !matches!(kind.contents_of(path), Ok(Contents::Own)) {
        return Ok(());
    }
    retry_briefly(|| fs::remove_file(path)).map_err(cannot_write(path))
}

/// A sheet's name may hold characters that a file's name cannot.
fn copy_name(original: &Path, tab: Option<&str>) -> String {
    let Some(tab) = tab else {
        return original.file_name().unwrap_or_default().to_string_lossy().into();
    };
    let tab = String::from_iter(
        tab.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '_' }),
    );
    format!("{}-{tab}.csv", original.file_stem().unwrap_or_default().to_string_lossy())
}
