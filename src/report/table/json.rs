//! Tables as JSON: an array with one object a line.

use super::syntax::Syntax;
use crate::report::text::is_unprintable;

pub(crate) const SYNTAX: Syntax = Syntax {
    header,
    lead_in,
    text,
    decimal_comma: false,
    empty: "null",
    row_end: "}",
    between_rows: ",",
    footer: "\n]\n",
};

fn header(out: &mut Vec<u8>, _columns: &[String]) {
    out.push(b'[');
}

fn lead_in(out: &mut Vec<u8>, index: usize, name: &str) {
    out.extend_from_slice(if index == 0 { b"\n  {" } else { b", " });
    text(out, name);
    out.extend_from_slice(b": ");
}

fn text(out: &mut Vec<u8>, text: &str) {
    push_printable(out, &serde_json::Value::from(text).to_string());
}

/// Writes any value, indented.
pub(crate) fn document(value: &serde_json::Value) -> String {
    let mut out = Vec::new();
    push_printable(&mut out, &format!("{value:#}\n"));
    String::from_utf8(out).expect("only whole characters were added")
}

/// JSON lets some control characters through that a terminal would act on.
fn push_printable(out: &mut Vec<u8>, json: &str) {
    for character in json.chars() {
        if is_unprintable(character) && character != '\n' {
            out.extend_from_slice(format!("\\u{:04x}", u32::from(character)).as_bytes());
        } else {
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}
