//! `--html FILE`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::CliError;
use crate::files::page_file::PageFile;

#[derive(Args)]
pub(super) struct HtmlArg {
    /// Write a page with charts: one file, for any browser
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub html: Option<PathBuf>,
}

impl HtmlArg {
    /// Fails before the simulation starts if the page could not be written.
    pub fn open(&self) -> Result<Option<PageFile>, CliError> {
        Ok(self.html.as_deref().map(|path| PageFile::open(path, "--html")).transpose()?)
    }
}
