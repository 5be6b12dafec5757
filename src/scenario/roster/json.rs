//! JSON to a sheet. Each object is a row, and each value is a cell under its path, such as `params[0]`.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::json;

use super::fault::Fault;
use super::spec::RosterSpec;
use super::{guess, heading};
use crate::scenario::source::{
    Content, Item, JsonPlaces, MAX_COLUMNS, Node, Result, Sheet, SourceKind, Span, from_json,
    quoted,
};

/// In an object that is keyed by name, this is the heading of the keys, which are the first column.
pub(super) const KEY_HEADING: &str = "(key)";

pub(super) fn read(path: &Path, text: &str, spec: &RosterSpec<'_>) -> Result<Sheet, Fault> {
    let root = from_json::with_nulls(&Span::of(SourceKind::File(path.into()), text.into()))?;
    let mut headings: IndexMap<String, &Span> = IndexMap::new();
    let (mut cells, mut starts) = (Vec::new(), vec![0]);
    let all = rows(&root, spec)?;
    for (key, object) in members(all).filter(|(_, node)| !is_null(node)) {
        if object.as_table().is_none() {
            // Beside the fighters there may be keys such as `$schema` and `version`.
            let key = key.filter(|_| members(all).any(|(_, it)| it.as_table().is_some()));
            if key.is_some_and(|key| spec.ignore.iter().any(|it| it.text == key)) {
                continue;
            }
            let error = object.span.error(format!("{} is no fighter", object.summary()));
            let remedy = key.map(|key| json!({ "ignore": [key] })).unwrap_or_default();
            return Err(error.expected("an object, or `null`").mended_by(remedy));
        }
        let row = starts.len() as u32;
        starts.push(object.span.range().start);
        if let Some(key) = key {
            headings.entry(KEY_HEADING.into()).or_insert(&object.key_span);
            cells.push(((row, 0), Content::Text, key.clone(), &object.key_span));
        }
        for_each_value(object, "", spec, &mut |path, node| {
            let column = headings.entry(path);
            let at = (row, column.index() as u32);
            column.or_insert(&node.key_span);
            let content = if node.as_number().is_some() { Content::Number } else { Content::Text };
            cells.push((at, content, cell_text(node), &node.span));
        });
    }
    if let Some((_, span)) = headings.get_index(MAX_COLUMNS as usize) {
        return Err(span.error("the objects have more than the limit of 16,384 keys").into());
    }
    let header = (0..).zip(headings).map(|(at, (text, span))| ((0, at), Content::Text, text, span));
    cells.extend(header);
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);

    let mut sheet = Sheet::new(path, None);
    for (at, content, text, span) in &cells {
        sheet.push(*at, *content, text).map_err(|reason| span.error(reason))?;
    }
    let places = cells.into_iter().map(|(at, .., span)| (at, span.range())).collect();
    (sheet.header, sheet.starts, sheet.json) =
        (Some(0), starts, Some(JsonPlaces::new(text, places)));
    Ok(sheet)
}

/// Finds the list or the object that holds the fighters.
fn rows<'n>(root: &'n Node, spec: &RosterSpec<'_>) -> Result<&'n Node, Fault> {
    let is_row = |(_, row): (_, &Node)| members(row).any(|(key, _)| is_known(key, spec));
    let (likeliest, error) = match spec.rows {
        None if root.as_list().is_some() || members(root).any(is_row) => return Ok(root),
        None => match likeliest(root, String::new(), spec).1 {
            path if path.is_empty() => return Ok(root),
            path => (path, spec.file.span.error("the fighters are not at the top of this file")),
        },
        Some(rows) => match at_path(root, rows.text) {
            Some(node) if node.as_list().is_some() || node.as_table().is_some() => return Ok(node),
            _ => {
                let (file, path) = (quoted(spec.file.text), quoted(rows.text));
                let error = rows.span.error(format!("{file} has no list or object at {path}"));
                (likeliest(root, String::new(), spec).1, error)
            }
        },
    };
    let error = error.help("give the path to them as `rows`, such as \"data.enemies\"");
    Err(error.mended_by(json!({ "rows": likeliest })))
}

