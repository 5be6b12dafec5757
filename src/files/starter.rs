//! Writing what `init` made.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::recognise::FileKind;
use super::whole_file::{WholeFile, cannot_write};
use crate::commands::CommandError;
use crate::commands::init::Outcome;

/// Writes all the files or none, and replaces nothing but an earlier schema. It gives their paths.
pub(crate) fn write_starter(
    folder: &Path,
    starter: &Outcome,
) -> Result<Vec<PathBuf>, CommandError> {
    let schema_path = folder.join(&starter.schema_name);
    let schema = WholeFile::open(&schema_path, FileKind::Schema)?;
    let mut written = Vec::new();
    let create = |(name, text): &(String, String)| {
        let path = folder.join(name);
        let file = fs::create_dir_all(folder).and_then(|()| File::create_new(&path));
        written.extend(file.is_ok().then(|| path.clone()));
        file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(cannot_write(&path))
    };
    let created = starter.files.iter().try_for_each(create);
    if let Err(error) = created.and_then(|()| schema.write(starter.schema.text())) {
        // A scenario without its rules would be of no use.
        written.iter().for_each(|path| _ = fs::remove_file(path));
        return Err(error);
    }
    written.push(schema_path);
    Ok(written)
}
