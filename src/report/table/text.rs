//! Short tables for people, on the terminal or in a pull request's comment.

use super::markdown::escaped;
use super::terminal::{Column, grid};
use super::{Cell, Encoding, Table, TableWriter};
use crate::report::text::{paragraph, truncated};

const LONGEST_CELL: usize = 200;

/// A comment on GitHub holds 65,536 characters, and a step summary 1 MiB.
pub(crate) const COMMENT_BYTES: usize = 60_000;

/// No table is cut shorter than the first, and a longer one than the second could not fit a comment.
pub(crate) const FEWEST_ROWS: usize = 2;
const MOST_ROWS: usize = 2000;

const WARNINGS_PER_ROW: usize = 4;
pub(crate) const LONGEST_WARNING: usize = 1000;

pub(crate) struct TextTable {
    pub heading: String,
    /// The first `text_columns` hold names, and the others figures.
    pub columns: &'static [&'static str],
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// These sentences follow the table.
    pub notes: Vec<String>,
}

/// Cuts text that is too long for a cell.
pub(crate) fn cut(text: &str) -> String {
    truncated(text, LONGEST_CELL, "...").into()
}

/// Finds the most rows a table at which a report of this `length` in bytes fits a comment, or else gives the fewest.
pub(crate) fn rows_that_fit(length: impl Fn(usize) -> usize) -> usize {
    if length(MOST_ROWS) <= COMMENT_BYTES {
        return MOST_ROWS;
    }
    let (mut fits, mut too_many) = (FEWEST_ROWS, MOST_ROWS);
    while fits + 1 < too_many {
        let rows = fits.midpoint(too_many);
        *(if length(rows) <= COMMENT_BYTES { &mut fits } else { &mut too_many }) = rows;
    }
    fits
}

impl TextTable {
    pub fn new(heading: &str, columns: &'static [&'static str], text_columns: usize) -> Self {
        Self { heading: heading.into(), columns, text_columns, rows: Vec::new(), notes: Vec::new() }
    }

    pub fn push<const N: usize>(&mut self, row: [String; N]) {
        self.rows.push(row.iter().map(|cell| cut(cell)).collect());
    }

    pub fn terminal(&self, width: usize) -> String {
        let column = |(index, &heading): (usize, &&'static str)| {
            let cells = self.rows.iter().map(|row| &row[index]);
            match heading {
                _ if index < self.text_columns => Column::text(heading, cells),
                "interval" | "tolerance" | "checks" => Column::figures(heading, cells).spare(0),
                _ => Column::figures(heading, cells),
            }
        };
        let line = |text: &String| paragraph(text, width, 2);
        let notes: String = self.notes.iter().map(line).collect();
        let columns = self.columns.iter().enumerate().map(column).collect();
        line(&self.heading) + &grid(columns, width) + &notes
    }

    pub fn markdown(&self) -> String {
        let table = Table::new(Encoding::Markdown, self.columns.iter().copied());
        let mut rows = table.rows(&[]);
        for row in &self.rows {
            rows.push(&row.iter().map(Cell::text).collect::<Vec<_>>());
        }
        let notes: String = self.notes.iter().map(|it| format!("\n{}\n", escaped(it))).collect();
        let body = TableWriter::in_memory(&table, &mut rows);
        format!("\n**{}**\n\n{body}{notes}", escaped(&self.heading))
    }
}

/// Gives as many warnings as go with tables of so many `rows`, and counts the rest. Each stays on one line of Markdown,
/// so that none of its own lines can start a list or a heading.
pub(crate) fn markdown_warnings(warnings: &[String], rows: usize) -> (String, u64) {
    let most = rows * WARNINGS_PER_ROW;
    let mut text = String::new();
    for warning in warnings.iter().take(most) {
        let warning = truncated(warning, LONGEST_WARNING, "...");
        let lines: Vec<_> = warning.lines().map(|line| escaped(line.trim())).collect();
        text += &format!("\n> **Warning:** {}\n", lines.join("<br>"));
    }
    (text, warnings.len().saturating_sub(most) as u64)
}
