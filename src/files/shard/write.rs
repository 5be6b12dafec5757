//! Streaming a shard into its folder's stage.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use crc32fast::Hasher;
use serde_json::Value;

use super::header::Header;
use super::record::piece_line;
use super::{ShardError, ending, line};
use crate::commands::CommandError;
use crate::commands::run::shard::{Piece, PieceSink, Shard};
use crate::files::folder::OutputFolder;
use crate::report::run::{FileOptions, ResultFile};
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
        Scenario::parse(&String::from_utf8_lossy(&scenario_line))
            .map_err(|error| ShardError::unsaveable(&error))?;
        let header = Header::new(shard, &scenario_line, dice, options);
        let file = folder.create(ResultFile::Shard).map_err(folder.error_in(ResultFile::Shard))?;
        let mut writer = Self { folder, out: BufWriter::new(file), checksum: Hasher::new() };
        writer.write(&line(&header))?;
        writer.write(&scenario_line)?;

        // Each shows its header before it looks, so of two that start together at least one sees the other.
        writer.out.flush().map_err(folder.error_in(ResultFile::Shard))?;
        let files = folder.places_of(ResultFile::Shard).filter(|path| path.is_file());
        let mut others = files.filter_map(|path| Header::read(&path).ok());
        match others.find(|other| other.run == header.run && other.shard != header.shard) {
            Some(other) => Err(ShardError::occupied(folder.path(), &other).into()),
            None => Ok(writer),
        }
    }

    /// Waits for the disk, since a machine that is lent for one task may vanish right after it.
    pub fn finish(self) -> Result<(), CommandError> {
        let Self { folder, mut out, checksum } = self;
        let finish = || -> io::Result<()> {
            out.write_all(ending(checksum.finalize()).as_bytes())?;
            out.into_inner()?.sync_data()
        };
        finish().map_err(folder.error_in(ResultFile::Shard))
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
