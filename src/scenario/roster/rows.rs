//! Which rows under the header are fighters.

use serde_json::{Value, json};

use super::columns::RosterColumns;
use super::fault::Fault;
use super::grid::Column;
use super::heading::folded;
use super::numeral::{Convention, Mark, Numeral};
use super::spec::Pattern;
use super::{guess, value};
use crate::scenario::model::section;
use crate::scenario::source::{
    Content, ScenarioError, SheetCell, in_column, printable, quoted, wording,
};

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

pub(super) struct Rows<'a> {
    pub fighters: Vec<Row<'a>>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<String>,
    /// The entry's `skip` left out this many rows.
    pub skipped: usize,
    columns: &'a RosterColumns<'a>,
    /// A table of a row's name in the scenario shows that a doubtful row is a fighter.
    has_table: &'a dyn Fn(&str) -> bool,
    /// These are the names in rows that were taken for headings, notes or totals.
    passed_over: Vec<&'a SheetCell>,
    /// These are the names in rows that may have been taken for comments by mistake.
    commented: Vec<&'a SheetCell>,
}

impl<'a> Rows<'a> {
    pub fn of(columns: &'a RosterColumns<'a>, has_table: &'a dyn Fn(&str) -> bool) -> Self {
        let (fighters, faults, warnings, passed_over, commented) = Default::default();
        let mut rows = Self {
            fighters,
            faults,
            warnings,
            skipped: 0,
            columns,
            has_table,
            passed_over,
            commented,
        };
        let mut all = columns.grid.rows().peekable();
        while let Some(cells) = all.next() {
            match rows.fighter(cells, all.peek().copied()) {
                Ok(fighter) => rows.fighters.extend(fighter),
                Err(fault) => rows.faults.push(fault),
            }
        }
        if rows.fighters.is_empty() && rows.faults.is_empty() {
            let error = columns.grid.error(columns.names[0].cell, "the roster has no fighters");
            let remedy = if rows.skipped > 0 {
                "`skip` leaves out every row"
            } else {
                "add a row for each under this header"
            };
            rows.faults.push(Fault { may_follow: true, ..error.help(remedy).into() });
        }
        rows.warn_of_rows_left_out();
        rows.check_widths();
        rows
    }

