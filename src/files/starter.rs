//! Writing what `init` made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::commands::init::Outcome;

/// Writes all the files or none, and replaces nothing. An error comes with the path that could not be written.
pub(crate) fn write_starter(
    folder: &Path,
    starter: &Outcome,
) -> Result<Vec<PathBuf>, (PathBuf, io::Error)> {
    let mut written = Vec::new();
    for (name, text) in &starter.files {
        let path = folder.join(name);
        let file = fs::create_dir_all(folder).and_then(|()| File::create_new(&path));
        written.extend(file.is_ok().then(|| path.clone()));
        if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
            // A scenario without its rules would be of no use.
            written.iter().for_each(|path| _ = fs::remove_file(path));
            return Err((path, error));
        }
    }
    Ok(written)
}
