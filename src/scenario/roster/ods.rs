//! LibreOffice's workbooks to sheets.
//!
//! `calamine` does not tell 25% from 0.25 in these, knows nothing of their merged cells, and lays
//! out every empty cell in memory.

use std::collections::HashSet;
use std::path::Path;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::archive::{damaged, digits};
use crate::scenario::source::{Content, MergedCells, Sheet};

type Xml<'a> = Reader<&'a [u8]>;

pub(super) fn read(
    path: &Path,
    content: &str,
    mut is_wanted: impl FnMut(&str, bool) -> bool,
) -> Result<Vec<Sheet>, String> {
    let mut xml = Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut sheets, mut style, mut hiding_styles) = (Vec::new(), None, HashSet::new());
    while let Some(element) = next_within(&mut xml, "office:document-content")? {
        match element.name().as_ref() {
            "style:style" => style = attribute(&element, "style:name")?,
            "style:table-properties" => {
                let hides = attribute(&element, "table:display")?.is_some_and(|it| it == "false");
                hiding_styles.extend(style.clone().filter(|_| hides));
            }
            "table:table" => {
                let name = attribute(&element, "table:name")?.unwrap_or_default();
                let is_hidden = attribute(&element, "table:style-name")?
                    .is_some_and(|style| hiding_styles.contains(&style));
                if is_wanted(&name, is_hidden) {
                    sheets.push(cells(&mut xml, Sheet::new(path, Some(&name)))?);
                }
            }
            _ => {}
        }
    }
    Ok(sheets)
}

/// Finds the next element to start before `parent` ends.
fn next_within<'a>(xml: &mut Xml<'a>, parent: &str) -> Result<Option<BytesStart<'a>>, String> {
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(element) => return Ok(Some(element)),
            Event::End(element) if element.name().as_ref() == parent => return Ok(None),
            Event::Eof => return Err(damaged("it is cut short")),
            _ => {}
        }
    }
}

fn cells(xml: &mut Xml<'_>, mut sheet: Sheet) -> Result<Sheet, String> {
    let (mut row, mut merges) = (0_u32, Vec::new());
    while let Some(element) = next_within(xml, "table:table")? {
        if element.name().as_ref() != "table:table-row" {
            continue;
        }
        let rows = row..row.saturating_add(count(&element, "table:number-rows-repeated")?);
        let mut column = 0_u32;
        while let Some(element) = next_within(xml, "table:table-row")? {
            let (content, text) = held(xml, &element)?;
            let columns =
                column..column.saturating_add(count(&element, "table:number-columns-repeated")?);
            let height = count(&element, "table:number-rows-spanned")?;
            let width = count(&element, "table:number-columns-spanned")?;
            if (height, width) != (1, 1) {
                let rows = row..row.saturating_add(height);
                merges.push(MergedCells { rows, columns: column..column.saturating_add(width) });
            }
            column = columns.end;
            for at in columns.flat_map(|column| rows.clone().map(move |row| (row, column))) {
                let length_before = sheet.text.len();
                sheet.push(at, content, &text)?;
                // A blank cell may be repeated over a whole sheet.
                if sheet.text.len() == length_before {
                    break;
                }
            }
        }
        row = rows.end;
        if row == u32::MAX {
            return Err(damaged("it has too many rows"));
        }
    }
    sheet.settled(&merges)
}

/// Reads a cell to its end, and gives what it holds.
fn held(xml: &mut Xml<'_>, cell: &BytesStart<'_>) -> Result<(Content, String), String> {
    let shown = shown_text(xml)?;
    let (is_bare, shown) = (shown.is_none(), shown.unwrap_or_default());
    let get = |name| attribute(cell, name);
    let number = || get("office:value")?.unwrap_or_default().parse::<f64>().map_err(damaged);
    let has_failed = get("calcext:value-type")?.is_some_and(|kind| kind == "error");
    Ok(match get("office:value-type")?.as_deref() {
        kind if has_failed || kind == Some("error") => (Content::Error, shown),
        Some("percentage") => (Content::Number, digits(number()? * 100.0) + "%"),
        Some("float" | "currency") => {
            (Content::Number, digits(number()?) + if shown.ends_with('%') { "%" } else { "" })
        }
        Some("date") => (Content::Date, get("office:date-value")?.unwrap_or(shown)),
        Some("time") => (Content::Date, get("office:time-value")?.unwrap_or(shown)),
        Some("boolean") => (Content::Text, get("office:boolean-value")?.unwrap_or_default()),
        None if is_bare && get("table:formula")?.is_some() => (Content::Unsaved, "=…".into()),
        _ => (Content::Text, get("office:string-value")?.unwrap_or(shown)),
    })
}

/// Reads to the end of a cell. Gives `None` if it has no paragraph, not even an empty one.
fn shown_text(xml: &mut Xml<'_>) -> Result<Option<String>, String> {
    let (mut text, mut depth) = (None::<String>, 0);
    loop {
        match (xml.read_event().map_err(damaged)?, &mut text) {
            (Event::Start(element), text) => {
                match (element.name().as_ref(), text) {
                    ("text:p", text @ None) => *text = Some(String::new()),
                    ("text:p" | "text:line-break", Some(text)) => text.push('\n'),
                    ("text:s" | "text:tab", Some(text)) => {
                        let spaces = count(&element, "text:c")?.min(u8::MAX.into());
                        text.extend((0..spaces).map(|_| ' '));
                    }
                    // Comments and drawings are no part of the value.
                    _ if depth == 0 => {
                        xml.read_to_end(element.name()).map_err(damaged)?;
                        continue;
                    }
                    _ => {}
                }
                depth += 1;
            }
            (Event::End(_), _) if depth == 0 => return Ok(text),
            (Event::End(_), _) => depth -= 1,
            (Event::Text(piece), Some(text)) if depth > 0 => text.push_str(&piece.xml10_content()),
            (Event::CData(piece), Some(text)) => text.push_str(&piece.xml10_content()),
            (Event::GeneralRef(entity), Some(text)) => {
                text.extend(entity.resolve_char_ref().map_err(damaged)?);
                text.extend(resolve_xml_entity(entity.as_ref()));
            }
            (Event::Eof, _) => return Err(damaged("it is cut short")),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Result<Option<String>, String> {
    let Some(found) = element.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into_owned()))
}

/// Reads an attribute that counts, and is 1 if left out.
fn count(element: &BytesStart<'_>, name: &str) -> Result<u32, String> {
    let count = attribute(element, name)?.map_or(Ok(1), |digits| digits.parse().map_err(damaged));
    count.map(|count: u32| count.max(1))
}
