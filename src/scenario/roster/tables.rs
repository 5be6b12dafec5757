//! A fighter's row to its table.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::columns::RosterColumns;
use super::numeral::{Convention, Numeral};
use super::value::CellReader;
use crate::scenario::source::tree::SharedKeys;
use crate::scenario::source::{Content, Item, Member, Node, Result, SheetCell, Table, in_column};

/// What all of a roster's rows are read by.
pub(super) struct RowReader<'a> {
    columns: &'a RosterColumns<'a>,
    /// The fighter's own keys that the columns lead into, such as `health` and `tags`.
    keys: IndexSet<&'a String>,
    /// For each used column, the index of its key and how to read its numbers.
    uses: Vec<(usize, Convention)>,
    has_lists: bool,
}

/// The keys of the rows read so far, by their indices, so that rows with the same share them.
#[derive(Default)]
pub(super) struct Shapes {
    known: HashMap<Vec<usize>, SharedKeys>,
    filled: Vec<usize>,
}

impl<'a> RowReader<'a> {
    pub fn new<'r>(
        columns: &'a RosterColumns<'a>,
        rows: impl Iterator<Item = &'r [SheetCell]>,
    ) -> Self {
        let paths = || columns.used.iter().map(|column| &column.target.members);
        let mut keys = IndexSet::new();
        let indices = paths().map(|members| match &members[0] {
            Member::Key(key) => keys.insert_full(key).0,
            Member::Index(_) => unreachable!("a fighter is a table"),
        });
        let uses = indices.zip(conventions(columns, rows)).collect();
        let has_lists = paths().flatten().any(|member| matches!(member, Member::Index(_)));
        Self { columns, keys, uses, has_lists }
    }

    pub fn table(&self, name: &SheetCell, row: &[SheetCell], shapes: &mut Shapes) -> Result<Node> {
        let (columns, Shapes { known, filled }) = (self.columns, shapes);
        let mut nodes = Vec::with_capacity(row.len().min(self.keys.len()));
        filled.clear();
        for (column, &(key, convention)) in columns.used.iter().zip(&self.uses) {
            let Some(cell) = in_column(row, column.heading.column) else { continue };
            let value = CellReader { columns, convention, column, cell }.read()?;
            let index = filled.iter().position(|&other| other == key).unwrap_or_else(|| {
                filled.push(key);
                nodes.push(gap());
                nodes.len() - 1
            });
            put(&mut nodes[index], &column.target.members[1..], value);
        }
        if self.has_lists {
            nodes.iter_mut().for_each(close_gaps);
        }
        let keys = known.get(filled).cloned().unwrap_or_else(|| {
            let keys = SharedKeys::new(filled.iter().map(|&key| self.keys[key].clone()).collect());
            known.insert(filled.clone(), keys.clone());
            keys
        });
        Ok(Node::new(Item::Table(Table::of(keys, nodes).into()), columns.span(name)))
    }
}

/// How to read each column's numbers, as learnt from all the cells that must be numbers.
fn conventions<'r>(
    columns: &RosterColumns<'_>,
    rows: impl Iterator<Item = &'r [SheetCell]>,
) -> Vec<Convention> {
    let mut convention = Convention::new(columns.spec.decimal, columns.sheet.separator);
    let mut has_bare_digits = vec![false; columns.used.len()];
    for row in rows {
        for (column, has_bare_digits) in columns.used.iter().zip(&mut has_bare_digits) {
            let cell = in_column(row, column.heading.column);
            let Some((cell, bounds)) = cell.zip(column.target.kind.number()) else { continue };
            let text = columns.text(cell);
            if text.bytes().all(|byte| byte.is_ascii_digit()) {
                *has_bare_digits = true;
            } else if cell.content == Content::Text
                && let Some(numeral) = Numeral::parse(text)
            {
                convention.observe(&numeral, bounds.whole);
            }
        }
    }
    has_bare_digits.into_iter().map(|bare| convention.in_column(bare)).collect()
}

/// Stands where a value is yet to be put.
fn gap() -> Node {
    Node::unwritten(Item::Flag(false))
}

/// Puts a value into a tree. A table or list on the way counts as written in its first cell.
fn put(node: &mut Node, members: &[Member], value: Node) {
    let Some((member, rest)) = members.split_first() else { return *node = value };
    if !node.span.is_written() {
        let is_list = matches!(member, Member::Index(_));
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
        _ => unreachable!("no column gives a part of another's value"),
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
