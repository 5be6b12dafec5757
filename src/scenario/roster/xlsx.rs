//! Excel's workbooks to sheets. The only user of `calamine`.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::workbook::{Tab, damaged};
use crate::scenario::sheet::{Content, Merge, Sheet};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// `index` is the workbook's own XML part.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    index: &str,
    is_wanted: impl Fn(&str, bool) -> bool,
) -> Result<Vec<Tab>, String> {
    let mut book = Book::new(Cursor::new(bytes)).map_err(damaged)?;
    // Programs that cannot calculate save 0 for each formula, and ask the next one to do it.
    let zeros_are_unsaved =
        ["\"1\"", "\"true\""].iter().any(|yes| index.contains(&format!("fullCalcOnLoad={yes}")));
    let mut tabs = Vec::new();
    for about in book.sheets_metadata().to_vec() {
        if about.typ == SheetType::WorkSheet {
            let is_hidden = about.visible != SheetVisible::Visible;
            let sheet = is_wanted(&about.name, is_hidden)
                .then(|| sheet(&mut book, path, &about.name, zeros_are_unsaved))
                .transpose()?;
            tabs.push(Tab { name: about.name, is_hidden, sheet });
        }
    }
    Ok(tabs)
}

fn sheet(
    book: &mut Book<'_>,
    path: &Path,
    name: &str,
    zeros_are_unsaved: bool,
) -> Result<Sheet, String> {
    let merges = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
    let merges = merges.iter().map(|area| Merge {
        rows: area.start.0..area.end.0.saturating_add(1),
        columns: area.start.1..area.end.1.saturating_add(1),
    });
    let formulas = formulas(book, name)?;
    let mut sheet = Sheet::new(path, Some(name));
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let percent_scales: Vec<Option<f64>> = cells.styles().iter().map(percent_scale).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (at, value) = (cell.get_position(), cell.get_value());
        let is_missing =
            *value == DataRef::Empty || zeros_are_unsaved && *value == DataRef::Float(0.0);
        let mut push_number = |number: f64| match percent_scales.get(style).copied().flatten() {
            Some(scale) => sheet.push_number(at, number * scale, "%"),
            None => sheet.push_number(at, number, ""),
        };
        match value {
            _ if is_missing && formulas.contains(&at) => sheet.push(at, Content::Unsaved, "=…"),
            DataRef::Empty => Ok(()),
            DataRef::Int(number) => push_number(*number as f64),
            DataRef::Float(number) => push_number(*number),
            DataRef::String(text) => sheet.push(at, Content::Text, text),
            DataRef::SharedString(text) => sheet.push(at, Content::Text, text),
            DataRef::Bool(flag) => sheet.push(at, Content::Text, &flag.to_string()),
            DataRef::DateTime(time) => sheet.push(at, Content::Date, &date(time)),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                sheet.push(at, Content::Date, text)
            }
            DataRef::Error(error) => sheet.push(at, Content::Error, &error.to_string()),
        }?;
    }
    sheet.settled(&merges.collect::<Vec<_>>())
}

/// Where the formulas stand. `calamine` tells a cell's style or its formula, but not both at once.
fn formulas(book: &mut Book<'_>, name: &str) -> Result<HashSet<(u32, u32)>, String> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut positions = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        positions.extend(cell.formula.map(|_| cell.pos));
    }
    Ok(positions)
}

/// What a format multiplies a number by, if it shows a percent sign: a quoted sign is mere text.
fn percent_scale(style: &Style) -> Option<f64> {
    let code = &style.number_format.as_ref()?.format_code;
    let (before, _) = code.split_once('%')?;
    let is_quoted = before.ends_with('\\') || before.matches('"').count() % 2 == 1;
    // After these, a character only gives the width of a gap, or fills one.
    (!before.ends_with(['_', '*'])).then_some(if is_quoted { 1.0 } else { 100.0 })
}

fn date(time: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    if time.is_duration() || !(1.0..=LAST_DAY).contains(&time.as_f64()) {
        return format!("{} days", time.as_f64());
    }
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02}")
}
