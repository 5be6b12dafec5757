//! Workbooks to sheets. `calamine` reads Excel's three formats.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use calamine::{
    Data, DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Style, Xls,
    XlsError, Xlsb, Xlsx, XlsxError,
};

use super::archive::{damaged, digits, main_part};
use super::ods;
use crate::scenario::source::{Content, MergedCells, Sheet};

type Bytes<'a> = Cursor<&'a [u8]>;

const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";
const NO_WORKBOOK: &str =
    "it is an archive, but no xlsx or ods workbook; save it as one, or as CSV";
const PASSWORD: &str = "it has a password; save it without one";

/// The bytes decide, since exports often bear the wrong extension.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(OLD_OFFICE)
}

/// Reads the sheets that are wanted. `is_wanted` gets the name of each, and whether it is hidden.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    mut is_wanted: impl FnMut(&str, bool) -> bool,
) -> Result<Vec<Sheet>, String> {
    let is_old = bytes.starts_with(OLD_OFFICE);
    let (part, main) = if is_old { Default::default() } else { main_part(bytes)? };
    let (main, file) = (String::from_utf8_lossy(&main), Cursor::new(bytes));
    let mut book = match &*part {
        "content.xml" => return ods::read(path, &main, is_wanted),
        _ if is_old => Sheets::Xls(open_xls(bytes)?),
        _ if part.ends_with(".bin") => Sheets::Xlsb(Xlsb::new(file).map_err(damaged)?),
        "" => Sheets::Xlsx(Xlsx::new(file).map_err(|_| NO_WORKBOOK)?),
        _ => Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?),
    };
    // Programs that cannot calculate save 0 for each formula, and ask the next one to do it.
    let settings = main.replace(['"', '\''], "");
    let zeros_are_unsaved =
        settings.contains("fullCalcOnLoad=1") || settings.contains("fullCalcOnLoad=true");
    let tabs = book.sheets_metadata().to_vec();
    let worksheets = tabs.iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    let wanted =
        worksheets.filter(|tab| is_wanted(&tab.name, tab.visible != SheetVisible::Visible));
    wanted.map(|tab| sheet(&mut book, path, &tab.name, zeros_are_unsaved)).collect()
}

fn open_xls(bytes: &[u8]) -> Result<Xls<Bytes<'_>>, String> {
    // An xlsx with a password is kept in the same kind of container as an xls.
    let is_locked_xlsx = || matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password));
    Xls::new(Cursor::new(bytes)).map_err(|error| {
        let is_locked = matches!(error, XlsError::Password) || is_locked_xlsx();
        if is_locked { PASSWORD.into() } else { damaged(error) }
    })
}

fn sheet(
    book: &mut Sheets<Bytes<'_>>,
    path: &Path,
    name: &str,
    zeros_are_unsaved: bool,
) -> Result<Sheet, String> {
    let mut sheet = Sheet::new(path, Some(name));
    sheet.hides_percent_signs = !matches!(book, Sheets::Xlsx(_));
    let merges = match book {
        Sheets::Xlsx(book) => {
            xlsx_cells(book, &mut sheet, name, zeros_are_unsaved)?;
            book.merge_cells_by_sheet_name(name).map_err(damaged)?
        }
        Sheets::Xlsb(book) => {
            let merges = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
            let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                push(&mut sheet, cell.get_position(), &cell.get_value().clone().into())?;
            }
            merges
        }
        Sheets::Xls(book) => {
            let range = book.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                push(&mut sheet, (top + row as u32, left + column as u32), value)?;
            }
            book.merge_cells_by_sheet_name(name).map_err(damaged)?
        }
        Sheets::Ods(_) => unreachable!("ods has a reader of its own"),
    };
    let merged = |Dimensions { start, end }| MergedCells {
        rows: start.0..end.0.saturating_add(1),
        columns: start.1..end.1.saturating_add(1),
    };
    sheet.settled(&Vec::from_iter(merges.into_iter().map(merged)))
}

/// This takes two passes, since `calamine` tells a cell's style or its formula, but not both at once.
fn xlsx_cells(
    book: &mut Xlsx<Bytes<'_>>,
    sheet: &mut Sheet,
    name: &str,
    zeros_are_unsaved: bool,
) -> Result<(), String> {
    let mut formulas = HashSet::new();
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        formulas.extend(cell.formula.map(|_| cell.pos));
    }
    drop(cells);
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let percent_scales: Vec<Option<f64>> = cells.styles().iter().map(percent_scale).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (at, value) = (cell.get_position(), cell.get_value());
        let is_missing =
            *value == DataRef::Empty || zeros_are_unsaved && *value == DataRef::Float(0.0);
        match (value, percent_scales.get(style)) {
            _ if is_missing && formulas.contains(&at) => sheet.push(at, Content::Unsaved, "=…"),
            (DataRef::Float(number), Some(Some(scale))) => {
                sheet.push(at, Content::Number, &(digits(number * scale) + "%"))
            }
            _ => push(sheet, at, &value.clone().into()),
        }?;
    }
    Ok(())
}

fn push(sheet: &mut Sheet, at: (u32, u32), value: &Data) -> Result<(), String> {
    match value {
        Data::Empty => Ok(()),
        Data::Int(number) => sheet.push(at, Content::Number, &number.to_string()),
        Data::Float(number) => sheet.push(at, Content::Number, &digits(*number)),
        Data::String(text) => sheet.push(at, Content::Text, text),
        Data::Bool(flag) => sheet.push(at, Content::Text, &flag.to_string()),
        Data::DateTime(time) => sheet.push(at, Content::Date, &date(time)),
        Data::DateTimeIso(text) | Data::DurationIso(text) => sheet.push(at, Content::Date, text),
        Data::Error(error) => sheet.push(at, Content::Error, &error.to_string()),
    }
}

/// Gives what a format multiplies a positive number by, if it shows a percent sign. A quoted sign is mere text.
fn percent_scale(style: &Style) -> Option<f64> {
    let code = style.number_format.as_ref()?.format_code.split(';').next()?;
    let (before, _) = code.split_once('%')?;
    let is_quoted = before.ends_with('\\') || before.matches('"').count() % 2 == 1;
    // After these, a character only gives the width of a gap, or fills one.
    (is_quoted || !before.ends_with(['_', '*'])).then_some(if is_quoted { 1.0 } else { 100.0 })
}

fn date(time: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    if time.is_duration() || !(1.0..=LAST_DAY).contains(&time.as_f64()) {
        return format!("{} days", time.as_f64());
    }
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02}")
}
