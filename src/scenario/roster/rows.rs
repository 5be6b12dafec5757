//! Which rows under the header are fighters.

use serde_json::json;

use super::columns::RosterColumns;
use super::fault::Fault;
use super::heading::folded;
use super::numeral::{Convention, Mark, Numeral};
use super::spec::Pattern;
use super::value;
use crate::scenario::source::{Content, ScenarioError, SheetCell, in_column, quoted, wording};

/// What a row of types or units has in the column of names.
const TYPES: [&str; 12] = [
    "", "string", "str", "text", "fstring", "fname", "varchar", "key", "id", "type", "unit",
    "units",
];

/// What a row that sums up the others is called.
const SUMMARIES: [&str; 15] = [
    "total",
    "totals",
    "total:",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "summe",
    "gesamt",
    "mittelwert",
    "moyenne",
];

pub(super) struct Row<'a> {
    pub name: String,
    pub name_cell: &'a SheetCell,
    pub cells: &'a [SheetCell],
}

#[derive(Default)]
pub(super) struct Rows<'a> {
    pub fighters: Vec<Row<'a>>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<String>,
    /// The entry's `skip` left out this many rows.
    pub skipped: usize,
    /// These are the names of rows that were taken for a heading, a note or a total.
    passed_over: Vec<&'a SheetCell>,
    /// These are the names of rows that may have been taken for a comment by mistake.
    commented: Vec<&'a SheetCell>,
}

impl<'a> Rows<'a> {
    pub fn of(columns: &RosterColumns<'a>) -> Self {
        let (mut rows, mut all) = (Self::default(), columns.grid.rows().peekable());
        while let Some(cells) = all.next() {
            let added = rows.add(columns, cells, all.peek().copied());
            rows.faults.extend(added.err());
        }
        if rows.fighters.is_empty() && rows.faults.is_empty() {
            let error = columns.names[0].span.error("the roster has no fighters");
            let remedy = match (rows.skipped, columns.spec.first_row) {
                (0, None) => "add a row for each under this header",
                (0, Some(_)) => "there is none from `first_row` on",
                _ => "`skip` leaves out every row",
            };
            rows.faults.push(Fault { may_follow: true, ..error.help(remedy).into() });
        }
        if let Some(first) = rows.passed_over.first() {
            let way = how_to_vouch(columns, columns.text(first));
            let remedy = format!(
                "Start such a row with `# `, or list it in `skip`; if it is a fighter, {way}"
            );
            let what = "a heading, a note or a total";
            rows.warnings.push(left_out(columns, &rows.passed_over, what, &remedy));
        }
        if !rows.commented.is_empty() {
            let remedy = "Give the roster `comments = false` to read such rows, or `comments = true` to skip them in silence";
            let what = "a comment, for the mark in its first cell";
            rows.warnings.push(left_out(columns, &rows.commented, what, remedy));
        }
        rows.check_widths(columns);
        rows
    }

    /// In a text file, a separator too many or too few moves every cell after it to another column. Rows that end early
    /// get only a warning, since that may be no more than empty cells left off.
    fn check_widths(&mut self, columns: &RosterColumns<'_>) {
        let sheet = columns.grid.sheet;
        let Some((separator, first)) = sheet.separator.zip(self.fighters.first()) else { return };
        let width = |row: &Row<'_>| sheet.widths[row.name_cell.row as usize];
        let expected = sheet.header.map_or(width(first), |row| sheet.widths[row as usize]);
        let model = if sheet.header.is_some() { "the header" } else { "the first row" };
        // Some programs end every row but the header with a separator.
        let usual = self.fighters.iter().map(width).min().unwrap_or(0).max(expected);
        let sign = separator.escape_default();
        let remedy =
            format!("put quotes around a cell that holds `{sign}`, or add the missing heading");
        let last = |row: &Row<'_>| row.cells[row.cells.len() - 1];
        let is_too_wide = |row: &mut Row<'_>| last(row).column >= expected || width(row) > usual;
        for row in self.fighters.extract_if(.., is_too_wide) {
            let problem = format!("this row has {} cells, but {model} has {expected}", width(&row));
            let error = columns.grid.error(&last(&row), problem).help(&remedy);
            self.faults.push(error.mended_by(columns.skipping(row.cells, columns.names[0])));
        }
        let needed = columns.used.iter().map(|it| it.source.index + 1).max().unwrap_or(0);
        if let Some(short) = self.fighters.iter().find(|row| width(row) < needed) {
            self.warnings.push(format!(
                "{}: the row ends before this column, so the rest are read as empty; check that no cell \
                 is missing, and give every row {expected} cells",
                sheet.address(short.name_cell.row, width(short))
            ));
        }
    }

