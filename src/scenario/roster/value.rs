//! One cell to a value of its field's kind.

use std::ops::Range;
use std::sync::Arc;

use serde_json::json;

use super::columns::{RosterColumn, RosterColumns};
use super::fault::Fault;
use super::heading::{self, folded};
use super::numeral::{Convention, Mark, Numeral, is_padded, looks_like_date};
use crate::engine::contract::{Kind, Number, Unit};
use crate::scenario::model::{composed, curves::may_hold_formula, decimal, validate};
use crate::scenario::source::{
    Content, Item, KeyPath, Node, Result, ScenarioError, SheetCell, Span, Table, from_toml, quoted,
    wording,
};

const YES: [&str; 13] =
    ["true", "yes", "y", "1", "x", "✓", "wahr", "ja", "vrai", "oui", "verdadero", "vero", "истина"];
const NO: [&str; 10] = ["false", "no", "n", "0", "falsch", "nein", "faux", "non", "falso", "ложь"];

/// What a text export holds in place of a formula that failed.
const FAILURES: [&str; 12] = [
    "#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!",
    "#NV", "#WERT!", "#BEZUG!",
];

/// Refuses a cell that holds no value of any kind.
pub(super) fn check_content(columns: &RosterColumns<'_>, cell: &SheetCell) -> Result<()> {
    let text = columns.text(cell);
    let (problem, remedy) = match cell.content {
        Content::Date => (
            "this cell holds a date or a time",
            "spreadsheets turn entries such as 1/3 into dates; format the cell as a number or as \
             text, and type it again",
        ),
        Content::Unsaved => (
            "this cell's formula has no saved value",
            "open the workbook in a spreadsheet, recalculate it and save it",
        ),
        _ if cell.content == Content::Error
            || text.starts_with('#') && FAILURES.contains(&text) =>
        {
            ("this cell's formula failed", "mend the formula, or type a value")
        }
        _ => return Ok(()),
    };
    Err(columns.grid.error(cell, problem).help(remedy))
}

/// A name or a label on one line, with plain spaces and composed accents.
pub(super) fn tidied(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let lines: Vec<&str> =
        text.split(['\r', '\n']).map(str::trim).filter(|it| !it.is_empty()).collect();
    composed(&lines.join(" ")).replace(['\t', '\u{a0}', '\u{202f}'], " ")
}

pub(super) struct CellReader<'a> {
    pub columns: &'a RosterColumns<'a>,
    pub convention: Convention,
    /// The column has numbers without any mark.
    pub among_bare: bool,
    pub column: &'a RosterColumn,
    pub cell: &'a SheetCell,
}

