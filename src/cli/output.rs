//! Opening the file that a flag such as `--html` names.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::CliError;
use crate::files::recognise::FileKind;
use crate::files::whole_file::WholeFile;

/// Fails before the simulation starts if the file could not be written.
pub(super) fn open_output(path: &Path, kind: FileKind) -> Result<WholeFile, CliError> {
    Ok(match standard_stream_at(path) {
        Some(stream) => WholeFile::in_stream(path, stream),
        None => WholeFile::open(path, kind)?,
    })
}

/// Opens the files of several flags, of which any may be absent but no two the same.
pub(super) fn open_outputs<const N: usize>(
    wanted: [(&Option<PathBuf>, FileKind); N],
) -> Result<[Option<WholeFile>; N], CliError> {
    let mut files = [const { None }; N];
    for (index, (path, kind)) in wanted.into_iter().enumerate() {
        let Some(path) = path else { continue };
        let file = open_output(path, kind)?;
        if files.iter().flatten().any(|other| file.collides_with(other)) {
            return Err(CliError::Message(format!(
                "{} is named for two reports\nGive each report a file of its own.",
                path.display()
            )));
        }
        files[index] = Some(file);
    }
    Ok(files)
}

/// Gives standard output or standard error if `path` leads to it. A log that was opened a second time would have two
/// positions, and what is printed later would overwrite the report.
#[cfg(unix)]
fn standard_stream_at(path: &Path) -> Option<File> {
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |metadata: std::fs::Metadata| (metadata.dev(), metadata.ino());
    let wanted = identity(path.metadata().ok()?);
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let mut streams = streams.into_iter().flatten().map(File::from);
    streams.find(|stream| stream.metadata().is_ok_and(|metadata| identity(metadata) == wanted))
}

#[cfg(not(unix))]
fn standard_stream_at(_: &Path) -> Option<File> {
    None
}
