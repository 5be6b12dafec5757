//! Copies of rosters as CSV or JSON, with new values in their cells.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::Edit;
use super::roster_cells::{CellChanges, row_of, spelt};
use super::splice::{self, Splice};
use crate::scenario::model::{Model, decimal};
use crate::scenario::roster::{RosterLayout, cell_ranges};
use crate::scenario::source::{Content, MAX_FILE_BYTES, SheetCell, in_column};

pub(crate) struct RosterCopy {
    pub original: PathBuf,
    /// Only a workbook's sheet has a name. Its copy is CSV.
    pub tab: Option<String>,
    /// It holds this many new values.
    pub values: usize,
    pub bytes: Vec<u8>,
}

/// How to write the CSV that stands for a workbook's sheet.
#[derive(Clone, Copy)]
pub(crate) struct CsvStyle {
    pub is_for_excel: bool,
    pub has_decimal_comma: bool,
}

pub(super) fn all(
    model: &Model,
    rosters: &[RosterLayout],
    edits: &[Edit],
    style: CsvStyle,
) -> Vec<RosterCopy> {
    let mut files = IndexMap::new();
    for edit in edits {
        let Some((layout, row)) = row_of(model, rosters, &edit.parameter) else { continue };
        let changes = files.entry(layout.sheet.name()).or_insert_with(|| CellChanges::new(layout));
        changes.add(model, layout, row, edit);
    }
    files.into_values().filter(|it| it.values > 0).filter_map(|it| it.copy(style)).collect()
}

