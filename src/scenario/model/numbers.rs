//! Numbers as a scenario writes them: plain, as percentages, or as counts such as `10M`.

use crate::engine::contract::{Number, Unit};
use crate::scenario::source::{Item, KeyPath, Node, Result, printable, quoted, wording};

pub(crate) fn read(node: &Node, bounds: &Number, key_path: KeyPath<'_>) -> Result<f64> {
    let fits = |number: f64| {
        (bounds.min..=bounds.max).contains(&number) && (!bounds.whole || number.fract() == 0.0)
    };
    let number = in_unit(node, bounds.unit);
    if let Some(number) = number.filter(|&number| number.is_finite() && fits(number)) {
        return Ok(number);
    }
    let error = node.mismatch(key_path, wording::range(bounds));
    Err(match (number, node.as_text()) {
        (Some(number), None) if bounds.unit == Unit::Share && fits(number / 100.0) => {
            error.help(format!("for {number} in a hundred, write \"{number}%\""))
        }
        (None, Some(text))
            if text.ends_with('%') && matches!(bounds.unit, Unit::Plain | Unit::Seconds) =>
        {
            error.help("this value is not a percentage")
        }
        (None, Some(text)) if text.trim_start().starts_with('=') => {
            error.help("this value cannot be a formula")
        }
        (None, Some(text)) if text.parse().is_ok_and(fits) => {
            error.help("write the number without quotes")
        }
        _ => error,
    })
}

/// Reads a number, or a percentage if the unit allows one. Bounds are not checked.
pub(crate) fn in_unit(node: &Node, unit: Unit) -> Option<f64> {
    let Some(text) = node.as_text() else { return node.as_number() };
    let digits = text.trim().strip_suffix('%')?.trim_end();
    let percent: f64 = digits.parse().ok()?;
    match unit {
        Unit::Percent => Some(percent + 0.0),
        // Moving the decimal point makes "1.1%" the very double that 0.011 is; dividing would not.
        Unit::Share => format!("{percent}e-2").parse().ok().map(|share: f64| share + 0.0),
        Unit::Plain | Unit::Seconds => None,
    }
}

/// Reads text such as `"10M"` as its number, and leaves all else as it is.
pub(crate) fn counted(node: &Node) -> Node {
    match node.as_text().map(parse_count) {
        Some(Ok(count)) => Node { item: Item::Integer(count.into()), ..node.clone() },
        _ => node.clone(),
    }
}

/// Reads a count as people write one: `1000000`, `1_000_000`, `1e6`, `2.5k`, `10M`, `5B`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let refuse = |reason: &str| printable(&format!("{} {reason}", quoted(text))).into_owned();
    let malformed =
        || refuse("is not a count; write a whole number such as 1000000, 1_000_000, 1e6 or 10M");
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)];
    let suffixed =
        suffixes.iter().find_map(|&(suffix, zeros)| Some((plain.strip_suffix(suffix)?, zeros)));
    let (mantissa, zeros) = match (suffixed, plain.split_once('e')) {
        (Some(suffixed), _) => suffixed,
        (None, Some((mantissa, exponent))) => {
            (mantissa, exponent.parse::<u8>().map_err(|_| malformed())?.into())
        }
        (None, None) => (plain.as_str(), 0),
    };
    // Working on the digits keeps all of a 64-bit count, which a double would not.
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() || !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
        return Err(malformed());
    }
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > zeros {
        return Err(refuse("is not a whole number"));
    }
    format!("{whole}{fraction:0<zeros$}").parse().map_err(|_| refuse("is too large"))
}
