//! Variants: named sets of changes, which together are one axis of a sweep.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::Value;

use super::axis::quoted_path;
use crate::engine::contract::Kind;
use crate::scenario::edit::ValuePath;
use crate::scenario::edit::change::{Change, Operation};
use crate::scenario::edit::locate::{Located, locate};
use crate::scenario::model::{Model, Owner, parties};
use crate::scenario::roster::variants::{self, VARIANT};
use crate::scenario::source::{Item, Node, Result, Span};

pub(super) struct Variants {
    /// There is at least one. Its changes are made in order.
    pub changes: IndexMap<String, Vec<Change>>,
    /// It has each path once.
    pub paths: IndexMap<String, ValuePath>,
    pub changes_tags: bool,
    tree: Node,
}

impl Variants {
    pub fn of_file(
        path: &Path,
        named_at: &Span,
        model: &Model,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let kind_of = |heading: &str, span: &Span| {
            let first = &locate(model, &ValuePath::whole(heading, span)?)?[0];
            Ok(match (first.owner, first.kind) {
                // A list of names stands for a group's table of counts.
                (Owner::Group(_), Kind::Map(_)) => parties::NAMES.clone(),
                (_, kind) => kind.clone(),
            })
        };
        Self::read(&variants::read(path, named_at, kind_of, warnings)?, model)
    }

    /// Reads a table with a table for each variant, whose keys are paths.
    pub fn read(tree: &Node, model: &Model) -> Result<Self> {
        let (mut changes, mut paths) = (IndexMap::new(), IndexMap::<_, ValuePath>::new());
        let mut changes_tags = false;
        for (name, variant) in tree.table(VARIANT)? {
            let mut own = Vec::new();
            for (key, value) in variant.table(name)? {
                let path = quoted_path(key, value)?;
                if !paths.contains_key(key) {
                    changes_tags |= locate(model, &path)?.iter().any(Located::is_tag);
                    paths.insert(key.clone(), path.clone());
                }
                own.push(change(path, value));
            }
            changes.insert(name.clone(), own);
        }
        if changes.is_empty() {
            let error = tree.span.error("there are no variants");
            return Err(error.help("add one, with its name and the values that it changes"));
        }
        Ok(Self { changes, paths, changes_tags, tree: tree.clone() })
    }

    pub fn name(&self, index: usize) -> &str {
        self.changes.get_index(index).expect("it is a point of the sweep").0
    }

    pub fn to_json(&self) -> Value {
        self.tree.to_json()
    }
}

/// A text such as `*=1.5` adjusts the value, and anything else replaces it.
fn change(path: ValuePath, value: &Node) -> Change {
    let adjustment = |operation: &Operation| {
        Some((*operation, value.as_text()?.strip_prefix(operation.sign())?.trim()))
    };
    let Some((operation, amount)) = Operation::ADJUSTMENTS.iter().find_map(adjustment) else {
        return Change { path, operation: Operation::Replace, operand: value.clone() };
    };
    let item = Item::number(amount).unwrap_or_else(|| Item::Text(amount.into()));
    Change { path, operation, operand: Node { item, ..value.clone() } }
}
