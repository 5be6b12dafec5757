//! The schemas of the sections that are the same in every game.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::metrics::{Metric, Scale};
use crate::scenario::model::tag;

pub(super) const PERCENTAGE: &str =
    r"^\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\s*%\s*$";

pub(super) const FORMULA: &str = r"^\s*=";

pub(super) const WHERE_HELP: &str = "Comparisons of tags, such as: foe.tier == hero.level + 1";

/// Describes a value of one JSON type, or of any in a list.
pub(super) fn typed(description: &str, types: impl Serialize) -> Value {
    json!({ "description": description, "type": types })
}

pub(super) fn text(description: &str) -> Value {
    typed(description, "string")
}

/// Describes a table whose keys are the designer's own names.
pub(super) fn table_of(description: &str, member: Value) -> Value {
    json!({ "description": description, "type": "object", "additionalProperties": member })
}

pub(super) fn texts(description: &str) -> Value {
    json!({ "description": description, "type": ["string", "array"], "items": { "type": "string" } })
}

pub(super) fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

pub(super) fn tags_schema() -> Value {
    table_of(&tag::FIELD.help, json!({ "type": ["string", "number"] }))
}

pub(super) fn metrics_schema() -> Value {
    let mut formula = text("A formula, such as: = hero.xp_needed / xp_per_hour");
    formula["pattern"] = json!(FORMULA);
    table_of("Metrics of your own, from other metrics, numeric tags and variables", formula)
}

pub(super) fn targets_schema() -> Value {
    let mut target = by_metric(|scale| {
        closed(json!({
            "min": amount("The lowest value that passes", scale),
            "max": amount("The highest value that passes", scale),
            "spread": amount("The most by which the best may exceed the worst", scale),
            "ratio": { "description": "The most that the best may be, as a multiple of the worst", "type": "number", "minimum": 1 },
            "step": step_schema(),
        }))
    });
    let keys = &mut target["properties"];
    keys["name"] = text("What reports call this target");
    keys["matchups"] = texts("Names or globs of [[matchups]] entries");
    keys["hero"] = texts("A name, a glob or a list");
    keys["foe"] = texts("A name, a glob or a list");
    keys["where"] = text(WHERE_HELP);
    keys["mean_by"] = texts("Judge the mean of each group: hero, foe, matchup, hero.TAG, foe.TAG");
    keys["min_by"] = texts("Judge the lowest of each group, with the columns of mean_by");
    keys["max_by"] = texts("Judge the highest of each group, with the columns of mean_by");
    keys["within"] = texts("Judge apart for each value of these columns, such as hero.level");
    json!({ "description": "What the design intends; all that match apply", "type": "array", "items": target })
}

fn step_schema() -> Value {
    let factor =
        |description| json!({ "description": description, "type": "number", "minimum": 0 });
    let mut step = closed(json!({
        "min": factor("The least that a group may be, as a multiple of the one before"),
        "max": factor("The most that a group may be, as a multiple of the one before"),
    }));
    step["description"] = json!("Each group over the one before, in the order of its tag");
    step["minProperties"] = json!(1);
    step
}

pub(super) fn tolerances_schema() -> Value {
    let mut schema = by_metric(|scale| {
        closed(json!({
            "absolute": amount("In the metric's own unit", scale),
            "relative": amount("As a share of the baseline's value", Some(Scale::Share)),
        }))
    });
    schema["description"] = json!("How far a metric may drift from the baseline");
    schema
}

/// A game's own metrics depend on its fighters, so any other key is allowed whose value has the right shape.
fn by_metric(shape: fn(Option<Scale>) -> Value) -> Value {
    let common = Metric::all(Vec::new()).into_iter().filter(Metric::is_targetable);
    let common: Map<_, _> = common.map(|metric| (metric.name, shape(Some(metric.scale)))).collect();
    let family = json!({ "type": "object", "additionalProperties": shape(None) });
    json!({ "type": "object", "properties": common, "additionalProperties": { "anyOf": [shape(None), family] } })
}

