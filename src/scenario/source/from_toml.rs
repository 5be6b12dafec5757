//! TOML to a tree.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::too_deep;
use super::wording::SMART_QUOTES;
use super::{Item, MAX_DEPTH, Node, Result, ScenarioError, Span, Table, quoted};

pub(crate) fn document(whole: &Span) -> Result<Node> {
    let table = DeTable::parse(whole.text()).map_err(|error| syntax_error(&error, whole))?;
    Ok(Node::new(Item::Table(convert_table(table.into_inner(), whole, 0)?), whole.part(0..0)))
}

/// Parses one value, such as `[1, 2]`.
pub(crate) fn value(whole: &Span) -> Result<Node> {
    convert(DeValue::parse(whole.text()).map_err(|error| syntax_error(&error, whole))?, whole, 0)
}

fn convert(value: Spanned<DeValue<'_>>, whole: &Span, depth: usize) -> Result<Node> {
    let span = whole.part(value.span());
    if depth > MAX_DEPTH {
        return Err(too_deep(&span));
    }
    let float = |digits: &str| Item::Float(digits.parse().unwrap_or(f64::NAN));
    let item = match value.into_inner() {
        DeValue::String(text) => Item::Text(text.into()),
        DeValue::Integer(integer) => {
            match i128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(integer) => Item::Integer(integer),
                Err(_) => float(&integer.to_string()),
            }
        }
        DeValue::Float(number) => float(number.as_str()),
        DeValue::Boolean(flag) => Item::Flag(flag),
        DeValue::Datetime(_) => Item::Text(span.text().into()),
        DeValue::Array(items) => Item::List(Arc::new(
            items.into_iter().map(|item| convert(item, whole, depth + 1)).collect::<Result<_>>()?,
        )),
        DeValue::Table(table) => Item::Table(convert_table(table, whole, depth)?),
    };
    Ok(Node::new(item, span))
}

fn convert_table(table: DeTable<'_>, whole: &Span, depth: usize) -> Result<Arc<Table>> {
    let mut members = Table::default();
    for (key, value) in table {
        let node = Node { key_span: whole.part(key.span()), ..convert(value, whole, depth + 1)? };
        members.insert(key.into_inner().into_owned(), node);
    }
    Ok(members.into())
}

fn syntax_error(error: &toml::de::Error, whole: &Span) -> ScenarioError {
    let range = error.span().unwrap_or(0..0);
    let span = whole.part(range.clone());
    let message = error.message();
    if message.contains("recurs") {
        return too_deep(&span);
    }
    if message.starts_with("duplicate key") {
        return span
            .error(format!("{} is written twice", quoted(span.text())))
            .help("remove or rename one of them");
    }
    let (before, after) = whole.text().split_at_checked(range.start).unwrap_or_default();
    let line =
        [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    span.error(format!("this is not valid TOML: {message}")).help_if(likely_cause(&line))
}

/// Spots slips that the parser's own message does not name. Most come from word processors and chat programs.
fn likely_cause(line: &str) -> Option<&'static str> {
    let code = line.split('#').next().unwrap_or_default().trim_matches([' ', '\t']);
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    let is_number_like = value.starts_with(|c: char| c.is_ascii_digit());
    Some(match () {
        () if code.contains(SMART_QUOTES) => {
            "replace the curly (smart) quotes by straight ones: \""
        }
        () if code.contains(['\u{a0}', '\u{202f}', '\u{2009}', '\u{3000}']) => {
            "this line holds a non-breaking or other special space; replace it by a plain one"
        }
        () if code.contains(['\u{200b}', '\u{feff}']) => {
            "this line holds an invisible character; delete it"
        }
        () if code.contains(['−', '–', '—']) => {
            "replace the typographic dash by a plain minus: -"
        }
        () if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| code.starts_with(marker)) => {
            "this is a merge conflict marker; finish the merge first"
        }
        () if code.starts_with("```") => {
            "this is a Markdown fence, pasted with the text; delete both fences"
        }
        () if value.is_empty() && code.contains(':') => "write `key = value`, with an equals sign",
        () if is_number_like && value.ends_with('%') => "put a percentage in quotes: \"25%\"",
        () if is_number_like && value.contains([',', ' ']) => {
            "write numbers like 1200, 1_200 or 1.5"
        }
        () if value.starts_with('"') && value.contains('\\') => {
            "write a path with / or in single quotes: 'a\\b.toml'"
        }
        () if code.starts_with('[') => {
            "put a name with spaces or accents in quotes: [monsters.\"Cave Troll\"]"
        }
        () => return None,
    })
}
