//! JSON, such as a saved `run.json`, to a tree.
//!
//! `serde_json` keeps no positions. It checks the syntax, and a walk over the text that it passed finds the spans.

use serde::de::IgnoredAny;

use super::tree::too_deep;
use super::{Cursor, Item, MAX_DEPTH, Node, Result, Span, Table, quoted};

pub(crate) fn document(whole: &Span) -> Result<Node> {
    parse(whole, false)
}

/// Reads `null` as an empty text, as a roster's empty cell is.
pub(crate) fn with_nulls(whole: &Span) -> Result<Node> {
    parse(whole, true)
}

fn parse(whole: &Span, allows_null: bool) -> Result<Node> {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(whole.text()) {
        let lines_before = whole.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let problem = if error.is_eof() {
            "it is cut short"
        } else {
            message.split(" at line").next().unwrap_or_default()
        };
        return Err(whole.part(at..at + 1).error(format!("this is not valid JSON: {problem}")));
    }
    let root = value(&mut Cursor::new(whole.text(), whole), 0, allows_null)?;
    Ok(Node::new(root.item, whole.part(0..0)))
}

fn value(cursor: &mut Cursor<'_>, depth: usize, allows_null: bool) -> Result<Node> {
    let start = cursor.start();
    if depth > MAX_DEPTH {
        return Err(too_deep(&cursor.here()));
    }
    let item = if cursor.eat("{") {
        let mut table = Table::default();
        while !cursor.eat("}") {
            let key_start = cursor.start();
            let key = cursor.string()?.unwrap_or_default();
            let key_span = cursor.since(key_start);
            if table.contains_key(&key) {
                return Err(key_span.error(format!("{} is written twice", quoted(&key))));
            }
            cursor.eat(":");
            table.insert(key, Node { key_span, ..value(cursor, depth + 1, allows_null)? });
            cursor.eat(",");
        }
        Item::Table(table.into())
    } else if cursor.eat("[") {
        let mut items = Vec::new();
        while !cursor.eat("]") {
            items.push(value(cursor, depth + 1, allows_null)?);
            cursor.eat(",");
        }
        Item::List(items.into())
    } else if let Some(text) = cursor.string()? {
        Item::Text(text.into())
    } else {
        let word = cursor.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        match Item::number(word) {
            Some(number) => number,
            None if word != "null" => Item::Flag(word == "true"),
            None if allows_null => Item::Text("".into()),
            None => {
                let error = cursor.since(start).error("a scenario has no use for `null`");
                return Err(error.help("leave the key out"));
            }
        }
    };
    Ok(Node::new(item, cursor.since(start)))
}
