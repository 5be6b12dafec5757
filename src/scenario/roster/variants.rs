//! A file of variants: a row for each, with its name under `variant` and its changes under their paths.
//!
//! It becomes the table that a scenario would have as `[sweep.variant]`, with the cells as its values' places.

use std::path::Path;
use std::sync::Arc;

use super::grid::{Column, Grid};
use super::heading::folded;
use super::numeral::{Convention, Numeral, is_padded};
use super::value::list;
use super::{delimited, header, workbook};
use crate::engine::contract::Kind;
use crate::scenario::source::{
    Content, Item, Node, Result, Sheet, SheetCell, Span, Table, file, from_toml, in_column, quoted,
    wording,
};

/// This heads the column of names, in the file and in the results.
pub(in crate::scenario) const VARIANT: &str = "variant";

/// Columns with these headings are for people.
const REMARKS: [&str; 5] = ["note", "notes", "comment", "comments", "description"];

const ADJUSTMENTS: [&str; 3] = ["+=", "-=", "*="];

const FORMULA_REMEDY: &str =
    "a spreadsheet takes `+=5` for a formula, so type an apostrophe first: '+=5";

/// `kind_of` refuses a heading that is no path, and gives the kind of value that the path holds.
pub(in crate::scenario) fn read(
    path: &Path,
    named_at: &Span,
    kind_of: impl Fn(&str, &Span) -> Result<Kind>,
    warnings: &mut Vec<String>,
) -> Result<Node> {
    let sheet = Arc::new(open(path, named_at, warnings)?);
    let grid = Grid::of(&sheet, None)?;
    let names =
        grid.columns.iter().find(|it| folded(&it.heading) == VARIANT).expect("it was found");
    let mut paths: Vec<(&Column, Kind)> = Vec::new();
    for column in grid.columns.iter().filter(|it| it.index != names.index) {
        let Column { heading, span, .. } = column;
        if heading.is_empty() {
            let remedy = "head the column with a path, or with `note` to pass over it";
            return Err(span.error("this cell's column has no heading").help(remedy));
        } else if let Some((other, _)) = paths.iter().find(|it| it.0.heading == *heading) {
            let error = span.error(format!("two columns are headed {}", quoted(heading)));
            return Err(error.also(&other.span, "the other").help("delete one"));
        } else if !REMARKS.contains(&&*folded(heading)) {
            let remedy =
                (!heading.contains('.')).then_some("to pass over a column, head it `note`");
            paths.push((column, kind_of(heading, span).map_err(|error| error.help_if(remedy))?));
        }
    }
    let changes = |row| {
        let cells =
            paths.iter().map(move |(it, kind)| Some((*it, kind, in_column(row, it.index)?)));
        cells.flatten()
    };
    let mut convention = Convention::new(None, sheet.separator);
    for (_, kind, cell) in grid.rows().flat_map(changes) {
        let (operator, amount) = split(grid.text(cell));
        // A comma in a list says nothing of the decimal mark.
        if cell.content == Content::Text
            && !matches!(kind, Kind::List { .. })
            && let Some(numeral) = Numeral::parse(amount)
        {
            convention.observe(&numeral, is_whole(kind) && operator != "*=");
        }
    }
    let mut variants = Table::default();
    for row in grid.rows() {
        let Some(name) = in_column(row, names.index) else {
            let Some((.., cell)) = changes(row).next() else { continue };
            let error = grid.error(cell, "this row has no name");
            return Err(error.help(format!("write one under `{VARIANT}`, or delete the row")));
        };
        if grid.text(name) == "```" {
            continue;
        }
        if let Some(other) = variants.get(grid.text(name)) {
            let error = grid.error(name, format!("{} names two rows", quoted(grid.text(name))));
            return Err(error.also(&other.span, "the other").help("rename or delete one"));
        }
        let mut table = Table::default();
        for (column, kind, cell) in changes(row) {
            let text = grid.text(cell);
            let value = match column.heading.contains(".tags.") && is_padded(text) {
                true => Node::new(Item::Text(text.into()), grid.span(cell)),
                false => value(grid.span(cell), cell, kind, &convention)?,
            };
            table.insert(column.heading.clone(), Node { key_span: column.span.clone(), ..value });
        }
        let variant = Node::new(Item::Table(table.into()), grid.span(name));
        variants.insert(grid.text(name).into(), variant);
    }
    Ok(Node::new(Item::Table(variants.into()), named_at.clone()))
}

