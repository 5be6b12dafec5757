//! Names, numbers and kinds of value, as messages and the docs put them.

use std::borrow::Cow;

use crate::engine::contract::{Kind, Number, Unit};

/// Word processors turn quotes into these.
pub(crate) const SMART_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];

const LONGEST_QUOTE: usize = 120;
const MOST_CHOICES: usize = 24;

/// Tells whether a character moves the cursor, starts an escape sequence or reverses the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out the unprintable characters, except the `kept` ones.
pub(crate) fn escape_controls<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let needs_escape = |character: char| is_unprintable(character) && !kept.contains(&character);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(needs_escape) {
        return text.into();
    }
    let spelt = |c: char| if needs_escape(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spelt).collect()
}

/// Spells out whatever would steer a terminal, as in `\n` and `\u{1b}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape_controls(text, &[])
}

/// Cuts text after `most` characters, and marks the cut.
pub(crate) fn truncated<'a>(text: &'a str, most: usize, mark: &str) -> Cow<'a, str> {
    match (text.len() > most).then(|| text.char_indices().nth(most)).flatten() {
        Some((end, _)) => format!("{}{mark}", &text[..end]).into(),
        None => text.into(),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", truncated(text, LONGEST_QUOTE, "..."))
}

/// Quotes text as a TOML string.
pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(truncated(text, LONGEST_QUOTE, "...")).to_string()
}

/// Spells a name as one key of a path.
pub(crate) fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { truncated(name, LONGEST_QUOTE, "...").into() } else { string(name) }
}

pub(crate) fn choices(names: &[impl AsRef<str>]) -> String {
    let mut shown: Vec<String> =
        names.iter().take(MOST_CHOICES).map(|name| quoted(name.as_ref())).collect();
    if names.len() > MOST_CHOICES {
        shown.push(format!("{} more", number((names.len() - MOST_CHOICES) as f64)));
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// Finds the valid name that was most likely meant, if any is close.
pub(crate) fn nearest<'a>(written: &str, valid: &[&'a str]) -> Option<&'a str> {
    let written = written.to_lowercase();
    let allowed = (written.chars().count() / 3).max(1);
    let distance = |name: &str| {
        if name.len().max(written.len()) > LONGEST_QUOTE {
            return None;
        }
        let name = name.to_lowercase();
        let typos = strsim::osa_distance(&written, &name);
        let abbreviates = name.len().min(written.len()) >= 3
            && (name.starts_with(&written) || written.starts_with(&name));
        (typos <= allowed || abbreviates).then_some(typos)
    };
    let near = valid.iter().filter_map(|&name| Some((distance(name)?, name)));
    near.min_by_key(|&(typos, _)| typos).map(|(_, name)| name)
}

/// Formats a number for reading: `2,000,000,000`, `0.25`, `1e300`.
pub(crate) fn number(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) {
        return format!("{value:e}");
    }
    if value.fract() != 0.0 || value.abs() < 1e4 {
        return value.to_string();
    }
    format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(value.abs() as u64))
}

/// Writes a count with its noun, as in `1 fight` and `1,000 fights`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Groups the digits, as in `1,000,000`.
pub(crate) fn grouped(whole: u64) -> String {
    if whole < 1000 {
        whole.to_string()
    } else {
        format!("{},{:03}", grouped(whole / 1000), whole % 1000)
    }
}

/// Describes what a kind accepts, as in `a whole number from 1 to 100`.
pub(crate) fn kind(kind: &Kind) -> String {
    match kind {
        Kind::Number(bounds) => range(bounds),
        Kind::Flag => "`true` or `false`".into(),
        Kind::Text => "text in quotes".into(),
        Kind::Dice => "dice such as `\"2d6+3\"`, or a whole number".into(),
        Kind::Choice(words) => choices(words),
        Kind::List { item, min_len, max_len } => {
            format!("a list of {}, each {}", length(*min_len, *max_len), self::kind(item))
        }
        Kind::Table { fields, shorthand } => {
            match fields.iter().find(|field| Some(&field.name) == shorthand.as_ref()) {
                Some(field) => format!("{}, or a table", self::kind(&field.kind)),
                None => "a table".into(),
            }
        }
        Kind::Map(item) => format!("a table of names, each with {}", self::kind(item)),
    }
}

pub(crate) fn range(bounds: &Number) -> String {
    let noun = match (bounds.unit, bounds.whole) {
        (Unit::Plain, true) => "a whole number",
        (Unit::Plain, false) => "a number",
        (Unit::Share, _) => "a share",
        (Unit::Percent, true) => "a whole percentage",
        (Unit::Percent, false) => "a percentage",
        (Unit::Seconds, true) => "whole seconds",
        (Unit::Seconds, false) => "seconds",
    };
    format!("{noun} from {} to {}", number(bounds.min), number(bounds.max))
}

pub(crate) fn length(min: usize, max: usize) -> String {
    match min {
        _ if min == max => max.to_string(),
        0 => format!("at most {max}"),
        _ => format!("{min} to {max}"),
    }
}
