//! A row between the roster's `defaults` below it and the scenario's table of its name above.

use super::heading;
use crate::engine::contract::{Field, Kind};
use crate::scenario::model::validate;
use crate::scenario::source::{Item, KeyPath, Node, Table, printable, quoted};

/// A warning for each cell that the table hides with a different value.
pub(super) fn hidden_cells(
    table: &Node,
    row: &Node,
    fields: &[Field],
    key_path: KeyPath<'_>,
    warnings: &mut Vec<String>,
) {
    for field in heading::with_common(fields) {
        if let (Some(over), Some(under)) = (table.get(&field.name), row.get(&field.name)) {
            compare(over, under, &field.kind, KeyPath::Key(&key_path, &field.name), warnings);
        }
    }
}

fn compare(
    over: &Node,
    under: &Node,
    kind: &Kind,
    key_path: KeyPath<'_>,
    warnings: &mut Vec<String>,
) {
    match (kind, over.as_table(), under.as_table()) {
        (Kind::Table { fields, .. }, Some(_), Some(_)) => {
            hidden_cells(over, under, fields, key_path, warnings);
        }
        (Kind::Map(item), Some(over), Some(under)) => {
            for (key, over) in over {
                if let Some(under) = under.get(key) {
                    compare(over, under, item, KeyPath::Key(&key_path, key), warnings);
                }
            }
        }
        _ => {
            let value = |node| validate::value(node, kind, key_path).ok();
            if let Some(address) = under.span.address().filter(|_| value(over) != value(under)) {
                warnings.push(printable(&format!(
                    "`{key_path}` is {} in the scenario, which hides {} in {address}; remove one of them",
                    over.summary(),
                    quoted(under.span.text()),
                )).into_owned());
            }
        }
    }
}

/// The part of `defaults` that `ancestor` does not write, if there is any.
pub(super) fn not_written_by(defaults: &Node, ancestor: &Node) -> Option<Node> {
    let (wanted, written) = (defaults.as_table()?, ancestor.as_table()?);
    let left = wanted.iter().filter_map(|(key, node)| {
        let left = written.get(key).map_or(Some(node.clone()), |it| not_written_by(node, it));
        Some((key.clone(), left?))
    });
    let left: Table = left.collect();
    (!left.is_empty()).then(|| Node { item: Item::Table(left.into()), ..defaults.clone() })
}
