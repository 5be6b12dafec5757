//! Which row of a sheet is its header.

use super::heading::{self, folded};
use super::numeral::Numeral;
use super::spec::{Header, RosterSpec};
use crate::scenario::source::{Sheet, SheetCell};

/// This many filled rows are searched for the header.
pub(super) const SEARCHED_ROWS: usize = 200;

/// How much a row looks like the header.
#[derive(Clone, Copy)]
pub(super) struct Score {
    has_name: bool,
    fields: usize,
}

impl Score {
    fn of(row: &[SheetCell], sheet: &Sheet, spec: &RosterSpec<'_>) -> Self {
        let without_group = |text: &str| folded(text.split_once('.').map_or(text, |it| it.1));
        let mapped =
            spec.columns.iter().flat_map(|(it, _)| [folded(it.text), without_group(it.text)]);
        let (mapped, name) = (Vec::from_iter(mapped), folded(spec.name_heading()));
        let mut score = Self { has_name: false, fields: 0 };
        for text in row.iter().map(|cell| sheet.text_of(cell)) {
            let key = folded(text);
            score.has_name |= key == name;
            // Under the wrong separator a whole line is one cell, which might pass for a tag's name.
            let is_field = !text.contains([',', ';', '\t', '|'])
                && heading::resolve(text, spec.fields).is_some();
            score.fields += usize::from(key != name && (is_field || mapped.contains(&key)));
        }
        score
    }

    pub fn total(self) -> usize {
        2 * usize::from(self.has_name) + self.fields
    }

    pub fn is_convincing(self) -> bool {
        self.has_name && self.fields > 0
    }
}

/// Finds the first row that names the fighters and a field, so that no fighter above a later header is lost. Failing
/// that, it gives the likeliest row, if any is likely.
pub(super) fn find(sheet: &Sheet, spec: &RosterSpec<'_>) -> Option<(u32, Score)> {
    match spec.header {
        Header::Absent => return None,
        Header::Row(row) => return Some((row, Score::of(sheet.row(row), sheet, spec))),
        Header::Sought => {}
    }
    let is_above_fighters = |row: &&[SheetCell]| spec.first_row.is_none_or(|it| row[0].row < it);
    let rows = Vec::from_iter(sheet.rows().take(SEARCHED_ROWS).take_while(is_above_fighters));
    let mut best: Option<(&[SheetCell], Score)> = None;
    for &row in &rows {
        let score = Score::of(row, sheet, spec);
        let is_better = match best {
            None => score.total() > 0,
            // A header of two rows repeats its merged cells; the lower row is the more exact.
            Some((_, old)) if old.is_convincing() && !score.is_convincing() => break,
            Some((_, old)) if old.is_convincing() => score.fields + 1 >= old.fields,
            Some((wider, old)) => {
                score.is_convincing() || (score.total(), row.len()) > (old.total(), wider.len())
            }
        };
        if is_better {
            best = Some((row, score));
        }
    }
    // A fighter called `Speed Demon` or a tag such as `power` does not make its row the header.
    let best = best.filter(|(row, score)| score.has_name || !is_mostly_numbers(row, sheet));
    let row = best.map(|(row, _)| row).or_else(|| words_above_numbers(&rows, sheet))?;
    Some((row[0].row, Score::of(row, sheet, spec)))
}

fn numbers_in(row: &[SheetCell], sheet: &Sheet) -> usize {
    row.iter().filter(|cell| Numeral::parse(sheet.text_of(cell)).is_some()).count()
}

fn is_mostly_numbers(row: &[SheetCell], sheet: &Sheet) -> bool {
    2 * numbers_in(row, sheet) > row.len()
}

/// Where no heading is known, the header is the widest row of words above the first full row with a number.
fn words_above_numbers<'r>(rows: &[&'r [SheetCell]], sheet: &Sheet) -> Option<&'r [SheetCell]> {
    let widest = rows.iter().map(|row| row.len()).max()?;
    let full = rows.iter().copied().filter(|row| 2 * row.len() > widest);
    let words = full.take_while(|row| numbers_in(row, sheet) == 0);
    words.min_by_key(|row| std::cmp::Reverse(row.len()))
}