/// Of a workbook, it takes the one visible sheet that has the header.
fn open(path: &Path, named_at: &Span, warnings: &mut Vec<String>) -> Result<Sheet> {
    let refuse = |reason: String| file::unreadable(path, named_at, &reason);
    let header_of = |sheet: &Sheet| {
        let has_names =
            |row: &&[SheetCell]| row.iter().any(|it| folded(sheet.text_of(it)) == VARIANT);
        Some(sheet.rows().take(header::SEARCHED_ROWS).find(has_names)?[0].row)
    };
    let bytes = file::bytes(path, named_at)?;
    let mut sheets = if workbook::is_workbook(&bytes) {
        workbook::read(path, &bytes, |_, is_hidden| !is_hidden).map_err(refuse)?
    } else {
        let (decoded, guess) = file::text(&bytes, None, path, named_at)?;
        warnings.extend(guess);
        let score = |sheet: &Sheet| usize::from(header_of(sheet).is_some());
        vec![delimited::read(path, &decoded.text, header::SEARCHED_ROWS, score).map_err(refuse)?]
    };
    sheets.iter_mut().for_each(|sheet| sheet.header = header_of(sheet));
    sheets.retain(|sheet| sheet.header.is_some());
    if sheets.len() > 1 {
        let error = refuse(format!("several of its sheets have a column `{VARIANT}`"));
        return Err(error.help("save the one that you mean as CSV"));
    }
    sheets.pop().ok_or_else(|| {
        refuse(format!("it has no column `{VARIANT}`"))
            .help(format!("start it with a header such as: {VARIANT},monsters.ogre.power"))
    })
}

/// Takes `+=`, `-=` or `*=` off a cell's text, with the apostrophe that keeps a spreadsheet from taking it for a formula.
fn split(text: &str) -> (&str, &str) {
    let bare = text.strip_prefix('\'').unwrap_or(text);
    let split = |operator| Some((operator, bare.strip_prefix(operator)?.trim_start()));
    ADJUSTMENTS.into_iter().find_map(split).unwrap_or(("", text))
}

fn is_whole(kind: &Kind) -> bool {
    kind.number().is_some_and(|number| number.whole)
}

/// Reads a cell, or an item of the list in it.
fn value(span: Span, cell: &SheetCell, kind: &Kind, convention: &Convention) -> Result<Node> {
    let text = span.text();
    let has_failed =
        text.starts_with('#') && text.ends_with(['?', '!']) || text.starts_with("Err:");
    if has_failed || matches!(cell.content, Content::Error | Content::Unsaved) {
        return Err(span.error("this cell holds a formula without a value").help(FORMULA_REMEDY));
    }
    let (operator, amount) = split(text);
    if let Kind::List { item, .. } = kind
        && operator.is_empty()
        && !text.starts_with(['[', '{'])
    {
        return list(span, item, |piece| value(piece, cell, item, convention));
    }
    let Some(numeral) = Numeral::parse(amount) else {
        let item = match &*text.to_lowercase() {
            _ if text.starts_with(['[', '{']) => return from_toml::value(&span),
            "true" => Item::Flag(true),
            "false" => Item::Flag(false),
            _ => Item::Text(format!("{operator}{amount}").into()),
        };
        return Ok(Node::new(item, span));
    };
    if text.starts_with('+') && operator.is_empty() {
        let error = span.error(format!("{} could be a value or a change", quoted(text)));
        return Err(error.help(format!("write `{0}` or `+={0}`", &text[1..])));
    }
    let (is_factor, [with_point, with_comma]) = (operator == "*=", numeral.readings());
    // A factor in the thousands is too unlikely to be taken from the other cells' marks.
    let is_likely = |&number: &f64| !is_factor || number <= with_point.min(with_comma);
    let read = convention.read(&numeral, is_whole(kind) && !is_factor, false).filter(is_likely);
    let number =
        (cell.content == Content::Number).then_some(with_point).or(read).ok_or_else(|| {
            let [one, other] = numeral.readings().map(wording::number);
            let error = span.error(format!("{} could be {one} or {other}", quoted(amount)));
            error.help(
                "write it without a thousands mark, or with more or fewer than three decimals",
            )
        })?;
    let percent = if numeral.is_percentage { "%" } else { "" };
    let item = match amount.parse() {
        _ if !(operator.is_empty() && percent.is_empty()) => {
            Item::Text(format!("{operator}{number}{percent}").into())
        }
        Ok(integer) => Item::Integer(integer),
        Err(_) => Item::Float(number),
    };
    Ok(Node::new(item, span))
}
