//! `--html FILE`.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::CliError;
use crate::files::recognise::is_free_for_a_page;
use crate::files::whole_file::WholeFile;

#[derive(Args)]
pub(super) struct HtmlArg {
    /// Write a page with charts: one file, for any browser
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub html: Option<PathBuf>,
}

/// Where the page goes, if one is wanted.
pub(super) struct HtmlFile<'a>(Option<(&'a Path, WholeFile)>);

impl HtmlArg {
    /// Fails now, so that no simulation is wasted.
    pub fn open(&self) -> Result<HtmlFile<'_>, CliError> {
        let Some(path) = self.html.as_deref() else { return Ok(HtmlFile(None)) };
        if !is_free_for_a_page(path).map_err(cannot_write(path))? {
            return Err(CliError::Message(format!(
                "{} is not a page that fightlab wrote, so it will not be replaced\nMove it, or give --html another file.",
                path.display()
            )));
        }
        Ok(HtmlFile(Some((path, WholeFile::open(path).map_err(cannot_write(path))?))))
    }
}

impl HtmlFile<'_> {
    pub fn write(&self, page: impl FnOnce() -> String) -> Result<(), CliError> {
        let Some((path, file)) = &self.0 else { return Ok(()) };
        file.write(page()).map_err(cannot_write(path))
    }
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> CliError {
    move |error| CliError::Message(format!("cannot write to {}: {error}", path.display()))
}
