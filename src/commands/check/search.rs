//! Finding the scenarios to check among a request's files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::request::BaselineMode;
use crate::commands::CommandError;
use crate::scenario::{Baseline, Outline};

pub(super) struct FolderSearch {
    /// They are in the order given, and by name within a folder.
    pub scenarios: Vec<PathBuf>,
    pub passed_over: Vec<PathBuf>,
    /// These baselines have no scenario, which is what renaming one leaves behind.
    pub orphans: Vec<PathBuf>,
    /// It holds files and folders, so that neither an overlap nor a loop of links brings one twice.
    seen: HashSet<PathBuf>,
    mode: BaselineMode,
}

impl FolderSearch {
    pub fn under(paths: &[PathBuf], mode: BaselineMode) -> Result<Self, CommandError> {
        let [scenarios, passed_over, orphans]: [Vec<PathBuf>; 3] = Default::default();
        let mut found = Self { scenarios, passed_over, orphans, seen: HashSet::new(), mode };
        // Files come first: one that is named is checked, even where its folder would pass over it.
        let mut without_baseline = Vec::new();
        for path in paths.iter().filter(|path| !path.is_dir()) {
            if found.is_new(path) {
                found.scenarios.push(path.into());
                if has_baseline(path) {
                    found.seen.insert(canonical(&Baseline::path_beside(path)));
                } else if path.is_file() && mode != BaselineMode::Ignore {
                    without_baseline.push(path);
                }
            }
        }
        let mut folders: Vec<_> = without_baseline.iter().filter_map(|it| it.parent()).collect();
        folders.dedup();
        for folder in folders {
            found.find_orphans(&entries(folder)?);
        }
        for path in paths.iter().filter(|path| path.is_dir()) {
            found.search(path)?;
        }
        Ok(found)
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(canonical(path))
    }

    fn search(&mut self, folder: &Path) -> Result<(), CommandError> {
        if !self.is_new(folder) {
            return Ok(());
        }
        let paths = entries(folder)?;
        self.find_orphans(&paths);
        for path in paths {
            if path.is_dir() {
                self.search(&path)?;
            } else if may_be_a_scenario(&path) && self.is_new(&path) {
                let is_checked = self.is_checked(&path);
                if is_checked { &mut self.scenarios } else { &mut self.passed_over }.push(path);
            }
        }
        Ok(())
    }

    /// A file that cannot be parsed is checked, since it may have targets.
    fn is_checked(&self, path: &Path) -> bool {
        self.mode != BaselineMode::Ignore && has_baseline(path)
            || Outline::of(path).is_none_or(|outline| {
                outline.may_have_targets()
                    || self.mode == BaselineMode::Require && outline.is_whole()
            })
    }

    /// Looks among the entries of one folder.
    fn find_orphans(&mut self, paths: &[PathBuf]) {
        let scenarios = paths.iter().filter(|path| may_be_a_scenario(path));
        let owned: HashSet<_> =
            scenarios.map(|path| canonical(&Baseline::path_beside(path))).collect();
        for path in paths.iter().filter(|path| ends_with(path, Baseline::SUFFIX)) {
            if !owned.contains(&canonical(path)) && self.is_new(path) {
                self.orphans.push(path.clone());
            }
        }
    }
}

/// Lists what a folder holds, by name and without hidden entries.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, CommandError> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let entries = folder.read_dir().and_then(|entries| {
        entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut paths = entries.map_err(|error| {
        CommandError::Message(format!("cannot search {}: {error}", folder.display()))
    })?;
    paths.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Any TOML file may be one. Another file, such as a saved run, counts only if a baseline is named after it.
fn may_be_a_scenario(path: &Path) -> bool {
    path.is_file()
        && (ends_with(path, ".toml")
            || has_baseline(path)
                && !path.with_extension("toml").exists()
                && Outline::of(path).is_some_and(|outline| outline.is_whole()))
}

/// A broken link counts, so that it is reported.
fn has_baseline(scenario: &Path) -> bool {
    Baseline::path_beside(scenario).symlink_metadata().is_ok()
}

fn ends_with(path: &Path, suffix: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(suffix)
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
