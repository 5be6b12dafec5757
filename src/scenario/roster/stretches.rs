//! A large sheet's rows, read ahead on every core.
//!
//! Each stretch starts at what looks like a row's tag. It counts only if reading from the start of
//! the document arrives at that very tag, so that the result is always that of one plain pass.

use rayon::prelude::*;

use super::archive::damaged;
use super::xml::{Element, Xml};
use crate::scenario::source::{MergedCells, Sheet};

/// Below this many bytes, starting threads takes longer than the work.
const WORTH_THREADS: usize = 2 << 20;

/// Each may repeat its cells up to a sheet's limit, so memory bounds their number.
const MOST_STRETCHES: usize = 6;

/// Rows that follow one another.
#[derive(Default)]
pub(super) struct ParsedRows {
    pub sheet: Sheet,
    pub merges: Vec<MergedCells>,
    pub next_row: u32,
}

pub(super) struct Stretches(Vec<Stretch>);

struct Stretch {
    start: usize,
    end: usize,
    rows: ParsedRows,
}

impl ParsedRows {
    /// Adds rows whose numbers count from `first_row`.
    pub fn append(&mut self, later: Self, first_row: u32) -> Result<(), String> {
        self.end_at(first_row.saturating_add(later.next_row))?;
        self.merges.extend(later.merges.into_iter().map(|MergedCells { rows, columns }| {
            MergedCells {
                rows: rows.start + first_row..rows.end.saturating_add(first_row),
                columns,
            }
        }));
        self.sheet.append(later.sheet, first_row)
    }

    pub fn end_at(&mut self, next_row: u32) -> Result<(), String> {
        self.next_row = next_row;
        if next_row == u32::MAX { Err(damaged("it has too many rows")) } else { Ok(()) }
    }
}

impl Stretches {
    /// `read_row` reads to the end of an element of this name. If it gives up, its stretch is left
    /// to the plain pass, which also tells of any fault.
    pub fn read(
        text: &str,
        name: &str,
        read_row: impl Fn(&mut Xml<'_>, Element<'_>, &mut ParsedRows) -> Option<()> + Sync,
    ) -> Self {
        if text.len() < WORTH_THREADS {
            return Self(Vec::new());
        }
        let (count, tag) =
            (rayon::current_num_threads().clamp(2, MOST_STRETCHES), format!("<{name}"));
        let stretch = |index: usize| {
            let [from, limit] = [index, index + 1].map(|index| text.len() / count * index);
            let from = (from..).find(|&at| text.is_char_boundary(at))?;
            let start = from + text[from..].find(&tag)?;
            let (mut xml, mut rows, mut end) = (Xml::at(text, start), ParsedRows::default(), start);
            while let Some(row) =
                xml.next_sibling().filter(|it| it.name == name && it.start < limit)
            {
                read_row(&mut xml, row, &mut rows)?;
                end = xml.position();
            }
            (end > start).then_some(Stretch { start, end, rows })
        };
        Self((0..count).into_par_iter().filter_map(stretch).collect())
    }

    /// The rows from this one on, if they were read ahead. `xml` then goes on after them.
    pub fn take(&mut self, xml: &mut Xml<'_>, row: Element<'_>) -> Option<ParsedRows> {
        let index = self.0.iter().position(|stretch| stretch.start == row.start)?;
        let Stretch { end, rows, .. } = self.0.swap_remove(index);
        xml.leap_to(end);
        Some(rows)
    }
}
