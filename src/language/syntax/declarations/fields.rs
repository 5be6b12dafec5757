//! Parses the declarations of constants and stats into the fields that a scenario sets.

use std::ops::Range;

use super::choices::{dice_in_quotes, find_choice, word_in_quotes};
use crate::engine::contract::{Field, FieldDefault, Kind, Number, Unit, Value};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::{Token, TokenKind, Tokens};
use crate::language::syntax::tree::{Names, TextRange, Type, one_line};

/// This limits a number that declares no bounds. A double holds every whole number up to it exactly.
const LARGEST: f64 = 1e12;
pub(super) const KINDS: [&str; 6] = ["number", "whole", "share", "flag", "dice", "list"];

pub(super) struct DeclaredField {
    pub field: Field,
    /// Where no kind is written, a formula decides the type once it is parsed.
    pub ty: Option<Type>,
    /// These are the tokens of a default that is a formula.
    pub formula: Option<Range<usize>>,
}

/// A kind as it is written. The name tells the kinds of number apart.
type NamedType<'a> = (&'a str, Type);

pub(crate) fn is_share(field: &Field) -> bool {
    matches!(field.kind, Kind::Number(Number { unit: Unit::Share, .. }))
}

/// Gives the kind of field that holds a type, with no bounds if it is a number.
pub(crate) fn kind_of(ty: Type, names: &Names) -> Kind {
    let words = |choice: usize| &names.choices[choice].words;
    match ty {
        Type::Flag => Kind::Flag,
        Type::Dice => Kind::Dice,
        Type::Word(choice) => Kind::Choice(words(choice).clone()),
        Type::List(choice) => {
            Kind::list(kind_of(Type::Word(choice), names), 0, words(choice).len())
        }
        _ => of_any_size(false).into(),
    }
}

/// Parses `[: KIND] [= DEFAULT] [from LOW] [to HIGH]` after a name. Only a stat's default may be a formula.
pub(super) fn field(
    tokens: &mut Tokens<'_>,
    name: &Token<'_>,
    names: &Names,
    is_stat: bool,
) -> Result<DeclaredField> {
    let written = if tokens.eat(":") { Some(written_kind(tokens, names)?) } else { None };
    let has_default = tokens.eat("=");
    let (first, start) = (tokens.at, tokens.peek().span.start);
    let is_formula = has_default && is_stat && skip_if_formula(tokens, names);
    let (default, implied) = if is_formula {
        let text = one_line(&tokens.text[tokens.since(start)]);
        (FieldDefault::Absent(format!("`{text}`")), None)
    } else if has_default {
        let (default, implied) = plain_default(tokens, written, names, is_stat)?;
        (default, Some(implied))
    } else {
        (FieldDefault::Required, None)
    };
    let (formula, default_span) = (is_formula.then_some(first..tokens.at), tokens.since(start));
    let (kind, ty) = written.or(implied).unwrap_or(("number", Type::Number));
    if implied.is_some_and(|(_, implied)| implied != ty) {
        let advice = match ty {
            Type::Flag => "a flag is `true` or `false`",
            Type::Dice => "write dice in quotes, as in `\"2d6+3\"`",
            Type::Word(_) => "write one of its words in quotes",
            Type::List(_) => "write its words in quotes between `[` and `]`",
            _ => "write a number; `true` and `false` are for a flag",
        };
        return refuse(&default_span, format!("this is no value for the kind `{kind}`"), advice);
    }
    let before_bounds = tokens.at;
    let kind = match ty {
        Type::Number => bounds(tokens, kind, &default, &default_span, &names.stats)?.into(),
        _ => kind_of(ty, names),
    };
    let is_open = is_formula && written.is_none() && tokens.at == before_bounds;
    let help = tokens.comment().unwrap_or("Declared in the rules file");
    let field = Field::new(name.text, kind, help).or(default);
    Ok(DeclaredField { field, ty: (!is_open).then_some(ty), formula })
}

fn written_kind<'a>(tokens: &mut Tokens<'a>, names: &Names) -> Result<NamedType<'a>> {
    let kind = tokens.name()?;
    let ty = match kind.text {
        "number" | "whole" | "share" => Type::Number,
        "flag" => Type::Flag,
        "dice" => Type::Dice,
        "list" => {
            tokens.expect("of", "write `list of skill`, where `skill` is a `choice`")?;
            Type::List(find_choice(names, &tokens.name()?)?)
        }
        _ => {
            let Ok(choice) = find_choice(names, &kind) else {
                let choices = names.choices.iter().map(|choice| choice.name.as_str());
                let problem = format!("unknown kind {}", quoted(kind.text));
                return unknown(&kind.span, problem, KINDS.into_iter().chain(choices));
            };
            Type::Word(choice)
        }
    };
    Ok((kind.text, ty))
}

