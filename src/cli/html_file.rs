//! `--html FILE`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::CliError;
use crate::files::whole_file::WholeFile;
use crate::report::page::is_report;

/// Enough for a report's head.
const SNIFFED_BYTES: u64 = 1024;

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
        if path.is_file() {
            let mut start = Vec::new();
            File::open(path)
                .and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start))
                .map_err(cannot_write(path))?;
            // A script may have made an empty file to reserve the name.
            if !start.is_empty() && !is_report(&String::from_utf8_lossy(&start)) {
                return Err(CliError::Message(format!(
                    "{} is not a page that fightlab wrote, so it will not be replaced\nMove it, or give --html another file.",
                    path.display()
                )));
            }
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
