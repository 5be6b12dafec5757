//! The filled cells of a table, whatever kind of file it came from, and how to point at one.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::encoding::TextFormat;
use super::{MAX_FILE_BYTES, quoted};

/// A spreadsheet has no more.
pub(crate) const MAX_COLUMNS: u32 = 16_384;

/// Merged and repeated cells can multiply a small file; this keeps the result within memory.
const MAX_CELLS: usize = 10_000_000;
const GAP: &str = " | ";

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    pub path: PathBuf,
    /// Only a workbook's sheet has a name.
    pub tab: Option<String>,
    /// This is the row of the column names, once it is known.
    pub header: Option<u32>,
    /// Only a text file has a separator.
    pub separator: Option<char>,
    /// This counts the cells in each row of a text file, the empty ones too.
    pub widths: Vec<u32>,
    /// A text or JSON file keeps its text and how it was saved, so that a copy can differ in a few cells only.
    pub original: Option<(String, TextFormat)>,
    /// Each row starts at this byte of the original.
    pub starts: Vec<usize>,
    pub json: Option<JsonPlaces>,
    /// The formats of its cells are unknown, so 25% reads as 0.25.
    pub hides_percent_signs: bool,
    /// The cells' texts are joined, so that a message can show a row as one slice.
    pub text: String,
    cells: Vec<SheetCell>,
}

/// Where the cells of a JSON file stand in it.
#[derive(Debug)]
pub(crate) struct JsonPlaces {
    /// These are in order of row and column, and include each `null`.
    values: Vec<((u32, u32), Range<usize>)>,
    line_breaks: Vec<usize>,
}

impl JsonPlaces {
    pub fn new(text: &str, values: Vec<((u32, u32), Range<usize>)>) -> Self {
        Self { values, line_breaks: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    pub fn of(&self, row: u32, column: u32) -> Option<Range<usize>> {
        let index = self.values.binary_search_by_key(&(row, column), |(at, _)| *at).ok()?;
        Some(self.values[index].1.clone())
    }
}

/// Rows and columns count from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SheetCell {
    pub row: u32,
    pub column: u32,
    pub content: Content,
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Text,
    /// A workbook's number, spelt with a decimal point, no groups, and `%` if it is shown so.
    Number,
    Date,
    /// A formula that failed.
    Error,
    /// A formula whose value was not saved.
    Unsaved,
}

/// Cells that show as one.
pub(crate) struct MergedCells {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

impl SheetCell {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Sheet {
    pub fn new(path: &Path, tab: Option<&str>) -> Self {
        Self { path: path.into(), tab: tab.map(String::from), ..Self::default() }
    }