    /// Sorts a row by what it is. `next` is the one below it.
    fn add(
        &mut self,
        columns: &RosterColumns<'_>,
        cells: &'a [SheetCell],
        next: Option<&[SheetCell]>,
    ) -> Result<(), Fault> {
        let (grid, spec, names) = (columns.grid, columns.spec, columns.names[0]);
        let (name_cell, text) = (in_column(cells, names.index), grid.text_in(cells, names.index));
        let mut parts = columns.names.iter().filter_map(|column| in_column(cells, column.index));
        let name = value::tidied(&Vec::from_iter(parts.clone().map(|it| grid.text(it))).join(" "));
        let first_value = columns.used.iter().find_map(|column| columns.cell(cells, column));
        // Every object of a JSON file is a fighter, and so is a row with a table of its name in the scenario.
        let is_json = grid.sheet.json.is_some();
        let is_doubtful = !is_json && !columns.tables.contains_key(&name);
        let may_be_comment = is_doubtful && spec.comments != Some(false);
        if may_be_comment && is_comment(grid.text(&cells[0]), first_value.is_some()) {
            let may_be_meant = first_value.is_some() && spec.comments.is_none();
            let name = name_cell.filter(|name| may_be_meant && name.column != cells[0].column);
            self.commented.extend(name);
            return Ok(());
        }
        if self.fighters.is_empty() && is_doubtful && describes_columns(columns, cells, next) {
            return Ok(());
        }
        if is_skipped(columns, cells) {
            self.skipped += 1;
            return Ok(());
        }
        let leaving_out = |error: ScenarioError| error.mended_by(columns.skipping(cells, names));
        let Some(name_cell) = name_cell else {
            let Some(value) = first_value.or(cells.first().filter(|_| is_json)) else {
                return Ok(());
            };
            let address = grid.sheet.address(value.row, names.index);
            let error = grid.error(value, format!("this row has values, but {address} is empty"));
            return Err(leaving_out(
                error.help("name the fighter, or leave the row out with `skip`"),
            ));
        };
        parts.try_for_each(|part| value::check_content(columns, part)).map_err(leaving_out)?;
        if !is_json && text.eq_ignore_ascii_case(&names.heading) {
            return check_repeated_header(columns, cells);
        }
        let is_summary = SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(text));
        let needs_values = || !columns.used.is_empty() && spec.required().next().is_some();
        if is_doubtful && (is_summary || first_value.is_none() && needs_values()) {
            self.passed_over.push(name_cell);
            return Ok(());
        }
        let is_unspaced =
            text.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphabetic));
        if may_be_comment && is_unspaced {
            let error =
                grid.error(name_cell, format!("{} could be a name or a comment", quoted(text)));
            let error = error.help("to leave the row out, put a space after the `#`");
            let error = error.help(format!("to keep it, {}", how_to_vouch(columns, &name)));
            return Err(error.mended_by(json!({ "comments": false })));
        }
        self.fighters.push(Row { name, name_cell, cells });
        Ok(())
    }
}

