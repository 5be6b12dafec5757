//! Files to text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;

use super::encoding::{Decoded, decode};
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
    let (decoded, guess) = text(&bytes_within(most_bytes, path, named_at)?, None, path, named_at)?;
    warnings.extend(guess);
    Ok(Span::of(SourceKind::File(path.into()), decoded.text))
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

/// Decodes a file, with a warning if its encoding was guessed.
pub(crate) fn text(
    bytes: &[u8],
    stated: Option<&'static Encoding>,
    path: &Path,
    named_at: &Span,
) -> Result<(Decoded, Option<String>)> {
    let decoded = decode(bytes, stated).map_err(|reason| {
        unreadable(path, named_at, &reason).help("save it as plain text in UTF-8")
    })?;
    let guess = decoded.guessed_at.map(|line| {
        let (name, encoding) = (path.to_string_lossy(), decoded.format.encoding.name());
        let name = printable(&name);
        format!("{name}:{line} is not UTF-8, so the file was read as {encoding}; save it as UTF-8")
    });
    Ok((decoded, guess))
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
