//! Text in GitHub-flavoured Markdown.

use crate::report::text::printable;

/// Escapes text so that it stays text, outside a table too.
pub(crate) fn escaped(plain: &str) -> String {
    let (text, mut out) = (printable(plain), String::with_capacity(plain.len()));
    let is_letter = |character: char| character.is_ascii_alphanumeric();
    for (index, character) in text.char_indices() {
        match character {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '_' if text[..index].ends_with(is_letter)
                && text[index + 1..].starts_with(is_letter) =>
            {
                out.push('_')
            }
            '\\' | '|' | '`' | '*' | '_' | '~' | '[' | ']' | '$' => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}
