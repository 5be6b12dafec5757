//! The JSON Schema that editors complete and check scenarios with.

mod sections;

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::model::{ROLES, roles, settings, tag};
use super::source::{FORMAT, wording};
use crate::engine::contract::{
    self, DiceExpression, Field, FieldDefault, Game, Kind, Number, Origin, Unit,
};
use sections::{PERCENTAGE, closed, text};

const COUNT: &str = r"^\s*[0-9_]+(\.[0-9_]*)?([eE]\+?[0-9]+|[kKmMbBgGtT])?\s*$";

/// Builds a schema of draft 7, which every TOML editor knows. Each game's part applies when `rules` names that game.
/// `hero` and `foe` name the options that filter the matchups.
pub(crate) fn json_schema(games: &[Arc<dyn Game>], [hero, foe]: [&str; 2]) -> Value {
    let names: Vec<&str> =
        games.iter().filter(|game| game.rules_text().is_none()).map(|game| game.name()).collect();
    let filter =
        closed(json!({ "hero": text("A name or a glob"), "foe": text("A name or a glob") }));
    let mut properties = json!({
        "format": { "description": "The version of the scenario format", "type": "integer", "minimum": 1, "maximum": FORMAT },
        "version": text("The version of fightlab that saved this run"),
        "extends": text("Another scenario file, relative to this one, that this one builds on"),
        "rules": {
            "description": "A built-in game, or the path of a rules file, relative to this one",
            "anyOf": [
                { "enum": names },
                { "type": "string", "pattern": "[./]" },
                closed(json!({ "file": text("The name of a rules file"), "text": text("Its text") })),
            ],
        },
        "constants": { "description": "What differs from the game's defaults", "type": "object" },
        "heroes": { "description": "A table for each hero", "type": "object" },
        "monsters": { "description": "A table for each monster", "type": "object" },
        "rosters": sections::rosters_schema(),
        "matchups": { "description": "Who fights whom; without any, every hero fights every monster", "type": "array" },
        "targets": sections::targets_schema(),
        "tolerances": sections::tolerances_schema(),
        "sweep": sections::sweep_schema(),
        "tune": sections::tune_schema(),
        "only": { "description": format!("The {hero} and {foe} filters of a saved run"), "type": "array", "items": filter },
    });
    for setting in settings::FIELDS.iter() {
        let mut schema = field(setting);
        if matches!(setting.kind, Kind::Number(Number { whole: true, .. })) {
            schema["type"] = json!(["integer", "string"]);
            schema["pattern"] = json!(COUNT);
        }
        properties[&setting.name] = schema;
    }
    properties["seed"]["maximum"] = json!(u64::MAX);

    let mut by_game: Vec<Value> = games.iter().flat_map(|game| for_game(&**game)).collect();
    by_game.push(unless_it_extends(json!({ "required": ["rules"] })));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "fightlab scenario",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
        "allOf": by_game,
    })
}

/// Describes the game's values, and which of them a file without `extends` must have.
fn for_game(game: &dyn Game) -> [Value; 2] {
    let fields = game.fields();
    let mut shapes = json!({
        "constants": closed(properties(&fields.constants)),
        "matchups": { "items": matchup(game) },
    });
    let mut needs = json!({});
    for role in ROLES {
        let (section, fields) = (roles::section(role), roles::fields(fields, role));
        let mut keys = properties(fields);
        keys["extends"] = text("Another fighter, whose values this one starts from");
        keys["tags"] = json!({
            "description": tag::FIELD.help,
            "type": "object",
            "additionalProperties": { "type": ["string", "number"] },
        });
        shapes[section] = json!({ "additionalProperties": closed(keys) });
        needs[section] = json!({ "additionalProperties": unless_it_extends(required(fields)) });
    }
    // A roster's row may hold what a table of the same name lacks.
    let needs =
        json!({ "if": { "not": { "required": ["rosters"] } }, "then": { "properties": needs } });
    // A path to a rules file can be spelt in many ways.
    let names_it =
        game.rules_text().map_or(json!({ "const": game.name() }), |_| json!({ "pattern": "[./]" }));
    let is_this_game = json!({ "properties": { "rules": names_it }, "required": ["rules"] });
    [json!({ "properties": shapes }), unless_it_extends(needs)]
        .map(|then| json!({ "if": is_this_game, "then": then }))
}

