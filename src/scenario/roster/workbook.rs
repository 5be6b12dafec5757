//! Tells which kind of workbook a file is, and hands it to its reader.

use std::path::Path;

use super::archive::{Parts, Tab};
use super::{ods, xlsx};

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
    let mut parts = Parts::unpack(bytes)?;
    let is_wanted = |name: &str, is_hidden: bool| {
        only.map_or(!is_hidden, |only| only.trim().to_lowercase() == name.trim().to_lowercase())
    };
    if let Some(index) = parts.take("xl/workbook.xml")? {
        xlsx::read(path, parts, &index, is_wanted)
    } else if let Some(content) = parts.take("content.xml")? {
        ods::read(path, &content, is_wanted)
    } else {
        Err("it is an archive, but no xlsx or ods workbook; save it as one, or as CSV".into())
    }
}