    fn fighter(
        &mut self,
        cells: &'a [SheetCell],
        next: Option<&[SheetCell]>,
    ) -> Result<Option<Row<'a>>, Fault> {
        let (columns, has_table, sheet) = (self.columns, self.has_table, self.columns.grid.sheet);
        let name_cell = in_column(cells, columns.names[0].index);
        let text = name_cell.map_or("", |name| columns.text(name));
        let parts = columns.names.iter().filter_map(|column| in_column(cells, column.index));
        let name =
            value::tidied(&Vec::from_iter(parts.clone().map(|it| columns.text(it))).join(" "));
        let first_value = columns.used.iter().find_map(|column| columns.cell(cells, column));
        // Every object of a JSON file is a fighter, but a sheet holds other rows too.
        let is_doubtful = || sheet.json.is_none() && !has_table(&name);
        let has_comments = columns.spec.comments != Some(false);
        if has_comments
            && is_comment(columns.text(&cells[0]), first_value.is_some())
            && is_doubtful()
        {
            let is_elsewhere = |name: &&SheetCell| name.column != cells[0].column;
            let may_be_meant = first_value.is_some() && columns.spec.comments.is_none();
            self.commented.extend(name_cell.filter(is_elsewhere).filter(|_| may_be_meant));
            return Ok(None);
        }
        if self.fighters.is_empty() && self.describes_columns(cells, next) && is_doubtful() {
            return Ok(None);
        }
        if self.is_skipped(cells) {
            self.skipped += 1;
            return Ok(None);
        }
        let leaving_out =
            |error: ScenarioError| error.mended_by(skipping(columns, columns.names[0], text));
        let Some(name_cell) = name_cell else {
            let Some(value) = first_value else { return Ok(None) };
            let address = sheet.address(value.row, columns.names[0].index);
            let error =
                columns.grid.error(value, format!("this row has values, but {address} is empty"));
            return Err(leaving_out(
                error.help("name the fighter, or leave the row out with `skip`"),
            ));
        };
        parts
            .clone()
            .try_for_each(|part| value::check_content(columns, part))
            .map_err(leaving_out)?;
        if sheet.json.is_none() && text.eq_ignore_ascii_case(columns.names[0].heading) {
            return self.check_repeated_header(cells).map(|()| None);
        }
        let is_summary = SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(text));
        let needs_values = || !columns.used.is_empty() && columns.spec.required().next().is_some();
        if is_summary && is_doubtful()
            || first_value.is_none() && needs_values() && !has_table(&name)
        {
            self.passed_over.push(name_cell);
            return Ok(None);
        }
        let is_unspaced =
            text.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphabetic));
        if has_comments && is_unspaced && is_doubtful() {
            let error = columns
                .grid
                .error(name_cell, format!("{} could be a name or a comment", quoted(text)));
            let error = error.help("to leave the row out, put a space after the `#`");
            let error = error.help(format!("to keep it, {}", self.how_to_vouch(&name)));
            return Err(error.mended_by(json!({ "comments": false })));
        }
        Ok(Some(Row { name, name_cell, cells }))
    }

    fn is_skipped(&self, row: &[SheetCell]) -> bool {
        let (columns, sheet) = (self.columns, self.columns.grid.sheet);
        let mark = Convention::new(columns.spec.decimal, sheet.separator).likely();
        columns.skip.iter().any(|&(index, patterns)| {
            let cell = in_column(row, index);
            let is_typed = cell.is_some_and(|cell| cell.content == Content::Number);
            let (text, mark) =
                (cell.map_or("", |it| columns.text(it)), if is_typed { Mark::Point } else { mark });
            let meant = if columns.spec.empty.contains(&text.to_lowercase()) {
                ""
            } else {
                columns.number_in(text)
            };
            let is_number = |it: &Pattern| matches!(it, Pattern::Number(_));
            patterns.iter().any(|it| {
                it.matches(text, mark)
                    || (meant.is_empty() || is_number(it)) && it.matches(meant, mark)
            })
        })
    }

    /// Exports put a row of types or units under the header, and often a row of captions above that.
    fn describes_columns(&self, row: &[SheetCell], next: Option<&[SheetCell]>) -> bool {
        let columns = self.columns;
        let name =
            |row| folded(in_column(row, columns.names[0].index).map_or("", |it| columns.text(it)));
        let is_types = |row| TYPES.contains(&&*name(row)) && has_only_words(columns, row);
        let is_captioned = |next| is_types(next) && !name(next).is_empty();
        let mut numbers = columns.used.iter().filter(|it| it.target.kind.number().is_some());
        is_types(row)
            || next.is_some_and(is_captioned)
                && has_only_words(columns, row)
                && numbers.any(|column| columns.cell(row, column).is_some())
    }

    /// A header that comes again is harmless, but under a different one the cells mean other things.
    fn check_repeated_header(&self, row: &[SheetCell]) -> Result<(), Fault> {
        let grid = self.columns.grid;
        let header = grid.sheet.row(grid.sheet.header.unwrap_or(0));
        let key = |cell: &SheetCell| folded(grid.text(cell));
        let differs =
            |cell: &&SheetCell| in_column(header, cell.column).map(key) != Some(key(cell));
        let Some(cell) = row.iter().find(differs) else { return Ok(()) };
        let error = grid.error(cell, "this row starts a second table, with other columns");
        Err(error
            .help("give that table a sheet or a file of its own, and list both in [rosters]")
            .into())
    }

    fn how_to_vouch(&self, name: &str) -> String {
        let (section, name) = (section(self.columns.spec.role), wording::key(name));
        format!("add an empty table to the scenario: [{section}.{name}]")
    }

    fn warn_of_rows_left_out(&mut self) {
        const MOST_SHOWN: usize = 10;
        let grid = self.columns.grid;
        let warning = |names: &[&SheetCell], what: &str, remedy: &str| {
            let row = |it: &&SheetCell| {
                format!("{} ({})", grid.sheet.row_name(it.row, it.column), quoted(grid.text(it)))
            };
            let mut rows: Vec<String> = names.iter().take(MOST_SHOWN).map(row).collect();
            rows.extend((names.len() > MOST_SHOWN).then(|| "and more".into()));
            let (file, rows) = (grid.sheet.name(), rows.join(", "));
            printable(&format!("{file}: skipped as {what}: {rows}. {remedy}")).into_owned()
        };
        if let Some(first) = self.passed_over.first() {
            let way = if grid.sheet.json.is_some() {
                "List such a row in"
            } else {
                "Start such a row with `# `, or list it in"
            };
            let remedy = format!(
                "{way} `skip`; if it is a fighter, {}",
                self.how_to_vouch(grid.text(first))
            );
            self.warnings.push(warning(&self.passed_over, "a heading, a note or a total", &remedy));
        }
        if !self.commented.is_empty() {
            let remedy = "Give the roster `comments = false` to read such rows, or `comments = true` to skip them in silence";
            self.warnings.push(warning(
                &self.commented,
                "a comment, for the mark in its first cell",
                remedy,
            ));
        }
    }

    /// In a text file, a separator too many or too few moves every cell after it to another column. Rows that end early
    /// get only a warning, since that may be no more than empty cells left off.
    fn check_widths(&mut self) {
        let (columns, sheet) = (self.columns, self.columns.grid.sheet);
        let (Some(separator), Some(first)) = (sheet.separator, self.fighters.first()) else {
            return;
        };
        let width = |row: &Row<'_>| sheet.widths[row.name_cell.row as usize];
        let expected = sheet.header.map_or(width(first), |row| sheet.widths[row as usize]);
        let model = if sheet.header.is_some() { "the header" } else { "the first row" };
        // Some programs end every row but the header with a separator.
        let usual = self.fighters.iter().map(width).min().unwrap_or(0).max(expected);
        let separator = separator.escape_default();
        let remedy = format!(
            "put quotes around a cell that holds `{separator}`, or add the missing heading"
        );
        self.fighters.retain(|row| {
            let last = &row.cells[row.cells.len() - 1];
            let is_too_wide = last.column >= expected || width(row) > usual;
            if is_too_wide {
                let problem =
                    format!("this row has {} cells, but {model} has {expected}", width(row));
                let error = columns.grid.error(last, problem).help(&remedy);
                self.faults.push(error.mended_by(skipping(
                    columns,
                    columns.names[0],
                    columns.text(row.name_cell),
                )));
            }
            !is_too_wide
        });
        let needed = columns.used.iter().map(|it| it.source.index + 1).max().unwrap_or(0);
        if let Some(short) = self.fighters.iter().find(|row| width(row) < needed) {
            let warning = format!(
                "{}: the row ends before this column, so the rest are read as empty; check that no cell \
                 is missing, and give every row {expected} cells",
                sheet.address(short.name_cell.row, width(short))
            );
            self.warnings.push(printable(&warning).into_owned());
        }
    }
}

/// Gives the addition to an entry that leaves out the rows with this text in this column.
pub(super) fn skipping(columns: &RosterColumns<'_>, column: &Column<'_>, text: &str) -> Value {
    let number = text.parse::<i32>().ok().filter(|number| number.to_string() == text);
    let pattern = number.map_or_else(|| json!(guess::escaped(text)), Value::from);
    json!({ "skip": { columns.grid.name_of(column): [pattern] } })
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
