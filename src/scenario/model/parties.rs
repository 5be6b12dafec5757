//! `[parties]`: fighters who stand on one side together.

use std::sync::{Arc, LazyLock};

use super::entrants::Entrants;
use super::expansion::MAX_MEMBERS;
use super::groups::{GroupDef, Held};
use super::validate;
use crate::engine::contract::{Field, Kind, Number, Record};
use crate::scenario::source::{Item, KeyPath, Node, Result, Table};

const COUNT: Number = Number::whole(0.0, MAX_MEMBERS as f64);

/// This declares `members` as a table of counts, which is how paths see a list too.
pub(crate) static FIELDS: LazyLock<[Field; 1]> = LazyLock::new(|| {
    let help = "Its fighters and parties, as a list of names or a table of counts";
    [Field::new("members", Kind::Map(Box::new(COUNT.into())), help)]
});

pub(crate) static NAMES: LazyLock<Kind> = LazyLock::new(|| Kind::list(Kind::Text, 0, usize::MAX));

/// Reads a party's values, and finds the entrants that it names.
pub(super) fn read(party: &GroupDef, entrants: Entrants<'_>) -> Result<(Record, Vec<Held>)> {
    let key_path = party.key_path();
    let example = r#"members = ["knight", "mage"], or members = { goblin = 3 }"#;
    let members = party.contents("members", example)?;
    let key_path = KeyPath::Key(&key_path, "members");
    let mut holds = Vec::new();
    let value = match &members.item {
        Item::List(names) => {
            for (index, node) in names.iter().enumerate() {
                let entrant = entrants
                    .find_member(node.text(KeyPath::Index(&key_path, index))?, &node.span)?;
                holds.push(Held { entrant, count: 1, span: node.span.clone() });
            }
            // As counts, the members can be compared one by one with those of another scenario.
            match as_counts(members) {
                Some(counts) if holds.len() <= MAX_MEMBERS => {
                    validate::value(&counts, &FIELDS[0].kind, key_path)?
                }
                _ => validate::value(members, &NAMES, key_path)?,
            }
        }
        Item::Table(counts) => {
            let value = validate::value(members, &FIELDS[0].kind, key_path)?;
            for (name, node) in &**counts {
                let entrant = entrants.find_member(name, &node.key_span)?;
                let count = node.as_number().unwrap_or_default() as usize;
                holds.push(Held { entrant, count, span: node.span.clone() });
            }
            value
        }
        _ => {
            return Err(members
                .mismatch(key_path, "a list or a table")
                .help(format!("write {example}")));
        }
    };
    Ok((Record::of("members", value), holds))
}

/// Gives the table of counts that says the same as a list of names. There is none if another name stands between two
/// that are alike.
pub(crate) fn as_counts(names: &Node) -> Option<Node> {
    let mut counts = Table::default();
    for run in names.as_list()?.chunk_by(|a, b| a.as_text() == b.as_text()) {
        let count = Node::new(Item::Integer(run.len() as i128), run[0].span.clone());
        if counts.insert(run[0].as_text()?.into(), count).is_some() {
            return None;
        }
    }
    Some(Node { item: Item::Table(Arc::new(counts)), ..names.clone() })
}
