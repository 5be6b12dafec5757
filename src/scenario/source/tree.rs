//! What was written, as one tree with spans, whatever the format. Clones share their parts.

use std::fmt::Display;
use std::slice;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{MAX_DEPTH, Result, ScenarioError, Span, wording};
use crate::engine::contract::Value;

/// A map in written order.
pub(crate) type Table = IndexMap<String, Node>;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub item: Item,
    pub span: Span,
    /// This spans its key if it stands in a table, and else the value.
    pub key_span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// Integers are kept apart, since a seed has more digits than a double.
    Integer(i128),
    Float(f64),
    Flag(bool),
    Text(Arc<str>),
    List(Arc<Vec<Node>>),
    Table(Arc<Table>),
}

impl Item {
    pub fn number(digits: &str) -> Option<Self> {
        digits.parse().map(Self::Integer).or_else(|_| digits.parse().map(Self::Float)).ok()
    }
}

impl Node {
    pub fn new(item: Item, span: Span) -> Self {
        Self { item, key_span: span.clone(), span }
    }

    pub fn unwritten(item: Item) -> Self {
        Self::new(item, Span::default())
    }

    pub fn empty_table() -> Self {
        Self::unwritten(Item::Table(Arc::default()))
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Item::Table(table) = &self.item { Some(table) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Item::List(items) = &self.item { Some(items) } else { None }
    }

    /// Gives a list's items, or else the node itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(slice::from_ref(self))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Item::Text(text) = &self.item { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.item {
            Item::Integer(integer) => Some(integer as f64),
            // Adding zero turns -0.0 into the zero that everyone means.
            Item::Float(float) => Some(float + 0.0),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_table()?.get(key)
    }

    /// Gives the table, or an error that calls this node `name`.
    pub fn table(&self, name: impl Display) -> Result<&Table> {
        self.as_table().ok_or_else(|| self.mismatch(name, "a table"))
    }

    /// Gives the text, or an error that calls this node `name`.
    pub fn text(&self, name: impl Display) -> Result<&str> {
        self.as_text().ok_or_else(|| self.mismatch(name, "text in quotes"))
    }

    pub fn mismatch(&self, name: impl Display, expected: impl Display) -> ScenarioError {
        self.span.error(format!("`{name}` cannot be {}", self.summary())).expected(expected)
    }

    /// Describes the value in a few words.
    pub fn summary(&self) -> String {
        match &self.item {
            Item::Integer(integer) => integer.to_string(),
            Item::Float(float) if !float.is_finite() => "a number that is not finite".into(),
            Item::Float(float) => wording::number(*float),
            Item::Flag(flag) => flag.to_string(),
            Item::Text(text) => format!("the text {}", wording::string(text)),
            Item::List(items) if items.is_empty() => "an empty list".into(),
            Item::List(items) => format!("a list of {}", items.len()),
            Item::Table(_) => "a table".into(),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.item {
            Item::Integer(integer) => serde_json::Number::from_i128(*integer)
                .map_or_else(|| (*integer as f64).into(), Into::into),
            Item::Float(float) => serde_json::json!(Value::Number(*float)),
            Item::Flag(flag) => (*flag).into(),
            Item::Text(text) => (**text).into(),
            Item::List(items) => items.iter().map(Self::to_json).collect(),
            Item::Table(table) => {
                table.iter().map(|(key, node)| (key.clone(), node.to_json())).collect()
            }
        }
    }

    /// Counts the values that it holds, itself included.
    pub fn size(&self) -> usize {
        1 + match &self.item {
            Item::List(items) => items.iter().map(Self::size).sum(),
            Item::Table(table) => table.values().map(Self::size).sum(),
            _ => 0,
        }
    }

    /// Lays this node over `base`: tables merge key by key, and anything else is replaced.
    pub fn over(&self, base: &Node) -> Node {
        let (Some(own), Some(inherited)) = (self.as_table(), base.as_table()) else {
            return self.clone();
        };
        let mut table = inherited.clone();
        for (key, node) in own {
            match table.get_mut(key) {
                Some(base) => *base = node.over(base),
                None => drop(table.insert(key.clone(), node.clone())),
            }
        }
        Node { item: Item::Table(table.into()), ..self.clone() }
    }
}

impl From<&Value> for Node {
    fn from(value: &Value) -> Self {
        Self::unwritten(match value {
            Value::Number(number) => Item::Float(*number),
            Value::Flag(flag) => Item::Flag(*flag),
            Value::Text(text) => Item::Text(text.as_str().into()),
            Value::List(items) => Item::List(Arc::new(items.iter().map(Self::from).collect())),
            Value::Table(record) => Item::Table(Arc::new(
                record.0.iter().map(|(key, value)| (key.clone(), value.into())).collect(),
            )),
        })
    }
}

pub(crate) fn too_deep(span: &Span) -> ScenarioError {
    span.error(format!("values are nested deeper than the limit of {MAX_DEPTH}"))
}
