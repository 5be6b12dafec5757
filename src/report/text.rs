//! Users' text and our sentences, made fit for a terminal.

use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

pub(crate) use crate::commands::wording::{counted, printable};
pub(crate) use crate::scenario::{escape_controls, is_unprintable};

/// Breaks one line between words, starting the lines after the first with `indent` spaces.
pub(crate) fn wrap(line: &str, width: usize, indent: usize) -> String {
    // Spaces at either end are the caller's own, and `textwrap` would break after the first and drop the last.
    let (leading, rest) = line.split_at(line.len() - line.trim_start_matches(' ').len());
    let (words, trailing) = rest.split_at(rest.trim_end_matches(' ').len());
    let indent = " ".repeat(indent);
    let options = Options::new(width)
        .initial_indent(leading)
        .subsequent_indent(&indent)
        .word_separator(WordSeparator::AsciiSpace)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(words, options) + trailing
}

/// Cuts text after `most` characters, and marks the cut.
pub(crate) fn truncated(text: &str, most: usize, mark: &str) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}{mark}", &text[..end]),
        None => text.into(),
    }
}
