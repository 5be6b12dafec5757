//! The designer's own labels on fighters, and how they compare.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Serialize;

use super::composed;
use crate::engine::contract::{Field, FieldDefault, Kind, Value};
use crate::scenario::source::{Cursor, KeyPath, Node, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tag {
    Text(String),
    /// The number is always finite.
    Number(f64),
}

pub(crate) type Tags = IndexMap<String, Tag>;

/// This declares `tags` as a field, so that paths lead into it. Unlike any game's field, it holds text
/// and numbers alike.
pub(crate) static FIELD: LazyLock<Field> = LazyLock::new(|| {
    Field::new("tags", Kind::Map(Box::new(Kind::Text)), "Your own labels, text or numbers")
        .or(FieldDefault::Empty)
});

/// Reads the tags in the table of a fighter or a group.
pub(crate) fn read(table: &Node, key_path: KeyPath<'_>) -> Result<Tags> {
    let Some(tags) = table.get("tags") else { return Ok(IndexMap::new()) };
    let key_path = KeyPath::Key(&key_path, "tags");
    let tag = |(name, node): (&String, &Node)| {
        let number = node.as_number().filter(|number| number.is_finite()).map(Tag::Number);
        match number.or_else(|| node.as_text().map(|text| Tag::Text(text.into()))) {
            _ if name.trim().is_empty() => Err(node.key_span.error("a tag needs a name")),
            Some(tag) => Ok((name.clone(), tag)),
            None => {
                Err(node.mismatch(KeyPath::Key(&key_path, name), "text in quotes, or a number"))
            }
        }
    };
    tags.table(key_path)?.iter().map(tag).collect()
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Serialize for Tag {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Number(number) => Value::Number(*number).serialize(serializer),
        }
    }
}

/// Lists the orderings of two values for which it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparator(&'static [Ordering]);

impl Comparator {
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let signs = [
            ("==", Self(&[Equal])),
            ("!=", Self(&[Less, Greater])),
            ("<=", Self(&[Less, Equal])),
            (">=", Self(&[Greater, Equal])),
            ("<", Self(&[Less])),
            (">", Self(&[Greater])),
            ("=", Self(&[Equal])),
        ];
        let Some((_, comparator)) = signs.into_iter().find(|(sign, _)| cursor.eat(sign)) else {
            let error = cursor.here().error("a comparison is missing");
            return Err(error.expected("`==`, `!=`, `<`, `<=`, `>` or `>=`"));
        };
        Ok(comparator)
    }

    pub fn needs_numbers(self) -> bool {
        self.0.contains(&Less) != self.0.contains(&Greater)
    }

    /// Text has no order, and never equals a number.
    pub fn holds(self, left: &Tag, right: &Tag) -> bool {
        let order = match (left, right) {
            (Tag::Number(left), Tag::Number(right)) => left.partial_cmp(right),
            _ if self.needs_numbers() => None,
            (Tag::Text(left), Tag::Text(right)) => Some(composed(left).cmp(&composed(right))),
            _ => Some(Less),
        };
        order.is_some_and(|order| self.0.contains(&order))
    }
}
