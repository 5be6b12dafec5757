//! Finding the scenarios to check among a request's files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::commands::{CommandError, Context};
use crate::scenario::{Baseline, Scenario};

#[derive(Default)]
pub(super) struct FolderSearch {
    /// They are in the order given, and by name within a folder.
    pub scenarios: Vec<PathBuf>,
    pub passed_over: Vec<PathBuf>,
    /// It holds files and folders, so that neither an overlap nor a loop of links brings one twice.
    seen: HashSet<PathBuf>,
    use_baselines: bool,
}

impl FolderSearch {
    pub fn under(
        paths: &[PathBuf],
        use_baselines: bool,
        context: &Context,
    ) -> Result<Self, CommandError> {
        let mut found = Self { use_baselines, ..Self::default() };
        // Files come first: one that is named is checked, even where its folder would pass over it.
        for path in paths.iter().filter(|path| !path.is_dir()) {
            if found.is_new(path) {
                found.scenarios.push(path.into());
            }
        }
        for path in paths.iter().filter(|path| path.is_dir()) {
            found.search(path, context)?;
        }
        Ok(found)
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into()))
    }

    fn search(&mut self, folder: &Path, context: &Context) -> Result<(), CommandError> {
        if !self.is_new(folder) {
            return Ok(());
        }
        let entries = folder.read_dir().and_then(|entries| {
            entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
        });
        let mut paths = entries.map_err(|error| {
            CommandError::Message(format!("cannot search {}: {error}", folder.display()))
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
                self.search(&path, context)?;
            } else if name.ends_with(Baseline::SUFFIX) && !owned.contains(&path) {
                let path = path.display();
                context.warn(format!(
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
