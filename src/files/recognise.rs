//! The one rule on what may be replaced: fightlab's own file of the same kind, or an empty file.
//!
//! A new kind of file is a variant of [`FileKind`], with a test of its contents and the words for a refusal. Each test
//! must also pass what earlier releases wrote. `WholeFile::open` applies the rule to a single file, and the command
//! line opens the file of a flag with `cli::output::open_output`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::UTF_8;

use crate::commands::CommandError;
use crate::report::page::is_report;
use crate::report::review::COMPARISON_HEADING;
use crate::report::run::{ResultFile, WORKBOOK_SIGNATURE};
use crate::report::text::{printable, printable_path};
use crate::report::tune::is_tuned_csv;

/// This is enough for any header row.
const SNIFFED_BYTES: u64 = 1 << 20;

/// How a shard of any format begins. The format's number follows.
pub(super) const SHARD_OPENING: &str = "{\"fightlab_shard\":";

pub(super) const COPY_LIST: &str = ".fightlab-copies";
pub(super) const COPY_LIST_OPENING: &str =
    "# fightlab replaces these copies only while they have these checksums.\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Result(ResultFile),
    Page,
    JunitReport,
    MarkdownReport,
    JsonReport,
    Baseline,
    TunedValues,
    Schema,
    RosterCopy,
    /// This lists the checksums of the rosters' copies in its folder.
    CopyList,
    /// This is the one exception: the user has asked for values to be written into it.
    Scenario,
}

/// What a path holds, as seen by a command that would write one kind of file there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Missing,
    /// A script may have made the file to reserve its name.
    Empty,
    Own,
    /// This covers links, folders and devices too.
    Foreign,
}

impl FileKind {
    /// Each file must speak for itself, since a repository may hold a summary without its run.json.
    pub(super) fn contents_of(self, path: &Path) -> io::Result<Contents> {
        let length = match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Contents::Missing),
            Err(error) => return Err(error),
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Ok(_) => return Ok(Contents::Foreign),
        };
        let (mut file, mut start) = (File::open(path)?, Vec::new());
        (&mut file).take(SNIFFED_BYTES).read_to_end(&mut start)?;
        // This follows a byte order mark, since PowerShell's `>` writes UTF-16.
        let (start, ..) = UTF_8.decode(&start);
        Ok(if length <= SNIFFED_BYTES && start.trim().is_empty() {
            Contents::Empty
        } else if self.is_own(path, &start, &mut file)? {
            Contents::Own
        } else {
            Contents::Foreign
        })
    }

    fn is_own(self, path: &Path, start: &str, file: &mut File) -> io::Result<bool> {
        Ok(match self {
            Self::Result(ResultFile::Workbook) => ends_with(file, WORKBOOK_SIGNATURE)?,
            Self::Result(ResultFile::Report) | Self::Page => is_report(start),
            Self::Result(ResultFile::Shard) => start.starts_with(SHARD_OPENING),
            Self::Result(ResultFile::Run) => is_run_json(start),
            Self::Result(table) => has_header(table, start),
            Self::JunitReport => is_junit_report(start),
            Self::MarkdownReport => {
                start.starts_with("## Balance check: ")
                    || start.lines().next() == Some(COMPARISON_HEADING)
            }
            Self::JsonReport => is_json_report(start),
            Self::Baseline => is_baseline(start),
            Self::TunedValues => is_tuned_csv(start),
            Self::Schema => is_schema(start),
            Self::RosterCopy => is_listed_copy(path)?,
            Self::CopyList => start.starts_with(COPY_LIST_OPENING.trim_end()),
            Self::Scenario => true,
        })
    }

    pub(super) fn refusal(self, path: &Path) -> CommandError {
        let (noun, remedy) = match self {
            Self::Result(_) | Self::TunedValues | Self::RosterCopy | Self::CopyList => {
                ("file", "choose another folder with --out")
            }
            Self::Page => ("page", "give --html another file"),
            Self::JunitReport => ("JUnit report", "give --junit another file"),
            Self::MarkdownReport => (
                "Markdown report",
                "give --markdown another file. To add to it, use `--format markdown >> FILE`",
            ),
            Self::JsonReport => ("JSON report", "give --json another file"),
            Self::Baseline => ("baseline", "rename the scenario"),
            Self::Schema => ("schema", "write somewhere else"),
            Self::Scenario => ("file", "name another scenario"),
        };
        CommandError::Message(format!(
            "{} is not a {noun} that fightlab wrote, so it will not be replaced\nMove it, or {remedy}.",
            printable_path(path)
        ))
    }
}

fn ends_with(file: &mut File, signature: &[u8]) -> io::Result<bool> {
    let before = file.metadata()?.len().saturating_sub(signature.len() as u64);
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(before))?;
    file.read_to_end(&mut end)?;
    Ok(end == signature && before > 0)
}

pub(super) fn copy_list_line(path: &Path, bytes: &[u8]) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!("{:08x} {}", crc32fast::hash(bytes), printable(&name))
}

fn is_listed_copy(path: &Path) -> io::Result<bool> {
    let Ok(list) = fs::read_to_string(path.with_file_name(COPY_LIST)) else { return Ok(false) };
    let line = copy_list_line(path, &fs::read(path)?);
    Ok(list.lines().any(|listed| listed == line))
}

fn is_run_json(start: &str) -> bool {
    const KEYS: [&str; 6] = ["format", "version", "rules", "seed", "fights", "max_rounds"];
    let keys = start.split('"').filter(|word| KEYS.contains(word));
    start.starts_with('{') && keys.take(KEYS.len()).eq(KEYS)
}

/// A spreadsheet may have saved the table again in its own dialect.
fn has_header(table: ResultFile, start: &str) -> bool {
    [b',', b';'].into_iter().any(|delimiter| {
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).from_reader(start.as_bytes());
        let mut columns = table.lasting_columns();
        reader
            .headers()
            .is_ok_and(|header| columns.all(|column| header.iter().any(|found| found == column)))
    })
}

fn is_junit_report(start: &str) -> bool {
    let root = start.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    root.is_some_and(|(_, root)| {
        root.trim_start().starts_with("<testsuites name=\"fightlab check\"")
    })
}

/// A formatter may have laid the report out anew.
fn is_json_report(start: &str) -> bool {
    let compact: String = start.split_whitespace().collect();
    let after_format = compact.strip_prefix("{\"format\":").and_then(|rest| rest.split_once(','));
    after_format.is_some_and(|(_, rest)| {
        rest.starts_with("\"status\":") && rest.contains("\"scenarios\":[{\"scenario\":")
    })
}

fn is_schema(start: &str) -> bool {
    let strings = Vec::from_iter(start.split('"').skip(1).step_by(2).take(4));
    matches!(strings[..], ["$schema", _, "title", "fightlab scenario"])
}

/// Any line will do, and either of two, since accepting is how a baseline is mended after damage or a merge conflict.
fn is_baseline(start: &str) -> bool {
    start.split(['\r', '\n']).any(|line| {
        let cells = Vec::from_iter(line.split([',', ';', '\t']).map(|cell| cell.trim_matches('"')));
        cells.starts_with(&["kind", "hero", "foe", "matchup"])
            || cells.contains(&"format") && cells.contains(&"fightlab baseline")
    })
}
