//! Tables as CSV.

use std::borrow::Cow;

use super::syntax::Syntax;
use crate::report::text::escape_controls;

pub(crate) const SYNTAX: Syntax = Syntax {
    header: |out, columns| header(out, columns, "", &SYNTAX),
    lead_in: lead_in::<b','>,
    text: text::<b','>,
    decimal_comma: false,
    empty: "",
    row_end: "\n",
    between_rows: "",
    footer: "",
};

/// Without this mark, Excel reads UTF-8 as the system's own encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) const EXCEL: Syntax = Syntax {
    header: |out, columns| header(out, columns, BYTE_ORDER_MARK, &EXCEL),
    row_end: "\r\n",
    ..SYNTAX
};

pub(crate) const EXCEL_EU: Syntax = Syntax {
    header: |out, columns| header(out, columns, BYTE_ORDER_MARK, &EXCEL_EU),
    lead_in: lead_in::<b';'>,
    text: text::<b';'>,
    decimal_comma: true,
    ..EXCEL
};

fn header(out: &mut Vec<u8>, columns: &[String], mark: &str, syntax: &Syntax) {
    out.extend_from_slice(mark.as_bytes());
    for (index, name) in columns.iter().enumerate() {
        (syntax.lead_in)(out, index, name);
        (syntax.text)(out, name);
    }
    out.extend_from_slice(syntax.row_end.as_bytes());
}

fn lead_in<const SEPARATOR: u8>(out: &mut Vec<u8>, index: usize, _name: &str) {
    if index > 0 {
        out.push(SEPARATOR);
    }
}

fn text<const SEPARATOR: u8>(out: &mut Vec<u8>, text: &str) {
    // Most text is a plain word, and setting up a writer takes longer than all the rest of a row.
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return out.extend_from_slice(text.as_bytes());
    }
    // The writer closes a field's quotes only at the end of a record, so write one and take back its line end.
    let mut writer =
        csv::WriterBuilder::new().delimiter(SEPARATOR).buffer_capacity(128).from_writer(&mut *out);
    writer.write_record([inert(text).as_bytes()]).expect("writing to memory cannot fail");
    drop(writer);
    out.pop();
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
