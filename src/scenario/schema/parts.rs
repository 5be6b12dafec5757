//! Pieces of JSON Schema that several sections use.

use serde_json::{Value, json};

pub(crate) const PERCENTAGE: &str =
    r"^\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\s*%\s*$";

pub(crate) fn text(description: &str) -> Value {
    json!({ "description": description, "type": "string" })
}

pub(crate) fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}
