//! Columns that give no field, and fields that have no column: each may be the other's match.

use serde_json::{Map, Value, json};

use super::columns::RosterColumns;
use super::heading::{self, folded};
use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::source::{Node, Result, ScenarioError, SheetCell, letters, quoted, wording};

/// Words that games use for one and the same stat. They only shape the line that is offered.
const SYNONYMS: [&[&str]; 8] = [
    &["health", "hp", "hitpoints", "life", "maxhp", "vit", "vitality"],
    &["dex", "agility", "agi"],
    &["power", "attack", "atk", "damage", "dmg"],
    &["ac", "armour", "armor", "armourclass", "armorclass", "defence", "defense", "def"],
    &["wc", "weaponclass"],
    &["ntl", "int", "intelligence"],
    &["xp", "exp", "experience"],
    &["extends", "parent", "base", "inherits"],
];

/// The values that no column gives.
fn open_fields<'a>(columns: &RosterColumns<'a>) -> Vec<(String, &'a Field)> {
    let given: Vec<String> = columns.used.iter().map(|column| column.target.path()).collect();
    let is_given = |path: &str| {
        let covers = |outer: &String| {
            path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        given.iter().any(covers)
    };
    let mut paths = heading::paths(heading::with_common(columns.spec.fields));
    paths.retain(|(path, _)| !is_given(path));
    paths
}

/// Refuses a skipped column that looks like a field without one.
pub(super) fn check_spelling(columns: &RosterColumns<'_>) -> Result<()> {
    let open = open_fields(columns);
    let paths: Vec<&str> = open.iter().map(|(path, _)| path.as_str()).collect();
    for cell in &columns.skipped {
        let text = columns.text(cell);
        let Some(path) = heading::lookalike(text, &paths) else { continue };
        let line = |additions| columns.spec.line_with(additions);
        let remedy = match heading::resolve(path, columns.spec.fields).map(|target| target.kind) {
            Some(Kind::Map(_) | Kind::Table { .. }) => {
                format!("if it is a part of `{path}`, head it `{path}.` and that part's name")
            }
            Some(Kind::List { .. }) => {
                format!("if it is, head it `{path}`, or `{path}[0]` for the first item alone")
            }
            _ => format!(
                "if it is, rename it, or write: {}",
                line(json!({ "columns": { path: text } }))
            ),
        };
        let problem = format!("the column {} is no field, but looks like `{path}`", quoted(text));
        let otherwise = format!("if not, write: {}", line(json!({ "ignore": [text] })));
        return Err(columns.error(cell, problem).help(remedy).help(otherwise));
    }
    Ok(())
}

/// The one warning about skipped columns, among them the filled ones without a heading.
pub(super) fn warning(columns: &RosterColumns<'_>, headless: &[u32]) -> Option<String> {
    let named = columns.skipped.iter().map(|cell| quoted(columns.text(cell)));
    let headless =
        headless.iter().map(|&column| format!("column {} (no heading)", letters(column)));
    let skipped: Vec<String> = named.chain(headless).collect();
    if skipped.is_empty() {
        return None;
    }
    let mut lines = vec![format!(
        "{}: skipped what is no field, tag or ignored: {}",
        columns.sheet.name(),
        skipped.join(", ")
    )];
    let at_default: Vec<String> = open_fields(columns)
        .iter()
        .filter_map(|(path, field)| at_default(columns, path, field))
        .collect();
    if !at_default.is_empty() {
        lines.push(format!(
            "left at their defaults, for want of a column: {}",
            at_default.join(", ")
        ));
    }
    if !columns.skipped.is_empty() {
        lines.push(
            "sort them into `columns` (FIELD = \"Heading\"), `tags` and `ignore`, starting from:"
                .into(),
        );
        lines.push(columns.spec.line_with(sorted(columns)));
    }
    Some(lines.iter().map(|line| wording::printable(line)).collect::<Vec<_>>().join("\n"))
}

/// `dex (as health)`, `ac (0)`. A table is named as a whole unless some of it has columns.
fn at_default(columns: &RosterColumns<'_>, path: &str, field: &Field) -> Option<String> {
    let has_columns = |table: &str| {
        let is_within = |rest: &str| rest.starts_with(['.', '[']);
        columns.used.iter().any(|it| it.target.path().strip_prefix(table).is_some_and(is_within))
    };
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

/// A first try at the keys that would silence the warning.
fn sorted(columns: &RosterColumns<'_>) -> Value {
    let mut open: Vec<String> = open_fields(columns).into_iter().map(|(path, _)| path).collect();
    let (mut mapped, mut ignored) = (Map::new(), Vec::new());
    for text in columns.skipped.iter().map(|cell| columns.text(cell)) {
        let words = SYNONYMS.iter().find(|words| words.contains(&&*folded(text)));
        match words.and_then(|words| open.iter().position(|path| words.contains(&&**path))) {
            Some(index) => drop(mapped.insert(open.remove(index), text.into())),
            None => ignored.push(text),
        }
    }
    let keys = [
        (!mapped.is_empty()).then(|| ("columns", json!(mapped))),
        (!ignored.is_empty()).then(|| ("ignore", json!(ignored))),
    ];
    keys.into_iter().flatten().collect()
}

/// The error for a fighter, named in this cell, that lacks a field which has no default.
pub(super) fn missing(
    columns: &RosterColumns<'_>,
    name: &SheetCell,
    field: &Field,
) -> ScenarioError {
    let (key, accepted) = (&field.name, wording::kind(&field.kind));
    if let Some(column) = columns.used.iter().find(|column| column.target.is_in(key)) {
        let address = columns.sheet.address(name.row, column.heading.column);
        let problem =
            format!("{} needs `{key}`, but {address} is empty", quoted(columns.text(name)));
        let remedy =
            format!("fill it in with {accepted}, or start the row with `# ` to leave it out");
        return columns.error(name, problem).help(remedy);
    }
    let error = columns.error(columns.name, format!("the roster has no column for `{key}`"));
    let error = error.help(format!("add one, with {accepted}. {}", field.help));
    let Some(first) = columns.skipped.first() else { return error };
    let mut additions = sorted(columns);
    if additions["columns"][key].is_null() {
        additions = json!({ "columns": { key: columns.text(first) } });
    }
    let skipped: Vec<&str> = columns.skipped.iter().map(|cell| columns.text(cell)).collect();
    let line = columns.spec.line_with(additions);
    error.help(format!("if it is {}, say so, as in: {line}", wording::choices(&skipped)))
}
