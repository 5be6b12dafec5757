//! Parses the declarations of constants, stats, states and tables into the fields that a scenario sets.

use super::error::{Result, quoted, refuse, unknown};
use super::tokens::{Token, TokenKind, Tokens};
use super::tree::{TextRange, Type};
use crate::engine::contract::{Field, FieldDefault, Kind, Number, Record, Unit, Value};

/// This limits a number that declares no bounds. A double holds every whole number up to it exactly.
const LARGEST: f64 = 1e12;
const MAX_ROWS: usize = 200;
const KINDS: [&str; 4] = ["number", "whole", "share", "flag"];

pub(crate) fn type_of(field: &Field) -> Type {
    if matches!(field.kind, Kind::Flag) { Type::Flag } else { Type::Number }
}

pub(crate) fn is_share(field: &Field) -> bool {
    matches!(field.kind, Kind::Number(Number { unit: Unit::Share, .. }))
}

/// Parses `[: KIND] [= DEFAULT] [from LOW] [to HIGH]` after a name. The default may name one of `earlier`.
pub(crate) fn field(tokens: &mut Tokens<'_>, name: &Token<'_>, earlier: &[Field]) -> Result<Field> {
    let written_kind = if tokens.eat(":") { Some(tokens.name()?) } else { None };
    if let Some(kind) = written_kind.as_ref().filter(|kind| !KINDS.contains(&kind.text)) {
        return unknown(&kind.span, format!("unknown kind {}", quoted(kind.text)), KINDS);
    }
    let has_default = tokens.eat("=");
    let start = tokens.peek().span.start;
    let required = (FieldDefault::Required, "number");
    let (default, implied) = if has_default { parse_default(tokens, earlier)? } else { required };
    let default_span = tokens.since(start);
    let kind = written_kind.map_or(implied, |kind| kind.text);
    if has_default && (kind == "flag") != (implied == "flag") {
        let advice = "a flag is `true` or `false`, and every other kind is a number";
        return refuse(&default_span, format!("this is no value for the kind `{kind}`"), advice);
    }
    let kind = if kind == "flag" {
        Kind::Flag
    } else {
        bounds(tokens, kind, &default, &default_span, earlier)?.into()
    };
    Ok(Field::new(name.text, kind, tokens.comment().unwrap_or("Declared in the rules file"))
        .or(default))
}

/// Parses a default, and gives the kind that it implies.
fn parse_default<'a>(
    tokens: &mut Tokens<'a>,
    earlier: &[Field],
) -> Result<(FieldDefault, &'a str)> {
    let Token { text, span, .. } = tokens.peek().clone();
    if tokens.eat("true") || tokens.eat("false") {
        return Ok(((text == "true").into(), "flag"));
    }
    if tokens.peek().is_name() && !earlier.is_empty() {
        let Some(other) = earlier.iter().find(|field| field.name == text) else {
            let problem = format!("{} is no earlier stat", quoted(text));
            return unknown(&span, problem, earlier.iter().map(|field| &field.name));
        };
        tokens.take();
        let implied = match other.kind {
            Kind::Flag => "flag",
            _ if is_share(other) => "share",
            _ => "number",
        };
        return Ok((FieldDefault::SameAs(text.into()), implied));
    }
    let (number, is_percentage) = number(tokens)?;
    Ok((number.into(), if is_percentage { "share" } else { "number" }))
}