impl CellChanges<'_> {
    fn copy(mut self, style: CsvStyle) -> Option<RosterCopy> {
        let sheet = &*self.layout.sheet;
        let mut cells = guarded_formulas(self.layout);
        for ((row, column), splices) in std::mem::take(&mut self.cells) {
            let mut text = sheet.text_at(row, column).to_owned();
            splice::apply(splices, &mut text);
            cells.insert((row, column), text);
        }
        if let Some(header) = sheet.header.filter(|_| sheet.json.is_none()) {
            let headings = (self.width..).zip(&self.new_columns);
            cells.extend(headings.map(|(column, path)| ((header, column), path.clone())));
        }
        let bytes = match &sheet.original {
            Some((text, format)) => {
                let splices = match sheet.separator {
                    Some(separator) => self.text_splices(text, separator, &cells),
                    None => self.json_splices(text, &cells),
                };
                let mut text = text.clone();
                splice::apply(splices, &mut text);
                format.encode(&text)
            }
            None => self.sheet_as_csv(&cells, style)?.into(),
        };
        let (original, tab) = (sheet.path.clone(), sheet.tab.clone());
        Some(RosterCopy { original, tab, values: self.values, bytes })
    }

    /// Gives one splice for each row that changes or grows.
    fn text_splices(&self, text: &str, separator: char, cells: &NewCells) -> Vec<Splice> {
        let sheet = &self.layout.sheet;
        let splice = |row: u32| {
            let changed = cells.range((row, 0)..=(row, u32::MAX));
            let last_changed = changed.clone().next_back().map(|(&(_, column), _)| column + 1);
            let is_in_table = Some(row) >= sheet.header && sheet.widths[row as usize] > 1;
            let grows = !self.new_columns.is_empty() && (is_in_table || last_changed.is_some());
            let width =
                if grows { self.width + self.new_columns.len() as u32 } else { last_changed? };
            let ranges = cell_ranges(sheet, row);
            let range = ranges.first()?.start..ranges.last()?.end;
            let mut fields = Vec::from_iter(ranges.into_iter().map(|it| text[it].to_owned()));
            fields.resize(fields.len().max(width as usize), String::new());
            for (&(_, column), new) in changed {
                let old = sheet.text_at(row, column);
                let field = &mut fields[column as usize];
                // A field keeps its padding and its quotes where it can.
                let stays = !new.contains(separator) || field.trim_start().starts_with('"');
                *field = if stays && !old.is_empty() && field.contains(old) {
                    field.replacen(old, new, 1)
                } else {
                    csv_field(new, separator)
                };
            }
            Some(Splice { range, text: fields.join(&separator.to_string()) })
        };
        (0..sheet.widths.len() as u32).filter_map(splice).collect()
    }

    /// A key that an object lacks goes first in it, indented like the next.
    fn json_splices(&self, text: &str, cells: &NewCells) -> Vec<Splice> {
        let sheet = &self.layout.sheet;
        let mut emptied = None;
        let splice = |(&(row, column), new): (&(u32, u32), &String)| {
            let place = sheet.json.as_ref().and_then(|places| places.of(row, column));
            let was_text = sheet.cell(row, column).is_some_and(|it| it.content == Content::Text);
            let is_text = was_text || new.parse::<f64>().is_err();
            let value = if is_text { serde_json::json!(new).to_string() } else { new.clone() };
            if let Some(range) = place {
                return Splice { range, text: value };
            }
            let key = match sheet.cell(0, column) {
                Some(heading) => sheet.text_of(heading),
                None => &self.new_columns[(column - self.width) as usize],
            };
            let start = sheet.starts[row as usize] + 1;
            let rest = text[start..].trim_start();
            let indent = &text[start..text.len() - rest.len()];
            // Splices at one place end up in reverse order, so the first of an empty object comes last in it.
            let is_last = rest.starts_with('}') && emptied.replace(row) != Some(row);
            let (key, comma) = (serde_json::json!(key), if is_last { "" } else { "," });
            Splice { range: start..start, text: format!("{indent}{key}: {value}{comma}") }
        };
        cells.iter().map(splice).collect()
    }

    /// Every cell keeps its row and its column. Gives `None` for a sheet that is too wide and long to be read as CSV.
    fn sheet_as_csv(&self, cells: &NewCells, style: CsvStyle) -> Option<String> {
        let (layout, sheet) = (self.layout, &self.layout.sheet);
        let (width, height) =
            (self.width + self.new_columns.len() as u32, sheet.rows().last()?[0].row + 1);
        if u64::from(width) * u64::from(height) > MAX_FILE_BYTES {
            return None;
        }
        let has_comma = if layout.is_mark_stated {
            layout.decimal_mark == ','
        } else {
            style.has_decimal_comma
        };
        let (separator, mark) = if has_comma { (';', ',') } else { (',', '.') };
        let field = |row: u32, column: u32, cell: Option<&SheetCell>| {
            let old = cell.map_or("", |cell| sheet.text_of(cell));
            let text = cells.get(&(row, column)).map_or(old, String::as_str);
            let digits = text.trim_end_matches('%');
            let is_typed = cell.is_none_or(|cell| cell.content == Content::Number);
            let is_factor =
                || layout.columns.iter().any(|it| it.source.index == column && it.may_be_factor());
            let text = match digits.parse::<f64>().ok().filter(|_| is_typed) {
                // As text, 150% would no longer be read as the number that the cell holds.
                Some(percent) if digits != text && is_factor() => {
                    spelt(decimal::product(percent, 0.01), mark, false)
                }
                Some(number) => spelt(number, mark, false) + &text[digits.len()..],
                // A spreadsheet must not take a text for a formula, but `-` and `+5%` have to stay readable.
                None if text.starts_with(['=', '+', '-', '@'])
                    && text.contains(char::is_alphabetic) =>
                {
                    format!("'{text}")
                }
                None => text.into(),
            };
            csv_field(&text, separator)
        };
        let (mut csv, line_end) = if style.is_for_excel {
            ("\u{feff}".to_owned(), "\r\n")
        } else {
            (String::new(), "\n")
        };
        for row in 0..height {
            let filled = sheet.row(row);
            let fields = (0..width).map(|column| field(row, column, in_column(filled, column)));
            csv += &Vec::from_iter(fields).join(&separator.to_string());
            csv += line_end;
        }
        Some(csv)
    }
}

/// The whole new text of each changed cell, by row and column.
type NewCells = BTreeMap<(u32, u32), String>;

/// Puts an apostrophe before each formula, so that a spreadsheet keeps it as text.
fn guarded_formulas(layout: &RosterLayout) -> NewCells {
    let (sheet, mut cells) = (&layout.sheet, NewCells::new());
    for column in layout.columns.iter().filter(|it| it.is_number() && sheet.json.is_none()) {
        for cell in sheet.rows().filter_map(|row| in_column(row, column.source.index)) {
            if sheet.text_of(cell).starts_with('=') {
                cells.insert((cell.row, cell.column), format!("'{}", sheet.text_of(cell)));
            }
        }
    }
    cells
}

fn csv_field(text: &str, separator: char) -> String {
    if text.contains([separator, '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}