fn is_skipped(columns: &RosterColumns<'_>, row: &[SheetCell]) -> bool {
    let mark = Convention::new(columns.spec.decimal, columns.grid.sheet.separator).likely();
    columns.skip.iter().any(|&(index, patterns)| {
        let text = columns.grid.text_in(row, index);
        let is_typed = in_column(row, index).is_some_and(|cell| cell.content == Content::Number);
        let mark = if is_typed { Mark::Point } else { mark };
        let lower_case = text.to_lowercase();
        let is_empty = columns.spec.empty.contains(&lower_case);
        patterns.iter().any(|pattern| match pattern {
            Pattern::Text(glob) => glob.matches(&lower_case) || is_empty && glob.matches(""),
            Pattern::Number(number) => Numeral::parse(columns.number_in(text))
                .is_some_and(|it| it.preferring(mark) == *number),
        })
    })
}

/// Exports put a row of types or units under the header, and often a row of captions above that.
fn describes_columns(
    columns: &RosterColumns<'_>,
    row: &[SheetCell],
    next: Option<&[SheetCell]>,
) -> bool {
    let name = |row| folded(columns.grid.text_in(row, columns.names[0].index));
    let is_types = |row| TYPES.contains(&&*name(row)) && has_only_words(columns, row);
    let mut numbers = columns.used.iter().filter(|it| it.is_number());
    is_types(row)
        || next.is_some_and(|next| is_types(next) && !name(next).is_empty())
            && has_only_words(columns, row)
            && numbers.any(|column| columns.cell(row, column).is_some())
}

/// A header that comes again is harmless, but under a different one the cells mean other things.
fn check_repeated_header(columns: &RosterColumns<'_>, row: &[SheetCell]) -> Result<(), Fault> {
    let grid = columns.grid;
    let header = grid.sheet.row(grid.sheet.header.unwrap_or(0));
    let key = |cell: &SheetCell| folded(grid.text(cell));
    let differs = |cell: &&SheetCell| in_column(header, cell.column).map(key) != Some(key(cell));
    let Some(cell) = row.iter().find(differs) else { return Ok(()) };
    let remedy = "give that table a sheet or a file of its own, and list both in [rosters]";
    Err(grid.error(cell, "this row starts a second table, with other columns").help(remedy).into())
}

fn how_to_vouch(columns: &RosterColumns<'_>, name: &str) -> String {
    let (section, name) = (columns.spec.section, wording::key(name));
    format!("add an empty table to the scenario: [{section}.{name}]")
}

fn left_out(columns: &RosterColumns<'_>, names: &[&SheetCell], what: &str, remedy: &str) -> String {
    const MOST_SHOWN: usize = 10;
    let row = |it: &&SheetCell| format!("row {} ({})", it.row + 1, quoted(columns.text(it)));
    let mut rows: Vec<String> = names.iter().take(MOST_SHOWN).map(row).collect();
    rows.extend((names.len() > MOST_SHOWN).then(|| "and more".into()));
    let (file, rows) = (columns.grid.sheet.name(), rows.join(", "));
    format!("{file}: skipped as {what}: {rows}. {remedy}")
}

pub(super) fn has_only_words(columns: &RosterColumns<'_>, row: &[SheetCell]) -> bool {
    let mut cells = columns.used.iter().filter_map(|column| columns.cell(row, column));
    cells.all(|cell| Numeral::parse(columns.number_in(columns.text(cell))).is_none())
}

/// Beside values, `#1 Fan` and `#ff8800` are values too, and a lone `#` may be a mark.
fn is_comment(first_cell: &str, has_values: bool) -> bool {
    let after_hashes = first_cell.trim_start_matches('#');
    let is_spaced = after_hashes.is_empty() || after_hashes.starts_with(char::is_whitespace);
    first_cell.starts_with("//")
        || first_cell.starts_with("```")
        || first_cell.starts_with('#') && (is_spaced || !has_values)
}
