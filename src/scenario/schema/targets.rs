//! The schemas of `[[targets]]` and `[tolerances]`. A game's own metrics depend on its fighters, so any other key is
//! allowed whose value has the right shape.

use serde_json::{Map, Value, json};

use super::parts::{PERCENTAGE, closed, text};
use crate::metrics::{Metric, Scale};

pub(super) fn targets_schema() -> Value {
    let mut target = by_metric(|scale| {
        closed(json!({
            "min": amount("The lowest value that passes", scale),
            "max": amount("The highest value that passes", scale),
            "spread": amount("The most by which the best may exceed the worst", scale),
        }))
    });
    let texts = |description| json!({ "description": description, "type": ["string", "array"], "items": { "type": "string" } });
    let keys = &mut target["properties"];
    keys["name"] = text("What reports call this target");
    keys["matchups"] = texts("Names or globs of [[matchups]] entries");
    keys["hero"] = text("A name or a glob");
    keys["foe"] = texts("A name or a glob. A list is a pack");
    keys["where"] = text("Comparisons of tags, such as: foe.tier == hero.level + 1");
    keys["mean_by"] = texts("Judge the mean of each group: hero, foe, matchup, hero.TAG, foe.TAG");
    json!({ "description": "What the design intends; all that match apply", "type": "array", "items": target })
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

fn by_metric(shape: fn(Option<Scale>) -> Value) -> Value {
    let common = Metric::all(Vec::new()).into_iter().filter(Metric::is_targetable);
    let common: Map<_, _> = common.map(|metric| (metric.name, shape(Some(metric.scale)))).collect();
    let family = json!({ "type": "object", "additionalProperties": shape(None) });
    json!({ "type": "object", "properties": common, "additionalProperties": { "anyOf": [shape(None), family] } })
}

fn amount(description: &str, scale: Option<Scale>) -> Value {
    let mut schema = json!({ "description": description, "type": "number" });
    if matches!(scale, None | Some(Scale::Share)) {
        schema["type"] = json!(["number", "string"]);
        schema["pattern"] = json!(PERCENTAGE);
    }
    if scale == Some(Scale::Share) {
        (schema["minimum"], schema["maximum"]) = (json!(0), json!(1));
    }
    schema
}
