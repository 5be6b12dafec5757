//! An HTML page that stands alone, outside any folder of results.

use std::path::{Path, PathBuf};

use super::recognise::is_free_for_a_page;
use super::whole_file::{WholeFile, cannot_write};
use crate::commands::CommandError;

pub(crate) struct PageFile {
    path: PathBuf,
    file: WholeFile,
}

impl PageFile {
    /// Fails unless the path can be written, and holds nothing but an earlier page. `option` is what gave the path.
    pub fn open(path: &Path, option: &str) -> Result<Self, CommandError> {
        if !is_free_for_a_page(path).map_err(cannot_write(path))? {
            return Err(CommandError::Message(format!(
                "{} is not a page that fightlab wrote, so it will not be replaced\nMove it, or give {option} another file.",
                path.display()
            )));
        }
        Ok(Self { path: path.into(), file: WholeFile::open(path).map_err(cannot_write(path))? })
    }

    pub fn write(&self, page: &str) -> Result<(), CommandError> {
        self.file.write(page).map_err(cannot_write(&self.path))
    }
}
