//! The schemas of `[sweep]` and `[tune]`.

use serde_json::{Value, json};

use super::parts::{PERCENTAGE, closed};

pub(super) fn sweep_schema() -> Value {
    let number = |help: &str| json!({ "description": help, "type": ["number", "string"] });
    let list = json!({ "description": "The values to run", "type": "array", "minItems": 1 });
    let series = |keys: Value| {
        let mut table = closed(keys);
        table["oneOf"] =
            json!([{ "required": ["from", "to", "step"] }, { "required": ["values"] }]);
        json!({ "anyOf": [table, list] })
    };
    let mut keys = json!({
        "from": number("The first value"),
        "to": number("The last value, if a step lands on it"),
        "step": number("From one value to the next; negative to count down"),
        "values": list,
    });
    keys["with"] = json!({
        "description": "Other paths that move together with this one, each with as many values",
        "type": "object",
        "additionalProperties": series(keys.clone()),
    });
    json!({
        "description": "Paths in quotes, each with its values; `run` plays every combination",
        "type": "object",
        "additionalProperties": series(keys),
    })
}

pub(super) fn tune_schema() -> Value {
    let number = |description: &str| json!({ "description": description, "type": ["number", "string"], "pattern": PERCENTAGE });
    let pair = |description: &str| {
        let items = number("The least, then the most");
        json!({ "description": description, "type": "array", "items": items, "minItems": 2, "maxItems": 2 })
    };
    let mut rule = closed(json!({
        "min": number("The least that the value may become"),
        "max": number("The most that the value may become"),
        "scale": pair("The value may be multiplied by a factor between these two"),
        "offset": pair("An amount between these two may be added to the value"),
        "step": number("Results are multiples of this"),
        "shared": { "description": "One value, factor or amount serves all that the path matches", "type": "boolean" },
        "with": { "description": "Other fields of the same fighter that move with it", "type": "array", "items": { "type": "string" } },
    }));
    rule["oneOf"] = json!([{ "required": ["min", "max"] }, { "required": ["scale"] }, { "required": ["offset"] }]);
    json!({
        "description": "What `tune` may change: bounds for each path, which goes in quotes",
        "type": "object",
        "additionalProperties": rule,
    })
}