/// Passes over a stat's default, unless it is a plain value or an earlier stat that a scenario always has.
fn skip_if_formula(tokens: &mut Tokens<'_>, names: &Names) -> bool {
    let first = tokens.at;
    tokens.skip_formula(&[",", "from", "to"]);
    let is_plain = match tokens.taken_since(first) {
        [only] if only.is_name() => earlier_stat(names, only.text).is_some(),
        [only] => !matches!(only.kind, TokenKind::Dice { .. }),
        [sign, Token { kind: TokenKind::Number(_), .. }] => ["+", "-"].contains(&sign.text),
        all => all.first().is_none_or(|opening| opening.text == "["),
    };
    if is_plain {
        tokens.at = first;
    }
    !is_plain
}

fn earlier_stat(names: &Names, name: &str) -> Option<usize> {
    let is_derived = |stat: &Field| matches!(stat.default, FieldDefault::Absent(_));
    names.stats.iter().position(|stat| stat.name == name && !is_derived(stat))
}

/// Parses a default that is no formula, and gives the kind that it implies.
fn plain_default<'a>(
    tokens: &mut Tokens<'a>,
    written: Option<NamedType<'a>>,
    names: &Names,
    is_stat: bool,
) -> Result<(FieldDefault, NamedType<'a>)> {
    let token = tokens.peek().clone();
    if tokens.eat("true") || tokens.eat("false") {
        return Ok(((token.text == "true").into(), ("flag", Type::Flag)));
    }
    if let Some(other) = earlier_stat(names, token.text).filter(|_| is_stat) {
        let kind = if is_share(&names.stats[other]) { "share" } else { "number" };
        let default = FieldDefault::SameAs(tokens.take().text.into());
        return Ok((default, (kind, names.stat_types[other])));
    }
    let (value, kind) = match written {
        Some(kind @ (_, Type::Word(choice))) => (word(tokens, names, choice)?, kind),
        Some(kind @ (_, Type::List(choice))) => (list(tokens, names, choice)?, kind),
        Some(kind @ (_, Type::Dice)) => {
            let dice = dice_in_quotes(tokens.take().text, &token.span)?;
            (Value::Text(dice.to_string()), kind)
        }
        None if token.kind == TokenKind::Quoted || token.text == "[" => {
            let advice = "put `: dice`, `: element` or `: list of element` after the name, \
                where `element` is a `choice`";
            return refuse(&token.span, "this value needs its kind", advice);
        }
        _ => {
            let (number, is_percentage) = number(tokens)?;
            (Value::Number(number), (if is_percentage { "share" } else { "number" }, Type::Number))
        }
    };
    Ok((FieldDefault::Value(value), kind))
}

fn word(tokens: &mut Tokens<'_>, names: &Names, choice: usize) -> Result<Value> {
    let (token, choice) = (tokens.take(), &names.choices[choice]);
    Ok(Value::Text(choice.words[word_in_quotes(choice, token.text, &token.span)?].clone()))
}

fn list(tokens: &mut Tokens<'_>, names: &Names, choice: usize) -> Result<Value> {
    const ADVICE: &str = "a list is written `[]`, or `[\"mend\", \"taunt\"]`";
    tokens.expect("[", ADVICE)?;
    let mut words = Vec::new();
    while !tokens.eat("]") {
        let word = word(tokens, names, choice)?;
        if !words.contains(&word) {
            words.push(word);
        }
        if tokens.peek().text != "]" {
            tokens.expect(",", ADVICE)?;
        }
    }
    Ok(Value::List(words))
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

pub(super) fn of_any_size(is_share: bool) -> Number {
    Number::real(-LARGEST, LARGEST).unit(if is_share { Unit::Share } else { Unit::Plain })
}

/// Parses a signed number, and says whether it was written as a percentage.
pub(super) fn number(tokens: &mut Tokens<'_>) -> Result<(f64, bool)> {
    const ADVICE: &str = "only a plain number can stand here; work out others in a `fn`, or as the default of a `stat`";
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