fn matchup(game: &dyn Game) -> Value {
    let mut keys = properties(&game.fields().matchup);
    keys["name"] = text("Shown in the `matchup` column");
    keys["hero"] = text("A name or a glob; every hero if left out");
    keys["foe"] = json!({
        "description": "A monster, a hero or a glob; every monster if left out. A list is a pack",
        "type": ["string", "array"],
        "items": { "type": "string" },
        "minItems": 1,
        "maxItems": game.fields().max_foes,
    });
    keys["where"] = text("Comparisons of tags, such as: foe.tier == hero.level + 1");
    closed(keys)
}

fn unless_it_extends(schema: Value) -> Value {
    json!({ "if": { "not": { "required": ["extends"] } }, "then": schema })
}

fn properties(fields: &[Field]) -> Value {
    fields.iter().map(|each| (each.name.clone(), field(each))).collect()
}

/// Lists the required keys of a table and of the tables in it. They are kept apart from the shapes, since a value may
/// be inherited.
fn required(fields: &[Field]) -> Value {
    let names = fields
        .iter()
        .filter(|field| matches!(field.default, FieldDefault::Required))
        .map(|field| field.name.as_str());
    let inner = fields.iter().filter_map(|field| match &field.kind {
        Kind::Table { fields, .. } => Some((field.name.clone(), required(fields))),
        _ => None,
    });
    json!({ "required": names.collect::<Vec<_>>(), "properties": inner.collect::<Map<_, _>>() })
}

fn field(field: &Field) -> Value {
    let mut schema = kind(&field.kind);
    let left_out = match &field.default {
        FieldDefault::SameAs(other) => format!(". If left out: `{other}`"),
        FieldDefault::Absent(meaning) => format!(". If left out: {meaning}"),
        FieldDefault::Value(value) => {
            schema["default"] = json!(value);
            String::new()
        }
        FieldDefault::Required | FieldDefault::Empty => String::new(),
    };
    let assumed =
        if field.origin == Origin::Assumed { ". Assumed: no source gives it" } else { "" };
    schema["description"] =
        json!(format!("{} ({}){left_out}{assumed}", field.help, wording::kind(&field.kind)));
    schema
}

fn kind(of: &Kind) -> Value {
    match of {
        Kind::Number(bounds) => number(bounds),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": ["string", "number"] }),
        Kind::Dice => json!({ "anyOf": [number(&DiceExpression::NUMBER), { "type": "string" }] }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::List { item, min_len, max_len } => {
            let mut items = kind(item);
            // A list is replaced whole, so its tables inherit nothing.
            if let Kind::Table { fields, .. } = &**item {
                items["allOf"] = json!([required(fields)]);
            }
            json!({ "type": "array", "items": items, "minItems": min_len, "maxItems": max_len })
        }
        Kind::Table { fields, shorthand } => {
            let table = closed(properties(fields));
            match fields.iter().find(|field| Some(&field.name) == shorthand.as_ref()) {
                Some(bare) => json!({ "anyOf": [kind(&bare.kind), table] }),
                None => table,
            }
        }
        Kind::Map(item) => json!({ "type": "object", "additionalProperties": kind(item) }),
    }
}

fn number(bounds: &Number) -> Value {
    let numeric = if bounds.whole { "integer" } else { "number" };
    let [min, max] = [bounds.min, bounds.max].map(contract::Value::Number);
    let mut schema = json!({ "type": numeric, "minimum": min, "maximum": max });
    if matches!(bounds.unit, Unit::Share | Unit::Percent) {
        schema["type"] = json!([numeric, "string"]);
        schema["pattern"] = json!(PERCENTAGE);
    }
    schema
}
