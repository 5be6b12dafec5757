//! `[rosters]`: fighters from spreadsheets and JSON files, one a row.
//!
//! A file becomes a sheet (`open`, `delimited`, `workbook`, `json`, `header`), its header a use for each column (`grid`,
//! `columns`, `heading`, `unmapped`), and each row a table (`rows`, `tables`, `value`, `numeral`). The tables join the
//! scenario's tree with their cells as their places, so all that follows treats them like any other fighter. Each step
//! gives its faults with their remedies (`fault`, `guess`), and `diagnosis` makes one message of them.

mod archive;
mod columns;
mod delimited;
mod diagnosis;
mod fault;
mod grid;
mod guess;
mod header;
mod heading;
mod json;
mod layout;
mod numeral;
mod ods;
mod open;
mod overrides;
mod rows;
mod spec;
mod tables;
#[cfg(test)]
mod tests;
mod unmapped;
mod value;
mod workbook;

pub(super) use delimited::cell_ranges;
pub(super) use layout::RosterLayout;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::model::{ROLES, composed, roles, section};
use super::source::{Item, Node, Result, ScenarioError, Table, in_column, quoted, wording};
use crate::engine::contract::{Field, FieldDefault, Fields};
use columns::RosterColumns;
use diagnosis::Trial;
use fault::Faults;
use grid::{Column, Grid};
use overrides::{PendingDefaults, table_mut, with_defaults};
use rows::{Row, Rows};
use spec::RosterSpec;
use tables::RowReader;

/// Adds the rosters' rows to the scenario's `heroes` and `monsters`.
pub(super) fn add_fighters(
    root: &mut Node,
    fields: &Fields,
    warnings: &mut Vec<String>,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<RosterLayout>> {
    let Some(rosters) = root.get("rosters").cloned() else { return Ok(Vec::new()) };
    let (mut pending, mut layouts) = (Vec::new(), Vec::new());
    for (key, entries) in rosters.table("rosters")? {
        let Some(role) = roles::of_section(key) else {
            let error = entries.key_span.error(format!("unknown key {} in `rosters`", quoted(key)));
            return Err(error.suggest(key, ROLES.map(section)));
        };
        let written = root.get(key).cloned().unwrap_or_else(Node::empty_table);
        let mut fighters = RoleFighters::of(written.table(key)?);
        for spec in RosterSpec::all(entries, role, roles::fields(fields, role))? {
            let roster = fighters.read(&spec).map_err(|faults| {
                diagnosis::message(&spec, faults, |spec| Ok(fighters.read(spec)?.trial))
            })?;
            if !files.contains(&roster.layout.sheet.path) {
                files.push(roster.layout.sheet.path.clone());
            }
            pending.extend(PendingDefaults::all(&roster.rows, &spec));
            warnings.extend(roster.warnings);
            layouts.push(roster.layout);
            fighters.rows.extend(roster.rows.iter().map(|(name, row)| (name.clone(), row.clone())));
        }
        let all = Node { item: Item::Table(fighters.finish().into()), ..written.clone() };
        table_mut(root).insert(key.clone(), all);
    }
    pending.iter().for_each(|row| row.take_defaults(root));
    Ok(layouts)
}

/// One role's fighters, as its rosters are read.
struct RoleFighters<'a> {
    written: &'a Table,
    /// These are the scenario's own tables by their composed names, as rows have them.
    tables: HashMap<String, &'a Node>,
    rows: Table,
}

struct Roster {
    rows: Table,
    warnings: Vec<String>,
    layout: RosterLayout,
    trial: Trial,
}

impl<'a> RoleFighters<'a> {
    fn of(written: &'a Table) -> Self {
        let tables = written.iter().map(|(name, table)| (composed(name).into(), table)).collect();
        Self { written, tables, rows: Table::default() }
    }

