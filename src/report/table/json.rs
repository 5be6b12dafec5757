//! JSON that is safe to print.

use crate::report::text::is_unprintable;

/// Writes any value, indented.
pub(crate) fn document(value: &serde_json::Value) -> String {
    printable_json(&format!("{value:#}\n"))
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