impl CellReader<'_> {
    pub fn read(&self) -> Result<Node, Fault> {
        check_content(self.columns, self.cell)?;
        self.value(self.columns.grid.span(self.cell), &self.column.target.kind)
    }

    /// Validates a value now, so that one message can list all the bad cells. Tables and formulas have to wait.
    pub fn validated(&self, node: Node, fighter: &str) -> Result<Node, Fault> {
        let (kind, section) = (&self.column.target.kind, self.columns.spec.section);
        let error = |path: &str| validate::value(&node, kind, KeyPath::Top(path)).err();
        let waits = matches!(kind, Kind::Table { .. } | Kind::Map(_)) || may_hold_formula(&node);
        if waits || error("").is_none() {
            return Ok(node);
        }
        let path =
            format!("{}.{}", KeyPath::Key(&KeyPath::Top(section), fighter), self.column.path);
        let Some(error) = error(&path) else { return Ok(node) };
        Err(match kind.number().zip(node.as_number()) {
            Some((bounds, number)) if bounds.whole && number.fract() != 0.0 => {
                let error = error.help("round it in the file, or with `round = true`");
                error.mended_by(json!({ "round": true }))
            }
            _ => error.into(),
        })
    }

    /// Reads the cell, or a part of it.
    fn value(&self, span: Span, kind: &Kind) -> Result<Node, Fault> {
        // An apostrophe keeps a spreadsheet from taking a formula for one of its own.
        let (text, formula) = (span.text(), span.text().trim_start_matches('\''));
        let item = match kind {
            Kind::Number(_) | Kind::Dice if formula.starts_with('=') => Item::Text(formula.into()),
            Kind::Number(bounds) => return self.number(span, bounds),
            Kind::Flag if YES.contains(&&*text.to_lowercase()) => Item::Flag(true),
            Kind::Flag if NO.contains(&&*text.to_lowercase()) => Item::Flag(false),
            Kind::Choice(words) => {
                let word = words.iter().find(|word| *word == text);
                let word = word.or_else(|| words.iter().find(|word| folded(word) == folded(text)));
                Item::Text(word.map_or(text, String::as_str).into())
            }
            Kind::List { item, .. } => return list(span, item, |piece| self.value(piece, item)),
            Kind::Table { .. } | Kind::Map(_) => return self.table(span, kind),
            Kind::Flag => Item::Text(text.into()),
            // A tag, or dice, may be a number.
            Kind::Text | Kind::Dice => {
                let is_plain = |it: &Numeral| !it.is_percentage && !self.convention.rules_out(it);
                match Numeral::parse(text).filter(is_plain) {
                    Some(numeral)
                        if (self.column.target.is_in("tags") || matches!(kind, Kind::Dice))
                            && !is_padded(text) =>
                    {
                        Item::Float(self.settled(&numeral, &span, matches!(kind, Kind::Dice))?)
                    }
                    _ => Item::Text(tidied(text).into()),
                }
            }
        };
        Ok(Node::new(item, span))
    }

    fn number(&self, span: Span, bounds: &Number) -> Result<Node, Fault> {
        let span = span.part(0..self.columns.number_in(span.text()).len());
        let numeral = Numeral::parse(span.text()).ok_or_else(|| self.no_number(&span, bounds))?;
        let number = self.settled(&numeral, &span, bounds.whole)?;
        let is_under_percent = self.column.says_percent && bounds.unit == Unit::Share;
        if is_under_percent && !numeral.is_percentage && number > 0.0 && number <= 1.0 {
            let percent = decimal::product(number, 100.0);
            let problem = format!("under this heading, {number} could be {number}% or {percent}%");
            return Err(span.error(problem).help("write the percent sign in the cell").into());
        }
        let number = if bounds.whole && self.columns.spec.round { number.round() } else { number };
        let item = if self.columns.is_factor(self.column, self.cell) {
            Item::Float(decimal::product(number, 0.01))
        } else if numeral.is_percentage || is_under_percent {
            // The validator reads a percentage by the field's unit.
            Item::Text(format!("{number}%").into())
        } else {
            Item::Float(number)
        };
        Ok(Node::new(item, span))
    }

    fn settled(&self, numeral: &Numeral, span: &Span, is_whole: bool) -> Result<f64, Fault> {
        let typed = numeral.with(Mark::Point).filter(|_| self.cell.content == Content::Number);
        typed.or(self.convention.read(numeral, is_whole, self.among_bare)).ok_or_else(|| {
            let (text, [with_point, with_comma]) = (quoted(span.text()), numeral.readings());
            if self.columns.spec.decimal.is_some() {
                let error = span.error(format!("{text} does not have the roster's `decimal` mark"));
                return error.help("write it as the other numbers are, or change `decimal`").into();
            }
            // A whole number is likelier to have thousands than three decimals.
            let by_field =
                if is_whole == (with_point > with_comma) { Mark::Point } else { Mark::Comma };
            let mark = self.convention.known().unwrap_or(by_field);
            span.error(format!("{text} could be {with_point} or {with_comma}"))
                .help(format!("for {with_point}, give the roster `decimal = \".\"`"))
                .help(format!("for {with_comma}, give it `decimal = \",\"`"))
                .mended_by(json!({ "decimal": mark.sign() }))
        })
    }

    fn no_number(&self, span: &Span, bounds: &Number) -> Fault {
        let text = span.text();
        let has_note = Numeral::leading(text).is_some();
        let remedy = match () {
            () if looks_like_date(text) => {
                "this looks like a date, which a spreadsheet may have made of a number; format the \
                 column as numbers and type it again"
            }
            () if has_note => "to pass over a note or a unit, use `leading_number = true`",
            () if text.contains(char::is_numeric) => {
                "keep one number in the cell, and move any note or unit to a column of its own"
            }
            () => "leave the cell empty for the default, or list its text in `empty` or `skip`",
        };
        let problem =
            format!("{} is not a number, which `{}` needs", quoted(text), self.column.path);
        let error = span.error(problem).expected(wording::range(bounds)).help(remedy);
        if has_note { error.mended_by(json!({ "leading_number": true })) } else { error.into() }
    }

    /// `jade = 5; azurite = 2`, a table as in a scenario, or the bare value that stands for one.
    fn table(&self, span: Span, kind: &Kind) -> Result<Node, Fault> {
        if span.text().starts_with('{') {
            return Ok(from_toml::value(&span)?);
        }
        if let Some(field) = validate::shorthand_field(kind).filter(|_| !span.text().contains('='))
        {
            return self.value(span, &field.kind);
        }
        let mut table = Table::default();
        for piece in pieces(&span) {
            let Some(sign) = piece.text().find('=').or(piece.text().find(':')) else {
                let error =
                    piece.error(format!("{} is not a name and a value", quoted(piece.text())));
                return Err(error.help("write `name = value`, with `;` between the pairs").into());
            };
            let key_span = trimmed(&piece, 0..sign);
            let (key, kind) = member(kind, &key_span)?;
            let value = self.value(trimmed(&piece, sign + 1..piece.text().len()), &kind)?;
            if table.insert(key, Node { key_span, ..value }).is_some() {
                let error = piece.error("this name is in the cell twice");
                return Err(error.help("remove one").into());
            }
        }
        Ok(Node::new(Item::Table(table.into()), span))
    }
}

