//! A row between the roster's `defaults` below it and the scenario's table of its name above.

use std::sync::Arc;

use super::heading;
use crate::engine::contract::{Field, Kind};
use crate::scenario::model::{ROLES, composed, section, validate};
use crate::scenario::source::{Item, KeyPath, MAX_DEPTH, Member, Node, Table, quoted};

/// Tells whether a table gives this value, or replaces the list or the bare word that holds it.
pub(super) fn hides(table: &Node, members: &[Member]) -> bool {
    match (table.as_table(), members) {
        (Some(_), [first, rest @ ..]) => first.of(table).is_some_and(|inner| hides(inner, rest)),
        (inner, _) => inner.is_none(),
    }
}

/// A warning for each cell that the table hides with a different value.
pub(super) fn hidden(table: &Node, row: &Node, fields: &[Field], at: KeyPath<'_>) -> Vec<String> {
    let of_field = |field: &Field| compare(table, row, &field.name, &field.kind, at);
    heading::with_common(fields).flat_map(of_field).collect()
}

fn compare(table: &Node, row: &Node, key: &str, kind: &Kind, at: KeyPath<'_>) -> Vec<String> {
    let Some((over, under)) = table.get(key).zip(row.get(key)) else { return Vec::new() };
    let at = KeyPath::Key(&at, key);
    match (kind, over.as_table(), under.as_table()) {
        (Kind::Table { fields, .. }, Some(_), Some(_)) => hidden(over, under, fields, at),
        (Kind::Map(item), Some(table), Some(_)) => {
            table.keys().flat_map(|key| compare(over, under, key, item, at)).collect()
        }
        _ => {
            let value = |node| validate::value(node, kind, at).ok();
            let address = under.span.address().filter(|_| value(over) != value(under));
            let (new, old) = (over.summary(), quoted(under.span.text()));
            let hides = format!("`{at}` is {new} in the scenario, which hides {old}");
            Vec::from_iter(address.map(|it| format!("{hides} in {it}; remove one of them")))
        }
    }
}

/// The part of `defaults` that `ancestor` does not write, if there is any.
fn not_written_by(defaults: Node, ancestor: &Node) -> Option<Node> {
    let (wanted, written) = (defaults.as_table()?, ancestor.as_table()?);
    let left = wanted.iter().filter_map(|(key, node)| {
        let left =
            written.get(key).map_or(Some(node.clone()), |it| not_written_by(node.clone(), it));
        Some((key.clone(), left?))
    });
    let left: Table = left.collect();
    (!left.is_empty()).then(|| Node { item: Item::Table(left.into()), ..defaults })
}

pub(super) fn table_mut(node: &mut Node) -> &mut Table {
    match &mut node.item {
        Item::Table(table) => Arc::make_mut(table),
        _ => unreachable!("the scenario and its fighters are known to be tables"),
    }
}

fn parent(fighter: &Node) -> Option<&str> {
    fighter.get("extends")?.as_text()
}

/// A fighter that extends another gets the other's values before any default, so for now it gets
/// only a default `extends`.
pub(super) fn with_defaults(mut fighter: Node, name: &str, defaults: &Node) -> Node {
    match defaults.get("extends") {
        _ if fighter.get("extends").is_some() => {}
        Some(extends) if extends.as_text().map(composed).as_deref() != Some(name) => {
            table_mut(&mut fighter).insert("extends".into(), extends.clone());
        }
        _ => {
            fighter = fighter.over(defaults);
            table_mut(&mut fighter).shift_remove("extends");
        }
    }
    fighter
}

/// Lists the rows that extend a fighter from outside their roster. A parent within it hands the defaults down.
pub(super) fn awaiting_defaults(rows: &Table) -> impl Iterator<Item = &String> {
    let is_here = |name: &str| rows.contains_key(&*composed(name));
    let waits = move |row: &Node| parent(row).is_some_and(|name| !is_here(name));
    rows.iter().filter(move |(_, row)| waits(row)).map(|(name, _)| name)
}

/// Gives a row those of its roster's defaults that no ancestor has a value for.
pub(super) fn take_defaults(root: &mut Node, key: &str, name: &str, defaults: &Node) {
    let named = |name: &str| {
        let mut sections = ROLES.into_iter().filter_map(|role| root.get(section(role)));
        sections.find_map(|all| all.get(name).or_else(|| all.get(&composed(name))))
    };
    let line = std::iter::successors(named(name), |fighter| named(parent(fighter)?));
    let left = line.take(MAX_DEPTH + 1).try_fold(defaults.clone(), not_written_by);
    if let Some((left, all)) = left.zip(table_mut(root).get_mut(key))
        && let Some(fighter) = table_mut(all).get_mut(name)
    {
        *fighter = fighter.over(&left);
    }
}
