//! The values that a baseline was recorded with. They explain a drift, and never cause one.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::scenario::model::entry_keys::SELECTING_KEYS;
use crate::scenario::model::{MatchupEntry, Model, Owner, composed, rules};
use crate::scenario::source::wording::escape_controls;
use crate::scenario::source::{VERSION, join_key};

pub(super) type ValuesByPath = IndexMap<String, String>;

#[derive(Debug, Serialize)]
pub(crate) struct InputChange {
    pub path: String,
    pub before: Option<String>,
    pub now: Option<String>,
}

/// Puts text on one line, as a baseline holds it, so that git's line ends cannot change it.
pub(super) fn stored(text: &str) -> String {
    escape_controls(&composed(text), &[]).into()
}

/// Lists every resolved value. Defaults are among them, so that a changed default shows.
pub(super) fn of(model: &Model) -> ValuesByPath {
    let mut inputs = ValuesByPath::new();
    let mut add = |path: &str, value| add_leaves(&mut inputs, path, &value);
    add("rules", json!(rules::fingerprint(&*model.game)));
    add("variables", json!(*model.curves.variables.values));
    for (index, item) in model.curves.items.all.iter().enumerate() {
        add(&model.path_to(Owner::Item(index)), item.tree.to_json());
    }
    add("constants", json!(*model.constants.values));
    for (index, fighter) in model.fighters.iter().enumerate() {
        let path = model.path_to(Owner::Fighter(index));
        add(&path, fighter.to_json());
        let gear =
            fighter.sources.gear().iter().map(|&item| json!(model.curves.items.all[item].name));
        add(&join_key(&path, "gear"), gear.collect());
    }
    for (index, group) in model.groups.iter().enumerate() {
        let path = model.path_to(Owner::Group(index));
        add(&path, json!(*group.values));
        add(&join_key(&path, "tags"), json!(group.tags));
    }
    // A setting stands between the fighters and the entries, so that git can merge a branch's additions to each.
    add("max_rounds", json!(model.settings.max_rounds));
    add("matchups", model.matchups.entries.iter().map(MatchupEntry::to_json).collect());
    add("metrics", model.own_metrics.texts().collect());
    add("fights", json!(model.settings.fights));
    add("seed", json!(model.settings.seed));
    add("version", json!(VERSION));
    with_entries_labelled(inputs)
}

fn add_leaves(inputs: &mut ValuesByPath, path: &str, value: &Value) {
    let text = match value {
        Value::Object(table) => {
            return table.iter().for_each(|(key, it)| add_leaves(inputs, &join_key(path, key), it));
        }
        Value::Array(items) => {
            let items = items.iter().enumerate();
            return items.for_each(|(at, item)| add_leaves(inputs, &format!("{path}[{at}]"), item));
        }
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or(0.0).to_string(),
        other => other.to_string(),
    };
    inputs.insert(stored(path), stored(&text));
}

/// Turns `matchups[3].distance` into `matchups[knight, ogre].distance`, so that a new entry renumbers no other.
pub(super) fn with_entries_labelled(inputs: ValuesByPath) -> ValuesByPath {
    let mut labels: HashMap<usize, Vec<String>> = HashMap::new();
    for (path, value) in &inputs {
        if let Some((entry, key)) = numbered_entry(path)
            && SELECTING_KEYS.contains(&key.split_once('[').map_or(key, |(list, _)| list))
        {
            labels.entry(entry).or_default().push(value.clone());
        }
    }
    let labelled = |(path, value): (String, String)| {
        let Some((entry, key)) = numbered_entry(&path) else { return (path, value) };
        let label = labels.get(&entry).map_or("all".into(), |parts| parts.join(", "));
        (format!("matchups[{label}].{key}"), value)
    };
    inputs.into_iter().map(labelled).collect()
}

/// Gives the path that an entry's inputs start with, such as `matchups[knight, ogre]`.
pub(super) fn entry_path(entry: &MatchupEntry) -> String {
    let mut inputs = ValuesByPath::new();
    add_leaves(&mut inputs, "matchups[0]", &entry.to_json());
    // An empty entry has no inputs, but goes by the same label as any that selects nothing.
    inputs.insert("matchups[0].".into(), String::new());
    let first = with_entries_labelled(inputs).into_keys().next().unwrap_or_default();
    format!("{}]", first.split("].").next().unwrap_or_default())
}

fn numbered_entry(path: &str) -> Option<(usize, &str)> {
    let (entry, key) = path.strip_prefix("matchups[")?.split_once("].")?;
    Some((entry.parse().ok()?, key))
}

pub(super) fn changes(before: &ValuesByPath, now: &ValuesByPath) -> Vec<InputChange> {
    let paths = now.keys().chain(before.keys().filter(|path| !now.contains_key(*path)));
    let change = |path: &String| {
        let [before, now] = [before, now].map(|inputs| inputs.get(path).cloned());
        (before != now).then(|| InputChange { path: path.clone(), before, now })
    };
    let mut changes: Vec<_> = paths.filter_map(change).collect();
    changes.sort_by_key(|change| change.before.is_none() || change.now.is_none());
    changes
}