    /// Adds a cell, unless it is blank. The error is a reason to refuse the file.
    pub fn push(
        &mut self,
        (row, column): (u32, u32),
        content: Content,
        text: &str,
    ) -> Result<(), String> {
        let text = text.trim_matches(is_blank);
        if text.is_empty() {
            return Ok(());
        }
        if self.cells.len() >= MAX_CELLS {
            return Err("it has more than the limit of 10,000,000 filled cells".into());
        }
        if (self.text_bytes() + text.len()) as u64 > MAX_FILE_BYTES {
            return Err("its cells hold more than the limit of 64 MiB".into());
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(SheetCell { row, column, content, start, end: self.text.len() as u32 });
        self.text.push_str(GAP);
        Ok(())
    }

    fn text_bytes(&self) -> usize {
        self.text.len() - GAP.len() * self.cells.len()
    }

    /// Puts the cells in order, and gives those under a merge the value that shows over them. Text
    /// spreads only downwards: across columns it is a title.
    pub fn settled(mut self, merges: &[MergedCells]) -> Result<Self, String> {
        let position = |cell: &SheetCell| (cell.row, cell.column);
        if merges.is_empty() && self.cells.is_sorted_by(|a, b| position(a) < position(b)) {
            return Ok(self);
        }
        self.cells.sort_by_key(position);
        let last_row = self.cells.last().map_or(0, |cell| cell.row);
        let mut cells = Vec::new();
        for MergedCells { rows, columns } in merges {
            let corner = (rows.start, columns.start);
            let Ok(index) = self.cells.binary_search_by_key(&corner, position) else { continue };
            let shown = self.cells[index];
            let width = if shown.content == Content::Text { 1 } else { columns.len() };
            let rows = rows.start..rows.end.min(last_row.saturating_add(1));
            if cells.len().saturating_add(rows.len().saturating_mul(width)) > MAX_CELLS {
                return Err("its merged cells cover more than the limit of 10,000,000".into());
            }
            for row in rows {
                cells.extend(columns.clone().take(width).map(|column| SheetCell {
                    row,
                    column,
                    ..shown
                }));
            }
        }
        cells.extend(&self.cells);
        cells.sort_by_key(position);
        cells.dedup_by_key(|cell| position(cell));
        let mut sheet = Self::new(&self.path, self.tab.as_deref());
        sheet.hides_percent_signs = self.hides_percent_signs;
        for cell in &cells {
            sheet.push(position(cell), cell.content, self.text_of(cell))?;
        }
        Ok(sheet)
    }

    /// Lists the rows that hold anything.
    pub fn rows(&self) -> impl Iterator<Item = &[SheetCell]> + Clone {
        self.cells.chunk_by(|left, right| left.row == right.row)
    }

    pub fn row(&self, row: u32) -> &[SheetCell] {
        let start = self.cells.partition_point(|cell| cell.row < row);
        &self.cells[start..self.cells.partition_point(|cell| cell.row <= row)]
    }

    pub fn cell(&self, row: u32, column: u32) -> Option<&SheetCell> {
        in_column(self.row(row), column)
    }

    pub fn text_of(&self, cell: &SheetCell) -> &str {
        &self.text[cell.range()]
    }

    pub fn text_at(&self, row: u32, column: u32) -> &str {
        self.cell(row, column).map_or("", |cell| self.text_of(cell))
    }

    /// Finds the cell that holds this byte of the text.
    pub fn cell_at(&self, offset: usize) -> Option<&SheetCell> {
        self.cells[..self.cells.partition_point(|cell| cell.start as usize <= offset)].last()
    }

    /// Gives `bestiary.csv`, or ``bestiary.xlsx, sheet `Swamp` ``.
    pub fn name(&self) -> String {
        let tab = self.tab.as_ref().map(|tab| format!(", sheet {}", quoted(tab)));
        format!("{}{}", self.path.display(), tab.unwrap_or_default())
    }

    /// Gives a cell's row, or in JSON the line of its value or else of its object. Both count from 1.
    pub fn line(&self, row: u32, column: u32) -> usize {
        let Some(json) = &self.json else { return row as usize + 1 };
        let start = json.of(row, column).map_or(self.starts[row as usize], |place| place.start);
        1 + json.line_breaks.partition_point(|&at| at < start)
    }

    /// Gives `row 3`, or in JSON `line 3`.
    pub fn row_name(&self, row: u32, column: u32) -> String {
        format!("{} {}", if self.json.is_some() { "line" } else { "row" }, self.line(row, column))
    }

    /// Gives an address such as ``bestiary.csv, row 3, column B (`HP`)``.
    pub fn address(&self, row: u32, column: u32) -> String {
        let header = self.header.filter(|&header| header < row);
        let heading = header.and_then(|header| self.cell(header, column));
        let heading = heading.map(|cell| format!(" ({})", quoted(self.text_of(cell))));
        let row = self.row_name(row, column);
        let column = self.json.is_none().then(|| format!(", column {}", letters(column)));
        format!(
            "{}, {row}{}{}",
            self.name(),
            column.unwrap_or_default(),
            heading.unwrap_or_default()
        )
    }
}

pub(crate) fn in_column(row: &[SheetCell], column: u32) -> Option<&SheetCell> {
    // In a row without gaps, a cell's index is its column.
    if let Some(cell) = row.get(column as usize).filter(|cell| cell.column == column) {
        return Some(cell);
    }
    row.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &row[index])
}

/// Names a column as spreadsheets do: `A` to `Z`, then `AA`.
pub(crate) fn letters(column: u32) -> String {
    let before = if column >= 26 { letters(column / 26 - 1) } else { String::new() };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Besides white space, this takes what pasting from a web page leaves and the mark that ends a DOS file.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\x1a')
}
