//! The fighters' rows to their tables.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::columns::{RosterColumn, RosterColumns};
use super::fault::Fault;
use super::numeral::{Convention, Mark, Numeral};
use super::rows::{Row, has_only_words, skipping};
use super::value::CellReader;
use super::{guess, overrides};
use crate::engine::contract::Unit;
use crate::scenario::source::{Content, Item, Member, Node, SheetCell, printable, quoted};

/// What all of a roster's rows are read by.
pub(super) struct RowReader<'a> {
    columns: &'a RosterColumns<'a>,
    rows: &'a [Row<'a>],
    /// These are the scenario's own tables, by their composed names.
    tables: &'a HashMap<String, &'a Node>,
    pub convention: Convention,
    /// This tells, for each used column, whether it has numbers without any mark.
    has_bare_digits: Vec<bool>,
    /// Rows with the same cell may fare differently, since some have a parent or a table of their name.
    rows_differ: bool,
}

impl<'a> RowReader<'a> {
    /// Learns how to read numbers from all the cells that must be numbers.
    pub fn new(
        columns: &'a RosterColumns<'a>,
        rows: &'a [Row<'a>],
        tables: &'a HashMap<String, &'a Node>,
    ) -> Self {
        let mut convention = Convention::new(columns.spec.decimal, columns.grid.sheet.separator);
        let mut has_bare_digits = vec![false; columns.used.len()];
        for row in rows {
            for (column, has_bare_digits) in columns.used.iter().zip(&mut has_bare_digits) {
                let cell = columns.cell(row.cells, column);
                let Some((cell, bounds)) = cell.zip(column.target.kind.number()) else { continue };
                let text = columns.number_in(columns.text(cell));
                if text.bytes().all(|byte| byte.is_ascii_digit()) {
                    *has_bare_digits = true;
                } else if cell.content == Content::Text
                    && let Some(numeral) = Numeral::parse(text)
                {
                    convention.observe(&numeral, bounds.whole);
                }
            }
        }
        let rows_differ = columns.used.iter().any(|column| column.path == "extends")
            || rows.iter().any(|row| tables.contains_key(&row.name));
        Self { columns, rows, tables, convention, has_bare_digits, rows_differ }
    }

    /// Gives each row's table, or `None` for a row with a fault.
    pub fn read(&self, faults: &mut Vec<Fault>) -> Vec<Option<Node>> {
        let mut bad_cells = Vec::new();
        let tables = self.rows.iter().map(|row| self.table(row, &mut bad_cells)).collect();
        let mut hopeless = vec![0; self.columns.used.len()];
        for (_, index, _, fault) in &bad_cells {
            hopeless[*index] += usize::from(fault.additions.is_null());
        }
        for (row, index, cell, mut fault) in bad_cells {
            if fault.additions.is_null() {
                fault.additions =
                    self.remedy(row, &self.columns.used[index], cell, hopeless[index]);
            }
            faults.push(fault);
        }
        tables
    }

    fn table(&self, row: &'a Row<'a>, bad_cells: &mut Vec<BadCell<'a>>) -> Option<Node> {
        let (columns, before) = (self.columns, bad_cells.len());
        let mut table = Node::new(Item::Table(Arc::default()), columns.span(row.name_cell));
        let own_table = self.tables.get(&row.name);
        for (index, column) in columns.used.iter().enumerate() {
            let Some(cell) = columns.cell(row.cells, column) else { continue };
            let convention = self.convention.in_column(self.has_bare_digits[index]);
            let (reader, members) =
                (CellReader { columns, convention, column, cell }, &column.target.members);
            let is_hidden = own_table.is_some_and(|table| overrides::hides(table, members));
            let validated = |node| {
                if is_hidden { Ok(node) } else { reader.validate(&node, &row.name).map(|()| node) }
            };
            match reader.read().and_then(validated) {
                Ok(node) => put(&mut table, members, node),
                Err(_) if is_hidden => {}
                Err(fault) => bad_cells.push((row, index, cell, fault)),
            }
        }
        close_gaps(&mut table);
        (bad_cells.len() == before).then_some(table)
    }

    /// Finds the least drastic way past a cell that no key makes readable. Its column has `count` such cells.
    fn remedy(
        &self,
        row: &Row<'_>,
        column: &RosterColumn<'_>,
        cell: &SheetCell,
        count: usize,
    ) -> Value {
        let (columns, text) = (self.columns, self.columns.text(cell));
        let is_optional = columns.spec.required().all(|field| !column.target.is_in(&field.name));
        let is_word = !text.contains(char::is_numeric);
        let is_placeholder = !text.contains(char::is_alphanumeric);
        let is_first = cell.row == self.rows[0].name_cell.row && columns.grid.sheet.json.is_none();
        let is_caption = is_first && self.rows.len() > 1 && has_only_words(columns, row.cells);
        match () {
            () if is_caption
                && !is_placeholder
                && !has_only_words(columns, self.rows[self.rows.len() - 1].cells) =>
            {
                json!({ "first_row": self.rows[1].name_cell.row + 1 })
            }
            () if column.path == "tags" && !column.is_mapped => {
                json!({ "tags": [columns.grid.name_of(column.source)] })
            }
            () if is_optional
                && !is_placeholder
                && !column.is_mapped
                && 2 * count > self.rows.len() =>
            {
                json!({ "ignore": [guess::escaped(columns.grid.name_of(column.source))] })
            }
            () if is_optional && is_word => json!({ "empty": [text] }),
            () => self.leaving_out(row, column, text),
        }
    }

    /// Gives the addition to the entry that leaves out a row, for this text in this column.
    pub fn leaving_out(&self, row: &Row<'_>, column: &RosterColumn<'_>, text: &str) -> Value {
        let columns = self.columns;
        if self.rows_differ {
            return skipping(columns, columns.names[0], columns.text(row.name_cell));
        }
        skipping(columns, column.source, text)
    }

    /// Warns once for each column where a cell's format leaves doubt whether it holds a percentage.
    pub fn percent_warnings(&self) -> impl Iterator<Item = String> {
        let columns = self.columns;
        columns.used.iter().filter_map(move |column| {
            let mut cells = self.rows.iter().filter_map(|row| columns.cell(row.cells, column));
            let is_percentage = column.target.kind.number()?.unit == Unit::Percent;
            let is_fraction = |cell: &&SheetCell| {
                let number = Numeral::parse(columns.text(cell)).and_then(|it| it.with(Mark::Point));
                cell.content == Content::Number
                    && number.is_some_and(|it| it.fract() != 0.0 && it < 1.0)
            };
            let (cell, doubt) = if is_percentage && columns.grid.sheet.hides_percent_signs {
                let doubt = "was read as that many percent, since this kind of workbook does not \
                             tell 25% from 0.25; if it shows a percent sign, save it as xlsx";
                (cells.find(is_fraction)?, doubt)
            } else {
                let doubt = "was read as the number that the cell holds, so that 150% is 1.5; to \
                             say so, format the column as numbers, or declare the stat a share";
                (cells.find(|cell| columns.is_factor(column, cell))?, doubt)
            };
            let address = columns.grid.sheet.address(cell.row, cell.column);
            Some(
                printable(&format!("{address}: {} {doubt}", quoted(columns.text(cell))))
                    .into_owned(),
            )
        })
    }
}

