//! From a roster's entry to the sheet that it names, with its header found.

use std::path::Path;

use serde_json::json;

use super::fault::Fault;
use super::heading::folded;
use super::json::read as read_json;
use super::spec::{Header, RosterSpec};
use super::{delimited, header, workbook};
use crate::scenario::source::{Sheet, file, quoted, wording};

/// Each format that is no roster has its extensions, and the ways in which its text starts.
const OTHER_FORMATS: [(&str, &[&str], &[&str]); 9] = [
    ("YAML", &["yaml", "yml", "asset"], &["%yaml", "---\n- ", "- name:"]),
    ("XML", &["xml", "plist", "fods"], &["<?xml"]),
    ("HTML", &["html", "htm"], &["<!doctype", "<html", "<table"]),
    ("TOML", &["toml"], &[]),
    ("INI", &["ini", "cfg"], &[]),
    ("JSON Lines", &["jsonl", "ndjson"], &[]),
    ("a Godot resource", &["tres"], &["[gd_resource"]),
    ("source code", &["lua", "js", "ts", "py", "gd", "cs", "ron", "sql", "json5"], &[]),
    ("PDF", &["pdf"], &["%pdf"]),
];

pub(super) fn sheet(spec: &RosterSpec<'_>, warnings: &mut Vec<String>) -> Result<Sheet, Fault> {
    let (path, named_at) = (spec.file.span.resolve(spec.file.text), spec.file.span);
    let refuse = |reason: String| file::unreadable(&path, named_at, &reason);
    let bytes = file::bytes(&path, named_at)?;
    let mut sheet = if workbook::is_workbook(&bytes) {
        refuse_keys(spec, &["rows"], "a workbook, not JSON")?;
        choose(&path, &bytes, spec)?
    } else {
        refuse_keys(spec, &["sheet"], "a text file, which has no sheets")?;
        let (decoded, guess) = file::text(&bytes, spec.encoding, &path, named_at)?;
        warnings.extend(guess.map(|it| format!("{it}, or give the roster an `encoding`")));
        if let Some(format) = other_format(&path, &decoded.text) {
            let error = refuse(format!("it is {format}, which is no format for a roster"));
            return Err(error.help("export it as CSV, JSON or a workbook").into());
        }
        let mut sheet = if is_json(&path, &decoded.text) {
            refuse_keys(spec, &["header", "first_row"], "JSON, which has keys and no header")?;
            read_json(&path, &decoded.text, spec)?
        } else {
            refuse_keys(spec, &["rows"], "a table of text, not JSON")?;
            let score = |it: &Sheet| header::find(it, spec).map_or(0, |(_, score)| score.total());
            delimited::read(&path, &decoded.text, header::SEARCHED_ROWS, score).map_err(refuse)?
        };
        sheet.original = Some((decoded.text, decoded.format));
        sheet
    };
    if sheet.rows().next().is_none() {
        let error = named_at.error(format!("{} is empty", sheet.name()));
        let rows = "it needs a row of column names, and then a row for each fighter";
        let objects = "it needs an object for each fighter";
        return Err(error.help(if sheet.json.is_some() { objects } else { rows }).into());
    }
    sheet.header = sheet.header.or_else(|| header::find(&sheet, spec).map(|(row, _)| row));
    match (sheet.header, spec.node.get("header")) {
        (Some(row), Some(key)) if sheet.row(row).is_empty() => {
            let error = key.span.error(format!("row {} of {} is empty", row + 1, sheet.name()));
            Err(error.expected("the number of the header's row").mended_without(&key.span))
        }
        (None, _) if spec.header != Header::Absent => {
            let error = named_at.error(format!("{} has no header", sheet.name()));
            let error =
                error.help("add a row of column names, or give the columns by their letters");
            Err(error.mended_by(json!({ "header": false })))
        }
        _ => Ok(sheet),
    }
}

/// Refuses the keys that have no meaning for this kind of file.
fn refuse_keys(spec: &RosterSpec<'_>, keys: &[&str], kind: &str) -> Result<(), Fault> {
    let Some((key, node)) = keys.iter().find_map(|key| Some((key, spec.node.get(key)?))) else {
        return Ok(());
    };
    let error = node.span.error(format!("{} is {kind}", quoted(spec.file.text)));
    Err(error.help(format!("remove `{key}`")).mended_without(&node.span))
}

fn other_format(path: &Path, text: &str) -> Option<&'static str> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let start = text.trim_start().chars().filter(|&it| it != '\r').take(20);
    let start = String::from_iter(start).to_lowercase();
    let found = OTHER_FORMATS.iter().find(|(_, extensions, starts)| {
        extensions.contains(&&*extension) || starts.iter().any(|it| start.starts_with(it))
    });
    found.map(|&(name, ..)| name)
}

/// A title such as `[Bestiary]` may start a table of text.
fn is_json(path: &Path, text: &str) -> bool {
    let is_named_so = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let inside = text.trim_start().strip_prefix(['[', '{']).map(str::trim_start);
    let starts_value = |it: &str| it.starts_with(['"', '{', '[', ']']) || it.starts_with("null");
    inside.is_some_and(starts_value) || is_named_so && (inside.is_some() || text.contains('{'))
}

/// Picks the sheet that the entry names, or else the only one that it can mean.
fn choose(path: &Path, bytes: &[u8], spec: &RosterSpec<'_>) -> Result<Sheet, Fault> {
    let (file, mut names) = (quoted(spec.file.text), Vec::new());
    let plain = |name: &str| name.trim().to_lowercase();
    let read = workbook::read(path, bytes, |name, is_hidden| {
        names.push(name.to_owned());
        spec.sheet.map_or(!is_hidden, |wanted| plain(wanted.text) == plain(name))
    });
    let mut sheets = read.map_err(|reason| file::unreadable(path, spec.file.span, &reason))?;
    if let Some(wanted) = spec.sheet {
        return sheets.pop().ok_or_else(|| {
            let error = wanted.span.error(format!("{file} has no sheet {}", quoted(wanted.text)));
            error.suggest(wanted.text, names.iter().map(String::as_str)).mended_without(wanted.span)
        });
    }
    // Hidden sheets are offered only if there are no others.
    if !sheets.is_empty() {
        names = sheets.iter().filter_map(|sheet| sheet.tab.clone()).collect();
    }
    let clues: [&dyn Fn(&Sheet) -> bool; 3] = [
        &|sheet| sheet.rows().next().is_some(),
        &|sheet| header::find(sheet, spec).is_some_and(|(_, score)| score.is_convincing()),
        &|sheet| sheet.tab.as_deref().is_some_and(|tab| folded(tab) == spec.section),
    ];
    for clue in clues {
        if sheets.iter().any(clue) {
            sheets.retain(clue);
        }
    }
    if sheets.len() == 1 {
        return Ok(sheets.remove(0));
    }
    let first = sheets.iter().find_map(|sheet| sheet.tab.as_ref()).or(names.first());
    let first = first.ok_or_else(|| spec.file.span.error(format!("{file} has no sheets")))?;
    let question = format!("which sheet of {file} is the roster: {}?", wording::choices(&names));
    let error = spec.file.span.error(question).help("name it, or list an entry for each");
    Err(error.mended_by(json!({ "sheet": first })))
}
