//! Copies of rosters, with new values in their cells.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::Edit;
use super::splice::{self, Splice};
use crate::engine::contract::Unit;
use crate::scenario::edit::Parameter;
use crate::scenario::model::{Model, decimal};
use crate::scenario::roster::{RosterColumn, RosterLayout, cell_ranges};
use crate::scenario::source::{Content, MAX_FILE_BYTES, Member, Sheet, SheetCell, in_column};

pub(crate) struct RosterCopy {
    pub original: PathBuf,
    /// Only a workbook's sheet has a name. Its copy is CSV.
    pub tab: Option<String>,
    /// It holds this many new values.
    pub values: usize,
    pub bytes: Vec<u8>,
}

/// How to write the CSV that stands for a workbook's sheet.
#[derive(Clone, Copy)]
pub(crate) struct CsvStyle {
    pub is_for_excel: bool,
    pub has_decimal_comma: bool,
}

/// The changes to one file, or to one sheet of it. Several entries may read it.
struct Changes<'a> {
    layout: &'a RosterLayout,
    /// Each changed cell, by row and column, has the parts of its text that change.
    cells: BTreeMap<(u32, u32), Vec<Splice>>,
    /// These values get a column of their own, after the last.
    new_columns: IndexSet<String>,
    width: u32,
    values: usize,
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
    let default = layout.defaults.as_ref().and_then(|defaults| {
        parameter.members().try_fold(defaults, |node, member| member.of(node))
    });
    let is_default =
        default.is_some_and(|it| it.span.range() == span.range() && it.span.path() == span.path());
    (!parameter.is_own(model) || span.cell().is_some() || is_default).then_some((layout, name.row))
}

pub(super) fn all(
    model: &Model,
    rosters: &[RosterLayout],
    edits: &[Edit],
    style: CsvStyle,
) -> Vec<RosterCopy> {
    let mut files: Vec<Changes<'_>> = Vec::new();
    for edit in edits {
        let Some((layout, row)) = row_of(model, rosters, &edit.parameter) else { continue };
        let is_same = |it: &Changes<'_>| it.layout.sheet.name() == layout.sheet.name();
        let index = files.iter().position(is_same).unwrap_or_else(|| {
            files.push(Changes::new(layout));
            files.len() - 1
        });
        files[index].add(model, layout, row, edit);
    }
    files.into_iter().filter(|it| it.values > 0).filter_map(|it| it.copy(style)).collect()
}

impl<'a> Changes<'a> {
    fn new(layout: &'a RosterLayout) -> Self {
        let filled = layout.sheet.rows().map(|row| row[row.len() - 1].column.saturating_add(1));
        let header = layout.sheet.header.and_then(|row| layout.sheet.widths.get(row as usize));
        let width = filled.chain(header.copied()).max().unwrap_or(0);
        Self { layout, cells: BTreeMap::new(), new_columns: IndexSet::new(), width, values: 0 }
    }

