//! Tables as JSON: an array with one object a line.

use super::table::Syntax;
use super::text::is_unprintable;

pub(super) const SYNTAX: Syntax = Syntax {
    header,
    lead_in,
    text,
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
    // JSON lets some control characters through that a terminal would act on.
    for character in serde_json::Value::from(text).to_string().chars() {
        if is_unprintable(character) {
            out.extend_from_slice(format!("\\u{:04x}", u32::from(character)).as_bytes());
        } else {
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}
