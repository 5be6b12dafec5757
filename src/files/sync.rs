//! Waiting for a file to reach the disk.

use std::fs::File;
use std::io;

/// These say that the file system cannot sync, as a Mac's SMB share cannot. `ErrorKind` has no name for some of them.
#[cfg(unix)]
const UNSUPPORTED: &[i32] = {
    use nix::libc::{EINVAL, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP};
    &[EINVAL, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP]
};

/// These are Windows' `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const UNSUPPORTED: &[i32] = &[1, 50];

pub(super) fn sync_if_supported(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error) if error.raw_os_error().is_some_and(|code| UNSUPPORTED.contains(&code)) => {
            Ok(())
        }
        result => result,
    }
}
