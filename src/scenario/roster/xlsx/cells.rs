//! The cells of one worksheet.

use std::borrow::Cow;

use super::formats::{self, NumberFormat};
use crate::scenario::roster::archive::{damaged, push_number};
use crate::scenario::roster::stretches::{ParsedRows, Stretches};
use crate::scenario::roster::xml::{Element, Xml, append};
use crate::scenario::source::{Content, MergedCells, Sheet};

/// What a workbook's sheets share.
#[derive(Default)]
pub(super) struct Book<'a> {
    pub strings: Vec<Cow<'a, str>>,
    /// By the index of a cell's style.
    pub formats: Vec<NumberFormat>,
    /// Programs that cannot calculate save 0 for each formula, and ask the next one to do it.
    pub zeros_are_unsaved: bool,
    pub counts_days_from_1904: bool,
}

/// A cell as it is saved.
struct Saved<'a> {
    /// A code for the type of `value`.
    kind: Option<&'a str>,
    format: NumberFormat,
    value: Option<Cow<'a, str>>,
    has_formula: bool,
}

pub(super) fn read(text: &str, book: &Book<'_>, sheet: Sheet) -> Result<Sheet, String> {
    let (mut xml, root) = Xml::open(text)?;
    let mut ahead = Stretches::read(text, "row", |xml, row, rows| {
        // Out of turn, a row has to say which it is.
        xml.raw("r")?;
        read_row(xml, row, book, rows).ok()
    });
    let mut rows = ParsedRows { sheet, ..ParsedRows::default() };
    while let Some(element) = xml.next_within(root)? {
        match element.local_name() {
            "row" => match ahead.take(&mut xml, element) {
                Some(more) => rows.append(more, 0)?,
                None => read_row(&mut xml, element, book, &mut rows)?,
            },
            "mergeCell" => {
                let area = xml.raw("ref").unwrap_or_default();
                let (first, last) = area.split_once(':').unwrap_or((area, area));
                let (first, last) = (position(first)?, position(last)?);
                rows.merges
                    .push(MergedCells { rows: first.0..last.0 + 1, columns: first.1..last.1 + 1 });
            }
            _ => {}
        }
    }
    rows.sheet.settled(&rows.merges)
}

/// A row or a cell that does not say where it is follows the one before.
fn read_row(
    xml: &mut Xml<'_>,
    element: Element<'_>,
    book: &Book<'_>,
    rows: &mut ParsedRows,
) -> Result<(), String> {
    let row = xml.raw("r").map_or(Ok(rows.next_row), row_index)?;
    let mut next_column = 0_u32;
    while let Some(cell) = xml.next_within(element)? {
        if cell.local_name() == "c" {
            let at = xml.raw("r").map_or(Ok((row, next_column)), position)?;
            Saved::read(xml, cell, book)?.push(&mut rows.sheet, at, book)?;
            next_column = at.1.saturating_add(1);
        }
    }
    rows.end_at(row + 1)
}

impl<'a> Saved<'a> {
    fn read(xml: &mut Xml<'a>, cell: Element<'_>, book: &Book<'_>) -> Result<Self, String> {
        let style = xml.raw("s").map_or(Ok(0), str::parse::<usize>).map_err(damaged)?;
        let format = book.formats.get(style).copied().unwrap_or(NumberFormat::Plain);
        let mut saved = Self { kind: xml.raw("t"), format, value: None, has_formula: false };
        while let Some(element) = xml.next_within(cell)? {
            match element.local_name() {
                "v" if saved.kind != Some("inlineStr") => saved.value = Some(xml.text()?),
                "is" => {
                    (saved.kind, saved.value) = (Some("inlineStr"), Some(string(xml, element)?))
                }
                "f" => saved.has_formula = true,
                _ => xml.skip()?,
            }
        }
        Ok(saved)
    }

