//! Bytes to text, and an edited text back to bytes. No other code decodes a file.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub(crate) struct Decoded {
    /// It has no byte order mark, and no line ends that are a carriage return alone.
    pub text: String,
    pub format: TextFormat,
    /// If the encoding is a guess, this is the first line that is not UTF-8.
    pub guessed_at: Option<usize>,
}

/// How a text was saved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextFormat {
    pub encoding: &'static Encoding,
    byte_order_marks: usize,
    line_end: &'static str,
}

/// The error is a reason to refuse the file.
pub(crate) fn decode(bytes: &[u8], stated: Option<&'static Encoding>) -> Result<Decoded, String> {
    let known = unicode(bytes, stated).or(stated);
    let encoding = known.unwrap_or_else(|| guess(bytes));
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    if text.contains('\0') {
        return Err("it holds zero bytes, as a workbook, an archive or UTF-32 does".into());
    }
    if is_damaged {
        return Err(format!("it is not {}, or is damaged or cut short", encoding.name()));
    }
    let format = TextFormat {
        encoding,
        byte_order_marks: text.chars().take_while(|&it| it == '\u{feff}').count(),
        line_end: if text.contains('\r') && !text.contains('\n') { "\r" } else { "\n" },
    };
    let valid = || &bytes[..Encoding::utf8_valid_up_to(bytes)];
    let guessed_at = known.is_none().then(|| valid().split(|&byte| byte == b'\n').count());
    Ok(Decoded { text: normalised(text.into_owned()), format, guessed_at })
}

/// Recognises UTF-8 and UTF-16. `chardetng` does not know UTF-16 without a mark, which shows by its first character.
/// Valid UTF-8 beats the `stated` encoding, since a roster that was saved anew may still have its old `encoding` key.
fn unicode(bytes: &[u8], stated: Option<&'static Encoding>) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| match bytes {
        [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ if stated.is_some_and(|it| !it.is_ascii_compatible() && bytes.contains(&0)) => None,
        _ => str::from_utf8(bytes).is_ok().then_some(UTF_8),
    })
}

/// A few accents fit many encodings. Naming a Western country as the file's origin keeps `Père` from becoming `Pčre`,
/// and still lets other scripts show.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

/// Drops a byte order mark, and mends line ends that are a carriage return alone.
pub(crate) fn normalised(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

impl TextFormat {
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = "\u{feff}".repeat(self.byte_order_marks) + &text.replace('\n', self.line_end);
        // `encoding_rs` reads UTF-16, but does not write it.
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(&text).0.into(),
        }
    }
}

/// Encodes `new` as `bytes` are encoded. Gives `None` unless they hold `old`, since the file has then changed.
pub(crate) fn saved_alike(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    decode(bytes, None).ok().filter(|it| it.text == old).map(|it| it.format.encode(new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_is_kept() {
        let ways: [(&[u8], &[u8]); 6] = [
            (b"#\xc3\xa9\n1", b"#\xc3\xa9\n2"),
            (b"\xef\xbb\xbf#\xc3\xa9\r1", b"\xef\xbb\xbf#\xc3\xa9\r2"),
            (b"#\xe9\n1", b"#\xe9\n2"),
            (b"\xff\xfe#\0\xe9\0\n\x001\0", b"\xff\xfe#\0\xe9\0\n\x002\0"),
            (b"\xfe\xff\0#\0\xe9\0\n\x001", b"\xfe\xff\0#\0\xe9\0\n\x002"),
            (b"\0#\0\xe9\0\n\x001", b"\0#\0\xe9\0\n\x002"),
        ];
        for (before, after) in ways {
            assert_eq!(saved_alike(before, "#é\n1", "#é\n2").as_deref(), Some(after));
        }
    }

    #[test]
    fn a_file_that_has_changed_is_noticed() {
        for bytes in [&b"a = 3"[..], b"# new\na = 1", b"a = 1\n"] {
            assert_eq!(saved_alike(bytes, "a = 1", "a = 2"), None);
        }
    }
}
