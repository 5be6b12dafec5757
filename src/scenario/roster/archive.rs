//! What the readers of workbooks share: their numbers, their word for damage, and the limit on a zip archive.

use std::fmt::Display;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::scenario::source::MAX_FILE_BYTES;

pub(super) fn damaged(error: impl Display) -> String {
    format!("the workbook is damaged ({error}); open it in a spreadsheet and save it again")
}

/// Gives the name and bytes of the part that shows what kind of workbook an archive is. Every part is unpacked on the
/// way, since an archive may be wrong about its own size.
pub(super) fn main_part(bytes: &[u8]) -> Result<(String, Vec<u8>), String> {
    const TOO_LARGE: &str =
        "it unpacks to more than the limit of 64 MiB; save the roster's sheet alone, or as CSV";
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_FILE_BYTES.into()) {
        return Err(TOO_LARGE.into());
    }
    let (mut main, mut room) = (Default::default(), MAX_FILE_BYTES);
    for index in 0..archive.len() {
        let (part, mut bytes) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let name = part.name().map_err(damaged)?.to_lowercase();
        let size = part.take(room + 1).read_to_end(&mut bytes).map_err(damaged)?;
        room = room.checked_sub(size as u64).ok_or(TOO_LARGE)?;
        let is_index = name.ends_with("workbook.xml") || name.ends_with("workbook.bin");
        if is_index || name == "content.xml" {
            main = (name, bytes);
        }
    }
    Ok(main)
}

/// Spells a number as a spreadsheet shows it: to 15 digits, which hides the error of a formula's arithmetic.
pub(super) fn digits(number: f64) -> String {
    let to_15_digits = || format!("{number:.14e}").parse().unwrap_or(number);
    if number.fract() == 0.0 { number } else { to_15_digits() }.to_string()
}