/// Reads `weapon; heal`, with commas, bars or line breaks instead, or a list as in a scenario. `read` reads one item.
pub(super) fn list<E: From<ScenarioError>>(
    span: Span,
    item: &Kind,
    read: impl Fn(Span) -> Result<Node, E>,
) -> Result<Node, E> {
    let text = span.text();
    if text.starts_with('[') && text.contains(['"', '\'', '{']) {
        return Ok(from_toml::value(&span)?);
    }
    let is_bracketed = text.starts_with('[') && text.ends_with(']');
    let inside = if is_bracketed { span.part(1..text.len() - 1) } else { span.clone() };
    if let (Kind::Number(bounds), Some(numeral)) = (item, Numeral::parse(inside.text())) {
        // `30,15` is two items, since no whole number reads so. `30,100` may be one.
        let may_be_one = !bounds.whole || numeral.readings().iter().any(|it| it.fract() == 0.0);
        if !is_bracketed && may_be_one && text.contains([',', ' ']) && !numeral.is_percentage {
            let error = span.error(format!("{} could be one number or several", quoted(text)));
            return Err(error.help("put `;` between the items, or after a single one").into());
        }
    }
    let items = pieces(&inside).into_iter().map(read);
    Ok(Node::new(Item::List(Arc::new(items.collect::<Result<_, _>>()?)), span))
}

/// The key and the kind of what a name stands for in a table.
fn member(table: &Kind, name: &Span) -> Result<(String, Kind)> {
    let fields = match table {
        Kind::Table { fields, .. } => &fields[..],
        Kind::Map(item) => return Ok((tidied(name.text()), Kind::clone(item))),
        _ => &[],
    };
    match heading::resolve(name.text(), fields) {
        Some(target) if target.members.len() == 1 => Ok((target.path(), target.kind)),
        _ => Err(name
            .error(format!("unknown key {}", quoted(name.text())))
            .suggest(name.text(), fields.iter().map(|field| field.name.as_str()))),
    }
}

/// The items of a cell. Commas divide them only where nothing else does, and nothing does within
/// braces.
fn pieces(span: &Span) -> Vec<Span> {
    let text = span.text();
    let mut depth = 0_usize;
    let outside: Vec<(usize, char)> = text
        .char_indices()
        .filter(|&(_, character)| {
            depth = (depth + usize::from(character == '{'))
                .saturating_sub(usize::from(character == '}'));
            depth == 0 && matches!(character, ',' | ';' | '|' | '\n')
        })
        .collect();
    let only_commas = outside.iter().all(|&(_, sign)| sign == ',');
    let ends = outside.iter().filter(|&&(_, sign)| only_commas || sign != ',').map(|&(at, _)| at);
    let mut start = 0;
    let pieces = ends
        .chain([text.len()])
        .map(|end| trimmed(span, std::mem::replace(&mut start, end + 1)..end));
    pieces.filter(|piece| !piece.text().is_empty()).collect()
}

fn trimmed(span: &Span, range: Range<usize>) -> Span {
    let text = &span.text()[range.clone()];
    let start = range.end - text.trim_start().len();
    span.part(start..start + text.trim().len())
}