fn at_path<'n>(node: &'n Node, path: &str) -> Option<&'n Node> {
    if path.is_empty() {
        return Some(node);
    }
    if let Some((items, (index, rest))) =
        node.as_list().zip(path.strip_prefix('[').and_then(|it| it.split_once(']')))
    {
        return at_path(items.get(index.parse::<usize>().ok()?)?, rest.trim_start_matches('.'));
    }
    // A key may itself hold a dot.
    node.as_table()?.iter().find_map(|(key, inner)| {
        let rest = if key == path { "" } else { heading::inside(path, key)? };
        at_path(inner, rest.trim_start_matches('.'))
    })
}

/// Gives the path of the collection with the most objects that hold a known key, and then with the most objects.
fn likeliest(node: &Node, path: String, spec: &RosterSpec<'_>) -> ((usize, usize), String) {
    fn holds_known(node: &Node, spec: &RosterSpec<'_>) -> bool {
        members(node)
            .any(|(key, it)| key.is_some() && (is_known(key, spec) || holds_known(it, spec)))
    }
    let objects = members(node).filter(|(_, member)| member.as_table().is_some());
    let objects = Vec::from_iter(objects.map(|(_, object)| holds_known(object, spec)));
    let score = (objects.iter().filter(|&&is_known| is_known).count(), objects.len());
    let mut best = (score, path.clone());
    for (key, member) in node.as_table().into_iter().flatten() {
        let inner = likeliest(member, joined(&path, key), spec);
        // The objects that lead to a single fighter count as much as the one that holds it.
        let is_direct = members(member).any(|it| members(it.1).any(|it| is_known(it.0, spec)));
        if inner.0 > best.0 || inner.0 == best.0 && (is_direct || inner.1 != joined(&path, key)) {
            best = inner;
        }
    }
    best
}

/// Tells whether a key names the fighter or one of its fields, or is in the entry.
fn is_known(key: Option<&String>, spec: &RosterSpec<'_>) -> bool {
    let mapped = spec.columns.iter().map(|(heading, _)| heading.text);
    let mut mentioned = mapped.chain([spec.name_heading()]);
    key.is_some_and(|key| {
        mentioned.any(|it| it.eq_ignore_ascii_case(key) || heading::inside(it, key).is_some())
            || heading::resolve(key, spec.fields).is_some()
            || guess::synonyms(key).is_some()
    })
}

/// Lists the items of a list, or the values of an object with their keys.
fn members(node: &Node) -> impl Iterator<Item = (Option<&String>, &Node)> {
    let items = node.as_list().into_iter().flatten().map(|item| (None, item));
    items.chain(node.as_table().into_iter().flatten().map(|(key, value)| (Some(key), value)))
}

fn for_each_value<'n>(
    container: &'n Node,
    path: &str,
    spec: &RosterSpec<'_>,
    visit: &mut impl FnMut(String, &'n Node),
) {
    for (index, (key, node)) in members(container).enumerate() {
        let path = key.map_or_else(|| format!("{path}[{index}]"), |key| joined(path, key));
        // A list of labels is one tag.
        let is_tag = || {
            let mut tags = spec.columns.iter().filter(|(_, target)| target.is_in("tags"));
            path.eq_ignore_ascii_case("tags")
                || tags.any(|(it, _)| it.text.eq_ignore_ascii_case(&path))
        };
        match &node.item {
            Item::List(items) if items.is_empty() || is_tag() => visit(path, node),
            Item::List(_) | Item::Table(_) => for_each_value(node, &path, spec, visit),
            _ => visit(path, node),
        }
    }
}

fn cell_text(node: &Node) -> String {
    match &node.item {
        Item::Text(text) => text.to_string(),
        Item::List(items) if items.is_empty() => "[]".into(),
        Item::List(items) => Vec::from_iter(items.iter().map(cell_text)).join("; "),
        _ => node.span.text().into(),
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

fn is_null(node: &Node) -> bool {
    node.span.text() == "null"
}
