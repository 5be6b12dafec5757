//! What is wrong with a roster, and the change to its entry that would get past it.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::scenario::source::{Item, Node, ScenarioError, Span, Table};

pub(super) struct Fault {
    pub error: ScenarioError,
    /// These keys are to be added to the entry, or extended. They are null if no key helps.
    pub additions: Value,
    /// This part of the entry is to be removed.
    pub removal: Span,
    /// It may only follow from an earlier remedy, and is then no problem of the file's.
    pub may_follow: bool,
}

pub(super) struct Faults(pub Vec<Fault>);

impl ScenarioError {
    pub(super) fn mended_by(self, additions: Value) -> Fault {
        Fault { error: self, additions, removal: Span::default(), may_follow: false }
    }

    pub(super) fn mended_without(self, part: &Span) -> Fault {
        Fault { removal: part.clone(), ..self.into() }
    }
}

impl From<ScenarioError> for Fault {
    fn from(error: ScenarioError) -> Self {
        error.mended_by(Value::Null)
    }
}

impl<F: Into<Fault>> From<F> for Faults {
    fn from(fault: F) -> Self {
        Self(vec![fault.into()])
    }
}

impl Faults {
    pub fn check(faults: Vec<Fault>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }
}

/// Adds keys to an entry. Tables merge and lists grow, except that a `name` replaces the old one.
pub(super) fn add(node: &mut Node, more: &Value) {
    let item = match more {
        Value::Null => return,
        Value::Bool(flag) => Item::Flag(*flag),
        Value::Number(number) => Item::Float(number.as_f64().unwrap_or_default()),
        Value::String(text) => Item::Text(text.as_str().into()),
        Value::Array(more) => {
            let is_new = node.as_table().is_some();
            let mut items = if is_new { Vec::new() } else { node.one_or_many().to_vec() };
            for value in more {
                let mut item = Node::empty_table();
                add(&mut item, value);
                items.extend(items.iter().all(|old| old.to_json() != *value).then_some(item));
            }
            Item::List(items.into())
        }
        Value::Object(more) => {
            let mut table = node.as_table().cloned().unwrap_or_default();
            for (key, value) in more.iter().filter(|(_, it)| ![json!([]), json!({})].contains(it)) {
                let inner = table.entry(key.clone()).or_insert_with(Node::empty_table);
                if key == "name" && node.get("file").is_some() {
                    *inner = Node::empty_table();
                }
                add(inner, value);
            }
            Item::Table(table.into())
        }
    };
    node.item = item;
}

/// Removes the key or the value that is written at `part`, and any list or table that this leaves empty.
pub(super) fn without(node: &Node, part: &Span) -> Option<Node> {
    let is_part = |span: &Span| span.range() == part.range() && span.path() == part.path();
    let item = match &node.item {
        _ if is_part(&node.span) || is_part(&node.key_span) => return None,
        Item::List(items) if !items.is_empty() => {
            let left: Vec<Node> = items.iter().filter_map(|item| without(item, part)).collect();
            Item::List(Arc::new(Some(left).filter(|left| !left.is_empty())?))
        }
        Item::Table(table) if !table.is_empty() => {
            let left = table.iter().filter_map(|(key, it)| Some((key.clone(), without(it, part)?)));
            Item::Table(Some(Table::from_iter(left)).filter(|left| !left.is_empty())?.into())
        }
        item => item.clone(),
    };
    Some(Node { item, ..node.clone() })
}