    fn push(self, sheet: &mut Sheet, at: (u32, u32), book: &Book<'_>) -> Result<(), String> {
        let is_text = matches!(self.kind, Some("str" | "inlineStr"));
        let is_stand_in = |value: &str| {
            book.zeros_are_unsaved
                && matches!(self.kind, None | Some("n"))
                && value.parse() == Ok(0.0)
        };
        let value = match self.value.filter(|value| is_text || !value.trim_ascii().is_empty()) {
            Some(value) if !(self.has_formula && is_stand_in(&value)) => value,
            _ if self.has_formula => return sheet.push(at, Content::Unsaved, "=…"),
            _ => return Ok(()),
        };
        match (self.kind, self.format) {
            // Some programs leave out the type of a text.
            (None, _) if !is_number(&value) => sheet.push(at, Content::Text, &value),
            (None | Some("n"), NumberFormat::Plain) => push_number(sheet, at, &value, None),
            (None | Some("n"), NumberFormat::Percent(scale)) => {
                push_number(sheet, at, &value, Some(scale))
            }
            (None | Some("n"), NumberFormat::Date) => {
                let days = value.trim().parse().map_err(damaged)?;
                sheet.push(at, Content::Date, &formats::date(days, book.counts_days_from_1904))
            }
            (Some("s"), _) => {
                let text = value.trim().parse().ok().and_then(|it: usize| book.strings.get(it));
                sheet.push(at, Content::Text, text.ok_or_else(|| damaged("a text is missing"))?)
            }
            (Some("str"), _) => sheet.push(at, Content::Text, &decoded(value)),
            (Some("inlineStr"), _) => sheet.push(at, Content::Text, &value),
            (Some("b"), _) => match value.trim() {
                "0" => sheet.push(at, Content::Text, "false"),
                "1" => sheet.push(at, Content::Text, "true"),
                word => sheet.push(at, Content::Text, word),
            },
            (Some("d"), _) => sheet.push(at, Content::Date, &value),
            (Some("e"), _) => sheet.push(at, Content::Error, &value),
            (Some(_), _) => Err(damaged("a cell is of an unknown type")),
        }
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit()) || text.trim().parse::<f64>().is_ok()
}

/// The row and column of an address such as `AB12`, from 0.
fn position(address: &str) -> Result<(u32, u32), String> {
    let length = address.bytes().take_while(u8::is_ascii_alphabetic).count();
    if !(1..=3).contains(&length) {
        return Err(no_address());
    }
    let (letters, digits) = address.split_at(length);
    let digit = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = letters.bytes().fold(0, |column, letter| 26 * column + digit(letter));
    Ok((row_index(digits)?, column - 1))
}

fn row_index(digits: &str) -> Result<u32, String> {
    digits.parse().ok().and_then(|row: u32| row.checked_sub(1)).ok_or_else(no_address)
}

fn no_address() -> String {
    damaged("a cell has no valid address")
}

/// A text, which may be in several runs of different fonts.
pub(super) fn string<'a>(xml: &mut Xml<'a>, parent: Element<'_>) -> Result<Cow<'a, str>, String> {
    let mut text = Cow::Borrowed("");
    while let Some(element) = xml.next_within(parent)? {
        match element.local_name() {
            "t" => append(&mut text, xml.text()?),
            // How to pronounce it, in Japanese.
            "rPh" => xml.skip()?,
            _ => {}
        }
    }
    Ok(decoded(text))
}

/// Excel writes a character that XML forbids as `_x000D_`, and a real `_x` as `_x005F_x`.
pub(super) fn decoded(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text;
    }
    let (mut plain, mut rest) = (String::new(), &*text);
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.split_at_checked(4).and_then(|(digits, after)| {
            digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(())?;
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after.strip_prefix('_')?))
        });
        plain += before;
        match code {
            Some((character, _)) => plain.push(character),
            None => plain += "_x",
        }
        rest = code.map_or(after, |(_, after)| after);
    }
    (plain + rest).into()
}
