//! A single file that appears whole or not at all, or a stream that is appended to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::in_use::{check_not_in_use, is_in_use, rename, retry_briefly, write_problem};
use super::recognise::{Contents, FileKind};
use super::sync::sync_if_supported;
use crate::commands::CommandError;

/// Linux follows no more than this either.
const MOST_LINKS: usize = 40;

/// A path that looked writable when it was tried.
pub(crate) struct WholeFile {
    /// Errors name the path as it was given.
    given: PathBuf,
    target: Target,
}

enum Target {
    /// The path is absolute and past any links, since writing through a link keeps the link.
    File(PathBuf, FileKind),
    /// It is opened only to be written, since opening a named pipe waits for a reader.
    Stream,
    OpenStream(File),
}

impl WholeFile {
    /// Fails unless it looks as if this kind of file can and may be written there. It leaves nothing behind.
    pub fn open(path: &Path, kind: FileKind) -> Result<Self, CommandError> {
        let target = Target::at(path, kind).map_err(cannot_write(path))?;
        let file = Self { given: path.into(), target };
        if let Target::File(target, _) = &file.target {
            file.check_replaceable(target, kind)?;
            probe(target).map_err(cannot_write(path))?;
        }
        Ok(file)
    }

    /// Writes to a stream that the front end already has open, and that `path` names.
    pub fn in_stream(path: &Path, stream: File) -> Self {
        Self { given: path.into(), target: Target::OpenStream(stream) }
    }

    /// Whether one would replace the other. Any number may share a stream.
    pub fn collides_with(&self, other: &Self) -> bool {
        matches!((&self.target, &other.target), (Target::File(a, _), Target::File(b, _)) if a == b)
    }

    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<(), CommandError> {
        self.write_with(|out| out.write_all(text.as_ref()))
    }

    /// Streams what may be too large for memory. The writer is buffered.
    pub fn write_with(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CommandError> {
        let written = match &self.target {
            Target::File(path, kind) => {
                // Somebody may have saved a file there while the fights were played.
                self.check_replaceable(path, *kind)?;
                replace(path, write)
            }
            Target::Stream => append_to(&self.given).and_then(|stream| buffered(&stream, write)),
            Target::OpenStream(stream) => buffered(stream, write),
        };
        written.map_err(cannot_write(&self.given))
    }

    fn check_replaceable(&self, path: &Path, kind: FileKind) -> Result<(), CommandError> {
        match retry_briefly(|| kind.contents_of(path)).map_err(cannot_write(&self.given))? {
            Contents::Foreign => Err(kind.refusal(&self.given)),
            Contents::Missing | Contents::Empty | Contents::Own => Ok(()),
        }
    }
}

impl Target {
    fn at(path: &Path, kind: FileKind) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder"));
        }
        if path.exists() && !path.is_file() {
            return Ok(Self::Stream);
        }
        let mut target = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            // A scenario that was read through `/dev/stdin` is still rewritten, not added to.
            if kind != FileKind::Scenario && is_descriptor(&target) {
                return append_to(path).map(Self::OpenStream);
            }
            match target.read_link() {
                Ok(next) => target = folder_of(&target).join(next),
                Err(_) => return Ok(Self::File(target, kind)),
            }
        }
        Err(io::Error::other("it is a link that leads in a circle"))
    }
}

/// A path such as `/dev/fd/3` is a stream even when the shell has redirected it to a file.
fn is_descriptor(path: &Path) -> bool {
    let [folder, descriptors] = [folder_of(path), Path::new("/dev/fd")].map(Path::canonicalize);
    matches!((folder, descriptors), (Ok(folder), Ok(descriptors)) if folder == descriptors)
}

fn probe(path: &Path) -> io::Result<()> {
    if path.exists() {
        retry_briefly(|| check_not_in_use(path).and_then(|()| append_to(path)))?;
    }
    let existing = folder_of(path).ancestors().find(|folder| folder.exists());
    draft_in(existing.unwrap_or(folder_of(path))).map(drop)
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let draft = draft_in(folder_of(path))?;
    buffered(draft.as_file(), write)?;
    if let Ok(earlier) = path.metadata() {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    sync_if_supported(draft.as_file())?;
    rename(&draft.into_temp_path(), path)
}

fn append_to(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

fn buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}

fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> CommandError {
    move |error| {
        let remedy = if is_in_use(&error) { "\nClose it, and run the command again." } else { "" };
        CommandError::Message(write_problem(path, &error) + remedy)
    }
}

/// Unlike `tempfile_in`, this gives a file's usual permissions and keeps the random name out of errors.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".fightlab-draft-")
        .make_in(folder, |path| File::create_new(path))
}
