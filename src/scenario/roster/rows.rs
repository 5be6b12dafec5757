//! Which rows under the header are fighters.

use std::collections::BTreeSet;

use super::columns::RosterColumns;
use super::heading::folded;
use super::numeral::Numeral;
use super::tables::RowReader;
use super::{unmapped, value};
use crate::engine::contract::FieldDefault;
use crate::scenario::model::{bulk, section};
use crate::scenario::source::{Node, Result, SheetCell, in_column, printable, quoted, wording};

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

pub(super) struct RosterRow<'a> {
    pub name: String,
    pub name_cell: &'a SheetCell,
    pub table: Node,
}

/// `has_table` tells whether the scenario has a table of some name, which shows a doubtful row to
/// be a fighter.
pub(super) fn read<'a>(
    columns: &'a RosterColumns<'a>,
    has_table: &dyn Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<RosterRow<'a>>> {
    let mut sorter = Sorter { columns, has_table, has_begun: false, passed_over: Vec::new() };
    let mut fighters = Vec::new();
    for row in columns.sheet.rows().filter(|row| row[0].row > columns.name.row) {
        fighters.extend(sorter.name_of(row)?.map(|name| (name, row)));
    }
    if fighters.is_empty() {
        let error = columns.error(columns.name, "the roster has no fighters");
        return Err(error.help("add a row for each under this header"));
    }
    let rows = || fighters.iter().map(|&(_, row)| row);
    let short_rows = check_widths(columns, rows())?;
    let reader = RowReader::new(columns, rows());

    let is_headless = |cell: &&SheetCell| in_column(columns.header, cell.column).is_none();
    let headless: BTreeSet<u32> =
        rows().flatten().filter(is_headless).map(|it| it.column).collect();
    warnings.extend(unmapped::warning(columns, &Vec::from_iter(headless)));
    warnings.extend(sorter.warning());
    warnings.extend(short_rows);
    let row = |shapes: &mut _, &(name_cell, cells): &(&'a SheetCell, &[SheetCell])| {
        let table = reader.table(name_cell, cells, shapes)?;
        Ok(RosterRow { name: value::tidied(columns.text(name_cell)), name_cell, table })
    };
    bulk::try_map(&fighters, row)
}

struct Sorter<'a> {
    columns: &'a RosterColumns<'a>,
    has_table: &'a dyn Fn(&str) -> bool,
    has_begun: bool,
    /// The names in rows that were taken for headings, notes or totals.
    passed_over: Vec<SheetCell>,
}