/// A cell that cannot be used comes with its row, the index of its column among the used ones, and its fault.
type BadCell<'a> = (&'a Row<'a>, usize, &'a SheetCell, Fault);

/// Stands where a value is yet to be put.
fn gap() -> Node {
    Node::unwritten(Item::Flag(false))
}

/// Puts a value into a tree. A table or list on the way counts as written in its first cell.
fn put(node: &mut Node, members: &[Member], value: Node) {
    let Some((member, rest)) = members.split_first() else { return *node = value };
    let is_list = matches!(member, Member::Index(_));
    let is_begun = if is_list { node.as_list().is_some() } else { node.as_table().is_some() };
    if !is_begun {
        let empty = if is_list { Item::List(Arc::default()) } else { Item::Table(Arc::default()) };
        *node = Node::new(empty, value.span.clone());
    }
    let inner = match (&mut node.item, member) {
        (Item::Table(table), Member::Key(key)) => Arc::make_mut(table).get_or_insert_with(key, gap),
        (Item::List(items), &Member::Index(index)) => {
            let items = Arc::make_mut(items);
            items.resize_with(items.len().max(index + 1), gap);
            &mut items[index]
        }
        _ => unreachable!("the node has just been made a list or a table"),
    };
    put(inner, rest, value);
}

/// Drops the items of lists whose cells were empty.
fn close_gaps(node: &mut Node) {
    match &mut node.item {
        Item::Table(table) => Arc::make_mut(table).values_mut().for_each(close_gaps),
        Item::List(items) => {
            let items = Arc::make_mut(items);
            items.retain(|item| item.span.is_written());
            items.iter_mut().for_each(close_gaps);
        }
        _ => {}
    }
}
