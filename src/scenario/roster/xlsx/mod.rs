//! Excel's workbooks to sheets.
//!
//! `calamine` takes a pass over a sheet for each of its values, its formulas and its merged cells,
//! which is seconds for a large roster. The tests compare with it.

mod cells;
mod formats;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::archive::{Parts, Tab, damaged};
use super::xml::Xml;
use crate::scenario::source::Sheet;
use cells::{Book, decoded, string};

/// Another part that the workbook's own refers to.
struct Link {
    /// Such as `worksheet` or `styles`.
    kind: String,
    part: String,
}

/// `index` is the workbook's own part.
pub(super) fn read(
    path: &Path,
    mut parts: Parts,
    index: &str,
    is_wanted: impl Fn(&str, bool) -> bool,
) -> Result<Vec<Tab>, String> {
    let missing = || damaged("a part of it is missing");
    let links = links(&parts.take("xl/_rels/workbook.xml.rels")?.ok_or_else(missing)?)?;
    let mut shared = |kind: &str| {
        let linked = links.values().filter(|link| link.kind == kind).map(|link| &link.part).min();
        parts.take(linked.unwrap_or(&format!("xl/{kind}.xml")))
    };
    let (strings, styles) = (shared("sharedStrings")?, shared("styles")?);
    let mut book = Book {
        strings: strings.as_deref().map(shared_strings).transpose()?.unwrap_or_default(),
        formats: styles.as_deref().map(formats::of_styles).transpose()?.unwrap_or_default(),
        ..Book::default()
    };
    let mut listed = Vec::new();
    let (mut xml, root) = Xml::open(index)?;
    while let Some(element) = xml.next_within(root)? {
        let is_set = |name| matches!(xml.raw(name), Some("1" | "true"));
        match element.local_name() {
            "workbookPr" => book.counts_days_from_1904 |= is_set("date1904"),
            "calcPr" => book.zeros_are_unsaved = is_set("fullCalcOnLoad"),
            "sheet" => {
                let name = String::from(decoded(xml.attribute("name")?.unwrap_or_default()));
                let is_hidden = xml.raw("state").is_some_and(|state| state != "visible");
                let link = xml.raw_by_local_name("id").and_then(|id| links.get(id));
                listed.push((name, is_hidden, link.ok_or_else(missing)?));
            }
            _ => {}
        }
    }
    listed.retain(|(.., link)| link.kind == "worksheet");
    let tab = |(name, is_hidden, link): (String, bool, &Link)| {
        let sheet = is_wanted(&name, is_hidden).then(|| {
            let text = parts.take(&link.part)?.ok_or_else(missing)?;
            cells::read(&text, &book, Sheet::new(path, Some(&name)))
        });
        Ok(Tab { sheet: sheet.transpose()?, name, is_hidden })
    };
    listed.into_iter().map(tab).collect()
}

/// By their ids.
fn links(text: &str) -> Result<HashMap<String, Link>, String> {
    let (mut xml, root) = Xml::open(text)?;
    let mut links = HashMap::new();
    while xml.next_within(root)?.is_some() {
        let kind = xml.raw("Type").and_then(|url| url.rsplit('/').next()).unwrap_or_default();
        let target = xml.attribute("Target")?.unwrap_or_default();
        let from_top = ["/", "../"].iter().find_map(|start| target.strip_prefix(start));
        let part = match from_top {
            Some(part) => part.into(),
            None if target.starts_with("xl/") => target.into(),
            None => format!("xl/{}", target.trim_start_matches("./")),
        };
        links.insert(xml.raw("Id").unwrap_or_default().into(), Link { kind: kind.into(), part });
    }
    Ok(links)
}

fn shared_strings(text: &str) -> Result<Vec<Cow<'_, str>>, String> {
    let (mut xml, root) = Xml::open(text)?;
    let mut strings = Vec::new();
    while let Some(element) = xml.next_within(root)? {
        if element.local_name() == "si" {
            strings.push(string(&mut xml, element)?);
        }
    }
    Ok(strings)
}
