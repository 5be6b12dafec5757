//! The columns of a sheet, and the ways in which an entry can refer to one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fault::Fault;
use super::heading::folded;
use crate::scenario::source::{
    MAX_COLUMNS, Result, ScenarioError, Sheet, SheetCell, SourceKind, Span, in_column, letters,
    quoted,
};

/// A guess at what a column holds looks at this many rows.
const SAMPLE_ROWS: usize = 200;

pub(super) struct Grid<'a> {
    pub sheet: &'a Sheet,
    /// These are the columns that have a heading or any cell below the header, from left to right.
    pub columns: Vec<Column>,
    first_row: u32,
    whole: Span,
}

#[derive(Clone)]
pub(in crate::scenario) struct Column {
    pub index: u32,
    /// This is empty if the column has no heading.
    pub heading: String,
    /// This is the nearest text in the row above the header, straight above or to the left.
    pub group: Option<SheetCell>,
    /// Besides its heading, an entry can refer to it by `Group.heading` and by its letter.
    pub grouped: String,
    letter: String,
    /// Messages about the column point here: at its heading, or else at its first cell.
    pub span: Span,
    /// These are the heading and `Group.heading`, with only their letters and digits.
    keys: [String; 2],
}

impl<'a> Grid<'a> {
    pub fn of(sheet: &'a Arc<Sheet>, first_row: Option<u32>) -> Result<Self> {
        let whole = Span::of(SourceKind::Sheet(sheet.clone()), sheet.text.clone());
        let first_row = first_row.unwrap_or(sheet.header.map_or(0, |row| row + 1));
        let mut grid = Self { sheet, columns: Vec::new(), first_row, whole };
        let [header, above] = [sheet.header, sheet.header.and_then(|row| row.checked_sub(1))]
            .map(|row| row.map(|row| sheet.row(row)).unwrap_or_default());
        if let Some(beyond) = header.iter().find(|cell| cell.column >= MAX_COLUMNS) {
            return Err(grid.error(beyond, "the header is past the limit of 16,384 columns"));
        }
        let mut first_cells = BTreeMap::new();
        for cell in header.iter().chain(grid.rows().flatten()) {
            first_cells.entry(cell.column).or_insert(cell);
        }
        for (&index, &cell) in first_cells.range(..MAX_COLUMNS) {
            let (heading, span) = (grid.text_in(header, index).to_owned(), grid.span(cell));
            let group = above[..above.partition_point(|it| it.column <= index)].last().copied();
            let grouped = match group {
                Some(group) if !heading.is_empty() => format!("{}.{heading}", grid.text(&group)),
                _ => String::new(),
            };
            let letter = if sheet.json.is_some() { String::new() } else { letters(index) };
            let keys = [folded(&heading), folded(&grouped)];
            grid.columns.push(Column { index, heading, group, grouped, letter, span, keys });
        }
        Ok(grid)
    }

    /// Lists the rows that may be fighters.
    pub fn rows(&self) -> impl Iterator<Item = &'a [SheetCell]> + Clone + use<'a> {
        let (sheet, first_row) = (self.sheet, self.first_row);
        sheet.rows().skip_while(move |row| row[0].row < first_row)
    }

    /// Gives the texts of a column's first cells.
    pub fn sample(&self, column: &Column) -> Vec<&'a str> {
        let cells = self.rows().take(SAMPLE_ROWS).filter_map(|row| in_column(row, column.index));
        cells.map(|cell| self.text(cell)).collect()
    }

    pub fn text(&self, cell: &SheetCell) -> &'a str {
        self.sheet.text_of(cell)
    }

    /// Gives the text of a row's cell, which may be empty.
    pub fn text_in(&self, row: &[SheetCell], column: u32) -> &'a str {
        in_column(row, column).map_or("", |cell| self.text(cell))
    }

    pub fn span(&self, cell: &SheetCell) -> Span {
        self.whole.part(cell.range())
    }

    pub fn error(&self, cell: &SheetCell, problem: impl Into<String>) -> ScenarioError {
        self.span(cell).error(problem)
    }

    /// Lists the columns that fit best: by heading, by heading in any case or spacing, by group, or by letter.
    pub fn called(&self, wanted: &str) -> Vec<&Column> {
        let (wanted, key) = (wanted.trim(), folded(wanted));
        let ways: [&dyn Fn(&&Column) -> bool; 4] = [
            &|it| !wanted.is_empty() && it.heading == wanted,
            &|it| !key.is_empty() && it.keys[0] == key,
            &|it| !key.is_empty() && wanted.contains('.') && it.keys[1] == key,
            &|it| !wanted.is_empty() && it.letter == wanted,
        ];
        let mut found = ways.iter().map(|fits| Vec::from_iter(self.columns.iter().filter(fits)));
        found.find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// Finds the one column that a part of the entry refers to.
    pub fn find(&self, wanted: &str, written_at: &Span) -> Result<&Column, Fault> {
        let error = match self.called(wanted)[..] {
            [only] => return Ok(only),
            [first, second, ..] => {
                let error = second.span.error(format!("two columns are headed {}", quoted(wanted)));
                let remedy = format!("choose one, as {}", quoted(self.name_of(first)));
                error.also(&first.span, "the other").help(remedy)
            }
            [] => {
                let problem = format!("{} has no column {}", self.sheet.name(), quoted(wanted));
                let header = self.columns.first().map(|it| it.span.clone()).unwrap_or_default();
                let names = self.columns.iter().map(|column| self.name_of(column));
                written_at.error(problem).also(&header, "its header").suggest(wanted, names)
            }
        };
        Err(error.mended_without(written_at))
    }

    /// Gives the plainest way to refer to this column alone.
    pub fn name_of<'c>(&self, column: &'c Column) -> &'c str {
        let names = [&column.heading, &column.grouped, &column.letter];
        let is_its_alone =
            |name: &&String| matches!(self.called(name)[..], [it] if it.index == column.index);
        names.into_iter().find(is_its_alone).unwrap_or(&column.heading)
    }
}
