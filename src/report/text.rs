//! Users' text and our sentences, made fit for a terminal.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::number::grouped;
use crate::scenario::{Matchup, Scenario};
pub(crate) use crate::scenario::{escape_controls, is_unprintable};

/// The text with what would steer a terminal spelled out, as in `\n` and `\u{1b}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape_controls(text, &[])
}

/// Breaks one line between words, starting the lines after the first with `indent` spaces.
pub(crate) fn wrap(line: &str, width: usize, indent: usize) -> String {
    let mut wrapped = String::new();
    let mut column = 0;
    for word in line.split_inclusive(' ') {
        if column > indent && column + word.trim_end().width() > width {
            wrapped.truncate(wrapped.trim_end().len());
            wrapped += &format!("\n{:indent$}", "");
            column = indent;
        }
        wrapped += word;
        column += word.width();
    }
    wrapped
}

/// `1 fight`, `1,000 fights`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `knight vs ogre`, or `knight vs ogre (own tier)`.
pub(crate) fn matchup_title(scenario: &Scenario, matchup: &Matchup) -> String {
    printable(&scenario.title(matchup)).into()
}
