//! The errors that several steps of reading and writing shards share. Each names the shard, and says what to do.

use std::io;
use std::path::Path;

use crate::commands::CommandError;
use crate::report::text::printable_path;

/// How many names a message lists.
const MOST_NAMES: usize = 10;

pub(super) fn refusal(problem: String, remedy: &str) -> CommandError {
    CommandError::Message(format!("{problem}\n{remedy}"))
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> CommandError {
    refusal(
        format!("cannot read {}: {error}", printable_path(path)),
        "Name the folders of the shards.",
    )
}

pub(super) fn damaged(path: &Path, how: &str) -> CommandError {
    let remedy = "Copy it again as it was written, or delete it and run its shard again.";
    refusal(format!("{} is damaged: {how}", printable_path(path)), remedy)
}

pub(super) fn listed<'a>(paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = paths.len().saturating_sub(MOST_NAMES);
    let names = Vec::from_iter(paths.take(MOST_NAMES).map(printable_path)).join(", ");
    if more == 0 { names } else { format!("{names} and {more} more") }
}
