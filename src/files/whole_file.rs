//! A single file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::recognise::is_free_for_a_page;
use crate::commands::CommandError;

/// A path that looked writable when it was tried.
pub(crate) struct WholeFile {
    /// Errors name the path as it was given.
    given: PathBuf,
    path: PathBuf,
}

impl WholeFile {
    /// Fails unless it looks as if the file can be written. It leaves nothing behind.
    pub fn open(path: &Path) -> Result<Self, CommandError> {
        Self::probe(path).map_err(cannot_write(path))
    }

    /// Also fails if the path holds anything but an earlier page. `option` is what gave the path.
    pub fn open_page(path: &Path, option: &str) -> Result<Self, CommandError> {
        if !is_free_for_a_page(path).map_err(cannot_write(path))? {
            return Err(CommandError::Message(format!(
                "{} is not a page that fightlab wrote, so it will not be replaced\nMove it, or give {option} another file.",
                path.display()
            )));
        }
        Self::open(path)
    }

    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<(), CommandError> {
        self.write_with(|out| out.write_all(text.as_ref()))
    }

    /// Streams what may be too large for memory. The writer is buffered.
    pub fn write_with(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CommandError> {
        self.replace(write).map_err(cannot_write(&self.given))
    }

    fn probe(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder"));
        }
        // Writing through a link keeps the link.
        let is_file = path.is_file();
        let target = if is_file { path.canonicalize()? } else { path.into() };
        let file = Self { given: path.into(), path: target };
        if is_file {
            File::options().append(true).open(path)?;
        }
        if !file.is_stream() {
            let existing = file.folder().ancestors().find(|folder| folder.exists());
            draft_in(existing.unwrap_or(Path::new(".")))?;
        }
        Ok(file)
    }

    fn replace(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.is_stream() {
            return buffered(&File::create(&self.path)?, write);
        }
        fs::create_dir_all(self.folder())?;
        let draft = draft_in(self.folder())?;
        buffered(draft.as_file(), write)?;
        if let Ok(earlier) = self.path.metadata() {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        draft.as_file().sync_data()?;
        draft.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    /// A pipe or a device, which must not be replaced by a file.
    fn is_stream(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> CommandError {
    move |error| CommandError::Message(format!("cannot write to {}: {error}", path.display()))
}

fn buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}

/// Unlike `tempfile_in`, this gives a file's usual permissions and keeps the random name out of errors.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".fightlab-draft-")
        .make_in(folder, |path| File::create_new(path))
}
