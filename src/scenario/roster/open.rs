//! From a roster's entry to the sheet that it names, with its header found.

use super::archive::Tab;
use super::heading::{self, folded};
use super::spec::RosterSpec;
use super::{delimited, workbook};
use crate::scenario::model::section;
use crate::scenario::source::{Result, ScenarioError, Sheet, SheetCell, file, quoted, wording};

/// How many filled rows are searched for the header.
const HEADER_ROWS: usize = 200;

pub(super) fn sheet(spec: &RosterSpec<'_>, warnings: &mut Vec<String>) -> Result<Sheet> {
    let (path, named_at) = (spec.file.span.resolve(spec.file.text), spec.file.span);
    let refuse = |reason: String| file::unreadable(&path, named_at, &reason);
    let bytes = file::bytes(&path, named_at)?;
    let mut sheet = if workbook::is_workbook(&bytes) {
        let only = spec.sheet.map(|sheet| sheet.text);
        choose(workbook::read(&path, &bytes, only).map_err(refuse)?, spec)?
    } else {
        if let Some(sheet) = spec.sheet {
            let problem = format!("{} is a text file, which has no sheets", quoted(spec.file.text));
            return Err(sheet.span.error(problem).help("remove `sheet`"));
        }
        let (text, guess) = file::text(&bytes, spec.encoding, &path, named_at)?;
        warnings.extend(guess.map(|guess| format!("{guess}, or give the roster an `encoding`")));
        let score = |sheet: &Sheet| header(sheet, spec).map_or(0, |(_, score)| score.total());
        delimited::read(&path, &text, HEADER_ROWS, score).map_err(refuse)?
    };
    let Some((row, _)) = header(&sheet, spec) else {
        let error = named_at.error(format!("{} is empty", sheet.name()));
        return Err(error.help("it needs a row of column names, and then a row for each fighter"));
    };
    sheet.header = Some(row);
    Ok(sheet)
}

/// The sheet that the entry names, or else the only one that it can mean.
fn choose(tabs: Vec<Tab>, spec: &RosterSpec<'_>) -> Result<Sheet> {
    let names: Vec<String> = tabs.iter().map(|tab| tab.name.clone()).collect();
    let shown: Vec<String> =
        tabs.iter().filter(|tab| !tab.is_hidden).map(|tab| tab.name.clone()).collect();
    let mut sheets: Vec<Sheet> = tabs.into_iter().filter_map(|tab| tab.sheet).collect();
    if let Some(wanted) = spec.sheet {
        return sheets.pop().ok_or_else(|| {
            let problem =
                format!("{} has no sheet {}", quoted(spec.file.text), quoted(wanted.text));
            wanted.span.error(problem).suggest(wanted.text, names.iter().map(String::as_str))
        });
    }
    let clues: [&dyn Fn(&Sheet) -> bool; 3] = [
        &|sheet| sheet.rows().next().is_some(),
        &|sheet| header(sheet, spec).is_some_and(|(_, score)| score.is_convincing()),
        &|sheet| sheet.tab.as_deref().is_some_and(|tab| folded(tab) == section(spec.role)),
    ];
    for clue in clues {
        if sheets.iter().any(clue) {
            sheets.retain(clue);
        }
    }
    match sheets.len() {
        1 => Ok(sheets.remove(0)),
        _ => Err(which_sheet(if shown.is_empty() { &names } else { &shown }, &sheets, spec)),
    }
}

fn which_sheet(names: &[String], likely: &[Sheet], spec: &RosterSpec<'_>) -> ScenarioError {
    let Some(first) = likely.iter().find_map(|sheet| sheet.tab.as_ref()).or(names.first()) else {
        return spec.file.span.error(format!("{} has no sheets", quoted(spec.file.text)));
    };
    let (file, names) = (quoted(spec.file.text), wording::choices(names));
    let error = spec.file.span.error(format!("which sheet of {file} is the roster: {names}?"));
    let line = spec.line_with(serde_json::json!({ "sheet": first }));
    error.help(format!("name it, or list an entry for each: {line}"))
}

/// How much a row looks like the header.
#[derive(Clone, Copy)]
struct Score {
    has_name: bool,
    fields: usize,
}

impl Score {
    fn of(row: &[SheetCell], sheet: &Sheet, spec: &RosterSpec<'_>) -> Self {
        let mapped: Vec<String> = spec.columns.iter().map(|(it, _)| folded(it.text)).collect();
        let name = folded(spec.name_heading());
        let mut score = Self { has_name: false, fields: 0 };
        for text in row.iter().map(|cell| sheet.text_of(cell)) {
            let key = folded(text);
            score.has_name |= key == name;
            // Under the wrong separator a whole line is one cell, which might pass for a tag's name.
            let is_field = !text.contains([',', ';', '\t', '|'])
                && heading::resolve(text, spec.fields).is_some();
            score.fields += usize::from(key != name && (is_field || mapped.contains(&key)));
        }
        score
    }

    fn total(self) -> usize {
        2 * usize::from(self.has_name) + self.fields
    }

    fn is_convincing(self) -> bool {
        self.has_name && self.fields > 0
    }
}

/// The first row that names the fighters and a field, so that no fighter above a later header is
/// lost. Failing that, the likeliest row, for messages to point at.
fn header(sheet: &Sheet, spec: &RosterSpec<'_>) -> Option<(u32, Score)> {
    let scored = sheet.rows().take(HEADER_ROWS).map(|row| (row, Score::of(row, sheet, spec)));
    let mut best: Option<(&[SheetCell], Score)> = None;
    for (row, score) in scored {
        let is_better = match best {
            None => true,
            // A header of two rows repeats its merged cells; the lower row is the more exact.
            Some((_, old)) if old.is_convincing() && !score.is_convincing() => break,
            Some((_, old)) if old.is_convincing() => score.fields + 1 >= old.fields,
            Some((wider, old)) => {
                score.is_convincing() || (score.total(), row.len()) > (old.total(), wider.len())
            }
        };
        if is_better {
            best = Some((row, score));
        }
    }
    best.map(|(row, score)| (row[0].row, score))
}
