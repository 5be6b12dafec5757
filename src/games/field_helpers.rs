//! Shorthands for declaring the games' fields.

use crate::engine::contract::{Field, FieldDefault, Kind, Number, Value};

/// Declares a number that has a default.
pub(super) fn figure(name: &str, bounds: Number, default: f64, help: &str) -> Field {
    Field::new(name, bounds, help).or(default)
}

pub(super) fn absent(meaning: &str) -> FieldDefault {
    FieldDefault::Absent(meaning.into())
}

pub(super) fn word(word: &str) -> FieldDefault {
    FieldDefault::Value(Value::Text(word.into()))
}

pub(super) fn table(fields: Vec<Field>) -> Kind {
    Kind::Table { fields, shorthand: None }
}
