//! A row between the roster's `defaults` below it and the scenario's table of its name above.

use std::sync::Arc;

use super::heading;
use super::spec::RosterSpec;
use crate::engine::contract::{Field, Kind, Role};
use crate::scenario::model::{ROLES, composed, section, validate};
use crate::scenario::source::{Item, KeyPath, MAX_DEPTH, Member, Node, Table, printable, quoted};

/// Tells whether a table gives this value, or replaces the list or the bare word that holds it.
pub(super) fn hides(table: &Node, members: &[Member]) -> bool {
    match (table.as_table(), members) {
        (Some(_), [first, rest @ ..]) => first.of(table).is_some_and(|inner| hides(inner, rest)),
        (inner, _) => inner.is_none(),
    }
}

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
fn not_written_by(defaults: &Node, ancestor: &Node) -> Option<Node> {
    let (wanted, written) = (defaults.as_table()?, ancestor.as_table()?);
    let left = wanted.iter().filter_map(|(key, node)| {
        let left = written.get(key).map_or(Some(node.clone()), |it| not_written_by(node, it));
        Some((key.clone(), left?))
    });
    let left: Table = left.collect();
    (!left.is_empty()).then(|| Node { item: Item::Table(left.into()), ..defaults.clone() })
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
            table_mut(&mut fighter).remove("extends");
        }
    }
    fighter
}

/// A row that extends a fighter from outside its roster.
pub(super) struct PendingDefaults {
    role: Role,
    name: String,
    defaults: Node,
}

impl PendingDefaults {
    /// A parent in the same roster hands the defaults down, so its children need not wait for them.
    pub fn all(rows: &Table, spec: &RosterSpec<'_>) -> Vec<Self> {
        let waiting = rows.iter().filter_map(|(name, row)| {
            let defaults = spec.defaults.filter(|_| row.get("extends").is_some())?;
            let has_parent_here = parent(row).is_some_and(|it| rows.contains_key(&composed(it)));
            (!has_parent_here).then(|| Self {
                role: spec.role,
                name: name.clone(),
                defaults: defaults.clone(),
            })
        });
        waiting.collect()
    }

    /// Gives it those of its roster's defaults that no ancestor has a value for.
    pub fn take_defaults(&self, root: &mut Node) {
        let named = |name: &str| {
            let in_role = |role| {
                let all = root.get(section(role))?;
                all.get(name).or_else(|| all.get(&composed(name)))
            };
            ROLES.into_iter().find_map(in_role)
        };
        let line = std::iter::successors(named(&self.name), |fighter| named(parent(fighter)?));
        let left = line
            .take(MAX_DEPTH + 1)
            .try_fold(self.defaults.clone(), |left, ancestor| not_written_by(&left, ancestor));
        let all = table_mut(root).get_mut(section(self.role));
        if let Some((left, all)) = left.zip(all)
            && let Some(fighter) = table_mut(all).get_mut(&self.name)
        {
            *fighter = fighter.over(&left);
        }
    }
}
