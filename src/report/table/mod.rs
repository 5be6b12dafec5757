//! Tables of typed cells, in any encoding. A cell's type decides how it is written, so text cannot turn into a
//! formula or markup, and a number cannot turn into text.

mod csv;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod terminal;
pub(crate) mod text;

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::number;
use crate::commands::MatchupNames;
use crate::scenario::Tag;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Whole(u64),
    /// It lies from 0 to 1. Only 0 reads as 0, and only 1 as 1.
    Share(f64),
    /// A measured figure.
    Real(f64),
    /// A given or derived figure, with every digit that it has.
    Exact(f64),
    /// The same in a column that also holds text. It is text in JSON, whose readers need one type for a column.
    AmongText(f64),
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    fn owned(&self) -> Cell<'static> {
        match *self {
            Self::Empty => Cell::Empty,
            Self::Text(ref text) => Cell::text(text.to_string()),
            Self::Whole(whole) => Cell::Whole(whole),
            Self::Share(share) => Cell::Share(share),
            Self::Real(real) => Cell::Real(real),
            Self::Exact(exact) | Self::AmongText(exact) => Cell::Exact(exact),
        }
    }
}

/// `holds_text` tells whether any cell of the tag's column is text.
pub(crate) fn tag_cell(tag: &Option<Tag>, holds_text: bool) -> Cell<'static> {
    match *tag {
        None => Cell::Empty,
        Some(Tag::Text(ref text)) => Cell::text(text.clone()),
        Some(Tag::Number(number)) if holds_text => Cell::AmongText(number),
        Some(Tag::Number(number)) => Cell::Exact(number),
    }
}

/// The cells that start a row about this matchup, in a table made by [`Table::keyed`].
pub(crate) fn key_cells(names: &MatchupNames) -> Vec<Cell<'static>> {
    names.key.iter().zip(&*names.holds_text).map(|(tag, &text)| tag_cell(tag, text)).collect()
}

/// The dialects of CSV are stored in shards, by their names on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Encoding {
    #[serde(rename = "plain")]
    Csv,
    /// This is CSV with a byte order mark and CRLF.
    Excel,
    /// This is `Excel` with semicolons and decimal commas.
    ExcelEu,
    /// This is CSV in which all text has quotes, so that a reader can tell the name `1.10` from a number.
    Quoted,
    /// This is an array with one object a row.
    #[serde(skip)]
    Json,
    #[serde(skip)]
    Markdown,
}

impl Encoding {
    fn push_text(self, out: &mut Vec<u8>, text: &str) {
        match self {
            Self::Csv | Self::Excel => csv::push_text(out, text, b','),
            Self::ExcelEu => csv::push_text(out, text, b';'),
            Self::Quoted => csv::push_quoted(out, text),
            Self::Json => out.extend(json::string(text).as_bytes()),
            Self::Markdown => out.extend(markdown::escaped(text).as_bytes()),
        }
    }

    /// Gives what comes before a row's first cell, between its cells, and after its last.
    fn punctuation(self) -> [&'static str; 3] {
        match self {
            Self::Csv | Self::Quoted => ["", ",", "\n"],
            Self::Excel => ["", ",", "\r\n"],
            Self::ExcelEu => ["", ";", "\r\n"],
            Self::Json => [",\n  {", ", ", "}"],
            Self::Markdown => ["| ", " | ", " |\n"],
        }
    }
}

/// The columns of a table in one encoding. Any thread may render [`Rows`] for it.
pub(crate) struct Table {
    encoding: Encoding,
    /// Each comes before the cell of one column.
    lead_ins: Vec<String>,
    row_end: &'static str,
    pub(crate) columns: Vec<String>,
    /// Whether its rows also keep their cells, for a workbook.
    pub(crate) keeps_cells: bool,
}

impl Table {
    pub fn new(encoding: Encoding, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        let [row_start, separator, row_end] = encoding.punctuation();
        let lead_in = |(index, name): (usize, &String)| {
            let before = if index == 0 { row_start } else { separator };
            match encoding {
                Encoding::Json => format!("{before}{}: ", json::string(name)),
                _ => before.into(),
            }
        };
        let lead_ins = columns.iter().enumerate().map(lead_in).collect();
        Self { encoding, lead_ins, row_end, columns, keeps_cells: false }
    }

    fn header(&self) -> Vec<u8> {
        let mut header = match self.encoding {
            Encoding::Json => return "[".into(),
            // Without this mark, Excel reads UTF-8 as the system's own encoding.
            Encoding::Excel | Encoding::ExcelEu => "\u{feff}".into(),
            Encoding::Csv | Encoding::Quoted | Encoding::Markdown => Vec::new(),
        };
        self.encode(&mut header, 0, &Vec::from_iter(self.columns.iter().map(Cell::text)));
        header.extend(self.row_end.as_bytes());
        if self.encoding == Encoding::Markdown {
            header.extend(format!("|{}\n", "---|".repeat(self.columns.len())).as_bytes());
        }
        header
    }

    /// Makes a table whose first columns say which matchup a row is about.
    pub fn keyed(encoding: Encoding, key_columns: &[String], columns: &[&str]) -> Self {
        Self::new(encoding, key_columns.iter().map(String::as_str).chain(columns.iter().copied()))
    }

