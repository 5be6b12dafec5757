//! Which cell of a roster takes a new value, and how the value is spelt there.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;

use super::Edit;
use super::splice::Splice;
use crate::engine::contract::Unit;
use crate::scenario::edit::Parameter;
use crate::scenario::model::{Model, decimal};
use crate::scenario::roster::{RosterColumn, RosterLayout};
use crate::scenario::source::{Content, Member, Sheet, SheetCell};

/// The changes to one file, or to one sheet of it. Several entries may read it.
pub(super) struct CellChanges<'a> {
    pub layout: &'a RosterLayout,
    /// Each changed cell, by row and column, has the parts of its text that change.
    pub cells: BTreeMap<(u32, u32), Vec<Splice>>,
    /// These values get a column of their own, after the last.
    pub new_columns: IndexSet<String>,
    /// The new columns start here.
    pub width: u32,
    /// The cells hold this many new values.
    pub values: usize,
}

/// Finds the roster and the row where a value belongs, unless a table of the row's name gives it.
pub(in crate::scenario) fn row_of<'r>(
    model: &Model,
    rosters: &'r [RosterLayout],
    parameter: &Parameter,
) -> Option<(&'r RosterLayout, u32)> {
    let (sheet, name) = model.tree(parameter.owner).span.cell()?;
    let layout = rosters.iter().find(|it| std::ptr::eq(&*it.sheet, sheet))?;
    let span = &parameter.span;
    let default = layout.defaults.as_ref().and_then(|defaults| defaults.at(parameter.members()));
    let is_default =
        default.is_some_and(|it| it.span.range() == span.range() && it.span.path() == span.path());
    (!parameter.is_own(model) || span.cell().is_some() || is_default).then_some((layout, name.row))
}

impl<'a> CellChanges<'a> {
    pub fn new(layout: &'a RosterLayout) -> Self {
        let filled = layout.sheet.rows().map(|row| row[row.len() - 1].column.saturating_add(1));
        let header = layout.sheet.header.and_then(|row| layout.sheet.widths.get(row as usize));
        let width = filled.chain(header.copied()).max().unwrap_or(0);
        Self { layout, cells: BTreeMap::new(), new_columns: IndexSet::new(), width, values: 0 }
    }

    /// A value that no cell can hold is left out, such as one item of a list that the row inherits.
    pub fn add(&mut self, model: &Model, layout: &RosterLayout, row: u32, edit: &Edit) {
        let (Edit { parameter, value }, sheet) = (edit, &layout.sheet);
        let (path, span) = (parameter.name(), &parameter.span);
        let own_cell = span.cell().filter(|_| parameter.is_own(model)).map(|(_, cell)| cell);
        let column = layout.columns.iter().find(|column| column.path == path);
        let index = match own_cell.map(|cell| cell.column).or(column.map(|it| it.source.index)) {
            Some(index) if own_cell.is_some() || can_fill(sheet, row, index, parameter) => index,
            None if can_add_column(layout, parameter) => {
                self.width + self.new_columns.insert_full(path).0 as u32
            }
            _ => return,
        };
        // A cell that gives several values cannot change for one of them.
        let is_read =
            |it: &&RosterColumn| it.source.index == index && !it.path.starts_with("tags.");
        if layout.columns.iter().filter(is_read).count() > 1 {
            return;
        }
        let whole_cell = 0..sheet.text_at(row, index).len();
        let range = own_cell.map_or(whole_cell, |cell| replaced_part(cell, parameter));
        let has_sign = own_cell.is_some() && !parameter.is_formula && span.text().contains('%');
        let is_bare_percent = !has_sign
            && column.is_some_and(|it| it.says_percent)
            && parameter.bounds.unit == Unit::Share;
        let is_scaled = (has_sign || is_bare_percent) && parameter.bounds.unit != Unit::Percent;
        let shown = if is_scaled { decimal::product(*value, 100.0) } else { *value };

        // A comma would split an item of a list, and a typed number always has a point.
        let is_typed = sheet
            .cell(row, index)
            .map_or(sheet.separator.is_none(), |it| it.content == Content::Number);
        let has_point =
            is_typed || column.is_none() && own_cell.is_some() && !layout.is_mark_stated;
        let mut text = spelt(shown, if has_point { '.' } else { layout.decimal_mark }, is_typed);
        if is_bare_percent && shown <= 1.0 {
            text.push('%');
        }
        // Another entry for the same file may have changed these digits already.
        let splices = self.cells.entry((row, index)).or_default();
        match splices.iter().find(|it| it.range == range) {
            Some(earlier) if earlier.text != text => return,
            Some(_) => {}
            None => splices.push(Splice { range, text }),
        }
        self.values += 1;
    }
}

fn is_in_list(parameter: &Parameter) -> bool {
    parameter.members().any(|member| matches!(member, Member::Index(_)))
}

/// One item alone would replace a whole list. In JSON, a nested value needs its place to be there already.
fn can_fill(sheet: &Sheet, row: u32, column: u32, parameter: &Parameter) -> bool {
    let is_plain_key =
        || sheet.cell(0, column).is_some_and(|it| !sheet.text_of(it).contains(['.', '[']));
    !is_in_list(parameter)
        && sheet
            .json
            .as_ref()
            .is_none_or(|places| places.of(row, column).is_some() || is_plain_key())
}

fn can_add_column(layout: &RosterLayout, parameter: &Parameter) -> bool {
    let (sheet, path) = (&layout.sheet, parameter.name());
    let covers = |outer: &String| {
        path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    sheet.header.is_some()
        && !is_in_list(parameter)
        && !layout.headed_paths.iter().chain(layout.columns.iter().map(|it| &it.path)).any(covers)
        && (sheet.json.is_none() || parameter.members().count() == 1)
}

/// Finds what a new value replaces in its cell's text. A number keeps the quotes and the percent sign around it, while a
/// formula goes whole.
fn replaced_part(cell: &SheetCell, Parameter { span, is_formula, .. }: &Parameter) -> Range<usize> {
    let stays = |it: char| !is_formula && ("\"'%％".contains(it) || it.is_whitespace());
    let start = span.range().end - span.text().trim_start_matches(stays).len() - cell.range().start;
    start..start + span.text().trim_matches(stays).len()
}

/// In text, exactly three decimals could be read as thousands, so they get a fourth.
pub(super) fn spelt(number: f64, mark: char, is_typed: bool) -> String {
    let text = number.to_string();
    let is_doubtful = |(whole, decimals): (&str, &str)| {
        decimals.len() == 3 && !whole.ends_with("-0") && whole != "0"
    };
    let zero = if !is_typed && text.split_once('.').is_some_and(is_doubtful) { "0" } else { "" };
    text.replace('.', &mark.to_string()) + zero
}
