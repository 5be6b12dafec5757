//! Files that another program holds open. Windows, and a Windows share on any system, will not replace one.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::report::text::printable_path;

/// A virus scanner or an indexer lets go within this time. Excel does not.
const BRIEFLY: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(50);

/// These are Windows' `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const WINDOWS_CODES: [i32; 2] = [32, 33];

pub(super) fn is_in_use(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::ResourceBusy
        || cfg!(windows) && error.raw_os_error().is_some_and(|code| WINDOWS_CODES.contains(&code))
}

/// Fails only if the file is in use. Any other fault is left to the step that meets it.
pub(super) fn check_not_in_use(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(windows)]
    {
        // A rename needs this right, which many programs deny even while they let others write.
        const DELETE: u32 = 0x0001_0000;
        std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, DELETE);
    }
    options.append(true).open(path).err().filter(is_in_use).map_or(Ok(()), Err)
}

pub(super) fn retry_briefly<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    retry_for(BRIEFLY, attempt)
}

/// Repeats an attempt for as long as it finds a file in use.
pub(super) fn retry_for<T>(limit: Duration, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && started.elapsed() < limit => {
                std::thread::sleep(PAUSE)
            }
            result => return result,
        }
    }
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows says only "access denied" when it is the target that is in use.
    retry_briefly(|| fs::rename(from, to).or_else(|error| check_not_in_use(to).and(Err(error))))
}

/// Says in one line why a file could not be written.
pub(super) fn write_problem(path: &Path, error: &io::Error) -> String {
    let path = printable_path(path);
    if is_in_use(error) {
        format!("{path} is open in another program")
    } else {
        format!("cannot write to {path}: {error}")
    }
}
