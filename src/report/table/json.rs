//! JSON that is safe to print.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::text::is_unprintable;

/// Writes any value, indented.
pub(crate) fn write_document(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Printable(&mut *out), value)?;
    out.write_all(b"\n")
}

/// Escapes what passes through it. The serialiser never splits a character over two writes.
struct Printable<'a>(&'a mut dyn Write);

impl Write for Printable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            self.0.write_all(bytes)?;
        } else {
            self.0.write_all(printable_json(&String::from_utf8_lossy(bytes)).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn string(text: &str) -> String {
    printable_json(&serde_json::Value::from(text).to_string())
}

/// JSON lets some control characters through that a terminal would act on.
fn printable_json(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        if is_unprintable(character) && character != '\n' {
            out += &format!("\\u{:04x}", u32::from(character));
        } else {
            out.push(character);
        }
    }
    out
}
