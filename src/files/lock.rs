//! Keeping other runs out of a folder for a moment. Windows cannot lock a folder, so the lock is on a file inside it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

const NAME: &str = ".fightlab-lock";

const ATTEMPTS: u32 = 100;
const PAUSE: Duration = Duration::from_millis(5);

/// Dropping it removes the file.
pub(super) struct FolderLock {
    path: PathBuf,
    file: File,
}

impl FolderLock {
    /// Gives up after a while, since a suspended run must not hang all the others.
    pub fn acquire(folder: &Path) -> Option<Self> {
        (0..ATTEMPTS).find_map(|_| {
            let lock = Self::try_acquire(folder.join(NAME));
            if lock.is_none() {
                std::thread::sleep(PAUSE);
            }
            lock
        })
    }

    fn try_acquire(path: PathBuf) -> Option<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(&path).ok()?;
        // On a file system that has no locks, a run goes ahead without one.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken && file.metadata().ok()?.len() == 0).then(|| Self { path, file })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Another run may have opened the file already. The length tells it that this is no longer the folder's lock.
        _ = fs::remove_file(&self.path).and_then(|()| self.file.set_len(1));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn the_lock_has_one_holder_at_a_time_and_leaves_nothing() {
        let (folder, is_held) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
        let contend = || {
            let attempts = std::iter::repeat_with(|| folder.path().join(NAME));
            for _lock in attempts.filter_map(FolderLock::try_acquire).take(500) {
                assert!(!is_held.swap(true, Ordering::SeqCst));
                std::thread::sleep(Duration::from_micros(20));
                is_held.store(false, Ordering::SeqCst);
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(contend)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
