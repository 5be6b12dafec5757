//! Replacing a folder's results all at once, or not at all.
//!
//! New files are written in a hidden folder inside it, the stage, and renamed into place only when all are whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::in_use::{check_not_in_use, is_in_use, rename, retry_briefly, retry_for, write_problem};
use super::lock::FolderLock;
use super::recognise::{Contents, FileKind};
use super::sync::sync_if_supported;
use crate::commands::{CommandError, Context};
use crate::report::run::ResultFile;

const STAGE_PREFIX: &str = ".fightlab-stage-";

/// This file is locked for as long as the run that made the stage is alive.
const STAGE_LOCK: &str = "lock";

/// Waiting for the disk would take longer than a short run does, and a short run is soon repeated.
const WORTH_SYNCING: Duration = Duration::from_secs(1);

/// Finished results wait this long for somebody to close a file that is in their way.
const TIME_TO_CLOSE: Duration = Duration::from_secs(30);

fn cannot_write(path: &Path, error: io::Error) -> CommandError {
    let remedy = match error.kind() {
        _ if is_in_use(&error) => "Close it, or choose another folder with --out.",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "Make room, choose another folder with --out, or write less with --no-distributions."
        }
        _ => "Choose another folder with --out.",
    };
    CommandError::Message(format!("{}\nNothing was changed. {remedy}", write_problem(path, &error)))
}

/// What an unfinished run has made. Another thread may hold a clone, to tidy up on its behalf.
#[derive(Clone, Default)]
pub(crate) struct Cleanup(Arc<Mutex<Leftovers>>);

#[derive(Default)]
struct Leftovers {
    stage: Option<PathBuf>,
    /// These folders did not exist before. The innermost comes first.
    new_folders: Vec<PathBuf>,
}

impl Cleanup {
    /// Removes it all, once any renaming that has begun is over.
    pub fn now(&self) {
        // There is nobody to tell of a failure here, and the next run sweeps up a stage that is left.
        let mut leftovers = self.lock();
        if let Some(stage) = leftovers.stage.take() {
            _ = fs::remove_dir_all(stage);
        }
        for folder in leftovers.new_folders.drain(..) {
            _ = fs::remove_dir(folder);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Leftovers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it without a [`commit`](Self::commit) leaves things as they were.
pub(crate) struct OutputFolder {
    pub path: PathBuf,
    files: Vec<ResultFile>,
    stage: PathBuf,
    stage_lock: Option<File>,
    cleanup: Cleanup,
    started: Instant,
}

impl OutputFolder {
    /// Fails unless it looks as if these files can be written there.
    pub fn open(
        path: &Path,
        files: &[ResultFile],
        cleanup: Cleanup,
        started: Instant,
    ) -> Result<Self, CommandError> {
        let mut folder = Self {
            path: path.into(),
            files: files.into(),
            stage: path.into(),
            stage_lock: None,
            cleanup,
            started,
        };
        folder.make_stage().map_err(|error| cannot_write(path, error))?;
        folder.earlier_files()?;
        Ok(folder)
    }

    fn make_stage(&mut self) -> io::Result<()> {
        let mut leftovers = self.cleanup.lock();
        if self.path.exists() && !self.path.is_dir() {
            return Err(io::Error::other("it is a file, not a folder"));
        }
        let missing = self.path.ancestors().take_while(|folder| folder.symlink_metadata().is_err());
        leftovers.new_folders = missing.map(Path::to_owned).collect();
        fs::create_dir_all(&self.path)?;

        let _lock = FolderLock::acquire(&self.path);
        self.remove_abandoned_stages();
        // Unlike `tempdir_in`, this keeps the random name out of the error.
        let mut random_name = tempfile::Builder::new();
        random_name.prefix(STAGE_PREFIX).disable_cleanup(true);
        self.stage = random_name.make_in(&self.path, |path| fs::create_dir(path))?.path().into();
        leftovers.stage = Some(self.stage.clone());
        let lock = File::create(self.stage.join(STAGE_LOCK))?;
        self.stage_lock = lock.try_lock().is_ok().then_some(lock);
        Ok(())
    }

    /// A run that is killed outright cannot remove its stage, but it does lose its lock.
    fn remove_abandoned_stages(&self) {
        for stage in self.stages() {
            if File::open(stage.join(STAGE_LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                _ = fs::remove_dir_all(stage);
            }
        }
    }

    fn stages(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGE_PREFIX))
            .map(|entry| entry.path())
    }

    /// Lists where the runs now under way may have this file, and then where a finished one would.
    pub(super) fn places_of(&self, file: ResultFile) -> impl Iterator<Item = PathBuf> {
        self.stages().chain([self.path.clone()]).map(move |folder| folder.join(file.name()))
    }

    /// Lists the files that this run will replace or remove. It fails if one is in use, or if something that may not be
    /// replaced has a name that this run needs.
    fn earlier_files(&self) -> Result<Vec<ResultFile>, CommandError> {
        let mut earlier = Vec::new();
        for file in ResultFile::ALL {
            let (path, kind) = (self.path.join(file.name()), FileKind::Result(file));
            match retry_briefly(|| self.in_the_way_of(file)) {
                Ok(Contents::Missing) => {}
                Ok(Contents::Own | Contents::Empty) => earlier.push(file),
                Ok(Contents::Foreign) => return Err(kind.refusal(&path)),
                Err(error) => return Err(self.error_in(file)(error)),
            }
        }
        Ok(earlier)
    }

    /// Under a name that this run does not need, only an earlier result counts, since it would pass for a new one.
    fn in_the_way_of(&self, file: ResultFile) -> io::Result<Contents> {
        let path = self.path.join(file.name());
        match FileKind::Result(file).contents_of(&path) {
            Ok(Contents::Own) => check_not_in_use(&path).map(|()| Contents::Own),
            _ if !self.files.contains(&file) => Ok(Contents::Missing),
            contents => contents,
        }
    }

    pub(super) fn create(&self, file: ResultFile) -> io::Result<File> {
        File::create_new(self.stage.join(file.name()))
    }

    /// Stages a file that is whole in memory. It waits for a workbook to reach the disk, however short the run.
    pub(super) fn write(&self, file: ResultFile, bytes: &[u8]) -> Result<(), CommandError> {
        let write = |mut staged: File| {
            staged.write_all(bytes)?;
            if file == ResultFile::Workbook {
                sync_if_supported(&staged)
            } else {
                self.sync(&staged)
            }
        };
        self.create(file).and_then(write).map_err(self.error_in(file))
    }

    pub(super) fn sync(&self, staged: &File) -> io::Result<()> {
        if self.started.elapsed() > WORTH_SYNCING { sync_if_supported(staged) } else { Ok(()) }
    }

    /// Makes a nameless file on the same disk, for what is too large to keep in memory.
    pub(super) fn scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.stage)
    }

