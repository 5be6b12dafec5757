//! The JSON Schema that editors complete and check scenarios with. It is of draft 7, which every TOML editor knows.
//!
//! Taplo, the usual language server, validates with all of a schema. But it completes nothing from a `then`, or from a
//! schema that has an `allOf`.

mod groups;
mod sections;

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::model::curves::{GEAR, is_free, item_fields};
use super::model::{ROLES, entry_keys, roles, settings, validate};
use super::source::{FORMAT, wording};
use crate::engine::contract::{
    self, DiceExpression, Field, FieldDefault, Game, Kind, Number, Origin, Unit,
};
pub(super) use sections::roster_keys;
use sections::{FORMULA, PERCENTAGE, WHERE_HELP, closed, tags_schema, text, typed};

/// This matches a count that is written as text, such as `"10M"`.
const COUNT: &str = r"^\s*[0-9_]+(\.[0-9_]*)?([eE]\+?[0-9]+|[kKmMbBgGtT])?\s*$";

/// Describes the scenarios of one game. Only the required keys depend on a condition, so an editor completes all keys.
/// `filters` names the options that filter the matchups by hero and by foe.
pub(crate) fn game_schema(game: &dyn Game, filters: [&str; 2]) -> Value {
    let mut rules = names_the_game(game);
    rules["description"] = json!("The game. Each game has a schema of its own");
    let mut schema = any_scenario(rules, filters);
    for (section, shape) in shapes(game) {
        merge(&mut schema["properties"][section], &shape);
    }
    schema["if"] = lacks("extends");
    schema["then"] = required_stats(game);
    schema["then"]["required"] = json!(["rules"]);
    schema
}

/// Describes the scenarios of all these built-in games. Each game's part applies when `rules` names that game.
pub(crate) fn combined_schema(games: &[Arc<dyn Game>], filters: [&str; 2]) -> Value {
    let names: Vec<&str> = games.iter().map(|game| game.name()).collect();
    let rules = json!({
        "description": "A built-in game, or the path of a rules file, relative to this one",
        "anyOf": [{ "enum": names }, rules_file()],
    });
    let by_game: Vec<Value> = games.iter().map(|game| when_named(&**game)).collect();
    let mut schema = any_scenario(rules, filters);
    schema["if"] = lacks("rules");
    schema["then"] = unless_it_extends(json!({ "required": ["rules"] }));
    schema["else"] = json!({ "allOf": by_game });
    schema
}