impl Sorter<'_> {
    /// The cell with the row's name, if it is a fighter.
    fn name_of<'r>(&mut self, row: &'r [SheetCell]) -> Result<Option<&'r SheetCell>> {
        let columns = self.columns;
        let name = in_column(row, columns.name.column);
        let mut values = columns.used.iter().filter_map(|it| in_column(row, it.heading.column));
        let first_value = values.next();
        let text = name.map_or("", |name| columns.text(name));
        let is_vouched_for = || (self.has_table)(&value::tidied(text));
        if is_comment(columns.text(&row[0]), first_value.is_some()) && !is_vouched_for()
            || !self.has_begun && self.describes_columns(row, text) && !is_vouched_for()
        {
            return Ok(None);
        }
        let Some(name) = name else {
            let Some(value) = first_value else { return Ok(None) };
            let address = columns.sheet.address(value.row, columns.name.column);
            let error =
                columns.error(value, format!("this row has values, but {address} is empty"));
            return Err(error.help("name the fighter, or start the row with `# ` to leave it out"));
        };
        value::check_content(columns, name)?;
        if text.eq_ignore_ascii_case(columns.text(columns.name)) {
            self.check_repeated_header(row)?;
            return Ok(None);
        }
        let is_summary = SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(text));
        if (is_summary || first_value.is_none() && self.needs_values()) && !is_vouched_for() {
            self.passed_over.push(*name);
            return Ok(None);
        }
        if text.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphabetic))
            && !is_vouched_for()
        {
            return Err(columns
                .error(name, format!("{} could be a name or a comment", quoted(text)))
                .help("to leave the row out, put a space after the `#`")
                .help(format!("to keep it, {}", self.how_to_vouch(text))));
        }
        self.has_begun = true;
        Ok(Some(name))
    }

    /// Whether it is a row of types or units, as exports put under the header.
    fn describes_columns(&self, row: &[SheetCell], name: &str) -> bool {
        let cells = self.columns.used.iter().filter_map(|it| in_column(row, it.heading.column));
        let mut texts = cells.map(|cell| self.columns.text(cell));
        TYPES.contains(&&*folded(name)) && texts.all(|text| Numeral::parse(text).is_none())
    }

    /// A header that comes again is harmless, but under a different one the cells mean other things.
    fn check_repeated_header(&self, row: &[SheetCell]) -> Result<()> {
        let columns = self.columns;
        let key = |cell: &SheetCell| folded(columns.text(cell));
        let differs =
            |cell: &&SheetCell| in_column(columns.header, cell.column).map(key) != Some(key(cell));
        match row.iter().find(differs) {
            None => Ok(()),
            Some(cell) => Err(columns
                .error(cell, "this row starts a second table, with other columns")
                .help("give that table a sheet or a file of its own, and list both in [rosters]")),
        }
    }

    /// Whether a name alone cannot make a fighter.
    fn needs_values(&self) -> bool {
        let spec = self.columns.spec;
        let has_default = |key: &str| spec.defaults.is_some_and(|it| it.get(key).is_some());
        let mut required =
            spec.fields.iter().filter(|it| matches!(it.default, FieldDefault::Required));
        !self.columns.used.is_empty()
            && !has_default("extends")
            && required.any(|it| !has_default(&it.name))
    }

    fn how_to_vouch(&self, name: &str) -> String {
        let (section, name) = (section(self.columns.spec.role), wording::key(name));
        format!("add an empty table to the scenario: [{section}.{name}]")
    }

    fn warning(&self) -> Option<String> {
        const MOST_SHOWN: usize = 10;
        let first = self.columns.text(self.passed_over.first()?);
        let row = |cell: &SheetCell| {
            format!("row {} ({})", u64::from(cell.row) + 1, quoted(self.columns.text(cell)))
        };
        let mut rows: Vec<String> = self.passed_over.iter().take(MOST_SHOWN).map(row).collect();
        rows.extend((self.passed_over.len() > MOST_SHOWN).then(|| "and more".into()));
        Some(printable(&format!(
            "{}: skipped as a heading, a note or a total: {}. Start such a row with `# `; if it is \
             a fighter, {}",
            self.columns.sheet.name(),
            rows.join(", "),
            self.how_to_vouch(first)
        )).into_owned())
    }
}

/// Beside values, `#1 Fan` and `#ff8800` are values too, and a lone `#` may be a mark.
fn is_comment(first_cell: &str, has_values: bool) -> bool {
    let after_hashes = first_cell.trim_start_matches('#');
    let is_spaced = after_hashes.is_empty() || after_hashes.starts_with(char::is_whitespace);
    first_cell.starts_with("//")
        || first_cell.starts_with("```")
        || first_cell.starts_with('#') && (is_spaced || !has_values)
}

/// In a text file, a separator too many or too few moves every cell after it to another column.
/// Gives a warning if rows end early, which may be no more than empty cells left off.
fn check_widths<'r>(
    columns: &RosterColumns<'_>,
    rows: impl Iterator<Item = &'r [SheetCell]> + Clone,
) -> Result<Option<String>> {
    let Some(separator) = columns.sheet.separator else { return Ok(None) };
    let width = |cell: &SheetCell| columns.sheet.widths[cell.row as usize];
    let expected = width(columns.name);
    // Some programs end every row but the header with a separator.
    let usual = rows.clone().map(|row| width(&row[0])).min().unwrap_or(0).max(expected);
    let mut last_cells = rows.filter_map(|row| row.last());
    if let Some(last) = last_cells.clone().find(|it| it.column >= expected || width(it) > usual) {
        let problem = format!("this row has {} cells, but the header has {expected}", width(last));
        let separator = separator.escape_default();
        let remedy = format!(
            "put quotes around a cell that holds `{separator}`, or add the missing heading"
        );
        return Err(columns.error(last, problem).help(remedy));
    }
    let needed = columns.used.iter().map(|it| it.heading.column + 1).max().unwrap_or(0);
    Ok(last_cells.find(|last| width(last) < needed).map(|last| {
        printable(&format!(
            "{}: the row ends before this column, so the rest are read as empty; check that no cell \
             is missing, and give every row {expected} cells",
            columns.sheet.address(last.row, width(last))
        )).into_owned()
    }))
}
