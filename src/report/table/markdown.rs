//! Tables as GitHub-flavoured Markdown.

use super::syntax::Syntax;
use crate::report::text::printable;

pub(crate) const SYNTAX: Syntax = Syntax {
    header,
    lead_in,
    text,
    decimal_comma: false,
    empty: "",
    row_end: " |\n",
    between_rows: "",
    footer: "",
};

fn header(out: &mut Vec<u8>, columns: &[String]) {
    for (index, name) in columns.iter().enumerate() {
        lead_in(out, index, name);
        text(out, name);
    }
    out.extend_from_slice(format!(" |\n|{}\n", "---|".repeat(columns.len())).as_bytes());
}

fn lead_in(out: &mut Vec<u8>, index: usize, _name: &str) {
    out.extend_from_slice(if index == 0 { b"| " } else { b" | " });
}

/// Escapes text so that it stays text, outside a table too.
pub(crate) fn escaped(plain: &str) -> String {
    let mut out = Vec::new();
    text(&mut out, plain);
    String::from_utf8(out).expect("only ASCII was added")
}

fn text(out: &mut Vec<u8>, text: &str) {
    let text = printable(text);
    let bytes = text.as_bytes();
    for (index, &byte) in bytes.iter().enumerate() {
        let inside_a_word = || {
            let is_letter =
                |neighbour: Option<&u8>| neighbour.is_some_and(u8::is_ascii_alphanumeric);
            is_letter(bytes[..index].last()) && is_letter(bytes.get(index + 1))
        };
        match byte {
            b'<' => out.extend_from_slice(b"&lt;"),
            b'>' => out.extend_from_slice(b"&gt;"),
            b'&' => out.extend_from_slice(b"&amp;"),
            b'_' if inside_a_word() => out.push(byte),
            b'\\' | b'|' | b'`' | b'*' | b'_' | b'~' | b'[' | b']' | b'$' => {
                out.extend_from_slice(&[b'\\', byte])
            }
            _ => out.push(byte),
        }
    }
}
