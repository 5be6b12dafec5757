//! Users' text and our sentences, made fit for a terminal.

use std::borrow::Cow;
use std::path::Path;

use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthStr;

pub(crate) use crate::commands::wording::{counted, printable};
pub(crate) use crate::scenario::{escape_controls, is_unprintable, truncated};

pub(crate) fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

/// Makes text printable, wraps it, and ends its last line.
pub(super) fn paragraph(text: &str, width: usize, indent: usize) -> String {
    wrap(&printable(text), width, indent).into_owned() + "\n"
}

/// Breaks one line between words, starting the lines after the first with `indent` spaces.
pub(crate) fn wrap<'a>(line: &'a str, width: usize, indent: usize) -> Cow<'a, str> {
    // No text takes more columns than bytes, and measuring is slow.
    if line.len() <= width {
        return line.into();
    }
    let (leading, text) = line.split_at(line.len() - line.trim_start_matches(' ').len());
    // `textwrap` adds up single characters, which overstates an emoji that is made of several.
    let measured = |word: &'a str| Word { width: word.trim_end().width(), ..Word::from(word) };
    let words = Vec::from_iter(text.split_inclusive(' ').map(measured));
    let widths = [leading.len(), indent].map(|taken| width.saturating_sub(taken) as f64);
    let mut wrapped = leading.to_owned();
    for (index, words) in wrap_first_fit(&words, &widths).into_iter().enumerate() {
        if index > 0 {
            wrapped = format!("{}\n{:indent$}", wrapped.trim_end(), "");
        }
        wrapped.extend(words.iter().flat_map(|word| [word.word, word.whitespace]));
    }
    wrapped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joined_emoji_takes_two_columns_and_outer_spaces_stay() {
        assert_eq!(wrap("  a 👨‍👩‍👧 b-c d ", 10, 4), "  a 👨‍👩‍👧 b-c\n    d ");
    }
}
