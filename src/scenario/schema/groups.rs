//! The schemas of the sections that name groups of fighters.

use serde_json::{Value, json};

use super::sections::{closed, table_of, tags_schema};
use crate::engine::contract::Attempt;
use crate::scenario::model::expansion::MAX_MEMBERS;
use crate::scenario::model::{gauntlets, parties};

pub(super) fn parties_schema() -> Value {
    let members = json!({
        "description": parties::FIELDS[0].help,
        "type": ["array", "object"],
        "items": { "type": "string" },
        "minItems": 1,
        "maxItems": MAX_MEMBERS,
        "additionalProperties": { "type": "integer", "minimum": 0, "maximum": MAX_MEMBERS },
    });
    let party = closed(json!({ "members": members, "tags": tags_schema() }));
    table_of("A table for each party, whose members fight on one side together", party)
}

pub(super) fn gauntlets_schema() -> Value {
    let name = json!({ "type": "string" });
    let one_of = json!({
        "description": gauntlets::ONE_OF.help,
        "type": ["object", "array"],
        "items": name,
        "additionalProperties": { "type": "number", "minimum": 0, "maximum": gauntlets::WEIGHT.max },
    });
    let mut stage = closed(json!({ "one_of": one_of }));
    (stage["type"], stage["items"]) = (json!(["string", "array", "object"]), name);
    (stage["minItems"], stage["maxItems"]) = (json!(1), json!(MAX_MEMBERS));
    stage["required"] = json!(["one_of"]);
    let stages = json!({
        "description": gauntlets::FIELDS[0].help,
        "type": "array",
        "items": stage,
        "minItems": 1,
        "maxItems": Attempt::MAX_STAGES,
    });
    let gauntlet = closed(json!({ "stages": stages, "tags": tags_schema() }));
    table_of("A table for each gauntlet, whose stages are fought one after another", gauntlet)
}
