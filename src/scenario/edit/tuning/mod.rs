//! `[tune]`: which values may change, within which bounds, and which move together.

mod domain;
mod entry;
mod variable;

use std::collections::HashMap;
use std::sync::Arc;

use super::Parameter;
use crate::scenario::model::Model;
use crate::scenario::source::{Node, Result, Table, join_key, quoted};
use entry::TuneEntry;

pub(crate) use domain::{Domain, Roundness};
pub(crate) use entry::VariableKind;
pub(crate) use variable::SearchVariable;

/// Holds the section's entries. Their paths are resolved later, since a change can move the values.
#[derive(Clone)]
pub(crate) struct Tuning(Arc<[TuneEntry]>);

impl Tuning {
    pub fn read(root: &Node) -> Result<Self> {
        let mut entries = Vec::new();
        let table = root.get("tune").map(|tree| tree.table("tune")).transpose()?;
        table
            .into_iter()
            .flatten()
            .try_for_each(|(path, node)| gather(path, node, &mut entries))?;
        Ok(Self(entries.into()))
    }

    /// Lists the variables of `[tune]` and then those of the arguments. A value that two entries
    /// match belongs to the later one.
    pub fn variables(
        &self,
        origin: &str,
        arguments: &[String],
        model: &Model,
    ) -> Result<Vec<SearchVariable>> {
        let arguments = arguments.iter().map(|text| TuneEntry::of_argument(origin, text));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let entries: Vec<&TuneEntry> = self.0.iter().chain(&arguments).collect();
        let matches =
            entries.iter().map(|entry| entry.matches(model)).collect::<Result<Vec<_>>>()?;
        let mut last_entry = HashMap::new();
        for (index, matches) in matches.iter().enumerate() {
            last_entry.extend(matches.iter().map(|linked| (linked[0].path.clone(), index)));
        }
        let (mut variables, mut taken) = (Vec::new(), HashMap::new());
        for (index, (entry, mut matches)) in entries.into_iter().zip(matches).enumerate() {
            matches.retain(|linked| last_entry[&linked[0].path] == index);
            for Parameter { path, .. } in matches.iter().flatten() {
                if let Some(other) = taken.insert(path.clone(), &entry.span) {
                    let error = entry.span.error(format!("{} would be set twice", quoted(path)));
                    return Err(error
                        .also(other, "it also moves with this")
                        .help("a value that `with` names cannot have bounds of its own"));
                }
            }
            if !entry.is_shared {
                for linked in matches {
                    variables.push(entry.own_variable(linked)?);
                }
            } else if !matches.is_empty() {
                variables.push(entry.shared_variable(matches)?);
            }
        }
        Ok(variables)
    }
}

/// TOML reads a path without quotes as tables within tables, which is undone here.
fn gather(path: &str, node: &Node, entries: &mut Vec<TuneEntry>) -> Result<()> {
    let is_nested = |table: &&Table| {
        !table.is_empty() && table.values().all(|inner| inner.as_table().is_some())
    };
    match node.as_table().filter(is_nested) {
        Some(table) => {
            table.iter().try_for_each(|(key, inner)| gather(&join_key(path, key), inner, entries))
        }
        None => TuneEntry::read(path, node).map(|entry| entries.push(entry)),
    }
}
