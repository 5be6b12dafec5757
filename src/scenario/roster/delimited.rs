//! CSV and its relatives to a sheet.
//!
//! The `csv` crate would let an unclosed quote swallow the rest of the file, take no quote after a
//! space, and leave blank lines out of the row numbers.

use std::borrow::Cow;
use std::path::Path;

use crate::scenario::source::{Content, Sheet, letters};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Reads a text with the separator under which `score` likes its first `sample_rows` rows best.
pub(super) fn read(
    path: &Path,
    text: &str,
    sample_rows: usize,
    score: impl Fn(&Sheet) -> usize,
) -> Result<Sheet, String> {
    let merit = |separator: char| {
        let mut sample = Sheet::new(path, None);
        // What is wrong with the file is told once the separator is chosen.
        _ = split(&mut sample, text, separator, sample_rows);
        (score(&sample), sample.widths.iter().filter(|&&width| width > 1).count())
    };
    let likeliest = || SEPARATORS.into_iter().rev().max_by_key(|&separator| merit(separator));
    let separator = declared(text).or_else(likeliest).unwrap_or(',');
    let mut sheet = Sheet::new(path, None);
    split(&mut sheet, text, separator, usize::MAX)?;
    Ok(sheet)
}

/// The separator that a first line such as `sep=;` gives to Excel.
fn declared(text: &str) -> Option<char> {
    let mut rest = text.trim_start_matches('"').strip_prefix("sep=")?.chars();
    rest.next().filter(|&c| c == '\t' || c.is_ascii_punctuation() && c != '"')
}

/// Stops after `most_rows` rows that hold anything.
fn split(sheet: &mut Sheet, text: &str, separator: char, most_rows: usize) -> Result<(), String> {
    sheet.separator = Some(separator);
    let (mut rest, mut filled_rows) = (text, 0);
    while !rest.is_empty() && filled_rows < most_rows {
        let (row, length_before) = (sheet.widths.len() as u32, sheet.text.len());
        let mut column = 0;
        loop {
            let (cell, after) = cell(rest, separator).ok_or_else(|| {
                let (row, column) = (row + 1, letters(column));
                format!(
                    "the quote in row {row}, column {column} is never closed; close or delete it"
                )
            })?;
            sheet.push((row, column), Content::Text, &cell)?;
            column += 1;
            match after.strip_prefix(separator) {
                Some(next) => rest = next,
                None => {
                    // Python on Windows ends lines with two carriage returns and a line feed.
                    let mut ends = ["\r\r\n", "\r\n", "\n", "\r"].into_iter();
                    rest = ends.find_map(|end| after.strip_prefix(end)).unwrap_or(after);
                    break;
                }
            }
        }
        sheet.widths.push(column);
        filled_rows += usize::from(sheet.text.len() > length_before);
    }
    Ok(())
}

/// The first cell of a text, and the text from the separator or line end after it. `None` if the
/// cell opens a quote that nothing closes.
fn cell(text: &str, separator: char) -> Option<(Cow<'_, str>, &str)> {
    let ends_cell = |byte: u8| byte == separator as u8 || byte == b'\n' || byte == b'\r';
    let (bare, after) = text.split_at(text.bytes().position(ends_cell).unwrap_or(text.len()));
    let padding = bare.bytes().take_while(|&byte| byte == b' ' || byte == b'\t').count();
    let Some(inside) = text[padding..].strip_prefix('"') else { return Some((bare.into(), after)) };
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let after_quote = inside[end + 1..].trim_start_matches(' ');
    if after_quote.bytes().next().is_none_or(ends_cell) {
        Some((inside[..end].replace("\"\"", "\"").into(), after_quote))
    } else {
        // The quotes are a part of the text, as in `"Mad" Tom`, if they close within the cell.
        (padding + 1 + end < bare.len()).then_some((bare.into(), after))
    }
}
