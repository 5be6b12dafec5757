//! Commands that can be pasted into a shell.

use std::fmt::Write;

use super::text::is_unprintable;

/// Writes ` --flag value`, quoted as little as will do.
pub(crate) fn option(flag: &str, value: &str) -> String {
    // After a space, a value with a dash in front would pass for another flag.
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    format!(" {flag}{joint}{}", quoted(value))
}

/// Quotes a word as it must be typed.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(is_unprintable) {
        spelled_out(word)
    } else if word.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        // Windows' shells read these quotes too.
        format!("\"{word}\"")
    }
}

/// Spells out, byte by byte, what would not survive a page and a clipboard.
fn spelled_out(word: &str) -> String {
    let mut spelled = String::from("$'");
    for character in word.chars() {
        match character {
            // No argument can hold it, but a glob can stand for it.
            '\0' => spelled.push('?'),
            '\'' | '\\' => spelled.extend(['\\', character]),
            _ if is_unprintable(character) => {
                character.to_string().bytes().for_each(|byte| _ = write!(spelled, "\\{byte:03o}"));
            }
            _ => spelled.push(character),
        }
    }
    spelled + "'"
}
