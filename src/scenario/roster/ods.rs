//! LibreOffice's workbooks to sheets.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use super::archive::{Tab, damaged, push_number};
use super::stretches::{ParsedRows, Stretches};
use super::xml::{Element, Xml, XmlEvent, append};
use crate::scenario::source::{Content, MergedCells, Sheet};

const ROW: &str = "table:table-row";

/// What a cell holds.
enum Held<'a> {
    /// As it is saved, and what to multiply it by if it is shown with a percent sign.
    Number(&'a str, Option<f64>),
    Other(Content, Cow<'a, str>),
}

pub(super) fn read(
    path: &Path,
    content: &str,
    is_wanted: impl Fn(&str, bool) -> bool,
) -> Result<Vec<Tab>, String> {
    let (mut xml, root) = Xml::open(content)?;
    let mut ahead = Stretches::read(content, ROW, |xml, row, rows| read_row(xml, row, rows).ok());
    let (mut tabs, mut style, mut hiding_styles) = (Vec::new(), None, HashSet::new());
    while let Some(element) = xml.next_within(root)? {
        match element.name {
            "style:style" => style = xml.raw("style:name"),
            "style:table-properties" if xml.raw("table:display") == Some("false") => {
                hiding_styles.extend(style);
            }
            "table:table" => {
                let name = String::from(xml.attribute("table:name")?.unwrap_or_default());
                let is_hidden =
                    xml.raw("table:style-name").is_some_and(|style| hiding_styles.contains(style));
                let sheet = is_wanted(&name, is_hidden)
                    .then(|| cells(&mut xml, element, &mut ahead, Sheet::new(path, Some(&name))))
                    .transpose()?;
                tabs.push(Tab { name, is_hidden, sheet });
            }
            _ => {}
        }
    }
    Ok(tabs)
}

fn cells(
    xml: &mut Xml<'_>,
    table: Element<'_>,
    ahead: &mut Stretches,
    sheet: Sheet,
) -> Result<Sheet, String> {
    let mut rows = ParsedRows { sheet, ..ParsedRows::default() };
    while let Some(element) = xml.next_within(table)? {
        match ahead.take(xml, element) {
            Some(more) => rows.append(more, rows.next_row)?,
            None if element.name == ROW => read_row(xml, element, &mut rows)?,
            None => {}
        }
    }
    rows.sheet.settled(&rows.merges)
}

fn read_row(xml: &mut Xml<'_>, element: Element<'_>, all: &mut ParsedRows) -> Result<(), String> {
    let &mut ParsedRows { ref mut sheet, ref mut merges, next_row: row } = all;
    // A row, or a cell, may stand for several alike.
    let rows = row..row.saturating_add(count(xml, "table:number-rows-repeated")?);
    let mut column = 0_u32;
    while xml.next_within(element)?.is_some() {
        let columns = column..column.saturating_add(count(xml, "table:number-columns-repeated")?);
        let height = count(xml, "table:number-rows-spanned")?;
        let width = count(xml, "table:number-columns-spanned")?;
        if (height, width) != (1, 1) {
            merges.push(MergedCells {
                rows: row..row.saturating_add(height),
                columns: column..column.saturating_add(width),
            });
        }
        column = columns.end;
        let Some(held) = held(xml)? else { continue };
        for at in columns.flat_map(|column| rows.clone().map(move |row| (row, column))) {
            let length_before = sheet.text.len();
            match &held {
                Held::Number(saved, percent) => push_number(sheet, at, saved, *percent),
                Held::Other(content, text) => sheet.push(at, *content, text),
            }?;
            // A blank text may be repeated over a whole sheet.
            if sheet.text.len() == length_before {
                break;
            }
        }
    }
    all.end_at(rows.end)
}

/// Reads the cell that has just started, to its end.
fn held<'a>(xml: &mut Xml<'a>) -> Result<Option<Held<'a>>, String> {
    let has_failed = xml.raw("calcext:value-type") == Some("error");
    let kind = if has_failed { Some("error") } else { xml.raw("office:value-type") };
    let has_formula = xml.raw("table:formula").is_some();
    let number = xml.raw("office:value").unwrap_or_default();
    let saved = match kind {
        Some("percentage" | "float" | "currency" | "error") => None,
        Some("date") => xml.attribute("office:date-value")?,
        Some("time") => xml.attribute("office:time-value")?,
        Some("boolean") => xml.attribute("office:boolean-value")?,
        _ => xml.attribute("office:string-value")?,
    };
    let shown = shown_text(xml)?;
    let (is_bare, shown) = (shown.is_none(), shown.unwrap_or_default());
    Ok(match kind {
        Some("error") => Some(Held::Other(Content::Error, shown)),
        Some("percentage") => Some(Held::Number(number, Some(100.0))),
        Some("float" | "currency") => {
            Some(Held::Number(number, shown.ends_with('%').then_some(1.0)))
        }
        Some("date" | "time") => Some(Held::Other(Content::Date, saved.unwrap_or(shown))),
        None if is_bare => has_formula.then(|| Held::Other(Content::Unsaved, "=…".into())),
        _ => Some(Held::Other(Content::Text, saved.unwrap_or(shown))),
    })
}

/// Reads to the end of a cell. `None` if it has no paragraph, not even an empty one.
fn shown_text<'a>(xml: &mut Xml<'a>) -> Result<Option<Cow<'a, str>>, String> {
    let (mut text, mut depth) = (None::<Cow<'a, str>>, 0);
    loop {
        match (xml.event()?, &mut text) {
            (XmlEvent::Start(name), text) => {
                match (name, text) {
                    ("text:p", text @ None) => *text = Some("".into()),
                    ("text:p" | "text:line-break", Some(text)) => text.to_mut().push('\n'),
                    ("text:s" | "text:tab", Some(text)) => {
                        let spaces = count(xml, "text:c")?.min(u8::MAX.into());
                        text.to_mut().extend((0..spaces).map(|_| ' '));
                    }
                    // Comments and drawings are no part of the value.
                    _ if depth == 0 => {
                        xml.skip()?;
                        continue;
                    }
                    _ => {}
                }
                depth += 1;
            }
            (XmlEvent::End, _) if depth == 0 => return Ok(text),
            (XmlEvent::End, _) => depth -= 1,
            (XmlEvent::Text(piece), Some(text)) if depth > 0 => append(text, piece),
            (XmlEvent::Text(_), _) => {}
        }
    }
}

/// An attribute that counts, and is 1 if left out.
#[inline]
fn count(xml: &Xml<'_>, name: &str) -> Result<u32, String> {
    let count = xml.raw(name).map_or(Ok(1), |digits| digits.parse().map_err(damaged));
    count.map(|count: u32| count.max(1))
}