    /// Changes nothing, so that other entries for the same file can be tried.
    fn read(&self, spec: &RosterSpec<'_>) -> Result<Roster, Faults> {
        let mut warnings = Vec::new();
        let sheet = Arc::new(open::sheet(spec, &mut warnings)?);
        let grid = Grid::of(&sheet, spec.first_row)?;
        let columns = RosterColumns::of(&grid, spec)?;
        Faults::check(unmapped::lookalikes(&columns))?;
        let has_table = |name: &str| self.tables.contains_key(name);
        let Rows { fighters, mut faults, warnings: of_rows, skipped, .. } =
            Rows::of(&columns, &has_table);

        let filled: HashSet<u32> =
            fighters.iter().flat_map(|it| it.cells).map(|it| it.column).collect();
        let mut unused = columns.unused.clone();
        unused.retain(|column| !column.heading.is_empty() || filled.contains(&column.index));
        let reader = RowReader::new(&columns, &fighters, &self.tables);
        warnings.extend(unmapped::warning(&columns, &unused));
        warnings.extend(unmapped::doubts(&columns).into_iter().chain(of_rows));
        warnings
            .extend(delimited::swallowed_rows(&sheet).into_iter().chain(reader.percent_warnings()));

        let (mut rows, mut absent, mut renaming) = (Table::default(), HashSet::new(), None);
        for (row, table) in fighters.iter().zip(reader.read(&mut faults)) {
            let Some(table) = table else { continue };
            let fighter = self.completed(&row.name, table, spec, &mut warnings)?;
            let is_missing = |field: &&Field| {
                matches!(field.default, FieldDefault::Required)
                    && fighter.get(&field.name).or(fighter.get("extends")).is_none()
            };
            for field in spec.fields.iter().filter(is_missing) {
                match columns.used.iter().find(|column| column.target.is_in(&field.name)) {
                    Some(column) => {
                        let error = empty_cell(&columns, row, column.source, field);
                        faults.push(error.mended_by(reader.leaving_out(row, column, "")));
                    }
                    None if absent.insert(&field.name) => {
                        faults.push(unmapped::no_column(&columns, field))
                    }
                    None => {}
                }
            }
            let remedy = match (self.rows.get(&row.name), rows.get(&row.name)) {
                (Some(other), _) => {
                    (other, rows::skipping(&columns, columns.names[0], columns.text(row.name_cell)))
                }
                (_, Some(other)) => (
                    other,
                    renaming.get_or_insert_with(|| longer_names(&columns, &fighters)).clone(),
                ),
                (None, None) => {
                    rows.insert(row.name.clone(), fighter);
                    continue;
                }
            };
            faults.push(name_used_twice(&columns, row, remedy.0).mended_by(remedy.1));
        }
        faults.sort_by_cached_key(|fault| fault.error.line());
        Faults::check(faults)?;
        let tidying = unmapped::sorted(&columns, &unused, false);
        let trial = Trial { fighters: rows.len(), skipped_rows: skipped, tidying };
        Ok(Roster {
            rows,
            warnings,
            layout: RosterLayout::of(&sheet, &columns, reader.convention),
            trial,
        })
    }

    /// Lays the scenario's table of a row's name over it, and the roster's defaults under it.
    fn completed(
        &self,
        name: &str,
        mut row: Node,
        spec: &RosterSpec<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Node> {
        if let Some(table) = self.tables.get(name) {
            let key_path = roles::key_path(spec.role, name);
            table.table(key_path)?;
            overrides::hidden_cells(table, &row, spec.fields, key_path, warnings);
            row = Node { item: table.over(&row).item, ..row };
        }
        Ok(spec.defaults.into_iter().fold(row, |row, defaults| with_defaults(row, name, defaults)))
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

fn empty_cell(
    columns: &RosterColumns<'_>,
    row: &Row<'_>,
    column: &Column<'_>,
    field: &Field,
) -> ScenarioError {
    let address = columns.grid.sheet.address(row.name_cell.row, column.index);
    let problem = format!("{} needs `{}`, but {address} is empty", quoted(&row.name), field.name);
    let remedy =
        format!("fill it in with {}, or leave the row out with `skip`", wording::kind(&field.kind));
    columns.grid.error(row.name_cell, problem).help(remedy)
}

fn name_used_twice(columns: &RosterColumns<'_>, row: &Row<'_>, other: &Node) -> ScenarioError {
    let error = columns.grid.error(row.name_cell, format!("{} names two rows", quoted(&row.name)));
    let remedy = "rename or delete one, or list a second column in `name`; names are unique across heroes and monsters";
    error.also(&other.key_span, "the other").help(remedy)
}

/// Adds to `name` the column that tells the most rows apart. Words come before numbers, and a field's column is no
/// part of a name.
fn longer_names(columns: &RosterColumns<'_>, rows: &[Row<'_>]) -> Value {
    let distinct = |index: u32| {
        let texts = rows
            .iter()
            .map(|row| (&row.name, in_column(row.cells, index).map(|it| columns.text(it))));
        HashSet::<_>::from_iter(texts).len()
    };
    let is_label = |column: &&Column<'_>| {
        columns.used.iter().all(|it| it.source.index != column.index || it.target.is_in("tags"))
    };
    let merit = |column: &&Column<'_>| {
        let is_short_word = |text: &&str| {
            text.len() <= 30 && !text.contains(|it: char| it.is_numeric() || it == '.')
        };
        (distinct(column.index), columns.grid.sample(column).iter().all(is_short_word))
    };
    let best = columns.grid.columns.iter().rev().filter(is_label).max_by_key(merit);
    let best = best.filter(|column| distinct(column.index) > distinct(u32::MAX));
    let names = |best| {
        Vec::from_iter(
            columns.names.iter().copied().chain([best]).map(|it| columns.grid.name_of(it)),
        )
    };
    best.map_or(Value::Null, |best| json!({ "name": names(best) }))
}
