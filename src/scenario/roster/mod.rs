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
pub(super) mod variants;
mod workbook;

pub(super) use columns::RosterColumn;
pub(super) use delimited::cell_ranges;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::model::{composed, curves::roster_fields};
use super::source::{Item, KeyPath, Node, Result, Sheet, Table, printable, quoted};
use crate::engine::contract::{FieldDefault, Fields};
use columns::{OwnTables, RosterColumns};
use diagnosis::Trial;
use fault::{Fault, Faults};
use grid::{Column, Grid};
use overrides::{awaiting_defaults, table_mut, take_defaults, with_defaults};
use rows::{Row, Rows};
use spec::RosterSpec;
use tables::RowReader;

/// What a scenario remembers of a roster, so that new values can go back into its cells.
pub(super) struct RosterLayout {
    pub sheet: Arc<Sheet>,
    pub columns: Vec<RosterColumn>,
    /// These paths have a column by its heading, even if it is ignored.
    pub headed_paths: Vec<String>,
    pub defaults: Option<Node>,
    pub decimal_mark: char,
    pub is_mark_stated: bool,
}

/// Adds the rosters' rows to the scenario's `heroes`, `monsters` and `items`.
pub(super) fn add_fighters(
    root: &mut Node,
    fields: &Fields,
    warnings: &mut Vec<String>,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<RosterLayout>> {
    let Some(rosters) = root.get("rosters").cloned() else { return Ok(Vec::new()) };
    let (mut pending, mut layouts) = (Vec::new(), Vec::new());
    for (key, entries) in rosters.table("rosters")? {
        let Some(fields) = roster_fields(key, fields, root) else {
            let error = entries.key_span.error(format!("unknown key {} in `rosters`", quoted(key)));
            return Err(error.suggest(key, ["heroes", "monsters", "items"]));
        };
        let written = root.get(key).cloned().unwrap_or_else(Node::empty_table);
        let own = written.table(key)?;
        let tables = own.iter().map(|(name, table)| (composed(name).into(), table)).collect();
        let mut rows = Table::default();
        for spec in RosterSpec::all(entries, key, &fields)? {
            let trial = |spec: &RosterSpec<'_>| Ok(read(spec, &tables, &rows)?.trial);
            let roster = read(&spec, &tables, &rows)
                .map_err(|faults| diagnosis::message(&spec, faults, trial))?;
            if !files.contains(&roster.layout.sheet.path) {
                files.push(roster.layout.sheet.path.clone());
            }
            if let Some(defaults) = spec.defaults {
                let names = awaiting_defaults(&roster.rows);
                pending.extend(names.map(|name| (key, name.clone(), defaults.clone())));
            }
            warnings.extend(roster.warnings);
            layouts.push(roster.layout);
            rows.extend(roster.rows.iter().map(|(name, row)| (name.clone(), row.clone())));
        }
        // The scenario's own fighters come first, but a table that overrides a row moves nothing.
        let own = own.iter().filter(|(name, _)| !rows.contains_key(&*composed(name)));
        let mut all: Table = own.map(|(name, table)| (name.clone(), table.clone())).collect();
        all.append(&mut rows);
        let all = Node { item: Item::Table(all.into()), ..written.clone() };
        table_mut(root).insert(key.clone(), all);
    }
    pending.iter().for_each(|(key, name, defaults)| take_defaults(root, key, name, defaults));
    Ok(layouts)
}

struct Roster {
    rows: Table,
    warnings: Vec<String>,
    layout: RosterLayout,
    trial: Trial,
}

/// Changes nothing, so that other entries for the same file can be tried. `earlier` are the rows of other rosters.
fn read(spec: &RosterSpec<'_>, tables: &OwnTables<'_>, earlier: &Table) -> Result<Roster, Faults> {
    let mut warnings = Vec::new();
    let sheet = Arc::new(open::sheet(spec, &mut warnings)?);
    let grid = Grid::of(&sheet, spec.first_row)?;
    let mut columns = RosterColumns::of(&grid, spec, tables)?;
    Faults::check(unmapped::lookalikes(&columns))?;
    let Rows { fighters, mut faults, warnings: mut of_cells, skipped, .. } = Rows::of(&columns);

    let filled: HashSet<u32> =
        fighters.iter().flat_map(|it| it.cells).map(|it| it.column).collect();
    columns.unused.retain(|column| !column.heading.is_empty() || filled.contains(&column.index));
    let reader = RowReader::new(&columns, &fighters);
    warnings.extend(unmapped::warning(&columns).into_iter().chain(unmapped::doubts(&columns)));
    of_cells.extend(delimited::swallowed_rows(&sheet));
    of_cells.extend(columns.used.iter().filter_map(|column| reader.percent_warning(column)));

    let mut whole = Vec::new();
    for (row, table) in fighters.iter().zip(reader.read(&mut faults)) {
        let Some(mut table) = table else { continue };
        if let Some(own) = tables.get(&row.name) {
            let key_path = KeyPath::Key(&KeyPath::Top(spec.section), &row.name);
            own.table(key_path)?;
            of_cells.extend(overrides::hidden(own, &table, spec.fields, key_path));
            table.item = own.over(&table).item;
        }
        let under = |table, defaults| with_defaults(table, &row.name, defaults);
        whole.push((row, spec.defaults.into_iter().fold(table, under)));
    }
    for field in spec.fields.iter().filter(|it| matches!(it.default, FieldDefault::Required)) {
        let mut lacking =
            whole.iter().filter(|(_, it)| it.get(&field.name).or(it.get("extends")).is_none());
        match columns.used.iter().find(|column| column.target.is_in(&field.name)) {
            Some(it) => faults.extend(lacking.map(|(row, _)| reader.empty_cell(row, it, field))),
            None => faults.extend(lacking.next().map(|_| unmapped::no_column(&columns, field))),
        }
    }
    let (mut rows, renaming) =
        (Table::default(), LazyCell::new(|| longer_names(&columns, &fighters)));
    for (row, fighter) in whole {
        if let Some(other) = earlier.get(&row.name) {
            let remedy = columns.skipping(row.cells, columns.names[0]);
            faults.push(name_used_twice(&grid, row, other, remedy));
        } else if let Some(other) = rows.get(&row.name) {
            faults.push(name_used_twice(&grid, row, other, Value::clone(&renaming)));
        } else {
            rows.insert(row.name.clone(), fighter);
        }
    }
    faults.sort_by_cached_key(|fault| fault.error.line());
    Faults::check(faults)?;
    warnings.extend(of_cells.iter().map(|warning| printable(warning).into_owned()));
    let tidying = unmapped::sorted(&columns, false);
    let trial = Trial { fighters: rows.len(), skipped_rows: skipped, tidying };
    let headed = grid.columns.iter().filter_map(|column| columns.target_of(column));
    let layout = RosterLayout {
        sheet: sheet.clone(),
        headed_paths: headed.map(|target| target.path()).collect(),
        defaults: spec.defaults.cloned(),
        decimal_mark: reader.convention.likely().sign(),
        is_mark_stated: spec.decimal.is_some(),
        columns: columns.used,
    };
    Ok(Roster { rows, warnings, layout, trial })
}

fn name_used_twice(grid: &Grid<'_>, row: &Row<'_>, other: &Node, additions: Value) -> Fault {
    let error = grid.error(row.name_cell, format!("{} names two rows", quoted(&row.name)));
    let remedy = "rename or delete one, or list a second column in `name`; names are unique across heroes and monsters";
    error.also(&other.key_span, "the other").help(remedy).mended_by(additions)
}

/// Adds to `name` the column that tells the most rows apart. Words come before numbers, and a field's column is no
/// part of a name.
fn longer_names(columns: &RosterColumns<'_>, rows: &[Row<'_>]) -> Value {
    let grid = columns.grid;
    let distinct = |index: u32| {
        HashSet::<_>::from_iter(rows.iter().map(|it| (&it.name, grid.text_in(it.cells, index))))
            .len()
    };
    let is_label = |column: &&Column| {
        columns.used.iter().all(|it| it.source.index != column.index || it.target.is_in("tags"))
    };
    let is_short_word =
        |text: &&str| text.len() <= 30 && !text.contains(|it: char| it.is_numeric() || it == '.');
    let merit = |it: &&Column| (distinct(it.index), grid.sample(it).iter().all(is_short_word));
    let best = grid.columns.iter().rev().filter(is_label).max_by_key(merit);
    let Some(best) = best.filter(|it| distinct(it.index) > distinct(u32::MAX)) else {
        return Value::Null;
    };
    let names = columns.names.iter().chain([&best]).map(|column| grid.name_of(column));
    json!({ "name": Vec::from_iter(names) })
}
