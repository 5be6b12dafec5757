//! From the paths on the command line to the scenarios to check.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::cli::{CliError, console};
use crate::scenario::{Baseline, Scenario};

#[derive(Default)]
pub(super) struct Found {
    /// In the order given, and by name within a folder.
    pub scenarios: Vec<PathBuf>,
    pub passed_over: Vec<PathBuf>,
    /// Files and folders, so that neither an overlap nor a loop of links brings one twice.
    seen: HashSet<PathBuf>,
    use_baselines: bool,
}

impl Found {
    pub fn under(paths: &[&Path], use_baselines: bool) -> Result<Self, CliError> {
        let mut found = Self { use_baselines, ..Self::default() };
        // Files come first: one that is named is checked, even where its folder would pass over it.
        for &path in paths.iter().filter(|path| !path.is_dir()) {
            if found.is_new(path) {
                found.scenarios.push(path.into());
            }
        }
        for path in paths.iter().filter(|path| path.is_dir()) {
            found.search(path)?;
        }
        Ok(found)
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into()))
    }

    fn search(&mut self, folder: &Path) -> Result<(), CliError> {
        if !self.is_new(folder) {
            return Ok(());
        }
        let entries = folder.read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
        });
        let mut paths = entries.map_err(|error| {
            CliError::Message(format!("cannot search {}: {error}", folder.display()))
        })?;
        paths.sort();
        let owned: HashSet<PathBuf> = paths
            .iter()
            .filter(|path| path.extension().is_some_and(|extension| extension != "csv"))
            .map(|path| Baseline::path_beside(path))
            .collect();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let has_baseline = || Baseline::path_beside(&path).exists();
            let is_saved_run = || name.ends_with(".json") && !path.with_extension("toml").exists();
            if name.starts_with('.') {
                continue;
            } else if path.is_dir() {
                self.search(&path)?;
            } else if name.ends_with(Baseline::SUFFIX) && !owned.contains(&path) {
                let path = path.display();
                console::warning(&format!(
                    "{path} has no scenario, so it checks nothing\nRename it after its scenario, or delete it."
                ));
            } else if (name.ends_with(".toml") || is_saved_run() && has_baseline())
                && self.is_new(&path)
            {
                let is_checked =
                    self.use_baselines && has_baseline() || Scenario::may_have_targets(&path);
                if is_checked { &mut self.scenarios } else { &mut self.passed_over }.push(path);
            }
        }
        Ok(())
    }
}

/// What reports call a file: the same on every system, and with or without `./`.
pub(super) fn name_of(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
