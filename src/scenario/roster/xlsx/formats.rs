//! What a cell's number format makes of its number.

use std::collections::HashMap;

use crate::scenario::roster::xml::Xml;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NumberFormat {
    Plain,
    /// Shown times this, with a percent sign.
    Percent(f64),
    /// Or a time.
    Date,
}

/// The format of each style that a cell can have.
pub(super) fn of_styles(text: &str) -> Result<Vec<NumberFormat>, String> {
    let (mut xml, root) = Xml::open(text)?;
    let (mut own_formats, mut ids) = (HashMap::new(), Vec::new());
    while let Some(list) = xml.next_within(root)? {
        while let Some(item) = xml.next_within(list)? {
            let id: u32 = xml.raw("numFmtId").and_then(|id| id.parse().ok()).unwrap_or(0);
            match (list.local_name(), item.local_name()) {
                ("numFmts", "numFmt") => {
                    let code = xml.attribute("formatCode")?.unwrap_or_default();
                    own_formats.insert(id, NumberFormat::of_code(&code));
                }
                ("cellXfs", "xf") => ids.push(id),
                _ => {}
            }
        }
    }
    let format = |id| own_formats.get(&id).copied().unwrap_or_else(|| NumberFormat::built_in(id));
    Ok(ids.into_iter().map(format).collect())
}

impl NumberFormat {
    fn built_in(id: u32) -> Self {
        match id {
            9 | 10 => Self::Percent(100.0),
            14..=22 | 27..=36 | 45..=47 | 50..=58 => Self::Date,
            _ => Self::Plain,
        }
    }

    /// By the first section of a code such as `0.0%;[Red]-0.0%`, which is that of positive numbers.
    fn of_code(code: &str) -> Self {
        let code = code.to_lowercase().replace("general", "");
        let (mut rest, mut signs, mut literals) = (code.chars(), String::new(), String::new());
        while let Some(character) = rest.next() {
            match character {
                ';' => break,
                '"' => literals.extend(rest.by_ref().take_while(|&it| it != '"')),
                '\\' => literals.extend(rest.next()),
                // The next character only gives the width of a gap, or fills one.
                '_' | '*' => drop(rest.next()),
                // A colour, a condition, a currency, or else elapsed time such as `[hh]`.
                '[' => {
                    let inside: String = rest.by_ref().take_while(|&it| it != ']').collect();
                    signs.extend(inside.chars().all(|it| "hms".contains(it)).then_some(inside));
                }
                _ => signs.push(character),
            }
        }
        let signs = signs.replace("e+", "").replace("e-", "");
        if signs.contains(['y', 'm', 'd', 'h', 's', 'b', 'e', 'g']) || signs.contains("aaa") {
            Self::Date
        } else if signs.contains('%') {
            Self::Percent(100.0)
        } else if literals.contains('%') {
            Self::Percent(1.0)
        } else {
            Self::Plain
        }
    }
}

/// A count of days as a date, for a message to show.
pub(super) fn date(days: f64, from_1904: bool) -> String {
    let since_1900 = if from_1904 { days + 1462.0 } else { days };
    // From March 1900, since Excel takes that year for a leap year, to the end of 9999.
    if !(61.0..2_958_466.0).contains(&since_1900) {
        return format!("{days} days");
    }
    // Years are counted from March of the year 0, so that a leap day ends one.
    let quarter_days = 4 * (since_1900 as u32 + 693_899) + 3;
    let (century, in_century) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
    let (year, in_year) = (100 * century + in_century / 1461, in_century % 1461 / 4);
    let (month, day) = ((5 * in_year + 2) / 153 + 2, (5 * in_year + 2) % 153 / 5 + 1);
    format!("{}-{:02}-{day:02}", year + month / 12, month % 12 + 1)
}
