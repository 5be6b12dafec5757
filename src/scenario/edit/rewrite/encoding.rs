//! Saving an edited text the way its file was saved.

use encoding_rs::WINDOWS_1252;

type Encoder = fn(&str) -> Vec<u8>;

const ENCODERS: [Encoder; 4] = [
    |text| text.into(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| WINDOWS_1252.encode(text).0.into(),
];

/// Encodes `new` with the encoding, byte order mark and line ends that turn `old` into `bytes`. Gives `None` if none
/// do, since the file has then changed.
pub(super) fn saved_alike(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    // Loading turns line ends that are a carriage return alone into line feeds.
    let ways = ENCODERS.into_iter().flat_map(|encoder| ["\n", "\r"].map(|end| (encoder, end)));
    ways.into_iter().find_map(|(encoder, line_end)| {
        let encode = |text: &str| encoder(&text.replace('\n', line_end));
        let (marks, mark) = (bytes.strip_suffix(&encode(old)[..])?, encoder("\u{feff}"));
        marks.chunks(mark.len()).all(|chunk| chunk == mark).then(|| [marks, &encode(new)].concat())
    })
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
