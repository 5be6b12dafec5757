//! What xlsx and ods files share: a zip archive of XML, which holds several sheets.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Cursor, Read};

use encoding_rs::Encoding;
use zip::ZipArchive;

use crate::scenario::source::{Content, MAX_FILE_BYTES, Sheet};

/// The unpacked files of an archive.
pub(super) struct Parts(HashMap<String, Vec<u8>>);

/// One sheet of a workbook.
pub(super) struct Tab {
    pub name: String,
    pub is_hidden: bool,
    /// `None` if it was not asked for.
    pub sheet: Option<Sheet>,
}

pub(super) fn damaged(error: impl Display) -> String {
    format!("the workbook is damaged ({error}); open it in a spreadsheet and save it again")
}

impl Parts {
    pub fn unpack(bytes: &[u8]) -> Result<Self, String> {
        let too_large = || {
            "it unpacks to more than the limit of 64 MiB; save the roster's sheet alone, or as CSV"
                .into()
        };
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.decompressed_size().is_some_and(|size| size > MAX_FILE_BYTES.into()) {
            return Err(too_large());
        }
        // An archive may be wrong about its own size.
        let (mut parts, mut room) = (HashMap::new(), MAX_FILE_BYTES);
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(damaged)?;
            let name = Self::key(&part.name().map_err(damaged)?);
            let mut bytes = Vec::with_capacity(part.size().min(room) as usize);
            let size = part.take(room + 1).read_to_end(&mut bytes).map_err(damaged)?;
            room = room.checked_sub(size as u64).ok_or_else(too_large)?;
            bytes.shrink_to_fit();
            parts.insert(name, bytes);
        }
        Ok(Self(parts))
    }

    /// Programs differ on the case of a part's name, and on its slashes.
    fn key(name: &str) -> String {
        name.to_lowercase().replace('\\', "/").trim_start_matches('/').into()
    }

    /// The text of a part, which can be had once.
    pub fn take(&mut self, name: &str) -> Result<Option<String>, String> {
        let Some(bytes) = self.0.remove(&Self::key(name)) else { return Ok(None) };
        let text = match Encoding::for_bom(&bytes) {
            Some((encoding, mark)) => encoding
                .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
                .map(String::from),
            None => String::from_utf8(bytes).ok(),
        };
        text.map(Some).ok_or_else(|| damaged("its text is not Unicode"))
    }
}

/// Adds a workbook's number as a spreadsheet shows it: to 15 digits, which hides the error of a
/// formula's arithmetic. `percent` is what to multiply it by, if it is shown with a percent sign.
pub(super) fn push_number(
    sheet: &mut Sheet,
    at: (u32, u32),
    saved: &str,
    percent: Option<f64>,
) -> Result<(), String> {
    if percent.is_none() && is_as_shown(saved) {
        return sheet.push(at, Content::Number, saved);
    }
    let number = saved.trim().parse::<f64>().map_err(damaged)? * percent.unwrap_or(1.0);
    let shown = if number.fract() == 0.0 {
        number
    } else {
        format!("{number:.14e}").parse().unwrap_or(number)
    };
    let sign = if percent.is_some() { "%" } else { "" };
    sheet.push(at, Content::Number, &format!("{shown}{sign}"))
}

/// Whether a number is short, and has no sign, exponent or needless zero.
fn is_as_shown(saved: &str) -> bool {
    let bytes = saved.as_bytes();
    let (whole, rest) = bytes.split_at(bytes.iter().take_while(|it| it.is_ascii_digit()).count());
    let has_plain_end = match rest {
        [b'.', decimals @ .., b'1'..=b'9'] => decimals.iter().all(u8::is_ascii_digit),
        _ => rest.is_empty(),
    };
    bytes.len() <= 15 && matches!(whole, [_] | [b'1'..=b'9', ..]) && has_plain_end
}
