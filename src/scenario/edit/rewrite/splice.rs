//! Edits to TOML text that touch nothing but the bytes they must.

use std::ops::Range;

use crate::scenario::model::decimal;
use crate::scenario::source::{Item, Member, Node, join_members, to_toml};

pub(super) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// Makes splices that were all worked out on this text, and do not overlap.
pub(super) fn apply(mut splices: Vec<Splice>, text: &mut String) {
    splices.sort_by_key(|splice| std::cmp::Reverse(splice.range.start));
    let (mut new, mut done) = (String::new(), 0);
    for splice in splices.iter().rev() {
        new += &text[done.min(splice.range.start)..splice.range.start];
        new += &splice.text;
        done = done.max(splice.range.end);
    }
    *text = new + &text[done..];
}

/// Lists the nodes from `root` along these members, as far as there are any.
pub(super) fn nodes_along<'a>(root: &'a Node, members: &[Member]) -> Vec<&'a Node> {
    let mut members = members.iter();
    std::iter::successors(Some(root), |node| members.next()?.of(node)).collect()
}

/// Replaces a number, and keeps its style: `1_200`, `55.0` or `"25%"`.
pub(super) fn replace_number(old: &Node, value: f64, is_share: bool) -> Splice {
    let written = old.span.text();
    let text = match old.item {
        Item::Text(ref text) if text.trim_end().ends_with('%') && !text.contains('=') => {
            let quote = written.chars().next().unwrap_or('"');
            let percent = if is_share { decimal::product(value, 100.0) } else { value };
            format!("{quote}{percent}%{quote}")
        }
        _ if value.fract() != 0.0 => value.to_string(),
        Item::Float(_) if written.ends_with(".0") => format!("{value}.0"),
        _ if written.contains('_') => with_underscores(value),
        _ => value.to_string(),
    };
    Splice { range: old.span.range(), text }
}

fn with_underscores(whole: f64) -> String {
    if whole.abs() < 1000.0 {
        return whole.to_string();
    }
    format!("{}_{:03}", with_underscores((whole / 1000.0).trunc()), whole.abs() % 1000.0)
}

/// Sets the value at `members` in a file, given as its `text` and its `root`. If the file lacks them, they go after
/// their last sibling, or else in a new table at the end.
pub(super) fn put(text: &str, root: &Node, members: &[Member], value: &Node) -> Splice {
    let (nodes, value) = (nodes_along(root, members), to_toml::inline(value));
    let table = nodes[nodes.len() - 1];
    if nodes.len() > members.len() {
        return Splice { range: table.span.range(), text: value };
    }
    let at = |offset: usize, text| Splice { range: offset..offset, text };
    let home = nodes.iter().rposition(|node| is_header(node) || is_inline(node)).unwrap_or(0);
    let entry = |from: usize| format!("{} = {value}", join_members("", &members[from..]));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let after_line = |offset: usize, entry: String| {
        let end = text[offset..].find(['\r', '\n']).map_or(text.len(), |found| offset + found);
        at(end, format!("{line_end}{entry}"))
    };
    match last_value(table).filter(|_| nodes.len() > 1) {
        Some(last) if is_inline(nodes[home]) => {
            at(last.span.range().end, format!(", {}", entry(home)))
        }
        Some(last) => {
            let line = text[..last.key_span.range().start].rsplit('\n').next().unwrap_or_default();
            let indent = &line[..line.len() - line.trim_start().len()];
            after_line(last.span.range().end, format!("{indent}{}", entry(home)))
        }
        None if is_inline(table) => at(table.span.range().start + 1, format!(" {} ", entry(home))),
        None if is_header(table) => after_line(table.span.range().end, entry(home)),
        None => {
            let last = members.len() - 1;
            let gap = if text.ends_with('\n') { "" } else { line_end };
            let header = join_members("", &members[..last]);
            at(text.len(), format!("{gap}{line_end}[{header}]{line_end}{}{line_end}", entry(last)))
        }
    }
}

fn is_header(node: &Node) -> bool {
    node.as_table().is_some() && node.span.text().starts_with('[')
}

fn is_inline(node: &Node) -> bool {
    node.as_table().is_some() && node.span.text().starts_with('{')
}

/// Finds the last `key = value` of a table, dotted keys included, that is under no header of its own.
fn last_value(table: &Node) -> Option<&Node> {
    let values = table.as_table()?.values().filter_map(|node| match &node.item {
        Item::Table(_) if is_header(node) => None,
        Item::Table(_) if !is_inline(node) => last_value(node),
        Item::List(items) if items.first().is_some_and(is_header) => None,
        _ => Some(node),
    });
    values.max_by_key(|node| node.span.range().end)
}
