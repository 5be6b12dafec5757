//! Validated values, as a game receives them.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

/// One value of a [`Field`](super::Field).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    /// The number is finite and within its field's bounds. Whole fields fit a double exactly.
    Number(#[serde(serialize_with = "serialize_number")] f64),
    Flag(bool),
    Text(String),
    List(Vec<Value>),
    Table(Record),
}

/// A table that has passed its fields' validation, with defaults filled in.
///
/// The typed getters take a dotted path and panic if the game's own fields do not promise that type there:
/// that is a mistake in the game, which no input can cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Record(pub IndexMap<String, Value, RandomState>);

impl Record {
    /// Makes a table with one key.
    pub fn of(key: &str, value: Value) -> Self {
        Self(IndexMap::from_iter([(key.into(), value)]))
    }

    /// Gives the value at a dotted path, or `None` for an optional field that was left out.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.0.get(path).or_else(|| {
            let (first, rest) = path.split_once('.')?;
            self.0.get(first)?.as_table()?.get(rest)
        })
    }

    pub fn number(&self, path: &str) -> f64 {
        self.promised(path, Value::as_number)
    }

    pub fn flag(&self, path: &str) -> bool {
        self.promised(path, Value::as_flag)
    }

    pub fn text(&self, path: &str) -> &str {
        self.promised(path, Value::as_text)
    }

    pub fn list(&self, path: &str) -> &[Value] {
        self.promised(path, Value::as_list)
    }

    pub fn table(&self, path: &str) -> &Record {
        self.promised(path, Value::as_table)
    }

    fn promised<'a, T>(&'a self, path: &str, as_type: fn(&'a Value) -> Option<T>) -> T {
        self.get(path)
            .and_then(as_type)
            .unwrap_or_else(|| panic!("the game's fields promise no such `{path}`"))
    }
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn as_table(&self) -> Option<&Record> {
        if let Self::Table(record) = self { Some(record) } else { None }
    }
}

/// Whole numbers are written as a designer would write them: 1200, not 1200.0.
fn serialize_number<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let is_whole = number.fract() == 0.0 && number.abs() < 9e15;
    if is_whole { (*number as i64).serialize(serializer) } else { number.serialize(serializer) }
}