    /// A value that no cell can hold is left out, such as one item of a list that the row inherits.
    fn add(&mut self, model: &Model, layout: &RosterLayout, row: u32, edit: &Edit) {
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
        let cell = in_column(sheet.row(row), index);
        let text = cell.map_or("", |cell| sheet.text_of(cell));
        let range = own_cell.map_or(0..text.len(), |cell| replaced_part(cell, parameter));
        let has_sign = own_cell.is_some() && !parameter.is_formula && span.text().contains('%');
        let is_bare_percent = !has_sign
            && column.is_some_and(|it| it.says_percent)
            && parameter.bounds.unit == Unit::Share;
        let is_scaled = (has_sign || is_bare_percent) && parameter.bounds.unit != Unit::Percent;
        let shown = if is_scaled { decimal::product(*value, 100.0) } else { *value };

        // A comma would split an item of a list, and a typed number always has a point.
        let is_typed = cell.map_or(sheet.separator.is_none(), |it| it.content == Content::Number);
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

    fn copy(mut self, style: CsvStyle) -> Option<RosterCopy> {
        let sheet = &*self.layout.sheet;
        let mut cells = guarded_formulas(self.layout);
        for ((row, column), splices) in std::mem::take(&mut self.cells) {
            let old = in_column(sheet.row(row), column).map_or("", |cell| sheet.text_of(cell));
            let mut text = old.to_owned();
            splice::apply(splices, &mut text);
            cells.insert((row, column), text);
        }
        if let Some(header) = sheet.header.filter(|_| sheet.json.is_none()) {
            let headings = (self.width..).zip(&self.new_columns);
            cells.extend(headings.map(|(column, path)| ((header, column), path.clone())));
        }
        let bytes = match &sheet.original {
            Some((text, format)) => {
                let splices = match sheet.separator {
                    Some(separator) => self.text_splices(text, separator, &cells),
                    None => self.json_splices(text, &cells),
                };
                let mut text = text.clone();
                splice::apply(splices, &mut text);
                format.encode(&text)
            }
            None => self.sheet_as_csv(&cells, style)?.into(),
        };
        let (original, tab) = (sheet.path.clone(), sheet.tab.clone());
        Some(RosterCopy { original, tab, values: self.values, bytes })
    }

    /// Gives one splice for each row that changes or grows.
    fn text_splices(&self, text: &str, separator: char, cells: &NewCells) -> Vec<Splice> {
        let sheet = &self.layout.sheet;
        let splice = |row: u32| {
            let changed = cells.range((row, 0)..=(row, u32::MAX));
            let last_changed = changed.clone().next_back().map(|(&(_, column), _)| column + 1);
            let is_in_table = Some(row) >= sheet.header && sheet.widths[row as usize] > 1;
            let grows = !self.new_columns.is_empty() && (is_in_table || last_changed.is_some());
            let width =
                if grows { self.width + self.new_columns.len() as u32 } else { last_changed? };
            let ranges = cell_ranges(sheet, row);
            let range = ranges.first()?.start..ranges.last()?.end;
            let mut fields = Vec::from_iter(ranges.into_iter().map(|it| text[it].to_owned()));
            fields.resize(fields.len().max(width as usize), String::new());
            for (&(_, column), new) in changed {
                let old = in_column(sheet.row(row), column).map_or("", |cell| sheet.text_of(cell));
                let field = &mut fields[column as usize];
                // A field keeps its padding and its quotes where it can.
                let stays = !new.contains(separator) || field.trim_start().starts_with('"');
                *field = if stays && !old.is_empty() && field.contains(old) {
                    field.replacen(old, new, 1)
                } else {
                    csv_field(new, separator)
                };
            }
            Some(Splice { range, text: fields.join(&separator.to_string()) })
        };
        (0..sheet.widths.len() as u32).filter_map(splice).collect()
    }

    /// A key that an object lacks goes first in it, indented like the next.
    fn json_splices(&self, text: &str, cells: &NewCells) -> Vec<Splice> {
        let sheet = &self.layout.sheet;
        let mut emptied = None;
        let splice = |(&(row, column), new): (&(u32, u32), &String)| {
            let place = sheet.json.as_ref().and_then(|places| places.of(row, column));
            let was_text =
                in_column(sheet.row(row), column).is_some_and(|it| it.content == Content::Text);
            let is_text = was_text || new.parse::<f64>().is_err();
            let value = if is_text { serde_json::json!(new).to_string() } else { new.clone() };
            if let Some(range) = place {
                return Splice { range, text: value };
            }
            let key = match in_column(sheet.row(0), column) {
                Some(heading) => sheet.text_of(heading),
                None => &self.new_columns[(column - self.width) as usize],
            };
            let start = sheet.starts[row as usize] + 1;
            let rest = text[start..].trim_start();
            let indent = &text[start..text.len() - rest.len()];
            // Splices at one place end up in reverse order, so the first of an empty object comes last in it.
            let is_last = rest.starts_with('}') && emptied.replace(row) != Some(row);
            let (key, comma) = (serde_json::json!(key), if is_last { "" } else { "," });
            Splice { range: start..start, text: format!("{indent}{key}: {value}{comma}") }
        };
        cells.iter().map(splice).collect()
    }

    /// Every cell keeps its row and its column. Gives `None` for a sheet that is too wide and long to be read as CSV.
    fn sheet_as_csv(&self, cells: &NewCells, style: CsvStyle) -> Option<String> {
        let (layout, sheet) = (self.layout, &self.layout.sheet);
        let (width, height) =
            (self.width + self.new_columns.len() as u32, sheet.rows().last()?[0].row + 1);
        if u64::from(width) * u64::from(height) > MAX_FILE_BYTES {
            return None;
        }
        let has_comma = if layout.is_mark_stated {
            layout.decimal_mark == ','
        } else {
            style.has_decimal_comma
        };
        let (separator, mark) = if has_comma { (';', ',') } else { (',', '.') };
        let field = |row: u32, column: u32, cell: Option<&SheetCell>| {
            let old = cell.map_or("", |cell| sheet.text_of(cell));
            let text = cells.get(&(row, column)).map_or(old, String::as_str);
            let digits = text.trim_end_matches('%');
            let is_typed = cell.is_none_or(|cell| cell.content == Content::Number);
            let is_factor =
                || layout.columns.iter().any(|it| it.source.index == column && it.may_be_factor());
            let text = match digits.parse::<f64>().ok().filter(|_| is_typed) {
                // As text, 150% would no longer be read as the number that the cell holds.
                Some(percent) if digits != text && is_factor() => {
                    spelt(decimal::product(percent, 0.01), mark, false)
                }
                Some(number) => spelt(number, mark, false) + &text[digits.len()..],
                // A spreadsheet must not take a text for a formula, but `-` and `+5%` have to stay readable.
                None if text.starts_with(['=', '+', '-', '@'])
                    && text.contains(char::is_alphabetic) =>
                {
                    format!("'{text}")
                }
                None => text.into(),
            };
            csv_field(&text, separator)
        };
        let (mut csv, line_end) = if style.is_for_excel {
            ("\u{feff}".to_owned(), "\r\n")
        } else {
            (String::new(), "\n")
        };
        for row in 0..height {
            let filled = sheet.row(row);
            let fields = (0..width).map(|column| field(row, column, in_column(filled, column)));
            csv += &Vec::from_iter(fields).join(&separator.to_string());
            csv += line_end;
        }
        Some(csv)
    }
}

/// The whole new text of each changed cell, by row and column.
type NewCells = BTreeMap<(u32, u32), String>;

/// Puts an apostrophe before each formula, so that a spreadsheet keeps it as text.
fn guarded_formulas(layout: &RosterLayout) -> NewCells {
    let (sheet, mut cells) = (&layout.sheet, NewCells::new());
    for column in layout.columns.iter().filter(|it| it.is_number() && sheet.json.is_none()) {
        for cell in sheet.rows().filter_map(|row| in_column(row, column.source.index)) {
            if sheet.text_of(cell).starts_with('=') {
                cells.insert((cell.row, cell.column), format!("'{}", sheet.text_of(cell)));
            }
        }
    }
    cells
}

fn is_in_list(parameter: &Parameter) -> bool {
    parameter.members().any(|member| matches!(member, Member::Index(_)))
}

/// One item alone would replace a whole list. In JSON, a nested value needs its place to be there already.
fn can_fill(sheet: &Sheet, row: u32, column: u32, parameter: &Parameter) -> bool {
    let is_plain_key = || {
        in_column(sheet.row(0), column).is_some_and(|it| !sheet.text_of(it).contains(['.', '[']))
    };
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
fn spelt(number: f64, mark: char, is_typed: bool) -> String {
    let text = number.to_string();
    let is_doubtful = |(whole, decimals): (&str, &str)| {
        decimals.len() == 3 && !whole.ends_with("-0") && whole != "0"
    };
    let zero = if !is_typed && text.split_once('.').is_some_and(is_doubtful) { "0" } else { "" };
    text.replace('.', &mark.to_string()) + zero
}

fn csv_field(text: &str, separator: char) -> String {
    if text.contains([separator, '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}