    /// Makes an error name the file as the user knows it, rather than as it is staged.
    pub(super) fn error_in(&self, file: ResultFile) -> impl Fn(io::Error) -> CommandError {
        move |error| cannot_write(&self.path.join(file.name()), error)
    }

    /// Puts the new files in place of all the earlier ones, unless the run has been cancelled meanwhile.
    pub fn commit(self, context: &Context) -> Result<(), CommandError> {
        context.control.check()?;
        for file in ResultFile::ALL {
            self.wait_until_closed(file, context)?;
        }
        context.control.check()?;
        self.replace_all()
    }

    /// People open the last results while they wait for the next, and that should not cost them the run.
    fn wait_until_closed(&self, file: ResultFile, context: &Context) -> Result<(), CommandError> {
        if let Some(error) = retry_briefly(|| self.in_the_way_of(file)).err().filter(is_in_use) {
            context.warn(format!(
                "{}\nClose it within {} seconds, or the new results will be lost.",
                write_problem(&self.path.join(file.name()), &error),
                TIME_TO_CLOSE.as_secs()
            ));
            retry_for(TIME_TO_CLOSE, || self.in_the_way_of(file)).map_err(self.error_in(file))?;
        }
        Ok(())
    }

    /// If a step fails, those before it are undone.
    fn replace_all(self) -> Result<(), CommandError> {
        let mut leftovers = self.cleanup.lock();
        let _lock = FolderLock::acquire(&self.path);
        let earlier = self.earlier_files()?;
        for (done, &file) in ResultFile::ALL.iter().enumerate() {
            if let Err(error) = self.replace(file, earlier.contains(&file)) {
                for &file in &ResultFile::ALL[..=done] {
                    _ = self.restore(file, earlier.contains(&file));
                }
                return Err(self.error_in(file)(error));
            }
        }
        leftovers.new_folders.clear();
        Ok(())
    }

    fn replace(&self, file: ResultFile, was_there: bool) -> io::Result<()> {
        let (target, backup) = (self.path.join(file.name()), self.backup(file));
        if !self.files.contains(&file) {
            return if was_there { rename(&target, &backup) } else { Ok(()) };
        }
        if was_there {
            // With a link, a reader never finds the name missing. Not every file system has links.
            fs::hard_link(&target, &backup).or_else(|_| rename(&target, &backup))?;
        }
        rename(&self.stage.join(file.name()), &target)
    }

    fn restore(&self, file: ResultFile, was_there: bool) -> io::Result<()> {
        let target = self.path.join(file.name());
        match (was_there, self.files.contains(&file)) {
            (true, _) => rename(&self.backup(file), &target),
            (false, true) => fs::remove_file(target),
            (false, false) => Ok(()),
        }
    }

    fn backup(&self, file: ResultFile) -> PathBuf {
        self.stage.join(format!("earlier-{}", file.name()))
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        // Windows will not remove a folder that has a locked file.
        drop(self.stage_lock.take());
        self.cleanup.now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_that_fails_halfway_is_undone() {
        let root = tempfile::tempdir().unwrap();
        let earlier =
            [(ResultFile::Summary, ""), (ResultFile::DamagePerHit, "stale")].map(|(file, row)| {
                (
                    root.path().join(file.name()),
                    format!("hero,foe,{}\n{row}", file.columns().join(",")),
                )
            });
        for (path, text) in &earlier {
            fs::write(path, text).unwrap();
        }
        let files = [ResultFile::Summary, ResultFile::Ttk, ResultFile::Run];
        let folder =
            OutputFolder::open(root.path(), &files, Cleanup::default(), Instant::now()).unwrap();
        for &file in &files[..2] {
            folder.create(file).unwrap();
        }
        assert!(folder.replace_all().is_err(), "run.json was never written");
        assert!(earlier.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), earlier.len());
    }
}
