//! A shard's first line, which says which shard it is, and its checksums. Releases have written these, so they must not change.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::error::{damaged, refusal, unreadable};
use crate::commands::CommandError;
use crate::commands::run::shard::Shard;
use crate::files::recognise::SHARD_OPENING;
use crate::report::run::FileOptions;
use crate::report::text::printable_path;

/// The newest format that this program reads, and the one that it writes.
const FORMAT: u64 = 1;

/// This is enough for any label.
const MOST_BYTES: u64 = 1 << 22;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    fightlab_shard: u64,
    pub shard: u32,
    #[serde(flatten)]
    pub run: RunIdentity,
}

/// What all the shards of one run have in common.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct RunIdentity {
    pub of: u32,
    /// This is the checksum of the second line.
    pub scenario: String,
    pub dice: String,
    pub options: FileOptions,
}

impl Header {
    pub fn new(shard: Shard, scenario_line: &[u8], dice: String, options: &FileOptions) -> Self {
        let options = options.clone();
        let run = RunIdentity { of: shard.count, scenario: mark(scenario_line), dice, options };
        Self { fightlab_shard: FORMAT, shard: shard.number, run }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.shard, self.run.of)
    }

    /// Reads the first line, and checks nothing of the rest of the file.
    pub fn read(path: &Path) -> Result<Self, CommandError> {
        let mut line = Vec::new();
        File::open(path)
            .and_then(|file| BufReader::new(file.take(MOST_BYTES)).read_until(b'\n', &mut line))
            .map_err(|error| unreadable(path, &error))?;
        let text = String::from_utf8_lossy(&line);
        let digits =
            text.strip_prefix(SHARD_OPENING).and_then(|rest| rest.split([',', '}']).next());
        // Nothing else can be assumed of a newer format, not even its checksum.
        if let Some(format) = digits.and_then(|digits| digits.trim().parse::<u64>().ok())
            && format > FORMAT
        {
            let problem = format!(
                "{} has shard format {format}, which is newer than format {FORMAT}, which this fightlab reads",
                printable_path(path)
            );
            let remedy = "Merge with the fightlab that played it, or a newer one.";
            return Err(refusal(problem, remedy));
        }
        let is_sound = |header: &Self| {
            header.fightlab_shard == FORMAT && Shard::new(header.shard, header.run.of).is_some()
        };
        match serde_json::from_slice(&line).ok().filter(is_sound) {
            Some(header) => Ok(header),
            None if line.is_empty() => Err(damaged(path, "it is empty")),
            None => Err(damaged(path, "its first line has been changed or cut short")),
        }
    }
}

/// Makes the last line, which has the checksum of all before it.
pub(super) fn ending(checksum: u32) -> String {
    format!("{{\"crc32\":\"{checksum:08x}\"}}\n")
}

pub(super) fn mark(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

pub(super) fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("every key is text");
    line.push(b'\n');
    line
}