fn bounds(
    tokens: &mut Tokens<'_>,
    kind: &str,
    default: &FieldDefault,
    default_span: &TextRange,
    earlier: &[Field],
) -> Result<Number> {
    let literal = default.value().and_then(Value::as_number);
    let mut bounds = Number { whole: kind == "whole", ..of_any_size(kind == "share") };
    let is_unbounded_share = |field: &Field| {
        matches!(default, FieldDefault::SameAs(name) if *name == field.name)
            && is_share(field)
            && matches!(field.kind, Kind::Number(other) if other.min < 0.0 || other.max > 1.0)
    };
    // A share is limited to 0..1, so that a 5 meant as 5% is refused, unless its default may lie outside that.
    if kind == "share"
        && literal.is_none_or(|default| (0.0..=1.0).contains(&default))
        && !earlier.iter().any(is_unbounded_share)
    {
        bounds = Number::SHARE;
    }
    let start = tokens.peek().span.start;
    if tokens.eat_on_this_line("from") {
        bounds.min = number(tokens)?.0;
    }
    if tokens.eat_on_this_line("to") {
        bounds.max = number(tokens)?.0;
    }
    if bounds.whole {
        (bounds.min, bounds.max) = (libm::ceil(bounds.min), libm::floor(bounds.max));
    }
    let Number { min, max, whole, .. } = bounds;
    if min > max {
        let problem = format!("no value lies from {min} to {max}");
        return refuse(&tokens.since(start), problem, "write `from LOW to HIGH`");
    }
    let (problem, advice) = match literal {
        Some(default) if default < min || default > max => (
            format!("{default} is not from {min} to {max}"),
            "change the value, or `from` and `to`",
        ),
        Some(default) if whole && default.fract() != 0.0 => {
            (format!("{default} is not whole"), "round it, or leave out `: whole`")
        }
        _ => return Ok(bounds),
    };
    refuse(default_span, problem, advice)
}

fn of_any_size(is_share: bool) -> Number {
    Number::real(-LARGEST, LARGEST).unit(if is_share { Unit::Share } else { Unit::Plain })
}

/// Parses a signed number, and says whether it was written as a percentage.
fn number(tokens: &mut Tokens<'_>) -> Result<(f64, bool)> {
    const ADVICE: &str =
        "only a plain number can stand here; work out others in a `fn`, or in `start`";
    let is_negative = !tokens.eat("+") && tokens.eat("-");
    let TokenKind::Number(size) = tokens.peek().kind else {
        return tokens.unexpected("a number", ADVICE);
    };
    let token = tokens.take();
    if size > LARGEST {
        return refuse(&token.span, "this number is past the limit of 1e12", "use a smaller one");
    }
    if ["+", "-", "*", "/", "^"].contains(&tokens.peek().text) && !tokens.peek().starts_line {
        return tokens.unexpected("the end of the value", ADVICE);
    }
    Ok((if is_negative { 0.0 - size } else { size }, token.text.ends_with('%')))
}

/// Parses `{ KEY: VALUE, ... }` after a table's name.
pub(crate) fn table(tokens: &mut Tokens<'_>, name: &Token<'_>) -> Result<Field> {
    const ADVICE: &str = "a table is written `table bonus { 1: 2, 5: 3 }`";
    tokens.expect("{", ADVICE)?;
    let help = tokens.comment().unwrap_or("A table of the rules file");
    let (mut rows, mut last_key) = (Vec::new(), f64::MIN);
    while rows.is_empty() || !tokens.eat("}") {
        let start = tokens.peek().span.start;
        let (key, span) = (number(tokens)?.0, tokens.since(start));
        if key.fract() != 0.0 || key <= last_key {
            let advice = "a table's keys are whole numbers, each above the last";
            return refuse(&span, format!("{key} cannot be the next key"), advice);
        }
        if rows.len() == MAX_ROWS {
            let problem = format!("this table is longer than the limit of {MAX_ROWS} rows");
            let advice = "a row holds until the next, so leave out those that repeat a value";
            return refuse(&span, problem, advice);
        }
        tokens.expect(":", ADVICE)?;
        let (value, is_share) = number(tokens)?;
        let help = format!("The value from {key} on");
        rows.push(Field::new(&key.to_string(), of_any_size(is_share), &help).or(value));
        last_key = key;
        if !tokens.eat(",") {
            tokens.end_statement()?;
        }
    }
    Ok(Field::group(name.text, help, rows))
}

/// Gives a table's keys and values, as a scenario has set them.
pub(crate) fn rows(table: &Field, constants: &Record) -> Vec<(f64, f64)> {
    let row = |(key, value): (&String, &Value)| Some((key.parse().ok()?, value.as_number()?));
    constants.table(&table.name).0.iter().filter_map(row).collect()
}
