//! Text as a field of CSV.

use std::borrow::Cow;

use crate::report::text::escape_controls;

pub(super) fn push_text(out: &mut Vec<u8>, text: &str, separator: u8) {
    // Most text is plain words, and setting up a writer takes longer than all the rest of a row.
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b' ' | b'.')) {
        return out.extend_from_slice(text.as_bytes());
    }
    // The writer closes a field's quotes only at the end of a record, so write one and take back its line end.
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).buffer_capacity(128).from_writer(&mut *out);
    writer.write_record([inert(text).as_bytes()]).expect("writing to memory cannot fail");
    drop(writer);
    out.pop();
}

pub(super) fn push_quoted(out: &mut Vec<u8>, text: &str) {
    out.extend(format!("\"{}\"", inert(text).replace('"', "\"\"")).as_bytes());
}

/// Guards text so that neither a spreadsheet nor a terminal will act on it.
fn inert(text: &str) -> Cow<'_, str> {
    // Looking past apostrophes keeps `=a` and `'=a` apart, and lets a reader undo the guard.
    let first = text.chars().find(|&character| character != '\'' && !character.is_whitespace());
    let text = escape_controls(text, &['\n', '\t']);
    if matches!(first, Some('=' | '+' | '-' | '@')) { format!("'{text}").into() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_start_a_formula_is_guarded() {
        for name in ["=1+1", "+1 Sword", "-x", "@SUM(A1)", " =1", "\t=1", "'=1"] {
            assert_eq!(inert(name), format!("'{name}"));
        }
        for name in ["Fée", "a=b", "'tis", "two\nlines", ""] {
            assert_eq!(inert(name), name);
        }
    }
}
