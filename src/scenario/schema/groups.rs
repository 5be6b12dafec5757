//! The schemas of the sections that name groups of fighters.

use serde_json::{Value, json};

use super::sections::{closed, tags_schema};
use crate::scenario::model::expansion::MAX_MEMBERS;
use crate::scenario::model::parties;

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
    json!({
        "description": "A table for each party, whose members fight on one side together",
        "type": "object",
        "additionalProperties": party,
    })
}
