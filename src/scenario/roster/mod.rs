//! `[rosters]`: fighters from spreadsheets, one a row.
//!
//! A file becomes a sheet (`open`, `delimited`, `workbook`), its header a use for each column
//! (`columns`, `heading`, `unmapped`), and each row a table (`rows`, `tables`, `value`, `numeral`).
//! The tables join the scenario's tree with their cells as their places, so all that follows treats
//! them like any other fighter.

mod archive;
mod columns;
mod delimited;
mod heading;
mod numeral;
mod ods;
mod open;
mod overrides;
mod rows;
mod spec;
mod stretches;
mod tables;
#[cfg(test)]
mod tests;
mod unmapped;
mod value;
mod workbook;
mod xlsx;
mod xml;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::model::{ROLES, composed, roles, section};
use super::source::{Item, MAX_DEPTH, Node, Result, Table, quoted};
use crate::engine::contract::{FieldDefault, Fields, Role};
use columns::RosterColumns;
use rows::RosterRow;
use spec::RosterSpec;

/// Adds the rosters' rows to the scenario's `heroes` and `monsters`.
pub(super) fn add_fighters(
    root: &mut Node,
    fields: &Fields,
    warnings: &mut Vec<String>,
    files: &mut Vec<PathBuf>,
) -> Result<()> {
    let Some(rosters) = root.get("rosters").cloned() else { return Ok(()) };
    let mut pending = Vec::new();
    for (key, entries) in rosters.table("rosters")? {
        let Some(role) = roles::of_section(key) else {
            let error = entries.key_span.error(format!("unknown key {} in `rosters`", quoted(key)));
            return Err(error.suggest(key, ROLES.map(section)));
        };
        let written = root.get(key).cloned().unwrap_or_else(Node::empty_table);
        let mut fighters_of_role = RoleFighters::of(written.table(key)?, &mut pending);
        for spec in RosterSpec::all(entries, role, roles::fields(fields, role))? {
            let sheet = Arc::new(open::sheet(&spec, warnings)?);
            if !files.contains(&sheet.path) {
                files.push(sheet.path.clone());
            }
            let columns = RosterColumns::of(&sheet, &spec)?;
            unmapped::check_spelling(&columns)?;
            fighters_of_role.add(&columns, warnings)?;
        }
        let all = Node { item: Item::Table(fighters_of_role.finish().into()), ..written.clone() };
        table_mut(root).insert(key.clone(), all);
    }
    pending.iter().for_each(|row| row.take_defaults(root));
    Ok(())
}

fn table_mut(node: &mut Node) -> &mut Table {
    match &mut node.item {
        Item::Table(table) => Arc::make_mut(table),
        _ => unreachable!("the scenario and its fighters are known to be tables"),
    }
}

/// One role's fighters, as its rosters are read.
struct RoleFighters<'a> {
    written: &'a Table,
    /// The scenario's own tables by their composed names, as rows have them.
    tables: HashMap<String, &'a Node>,
    rows: Table,
    pending: &'a mut Vec<PendingDefaults>,
}

impl<'a> RoleFighters<'a> {
    fn of(written: &'a Table, pending: &'a mut Vec<PendingDefaults>) -> Self {
        let tables = written.iter().map(|(name, table)| (composed(name).into(), table)).collect();
        Self { written, tables, rows: Table::default(), pending }
    }

    fn add(&mut self, columns: &RosterColumns<'_>, warnings: &mut Vec<String>) -> Result<()> {
        let RosterSpec { role, fields, defaults, .. } = *columns.spec;
        let rows = rows::read(columns, &|name| self.tables.contains_key(name), warnings)?;
        let (first, mut extending) = (self.rows.len(), Vec::new());
        self.rows.reserve(rows.len());
        for RosterRow { name, name_cell, table: mut fighter } in rows {
            if let Some(table) = self.tables.get(&name) {
                let key_path = roles::key_path(role, &name);
                table.table(key_path)?;
                overrides::hidden_cells(table, &fighter, fields, key_path, warnings);
                fighter = Node { item: table.over(&fighter).item, ..fighter };
            }
            if let Some(defaults) = defaults {
                fighter = with_defaults(fighter, &name, defaults);
            }
            let mut required =
                fields.iter().filter(|it| matches!(it.default, FieldDefault::Required));
            if fighter.get("extends").is_some() {
                extending.extend(defaults.map(|_| name.clone()));
            } else if let Some(field) = required.find(|field| fighter.get(&field.name).is_none()) {
                return Err(unmapped::missing(columns, name_cell, field));
            }
            if let Some(other) = self.rows.insert(name, fighter) {
                return Err(columns
                    .error(name_cell, format!("{} names two rows", quoted(columns.text(name_cell))))
                    .also(&other.key_span, "the other")
                    .help("rename or delete one; names are unique across heroes and monsters"));
            }
        }
        let Some(defaults) = defaults else { return Ok(()) };
        for name in extending {
            // A parent in the same roster hands the defaults down.
            let parent = self.rows.get(&name).and_then(parent);
            let parent = parent.and_then(|name| self.rows.position(&composed(name)));
            if parent.is_none_or(|row| row < first) {
                self.pending.push(PendingDefaults { role, name, defaults: defaults.clone() });
            }
        }
        Ok(())
    }

    /// The scenario's own fighters and then the rows. A table that overrides a row moves nothing.
    fn finish(self) -> Table {
        let own = self.written.iter().filter(|(name, _)| !self.rows.contains_key(&composed(name)));
        if own.clone().next().is_none() {
            return self.rows;
        }
        own.chain(&self.rows).map(|(name, table)| (name.clone(), table.clone())).collect()
    }
}

fn parent(fighter: &Node) -> Option<&str> {
    fighter.get("extends")?.as_text()
}

/// A fighter that extends another gets the other's values before any default, so for now it gets
/// only a default `extends`.
fn with_defaults(mut fighter: Node, name: &str, defaults: &Node) -> Node {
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
struct PendingDefaults {
    role: Role,
    name: String,
    defaults: Node,
}

impl PendingDefaults {
    /// Gives it those of its roster's defaults that no ancestor has a value for.
    fn take_defaults(&self, root: &mut Node) {
        let named = |name: &str| {
            let in_role = |role| {
                let all = root.get(section(role))?;
                all.get(name).or_else(|| all.get(&composed(name)))
            };
            ROLES.into_iter().find_map(in_role)
        };
        let line = std::iter::successors(named(&self.name), |fighter| named(parent(fighter)?));
        let left = line.take(MAX_DEPTH + 1).try_fold(self.defaults.clone(), |left, ancestor| {
            overrides::not_written_by(&left, ancestor)
        });
        let all = table_mut(root).get_mut(section(self.role));
        if let Some((left, all)) = left.zip(all)
            && let Some(fighter) = table_mut(all).get_mut(&self.name)
        {
            *fighter = fighter.over(&left);
        }
    }
}
