//! The fighters' rows to their tables.

use std::sync::Arc;

use serde_json::{Value, json};

use super::columns::{RosterColumn, RosterColumns};
use super::fault::Fault;
use super::numeral::{Convention, Mark, Numeral};
use super::rows::{Row, has_only_words};
use super::value::CellReader;
use super::{guess, overrides};
use crate::engine::contract::{Field, Unit};
use crate::scenario::source::{Content, Item, Member, Node, SheetCell, quoted, wording};

/// What all of a roster's rows are read by.
pub(super) struct RowReader<'a> {
    columns: &'a RosterColumns<'a>,
    rows: &'a [Row<'a>],
    pub convention: Convention,
    /// Rows with the same cell may fare differently, since some have a parent or a table of their name.
    rows_differ: bool,
}

impl<'a> RowReader<'a> {
    /// Learns how to read numbers from all the cells that must be numbers.
    pub fn new(columns: &'a RosterColumns<'a>, rows: &'a [Row<'a>]) -> Self {
        let mut convention = Convention::new(columns.spec.decimal, columns.grid.sheet.separator);
        for column in &columns.used {
            let Some(bounds) = column.target.kind.number() else { continue };
            let cells = cells(columns, rows, column).filter(|cell| cell.content == Content::Text);
            let texts = cells.map(|cell| columns.number_in(columns.text(cell)));
            let numerals = texts.filter(|text| !is_bare(text)).filter_map(Numeral::parse);
            numerals.for_each(|numeral| convention.observe(&numeral, bounds.whole));
        }
        let rows_differ = columns.used.iter().any(|column| column.path == "extends")
            || rows.iter().any(|row| columns.tables.contains_key(&row.name));
        Self { columns, rows, convention, rows_differ }
    }

    /// Gives each row's table, or `None` for a row with a fault.
    pub fn read(&self, faults: &mut Vec<Fault>) -> Vec<Option<Node>> {
        let span = |row: &Row<'_>| self.columns.grid.span(row.name_cell);
        let empty = |row| Some(Node::new(Item::Table(Arc::default()), span(row)));
        let mut tables = Vec::from_iter(self.rows.iter().map(empty));
        for column in &self.columns.used {
            let bad_cells = self.read_column(column, &mut tables);
            let hopeless = bad_cells.iter().filter(|(_, fault)| fault.additions.is_null()).count();
            for (row, mut fault) in bad_cells {
                if fault.additions.is_null() {
                    fault.additions = self.remedy(row, column, hopeless);
                }
                faults.push(fault);
            }
        }
        tables.iter_mut().flatten().for_each(close_gaps);
        tables
    }

    /// Puts a column's values into the rows' tables, and gives the rows whose cells cannot be used.
    fn read_column(
        &self,
        column: &RosterColumn,
        tables: &mut [Option<Node>],
    ) -> Vec<(&Row<'a>, Fault)> {
        let (columns, members, mut bad_cells) = (self.columns, &column.target.members, Vec::new());
        let is_bare = |cell| is_bare(columns.number_in(columns.text(cell)));
        let among_bare = column.is_number() && cells(columns, self.rows, column).any(is_bare);
        let convention = self.convention;
        for (row, table) in self.rows.iter().zip(tables) {
            let Some(cell) = columns.cell(row.cells, column) else { continue };
            let reader = CellReader { columns, convention, among_bare, column, cell };
            let own_table = columns.tables.get(&row.name);
            let is_hidden = own_table.is_some_and(|table| overrides::hides(table, members));
            let validated =
                |node| if is_hidden { Ok(node) } else { reader.validated(node, &row.name) };
            match (reader.read().and_then(validated), table) {
                (Ok(node), Some(table)) => put(table, members, node),
                (Err(fault), table) if !is_hidden => {
                    *table = None;
                    bad_cells.push((row, fault));
                }
                _ => {}
            }
        }
        bad_cells
    }

    /// Finds the least drastic way past a cell that no key makes readable. Its column has `count` such cells.
    fn remedy(&self, row: &Row<'_>, column: &RosterColumn, count: usize) -> Value {
        let (columns, rows, grid) = (self.columns, self.rows, self.columns.grid);
        let (text, heading) =
            (grid.text_in(row.cells, column.source.index), grid.name_of(&column.source));
        let is_optional = columns.spec.required().all(|field| !column.target.is_in(&field.name));
        let is_placeholder = !text.contains(char::is_alphanumeric);
        let is_caption = row.name_cell.row == rows[0].name_cell.row
            && grid.sheet.json.is_none()
            && has_only_words(columns, row.cells)
            && !has_only_words(columns, rows[rows.len() - 1].cells);
        let holds_other_things = !column.is_mapped && !is_placeholder && 2 * count > rows.len();
        match () {
            () if is_caption && !is_placeholder => {
                json!({ "first_row": rows[1].name_cell.row + 1 })
            }
            () if column.path == "tags" && !column.is_mapped => json!({ "tags": [heading] }),
            () if is_optional && holds_other_things => {
                json!({ "ignore": [guess::escaped(heading)] })
            }
            () if is_optional && !text.contains(char::is_numeric) => json!({ "empty": [text] }),
            () => self.leaving_out(row, column),
        }
    }

    /// Gives the addition to the entry that leaves out a row for its cell in this column.
    fn leaving_out(&self, row: &Row<'_>, column: &RosterColumn) -> Value {
        let telling = if self.rows_differ { self.columns.names[0] } else { &column.source };
        self.columns.skipping(row.cells, telling)
    }

    pub fn empty_cell(&self, row: &Row<'_>, column: &RosterColumn, field: &Field) -> Fault {
        let (grid, kind) = (self.columns.grid, wording::kind(&field.kind));
        let address = grid.sheet.address(row.name_cell.row, column.source.index);
        let problem =
            format!("{} needs `{}`, but {address} is empty", quoted(&row.name), field.name);
        let remedy = format!("fill it in with {kind}, or leave the row out with `skip`");
        grid.error(row.name_cell, problem).help(remedy).mended_by(self.leaving_out(row, column))
    }

    /// Warns once for a column where a cell's format leaves doubt whether it holds a percentage.
    pub fn percent_warning(&self, column: &RosterColumn) -> Option<String> {
        let (columns, sheet) = (self.columns, self.columns.grid.sheet);
        let mut cells =
            cells(columns, self.rows, column).filter(|it| it.content == Content::Number);
        let is_percentage = column.target.kind.number()?.unit == Unit::Percent;
        let is_fraction = |cell: &&SheetCell| {
            let number = Numeral::parse(columns.text(cell)).and_then(|it| it.with(Mark::Point));
            number.is_some_and(|it| it.fract() != 0.0 && it < 1.0)
        };
        let (cell, doubt) = if is_percentage && sheet.hides_percent_signs {
            let doubt = "was read as that many percent, since this kind of workbook does not \
                         tell 25% from 0.25; if it shows a percent sign, save it as xlsx";
            (cells.find(is_fraction)?, doubt)
        } else {
            let doubt = "was read as the number that the cell holds, so that 150% is 1.5; to \
                         say so, format the column as numbers, or declare the stat a share";
            (cells.find(|cell| columns.is_factor(column, cell))?, doubt)
        };
        let (address, text) = (sheet.address(cell.row, cell.column), quoted(columns.text(cell)));
        Some(format!("{address}: {text} {doubt}"))
    }
}

fn cells<'a>(
    columns: &RosterColumns<'_>,
    rows: &[Row<'a>],
    column: &RosterColumn,
) -> impl Iterator<Item = &'a SheetCell> {
    rows.iter().filter_map(move |row| columns.cell(row.cells, column))
}

fn is_bare(number: &str) -> bool {
    number.bytes().all(|byte| byte.is_ascii_digit())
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
    put(member.place_in(node), rest, value);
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