    /// Starts some rows that all begin with the same cells, which are encoded only once.
    pub fn rows(&self, shared: &[Cell<'_>]) -> Rows<'_> {
        let (mut start, shared_cells) = (Vec::new(), shared.len());
        self.encode(&mut start, 0, shared);
        let kept_start = self.keeps_cells.then(|| shared.iter().map(Cell::owned).collect());
        Rows { table: self, start, shared_cells, bytes: Vec::new(), kept_start, kept: Vec::new() }
    }

    fn encode(&self, out: &mut Vec<u8>, first_column: usize, cells: &[Cell<'_>]) {
        for (lead_in, cell) in self.lead_ins[first_column..].iter().zip(cells) {
            out.extend_from_slice(lead_in.as_bytes());
            let start = out.len();
            match *cell {
                Cell::Text(ref text) => self.encoding.push_text(out, text),
                Cell::Whole(count) => number::push_whole(out, count),
                Cell::Share(share) if share.is_finite() => number::push_share(out, share),
                Cell::Real(real) if real.is_finite() => number::push_real(out, real),
                Cell::AmongText(exact) if self.encoding == Encoding::Json => {
                    self.encoding.push_text(out, &(exact + 0.0).to_string());
                }
                Cell::Exact(exact) | Cell::AmongText(exact) if exact.is_finite() => {
                    number::push_exact(out, exact)
                }
                _ if self.encoding == Encoding::Json => out.extend_from_slice(b"null"),
                _ => {}
            }
            if self.encoding == Encoding::ExcelEu && !matches!(cell, Cell::Text(_)) {
                out[start..].iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b',');
            }
        }
    }
}

/// Encoded rows on their way to a [`TableWriter`].
pub(crate) struct Rows<'a> {
    table: &'a Table,
    start: Vec<u8>,
    shared_cells: usize,
    bytes: Vec<u8>,
    kept_start: Option<Vec<Cell<'static>>>,
    /// It has the same rows as cells, if the table keeps them.
    pub(crate) kept: Vec<Vec<Cell<'static>>>,
}

impl Rows<'_> {
    /// Adds a row of the shared cells and then these.
    pub fn push(&mut self, cells: &[Cell<'_>]) {
        assert_eq!(self.shared_cells + cells.len(), self.table.lead_ins.len());
        self.bytes.extend_from_slice(&self.start);
        self.table.encode(&mut self.bytes, self.shared_cells, cells);
        self.bytes.extend_from_slice(self.table.row_end.as_bytes());
        if let Some(start) = &self.kept_start {
            self.kept.push(start.iter().chain(cells).map(Cell::owned).collect());
        }
    }
}

pub(crate) struct TableWriter<W> {
    out: W,
    is_json: bool,
    has_rows: bool,
}

impl<W: Write> TableWriter<W> {
    pub fn start(table: &Table, mut out: W) -> io::Result<Self> {
        out.write_all(&table.header())?;
        Ok(Self { out, is_json: table.encoding == Encoding::Json, has_rows: false })
    }

    /// Writes the rows and leaves them empty.
    pub fn write(&mut self, rows: &mut Rows<'_>) -> io::Result<()> {
        if !rows.bytes.is_empty() {
            // Each row of JSON starts with a comma, which the first must not have.
            self.out.write_all(&rows.bytes[usize::from(self.is_json && !self.has_rows)..])?;
            self.has_rows = true;
            rows.bytes.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(if self.is_json { b"\n]\n" } else { b"" })?;
        self.out.flush()?;
        Ok(self.out)
    }
}

impl TableWriter<Vec<u8>> {
    /// Gives a whole table as text.
    pub fn in_memory(table: &Table, rows: &mut Rows<'_>) -> String {
        let written = Self::start(table, Vec::new())
            .and_then(|mut writer| writer.write(rows).and_then(|()| writer.finish()));
        String::from_utf8(written.expect("writing to memory cannot fail")).expect("cells are text")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(encoding: Encoding) -> String {
        let table = Table::new(encoding, ["=name", "level", "share"]);
        let mut writer = TableWriter::start(&table, Vec::new()).unwrap();
        writer.write(&mut table.rows(&[])).unwrap();
        let mut rows = table.rows(&[Cell::text("-a|b,\"c\"")]);
        rows.push(&[Cell::Exact(-2.5), Cell::Share(0.5)]);
        rows.push(&[Cell::Whole(3), Cell::Real(f64::NAN)]);
        writer.write(&mut rows).unwrap();
        String::from_utf8(writer.finish().unwrap()).unwrap()
    }

    #[test]
    fn text_is_guarded_and_numbers_are_not() {
        let name = r#""'-a|b,""c""""#;
        assert_eq!(
            encoded(Encoding::Csv),
            format!("'=name,level,share\n{name},-2.5,0.500000\n{name},3,\n")
        );
        let name = r#"| -a\|b,"c""#;
        let markdown = format!(
            "| =name | level | share |\n|---|---|---|\n{name} | -2.5 | 0.500000 |\n{name} | 3 |  |\n"
        );
        assert_eq!(encoded(Encoding::Markdown), markdown);
        let json = serde_json::json!([
            { "=name": "-a|b,\"c\"", "level": -2.5, "share": 0.5 },
            { "=name": "-a|b,\"c\"", "level": 3, "share": null },
        ]);
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&encoded(Encoding::Json)).unwrap(),
            json
        );
    }
}