/// Describes what is the same in every game.
fn any_scenario(rules: Value, [hero, foe]: [&str; 2]) -> Value {
    let (names, conditions) = (sections::texts("Names or globs"), sections::texts("Conditions"));
    let filter =
        closed(json!({ "hero": names, "foe": names, "matchup": names, "where": conditions }));
    let mut properties = json!({
        "format": { "description": "The version of the scenario format", "type": "integer", "minimum": 1, "maximum": FORMAT },
        "version": text("The version of fightlab that saved this run"),
        "extends": text("Another scenario file, relative to this one, that this one builds on"),
        "title": text("The heading of the report"),
        "rules": rules,
        "constants": typed("What differs from the game's defaults", "object"),
        "variables": sections::variables_schema(),
        "items": typed("A table for each item, with the numbers that it adds", "object"),
        "heroes": typed("A table for each hero", "object"),
        "monsters": typed("A table for each monster", "object"),
        "parties": groups::parties_schema(),
        "gauntlets": groups::gauntlets_schema(),
        "rosters": sections::rosters_schema(),
        "matchups": typed("Who fights whom; without any, every hero fights every monster", "array"),
        "metrics": sections::metrics_schema(),
        "targets": sections::targets_schema(),
        "tolerances": sections::tolerances_schema(),
        "sweep": sections::sweep_schema(),
        "tune": sections::tune_schema(),
        "only": { "description": format!("The filters of a saved run, such as {hero} and {foe}"), "type": "array", "items": filter },
    });
    for setting in settings::FIELDS.iter() {
        let mut schema = field(setting);
        let is_count = matches!(setting.kind, Kind::Number(Number { whole: true, .. }));
        // Unlike other numbers, a top-level setting cannot be a formula.
        schema["pattern"] = json!(if is_count { COUNT } else { PERCENTAGE });
        properties[&setting.name] = schema;
    }
    properties["seed"]["maximum"] = json!(u64::MAX);

    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "fightlab scenario",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

fn names_the_game(game: &dyn Game) -> Value {
    // A path to a rules file can be spelt in many ways.
    if game.rules_text().is_some() { rules_file() } else { json!({ "enum": [game.name()] }) }
}

/// Describes the path of a rules file, or the table in which a run saves its text.
fn rules_file() -> Value {
    let keys = json!({ "file": text("The name of a rules file"), "text": text("Its text") });
    let mut schema = closed(keys);
    schema["type"] = json!(["string", "object"]);
    schema["pattern"] = json!(r"[./\\]");
    schema
}

fn when_named(game: &dyn Game) -> Value {
    let mut then = unless_it_extends(required_stats(game));
    then["properties"] = shapes(game).into_iter().collect();
    json!({ "if": { "properties": { "rules": names_the_game(game) } }, "then": then })
}

/// Describes the sections that depend on the game.
fn shapes(game: &dyn Game) -> Vec<(&'static str, Value)> {
    let fields = game.fields();
    let mut item = properties(&item_fields(fields));
    item["tags"] = tags_schema();
    let mut shapes = vec![
        ("items", json!({ "additionalProperties": closed(item) })),
        ("constants", closed(properties(&fields.constants))),
        ("matchups", json!({ "items": matchup(game) })),
    ];
    for role in ROLES {
        let mut keys = properties(roles::fields(fields, role));
        keys["extends"] = text("Another fighter, whose values this one starts from");
        keys["tags"] = tags_schema();
        for (key, schema) in [("gear", field(&GEAR)), ("each", sections::each_schema())] {
            if is_free(key, roles::fields(fields, role)) {
                keys[key] = schema;
            }
        }
        shapes.push((roles::section(role), json!({ "additionalProperties": closed(keys) })));
    }
    shapes
}

/// Lists what the fighters of a file without `extends` must have.
fn required_stats(game: &dyn Game) -> Value {
    let mut sections = json!({});
    for role in ROLES {
        let fighter = unless_it_extends(required(roles::fields(game.fields(), role)));
        sections[roles::section(role)] = json!({ "additionalProperties": fighter });
    }
    // A roster's row, or a fighter that `each` makes, may hold what a table of the same name lacks.
    let no_template = json!({ "additionalProperties": lacks("each") });
    let mut stands_alone = lacks("rosters");
    stands_alone["properties"] = json!({ "heroes": no_template, "monsters": no_template });
    json!({ "if": stands_alone, "then": { "properties": sections } })
}

fn matchup(game: &dyn Game) -> Value {
    let mut keys = properties(&entry_keys::fields(game));
    for key in entry_keys::OWN_SETTINGS {
        keys[key]["pattern"] = json!(format!("{COUNT}|{FORMULA}"));
    }
    let side = |about: &str, most: usize| {
        json!({
            "description": format!("A name or a glob; every {about} if left out. Those of a list fight together"),
            "type": ["string", "array"],
            "items": { "type": "string" },
            "minItems": 1,
            "maxItems": most,
        })
    };
    keys["name"] = text("Shown in the `matchup` column");
    keys["hero"] = side("hero", game.fields().sides.max_heroes);
    keys["foe"] = side("monster", game.fields().sides.max_foes);
    keys["where"] = text(WHERE_HELP);
    closed(keys)
}

fn unless_it_extends(schema: Value) -> Value {
    json!({ "if": lacks("extends"), "then": schema })
}

fn lacks(key: &str) -> Value {
    json!({ "not": { "required": [key] } })
}

/// Adds the keywords of `more` to a schema, at every depth.
fn merge(schema: &mut Value, more: &Value) {
    match more.as_object() {
        Some(keywords) if schema.is_object() => {
            keywords.iter().for_each(|(keyword, value)| merge(&mut schema[keyword], value));
        }
        _ => *schema = more.clone(),
    }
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
        Kind::Dice => {
            let Number { min, max, .. } = DiceExpression::NUMBER;
            let [min, max] = [min, max].map(contract::Value::Number);
            json!({ "type": ["integer", "string"], "minimum": min, "maximum": max })
        }
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::List { item, min_len, max_len } => {
            let mut items = kind(item);
            // A list is replaced whole, so its tables inherit nothing.
            if let Kind::Table { fields, .. } = &**item {
                merge(&mut items, &required(fields));
            }
            json!({ "type": "array", "items": items, "minItems": min_len, "maxItems": max_len })
        }
        Kind::Table { fields, .. } => {
            let table = closed(properties(fields));
            match validate::shorthand_field(of) {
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
    let takes_percentage = matches!(bounds.unit, Unit::Share | Unit::Percent);
    let pattern = if takes_percentage { format!("{PERCENTAGE}|{FORMULA}") } else { FORMULA.into() };
    json!({ "type": [numeric, "string"], "minimum": min, "maximum": max, "pattern": pattern })
}
