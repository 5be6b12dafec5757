//! CSV and its relatives to a sheet.
//!
//! The `csv` crate would let an unclosed quote swallow the rest of the file, take no quote after a
//! space, and leave blank lines out of the row numbers.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use super::numeral::Numeral;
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
        let split_rows = sample.widths.iter().filter(|&&width| width > 1);
        (score(&sample), split_rows.clone().count(), split_rows.sum::<u32>())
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
        sheet.starts.push(text.len() - rest.len());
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

/// Tells where the cells of a row stand in its file's text, with their quotes and padding.
pub(in crate::scenario) fn cell_ranges(sheet: &Sheet, row: u32) -> Vec<Range<usize>> {
    let (Some((text, _)), Some(separator)) = (&sheet.original, sheet.separator) else {
        return Vec::new();
    };
    let mut start = sheet.starts[row as usize];
    let next = |_| {
        let end = text.len() - cell(&text[start..], separator)?.1.len();
        Some(std::mem::replace(&mut start, end + 1)..end)
    };
    (0..sheet.widths[row as usize]).filter_map(next).collect()
}

/// Two ditto marks quote all that stands between them. That is valid CSV, but a cell then holds a row's worth of
/// separators, and numbers.
pub(super) fn swallowed_rows(sheet: &Sheet) -> Option<String> {
    let ((text, _), separator) = (sheet.original.as_ref()?, sheet.separator?);
    let holds_rows = |cell: &str, width: usize| {
        let mut later = cell.split([separator, '\n']).skip(1);
        cell.contains('\n')
            && cell.matches(separator).count() + 1 >= width.max(2)
            && later.any(|piece| Numeral::parse(piece.trim()).is_some())
    };
    let (row, column) = (0..sheet.widths.len() as u32).find_map(|row| {
        let cells = cell_ranges(sheet, row);
        Some((row, cells.iter().position(|it| holds_rows(&text[it.clone()], cells.len()))?))
    })?;
    Some(format!(
        "{}: this cell seems to hold rows, which are not read as fighters; if its quotes are ditto \
         marks, write the value out",
        sheet.address(row, column as u32)
    ))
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
