//! Columns that give no field, and fields that have no column: each may be the other's match.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::columns::RosterColumns;
use super::fault::Fault;
use super::grid::Column;
use super::guess;
use super::heading::{self, inside};
use super::numeral::Numeral;
use super::spec::Header;
use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::source::{Node, letters, printable, quoted, wording};

/// Lists the values that no column gives.
fn open_fields<'a>(columns: &RosterColumns<'a>) -> Vec<(String, &'a Field)> {
    let is_given = |path: &str| {
        columns.used.iter().any(|it| it.path == path || inside(path, &it.path).is_some())
    };
    let mut paths = heading::paths(heading::with_common(columns.spec.fields));
    paths.retain(|(path, _)| !is_given(path));
    paths
}

/// Guesses the keys that would give a use to these columns.
pub(super) fn sorted(
    columns: &RosterColumns<'_>,
    unused: &[&Column<'_>],
    is_desperate: bool,
) -> Value {
    guess::mapping(columns.grid, columns.spec, unused, &open_fields(columns), is_desperate)
}

/// Refuses each unused column that looks like a field without one.
pub(super) fn lookalikes(columns: &RosterColumns<'_>) -> Vec<Fault> {
    let open = open_fields(columns);
    let paths: Vec<&str> = open.iter().map(|(path, _)| path.as_str()).collect();
    let mut faults = Vec::new();
    for column in &columns.unused {
        let Some(path) = heading::lookalike(column.heading, &paths) else { continue };
        let remedy = match heading::resolve(path, columns.spec.fields).map(|target| target.kind) {
            Some(Kind::Map(_) | Kind::Table { .. }) => {
                format!("if it is a part of `{path}`, head it `{path}.` and that part's name")
            }
            Some(Kind::List { .. }) => {
                format!("if it is, head it `{path}`, or `{path}[0]` for the first item alone")
            }
            _ => "if it is, rename it, or give it in `columns`".into(),
        };
        let problem =
            format!("the column {} is no field, but looks like `{path}`", quoted(column.heading));
        let error = columns.grid.error(column.cell, problem).help(remedy);
        faults.push(Fault::from(error.help("if not, list it in `ignore`")));
    }
    if let Some(first) = faults.first_mut() {
        let has_no_column = |field: &Field| paths.contains(&&*field.name);
        let is_desperate = columns.spec.required().any(has_no_column);
        first.additions = sorted(columns, &columns.unused, is_desperate);
    }
    faults
}

pub(super) fn no_column(columns: &RosterColumns<'_>, field: &Field) -> Fault {
    let (key, accepted) = (&field.name, wording::kind(&field.kind));
    let error =
        columns.grid.error(columns.names[0].cell, format!("the roster has no column for `{key}`"));
    let error = error.help(format!("add one, with {accepted}. {}", field.help));
    let additions = sorted(columns, &columns.unused, true);
    if additions["columns"][key].is_null() {
        return error.help("or give all rows one value, in `defaults`").into();
    }
    let fault = error.help("or say which it is, in `columns`").mended_by(additions);
    Fault { may_follow: columns.grid.sheet.header.is_none(), ..fault }
}

/// Gives the one warning about the columns that were skipped.
pub(super) fn warning(columns: &RosterColumns<'_>, unused: &[&Column<'_>]) -> Option<String> {
    const MOST_NAMED: usize = 40;
    let name = |column: &&Column<'_>| match column.heading {
        "" => format!("column {} (no heading)", letters(column.index)),
        heading => quoted(heading),
    };
    let mut skipped = Vec::from_iter(IndexSet::<String>::from_iter(unused.iter().map(name)));
    if skipped.len() > MOST_NAMED {
        skipped.splice(MOST_NAMED.., ["and more".into()]);
    }
    let (file, skipped) = (columns.grid.sheet.name(), skipped.join(", "));
    let mut lines = vec![format!("{file}: skipped what is no field, tag or ignored: {skipped}")];
    let open = open_fields(columns);
    let at_default =
        Vec::from_iter(open.iter().filter_map(|(path, it)| at_default(columns, path, it)));
    if !at_default.is_empty() {
        let at_default = at_default.join(", ");
        lines.push(format!("left at their defaults, for want of a column: {at_default}"));
    }
    lines.push(
        "sort them into `columns` (FIELD = \"Heading\"), `tags` and `ignore`, starting from:"
            .into(),
    );
    lines.push(columns.spec.line_with(&sorted(columns, unused, false)));
    (!unused.is_empty())
        .then(|| Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n"))
}

/// Gives `dex (as health)` or `ac (0)`. A table is named as a whole unless some of it has columns.
fn at_default(columns: &RosterColumns<'_>, path: &str, field: &Field) -> Option<String> {
    let has_columns = |table: &str| columns.used.iter().any(|it| inside(&it.path, table).is_some());
    let in_defaults = |defaults| path.split('.').try_fold(defaults, Node::get).is_some();
    if ["extends", "tags"].contains(&path)
        || has_columns(path)
        || path.rsplit_once('.').is_some_and(|(table, _)| !has_columns(table))
        || columns.spec.defaults.is_some_and(in_defaults)
    {
        return None;
    }
    Some(match &field.default {
        FieldDefault::Required => return None,
        FieldDefault::SameAs(other) => format!("{path} (as {other})"),
        FieldDefault::Value(value) => match value.as_number() {
            Some(number) => format!("{path} ({})", wording::number(number)),
            None => path.into(),
        },
        FieldDefault::Empty | FieldDefault::Absent(_) => path.into(),
    })
}

/// Warns where the entry's headings may not mean what they were taken for.
pub(super) fn doubts(columns: &RosterColumns<'_>) -> Vec<String> {
    let (spec, sheet, mut doubts) = (columns.spec, columns.grid.sheet, Vec::new());
    let is_numeric = |column: &Column<'_>| Numeral::parse(column.heading).is_some();
    let numbers =
        Vec::from_iter(columns.used.iter().filter(|it| it.target.kind.number().is_some()));
    if let Some(row) =
        sheet.header.filter(|_| spec.header == Header::Sought && sheet.json.is_none())
        && heading::folded(spec.name_heading()) != "name"
        && !numbers.is_empty()
        && numbers.iter().all(|it| is_numeric(it.source))
    {
        let by_letter = columns.used.iter().map(|it| (it.path.clone(), letters(it.source.index)));
        let (name, by_letter) = (letters(columns.names[0].index), Value::from_iter(by_letter));
        let entry = spec.line_with(&json!({ "header": false, "name": name, "columns": by_letter }));
        let (file, row) = (sheet.name(), row + 1);
        let doubt = format!(
            "{file}: row {row} was taken for the header, but looks like a fighter. If it is the header, \
             add `header = {row}`; if this file has no header, write:"
        );
        doubts.push(format!("{}\n{}", printable(&doubt), printable(&entry)));
    }
    // In a wide sheet, a missing heading such as `AC` is also a column's letter.
    for (written, _) in spec.columns.iter().filter(|(it, _)| it.text.len() > 1) {
        if let [column] = columns.grid.called(written.text)[..]
            && letters(column.index) == written.text
            && !columns.grid.name_of(column).eq_ignore_ascii_case(written.text)
        {
            let (letter, heading) = (written.text, quoted(columns.grid.name_of(column)));
            let doubt = format!(
                "{}: no heading is `{letter}`, so column {letter} was read; if that is right, call it {heading}",
                sheet.name()
            );
            doubts.push(printable(&doubt).into_owned());
        }
    }
    doubts
}
