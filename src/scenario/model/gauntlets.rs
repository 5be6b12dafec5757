//! `[gauntlets]`: foes who are met one after another.

use std::sync::LazyLock;

use super::entrants::Entrants;
use super::expansion::MAX_MEMBERS;
use super::groups::{GroupDef, Held};
use super::{parties, validate};
use crate::engine::contract::{Attempt, Field, Kind, Number, Record, Value};
use crate::scenario::source::{Item, KeyPath, Node, Result, wording};

pub(crate) const WEIGHT: Number = Number::real(0.0, 1e9);

const EXAMPLE: &str = r#"stages = ["rats", { one_of = { spiders = 3, imps = 1 } }, "dragon"]"#;

pub(crate) static ONE_OF: LazyLock<Field> = LazyLock::new(|| {
    let help = "Fighters and parties with their weights; each time, one is drawn";
    Field::new("one_of", Kind::Map(Box::new(WEIGHT.into())), help)
});

/// This declares each stage as a table, since a path leads into no other stage.
pub(crate) static FIELDS: LazyLock<[Field; 1]> = LazyLock::new(|| {
    let stage = Kind::Table { fields: vec![ONE_OF.clone()], shorthand: None };
    let help = "In order: each a name, a list of names that fight together, or a `one_of`";
    [Field::new("stages", Kind::list(stage, 1, Attempt::MAX_STAGES), help)]
});

/// Reads a gauntlet's values, and finds the entrants that it names.
pub(super) fn read(gauntlet: &GroupDef, entrants: Entrants<'_>) -> Result<(Record, Vec<Held>)> {
    let (stages, table) = (gauntlet.contents("stages", EXAMPLE)?, gauntlet.key_path());
    let key_path = KeyPath::Key(&table, "stages");
    let Some(stages) = stages.as_list() else {
        return Err(stages.mismatch(key_path, "a list").help(format!("write {EXAMPLE}")));
    };
    let (mut values, mut holds) = (Vec::new(), Vec::new());
    for (index, stage) in stages.iter().enumerate() {
        let (key_path, first) = (KeyPath::Index(&key_path, index), holds.len());
        values.push(read_stage(stage, key_path, entrants, &mut holds)?);
        holds[first].count = 1;
    }
    Ok((Record::of("stages", Value::List(values)), holds))
}

/// Adds the entrants that a stage names, which are at least one.
fn read_stage(
    stage: &Node,
    key_path: KeyPath<'_>,
    entrants: Entrants<'_>,
    holds: &mut Vec<Held>,
) -> Result<Value> {
    let mut hold =
        |entrant, node: &Node| holds.push(Held { entrant, count: 0, span: node.span.clone() });
    match &stage.item {
        Item::Text(name) => {
            hold(entrants.find(name, &stage.span)?, stage);
            Ok(Value::Text(name.to_string()))
        }
        Item::List(names) if (1..=MAX_MEMBERS).contains(&names.len()) => {
            for (index, node) in names.iter().enumerate() {
                let name = node.text(KeyPath::Index(&key_path, index))?;
                hold(entrants.find_member(name, &node.span)?, node);
            }
            validate::value(stage, &parties::NAMES, key_path)
        }
        Item::Table(_) => {
            let (choices, weights) = read_choices(stage, key_path)?;
            for (name, node) in choices.table(key_path)? {
                hold(entrants.find_member(name, &node.key_span)?, node);
            }
            Ok(Value::Table(Record::of(&ONE_OF.name, weights)))
        }
        _ => {
            let names = wording::length(1, MAX_MEMBERS);
            Err(stage.mismatch(key_path, format!("a name, a list of {names} names, or a `one_of`")))
        }
    }
}

/// Gives a stage's `one_of` as a table of weights, both as it was written and validated. A list has equal weights.
fn read_choices(stage: &Node, key_path: KeyPath<'_>) -> Result<(Node, Value)> {
    let remedy =
        "a stage is a name in quotes, a list of names, or { one_of = { rat = 3, imp = 1 } }";
    validate::record(stage, &[], &["one_of"], key_path).map_err(|error| error.help(remedy))?;
    let Some(written) = stage.get("one_of") else {
        return Err(stage.span.error(format!("`{key_path}` needs `one_of`")).help(remedy));
    };
    let key_path = KeyPath::Key(&key_path, "one_of");
    let choices = parties::as_counts(written).unwrap_or_else(|| written.clone());
    let weights = validate::value(&choices, &ONE_OF.kind, key_path)?;
    let nodes = || choices.as_table().into_iter().flat_map(|table| table.values());
    if nodes().all(|weight| weight.as_number() == Some(0.0)) {
        // An argument is the likelier cause, since the file was valid without it.
        let place = nodes().find(|weight| weight.span.is_argument()).unwrap_or(written);
        let error =
            place.span.error(format!("`{key_path}` has no weight above 0, so no foe can be drawn"));
        return Err(error.help("give at least one name a weight above 0, or remove the stage"));
    }
    Ok((choices, weights))
}
