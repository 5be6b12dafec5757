//! Columns that give no field, and fields that have no column: each may be the other's match.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::columns::RosterColumns;
use super::fault::Fault;
use super::grid::Column;
use super::guess::{self, fits};
use super::heading::{self, inside};
use super::numeral::Numeral;
use super::spec::Header;
use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::source::{Node, letters, printable, quoted, wording};

/// This is an entry's `columns`: a heading for each path.
type Mapping = Map<String, Value>;

/// Lists the values that no column gives, by their paths.
fn open_fields<'a>(columns: &RosterColumns<'a>) -> IndexMap<String, &'a Field> {
    let mut paths = heading::paths(heading::with_common(columns.spec.fields));
    paths.retain(|path, _| {
        columns.used.iter().all(|it| it.path != *path && inside(path, &it.path).is_none())
    });
    paths
}

/// Guesses how to sort the columns without a use into `columns` and `ignore`. With `is_desperate`, columns of numbers
/// that nothing else explains go to the open fields in order.
pub(super) fn sorted(columns: &RosterColumns<'_>, is_desperate: bool) -> Value {
    let (grid, spec, open) = (columns.grid, columns.spec, open_fields(columns));
    let (mut left, mut mapped) = (columns.unused.clone(), Mapping::new());
    let paths = Vec::from_iter(open.keys().map(String::as_str));
    let meant = |column: &Column| {
        let last_key = column.heading.rsplit('.').next().unwrap_or_default();
        let words = guess::synonyms(last_key).unwrap_or_default();
        let synonym = paths.iter().find(|path| words.contains(path)).map(|path| (*path, 0));
        let alike = heading::lookalike(&column.heading, &paths);
        synonym.or(alike.map(|path| (path, column.heading.len().abs_diff(path.len()) + 1)))
    };
    let mut likely = Vec::from_iter(left.iter().filter_map(|&it| Some((meant(it)?, it))));
    likely.sort_by_key(|&((_, distance), _)| distance);
    for ((path, _), column) in likely {
        if !mapped.contains_key(path) && fits(grid, column, open[path], false) {
            mapped.insert(path.into(), grid.name_of(column).into());
            left.retain(|other| other.index != column.index);
        }
    }
    if is_desperate {
        let is_open = |it: &&Field| open.contains_key(&it.name) && !mapped.contains_key(&it.name);
        let wanted = spec.fields.iter().filter(is_open).filter(|it| it.kind.number().is_some());
        mapped.extend(in_order(columns, wanted.collect(), &mut left));
    }
    let ignored = Vec::from_iter(left.iter().map(|column| guess::ignoring(grid, spec, column)));
    json!({ "columns": mapped, "ignore": ignored })
}

/// Takes a column from `left` for each required field. The others get one only if no heading says anything.
fn in_order(columns: &RosterColumns<'_>, wanted: Vec<&Field>, left: &mut Vec<&Column>) -> Mapping {
    let (grid, mut mapped) = (columns.grid, Mapping::new());
    let suits = |it: &Column, field| !guess::is_counter(grid, it) && fits(grid, it, field, true);
    let is_required = |field: &Field| columns.spec.required().any(|it| it.name == field.name);
    let says_nothing =
        left.iter().all(|it| !it.heading.contains(|c: char| c.is_ascii_alphabetic()));
    let usable = left.iter().filter(|it| wanted.iter().any(|&field| suits(it, field))).count();
    let required = wanted.iter().filter(|field| is_required(field)).count();
    let mut spare = if says_nothing { usable.saturating_sub(required) } else { 0 };
    for field in wanted {
        if !is_required(field) {
            let Some(fewer) = spare.checked_sub(1) else { continue };
            spare = fewer;
        }
        if let Some(at) = left.iter().position(|it| suits(it, field)) {
            mapped.insert(field.name.clone(), grid.name_of(left.remove(at)).into());
        }
    }
    mapped
}

/// Refuses each unused column that looks like a field without one.
pub(super) fn lookalikes(columns: &RosterColumns<'_>) -> Vec<Fault> {
    let open = open_fields(columns);
    let paths = Vec::from_iter(open.keys().map(String::as_str));
    let mut faults = Vec::new();
    for Column { heading, span, .. } in &columns.unused {
        let Some(path) = heading::lookalike(heading, &paths) else { continue };
        let remedy = match open[path].kind {
            Kind::Map(_) | Kind::Table { .. } => {
                format!("if it is a part of `{path}`, head it `{path}.` and that part's name")
            }
            Kind::List { .. } => {
                format!("if it is, head it `{path}`, or `{path}[0]` for the first item alone")
            }
            _ => "if it is, rename it, or give it in `columns`".into(),
        };
        let problem =
            format!("the column {} is no field, but looks like `{path}`", quoted(heading));
        let error = span.error(problem).help(remedy).help("if not, list it in `ignore`");
        faults.push(Fault::from(error));
    }
    if let Some(first) = faults.first_mut() {
        let is_desperate = columns.spec.required().any(|field| open.contains_key(&field.name));
        first.additions = sorted(columns, is_desperate);
    }
    faults
}

pub(super) fn no_column(columns: &RosterColumns<'_>, field: &Field) -> Fault {
    let (key, accepted) = (&field.name, wording::kind(&field.kind));
    let error = columns.names[0].span.error(format!("the roster has no column for `{key}`"));
    let error = error.help(format!("add one, with {accepted}. {}", field.help));
    let additions = sorted(columns, true);
    if additions["columns"][key].is_null() {
        return error.help("or give all rows one value, in `defaults`").into();
    }
    let fault = error.help("or say which it is, in `columns`").mended_by(additions);
    Fault { may_follow: columns.grid.sheet.header.is_none(), ..fault }
}

/// Gives the one warning about the columns that were skipped.
pub(super) fn warning(columns: &RosterColumns<'_>) -> Option<String> {
    const MOST_NAMED: usize = 40;
    let unused = Some(&columns.unused).filter(|unused| !unused.is_empty())?;
    let name = |column: &&Column| match &*column.heading {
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
    lines.push(columns.spec.line_with(&sorted(columns, false)));
    Some(Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n"))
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
    let numbers = Vec::from_iter(columns.used.iter().filter(|it| it.is_number()));
    if let Some(row) =
        sheet.header.filter(|_| spec.header == Header::Sought && sheet.json.is_none())
        && heading::folded(spec.name_heading()) != "name"
        && !numbers.is_empty()
        && numbers.iter().all(|it| Numeral::parse(&it.source.heading).is_some())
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
    for letter in spec.columns.iter().map(|(it, _)| it.text).filter(|it| it.len() > 1) {
        if let [column] = columns.grid.called(letter)[..]
            && letters(column.index) == letter
            && !columns.grid.name_of(column).eq_ignore_ascii_case(letter)
        {
            let (file, heading) = (sheet.name(), quoted(columns.grid.name_of(column)));
            let doubt = format!(
                "{file}: no heading is `{letter}`, so column {letter} was read; if that is right, call it {heading}"
            );
            doubts.push(printable(&doubt).into_owned());
        }
    }
    doubts
}
