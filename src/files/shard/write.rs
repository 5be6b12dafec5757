//! Streaming a shard into its folder's stage.

use std::fs::File;
use std::io::{BufWriter, Write};

use crc32fast::Hasher;
use serde_json::Value;

use super::error::refusal;
use super::header::{Header, ending, line};
use super::record::piece_line;
use crate::commands::CommandError;
use crate::commands::run::shard::{Piece, PieceSink, Shard};
use crate::files::folder::OutputFolder;
use crate::files::sync::sync_if_supported;
use crate::report::run::{FileOptions, ResultFile};
use crate::report::text::printable_path;
use crate::scenario::Scenario;

pub(crate) struct ShardWriter<'a> {
    folder: &'a OutputFolder,
    out: BufWriter<File>,
    checksum: Hasher,
}

impl<'a> ShardWriter<'a> {
    /// Fails now, rather than after the fights, if the shard could not be merged or would replace another of its run.
    pub fn start(
        folder: &'a OutputFolder,
        shard: Shard,
        saved: &Value,
        dice: String,
        options: &FileOptions,
    ) -> Result<Self, CommandError> {
        let scenario_line = line(saved);
        Scenario::parse(&String::from_utf8_lossy(&scenario_line)).map_err(|error| {
            let problem = format!(
                "a shard carries its scenario, and `merge` could not load this one\n{error}"
            );
            refusal(problem, "Run it without --shard, or divide it into several scenarios.")
        })?;
        let header = Header::new(shard, &scenario_line, dice, options);
        let file = folder.create(ResultFile::Shard).map_err(folder.error_in(ResultFile::Shard))?;
        let mut writer = Self { folder, out: BufWriter::new(file), checksum: Hasher::new() };
        writer.write(&line(&header))?;
        writer.write(&scenario_line)?;

        // Each shows its header before it looks, so of two that start together at least one sees the other.
        writer.out.flush().map_err(folder.error_in(ResultFile::Shard))?;
        let files = folder.places_of(ResultFile::Shard).filter(|path| path.is_file());
        let mut others = files.filter_map(|path| Header::read(&path).ok());
        if let Some(other) =
            others.find(|other| other.run == header.run && other.shard != header.shard)
        {
            let (path, name) = (printable_path(&folder.path), other.name());
            let problem =
                format!("{path} is the folder of shard {name} of this run, which would be lost");
            let remedy = "Give each shard a folder of its own, or leave --out to its default.";
            return Err(refusal(problem, remedy));
        }
        Ok(writer)
    }

    /// Waits for the disk, since a machine that is lent for one task may vanish right after it.
    pub fn finish(self) -> Result<(), CommandError> {
        let Self { folder, mut out, checksum } = self;
        let ended = out.write_all(ending(checksum.finalize()).as_bytes());
        ended
            .and_then(|()| sync_if_supported(&out.into_inner()?))
            .map_err(folder.error_in(ResultFile::Shard))
    }
}

impl PieceSink for ShardWriter<'_> {
    fn encode(piece: &Piece, with_distributions: bool) -> Vec<u8> {
        piece_line(piece, with_distributions)
    }

    fn write(&mut self, line: &[u8]) -> Result<(), CommandError> {
        self.checksum.update(line);
        self.out.write_all(line).map_err(self.folder.error_in(ResultFile::Shard))
    }
}