fn amount(description: &str, scale: Option<Scale>) -> Value {
    let mut schema = typed(description, "number");
    if matches!(scale, None | Some(Scale::Share)) {
        schema["type"] = json!(["number", "string"]);
        schema["pattern"] = json!(PERCENTAGE);
    }
    if scale == Some(Scale::Share) {
        (schema["minimum"], schema["maximum"]) = (json!(0), json!(1));
    }
    schema
}

pub(super) fn variables_schema() -> Value {
    let number =
        json!({ "type": ["number", "string"], "pattern": format!("{PERCENTAGE}|{FORMULA}") });
    table_of("Your own numbers, which formulas read and `tune` can change", number)
}

pub(super) fn each_schema() -> Value {
    let number = |help| typed(help, "number");
    let range = closed(json!({
        "from": number("The first value"),
        "to": number("The last value, if a step lands on it"),
        "step": number("From one value to the next; 1 if left out"),
    }));
    let list = json!({ "type": "array", "items": { "type": ["string", "number"] }, "minItems": 1 });
    let values = json!({ "anyOf": [range, list] });
    table_of("Tags and their values; a fighter is made for each combination", values)
}

pub(super) fn sweep_schema() -> Value {
    let number = |help| typed(help, ["number", "string"]);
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
    let with_help = "Other paths that move together with this one, each with as many values";
    keys["with"] = table_of(with_help, series(keys.clone()));
    let variant_help =
        "A table for each variant, with a value or a change such as \"*=1.5\" for each path";
    json!({
        "description": "Paths in quotes, each with its values; `run` plays every combination",
        "type": "object",
        "properties": { "variant": table_of(variant_help, json!({ "type": "object" })) },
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
        "shared": typed("One value, factor or amount serves all that the path matches", "boolean"),
        "with": { "description": "Other fields of the same fighter that move with it", "type": "array", "items": { "type": "string" } },
    }));
    rule["oneOf"] = json!([{ "required": ["min", "max"] }, { "required": ["scale"] }, { "required": ["offset"] }]);
    table_of("What `tune` may change: bounds for each path, which goes in quotes", rule)
}

/// Describes each key of a roster's entry. The loader accepts these and no others.
pub(in crate::scenario) fn roster_keys() -> Value {
    let flag = |help| typed(help, "boolean");
    json!({
        "file": text("A CSV, TSV, JSON, xlsx, xlsb, xls or ods file, relative to this one"),
        "sheet": text("Which sheet of a workbook"),
        "rows": text("Where the fighters are in a JSON file, such as data.enemies"),
        "header": { "description": "The header's row, or false if there is none", "type": ["integer", "boolean"], "minimum": 1 },
        "first_row": { "description": "The first row that may be a fighter", "type": "integer", "minimum": 1 },
        "name": texts("The column of names, unless it is headed `name`; several are joined with a space"),
        "columns": typed("The heading of each field whose column has another name", "object"),
        "tags": texts("Columns to read as tags"),
        "ignore": texts("Columns to pass over in silence; globs work"),
        "skip": typed("For each heading, the cells whose rows are left out; globs work", "object"),
        "comments": flag("Whether a row that starts with `# ` or `//` is a comment"),
        "empty": typed("Texts that count as an empty cell", ["string", "number", "array"]),
        "leading_number": flag("Whether to read a cell such as `45 (6d10 + 12)` as its first number"),
        "round": flag("Whether to round a fraction in a whole field"),
        "defaults": typed("Values for empty cells and missing columns", "object"),
        "decimal": { "description": "The decimal mark, where the file leaves it in doubt", "enum": [".", ","] },
        "encoding": text("The encoding of a text file that is not Unicode, such as windows-1251"),
    })
}

pub(super) fn rosters_schema() -> Value {
    let entry = json!({ "anyOf": [roster_keys()["file"], closed(roster_keys())] });
    let entries = json!({ "anyOf": [entry, { "type": "array", "items": entry }] });
    let mut schema = closed(json!({ "heroes": entries, "monsters": entries, "items": entries }));
    schema["description"] = json!("Spreadsheets with more fighters or items, one a row");
    schema
}
