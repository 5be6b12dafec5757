//! Users' text and our sentences, made fit for a terminal.

use unicode_width::UnicodeWidthStr;

pub(crate) use crate::commands::wording::{counted, printable};
use crate::scenario::{Matchup, Scenario};
pub(crate) use crate::scenario::{escape_controls, is_unprintable};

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

/// `knight vs ogre`, or `knight vs ogre (own tier)`.
pub(crate) fn matchup_title(scenario: &Scenario, matchup: &Matchup) -> String {
    printable(&scenario.title(matchup)).into()
}
