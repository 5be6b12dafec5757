//! What xlsx and ods files share: a zip archive of XML, which holds several sheets.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::{ods, xlsx};
use crate::scenario::file::MAX_FILE_BYTES;
use crate::scenario::sheet::Sheet;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// One sheet of a workbook.
pub(super) struct Tab {
    pub name: String,
    pub is_hidden: bool,
    /// `None` if it was not asked for.
    pub sheet: Option<Sheet>,
}

/// Judged by the bytes, since exports often bear the wrong extension.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || is_old_office(bytes)
}

fn is_old_office(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Every sheet's name, and the cells of the one named `only`, or else of all that are not hidden.
pub(super) fn read(path: &Path, bytes: &[u8], only: Option<&str>) -> Result<Vec<Tab>, String> {
    if is_old_office(bytes) {
        return Err("it is an old xls workbook, or has a password; save it as plain xlsx".into());
    }
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(&mut archive)?;
    let is_wanted = |name: &str, is_hidden: bool| {
        only.map_or(!is_hidden, |only| only.trim().to_lowercase() == name.trim().to_lowercase())
    };
    if let Some(index) = part(&mut archive, "xl/workbook.xml")? {
        xlsx::read(path, bytes, &index, is_wanted)
    } else if let Some(content) = part(&mut archive, "content.xml")? {
        ods::read(path, &content, is_wanted)
    } else {
        Err("it is an archive, but no xlsx or ods workbook; save it as one, or as CSV".into())
    }
}

pub(super) fn damaged(error: impl Display) -> String {
    format!("the workbook is damaged ({error}); open it in a spreadsheet and save it again")
}

fn check_size(archive: &mut Archive<'_>) -> Result<(), String> {
    let too_large = || {
        "it unpacks to more than the limit of 64 MiB; save the roster's sheet alone, or as CSV"
            .into()
    };
    if archive.decompressed_size().is_some_and(|size| size > MAX_FILE_BYTES.into()) {
        return Err(too_large());
    }
    // An archive may be wrong about its own size.
    let mut room = MAX_FILE_BYTES;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(room + 1);
        let size = io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn part(archive: &mut Archive<'_>, name: &str) -> Result<Option<String>, String> {
    let Some(index) = archive.index_for_name(name) else { return Ok(None) };
    io::read_to_string(archive.by_index(index).map_err(damaged)?).map(Some).map_err(damaged)
}
