//! Files to text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::wording::nearest;
use super::{MAX_FILE_BYTES, Result, ScenarioError, SourceKind, Span, printable, quoted};

/// Reads a whole text file. `named_at` is where its path was written, if it was.
pub(crate) fn read(path: &Path, named_at: &Span, warnings: &mut Vec<String>) -> Result<Span> {
    read_within(MAX_FILE_BYTES, path, named_at, warnings)
}

pub(crate) fn read_within(
    most_bytes: u64,
    path: &Path,
    named_at: &Span,
    warnings: &mut Vec<String>,
) -> Result<Span> {
    let (text, guess) = text(&bytes_within(most_bytes, path, named_at)?, None, path, named_at)?;
    warnings.extend(guess);
    Ok(Span::of(SourceKind::File(path.into()), text))
}

pub(crate) fn unreadable(path: &Path, named_at: &Span, reason: &str) -> ScenarioError {
    named_at.error(format!("cannot read `{}`: {reason}", path.display()))
}

pub(crate) fn bytes(path: &Path, named_at: &Span) -> Result<Vec<u8>> {
    bytes_within(MAX_FILE_BYTES, path, named_at)
}

fn bytes_within(most_bytes: u64, path: &Path, named_at: &Span) -> Result<Vec<u8>> {
    let refuse = |reason: &str| unreadable(path, named_at, reason);
    if path.is_dir() {
        return Err(refuse("it is a folder").help("name a file inside it"));
    }
    let mut bytes = Vec::new();
    // A pipe or a device does not know its length, so the limit is on what is read.
    match File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes)) {
        Err(_)
            if named_at.text().contains('\\')
                && path.to_string_lossy().contains(char::is_control) =>
        {
            Err(refuse("in double quotes, a backslash and a letter stand for a control character")
                .help("write a path with / or in single quotes: 'a\\b.toml'"))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(with_nearest_file(refuse("there is no such file"), path))
        }
        Err(error) => Err(refuse(&error.to_string())),
        Ok(length) if length as u64 > most_bytes => {
            Err(refuse(&format!("it is larger than the limit of {} MiB", most_bytes >> 20)))
        }
        Ok(_) => Ok(bytes),
    }
}

/// Decodes a file, with a warning if its encoding was guessed. `stated` holds unless the file is Unicode, as it is once
/// somebody has saved it anew.
pub(crate) fn text(
    bytes: &[u8],
    stated: Option<&'static Encoding>,
    path: &Path,
    named_at: &Span,
) -> Result<(String, Option<String>)> {
    let refuse =
        |reason: &str| unreadable(path, named_at, reason).help("save it as plain text in UTF-8");
    let (text, guess) = match (decode(bytes).map_err(refuse)?, stated) {
        ((text, None), _) => (text, None),
        (_, Some(stated)) => {
            let text = stated.decode_without_bom_handling_and_without_replacement(bytes);
            (text.ok_or_else(|| refuse(&format!("it is not {}", stated.name())))?.into(), None)
        }
        ((text, Some(line)), None) => {
            let name = printable(&path.display().to_string()).into_owned();
            let guess = format!(
                "{name}:{line} is not UTF-8, so the file was read as Windows-1252; save it as UTF-8"
            );
            (text, Some(guess))
        }
    };
    Ok((normalised(text), guess))
}

/// Drops a byte order mark, and mends line ends that are a carriage return alone.
pub(crate) fn normalised(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

/// Gives the text, and the first line that is not UTF-8 if the encoding had to be guessed.
fn decode(bytes: &[u8]) -> Result<(String, Option<usize>), &'static str> {
    let encoding = match bytes {
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=0x7f, 0, 0, 0, ..]
        | [0, 0, 0, 1..=0x7f, ..] => {
            return Err("it is encoded as UTF-32");
        }
        [b'P', b'K', 3, 4, ..] => {
            return Err("it is a workbook, a document or an archive, not text");
        }
        // Without a mark, UTF-16 shows by its first character, which in any scenario is ASCII.
        [1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    };
    let (text, damaged) = encoding.unwrap_or(UTF_8).decode_without_bom_handling(bytes);
    if text.contains('\0') {
        return Err("it holds zero bytes, so it is not text");
    }
    match encoding {
        _ if !damaged => Ok((text.into_owned(), None)),
        Some(encoding) if encoding == UTF_8 => {
            Err("it is marked as UTF-8, but holds bytes of another encoding")
        }
        Some(_) => Err("it starts as UTF-16, but is damaged or cut short"),
        None => {
            let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            Ok((WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(), Some(line)))
        }
    }
}

fn with_nearest_file(error: ScenarioError, path: &Path) -> ScenarioError {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let meant = nearest(&path.file_name().unwrap_or_default().to_string_lossy(), &names);
    let meant = meant.map(|name| quoted(&path.with_file_name(name).to_string_lossy()));
    error.help_if(meant.map(|meant| format!("did you mean {meant}?")))
}
