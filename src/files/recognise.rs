//! Knowing fightlab's own files again, since only those may be replaced.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::report::page::is_report;
use crate::report::run::{ResultFile, WORKBOOK_SIGNATURE};

/// This is enough for any header row.
const SNIFFED_BYTES: u64 = 1 << 20;

/// The keys with which run.json begins.
const RUN_KEYS: [&str; 6] = ["format", "version", "rules", "seed", "fights", "max_rounds"];

/// How a shard of any format begins. The format's number follows.
pub(super) const SHARD_OPENING: &str = "{\"fightlab_shard\":";

/// Whether `path` holds this result. Each file must speak for itself, since a repository may hold a summary without
/// its run.json.
pub(crate) fn is_result(file: ResultFile, path: &Path) -> io::Result<bool> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(false);
    }
    if file == ResultFile::Workbook {
        return is_workbook(path);
    }
    let start = start_of(path, SNIFFED_BYTES)?;
    let start = start.trim_start_matches('\u{feff}');
    Ok(match file {
        ResultFile::Report => is_report(start),
        ResultFile::Shard => start.starts_with(SHARD_OPENING),
        ResultFile::Run => {
            let keys = start.split('"').filter(|word| RUN_KEYS.contains(word));
            start.starts_with('{') && keys.take(RUN_KEYS.len()).eq(RUN_KEYS)
        }
        // A spreadsheet may have saved it again in its own dialect.
        _ => [b',', b';'].into_iter().any(|delimiter| has_header(file, start, delimiter)),
    })
}

/// Whether a page may take the place of what is at `path`.
pub(crate) fn is_free_for_a_page(path: &Path) -> io::Result<bool> {
    const HEAD_BYTES: u64 = 1024;
    // A script may have made an empty file to reserve the name.
    Ok(!path.is_file()
        || start_of(path, HEAD_BYTES).map(|start| start.is_empty() || is_report(&start))?)
}

fn start_of(path: &Path, bytes: u64) -> io::Result<String> {
    let mut start = Vec::new();
    File::open(path)?.take(bytes).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).into())
}

fn has_header(file: ResultFile, text: &str, delimiter: u8) -> bool {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let mut columns = ["hero", "foe"].iter().chain(file.columns());
    reader
        .headers()
        .is_ok_and(|header| columns.all(|&column| header.iter().any(|found| found == column)))
}

fn is_workbook(path: &Path) -> io::Result<bool> {
    let (mut file, mut end) = (File::open(path)?, Vec::new());
    let before = file.metadata()?.len().saturating_sub(WORKBOOK_SIGNATURE.len() as u64);
    file.seek(SeekFrom::Start(before))?;
    file.read_to_end(&mut end)?;
    Ok(end == WORKBOOK_SIGNATURE && before > 0)
}
