//! Reading one shard.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use serde_json::Value;

use super::error::{damaged, unreadable};
use super::header::{Header, ending, mark};
use super::record::Record;
use crate::commands::CommandError;

const BUFFER_BYTES: usize = 1 << 16;

/// A shard that was whole when it was opened.
pub(super) struct ShardFile {
    pub path: PathBuf,
    pub header: Header,
    /// These two cover all but the last line.
    length: u64,
    checksum: u32,
}

impl ShardFile {
    pub fn open(path: PathBuf) -> Result<Self, CommandError> {
        let header = Header::read(&path)?;
        let (length, checksum, end) = measure(&path).map_err(|error| unreadable(&path, &error))?;
        let sound_end = ending(checksum);
        if end == sound_end.as_bytes() {
            return Ok(Self { path, header, length, checksum });
        }
        let how = if end.ends_with(b"\r\n") {
            "its line ends have been changed, as by git or a transfer in text mode"
        } else if end.first_chunk::<9>() == sound_end.as_bytes().first_chunk() {
            "it does not match its checksum"
        } else {
            "it is cut short, or its end has been changed"
        };
        Err(damaged(&path, how))
    }

    /// Reads the scenario, as for run.json.
    pub fn saved(&self) -> Result<Value, CommandError> {
        serde_json::from_slice(&self.parts(BUFFER_BYTES)?.0).map_err(|_| self.unsound())
    }

    pub fn records(&self, buffer_bytes: usize) -> Result<ShardReader<'_>, CommandError> {
        Ok(self.parts(buffer_bytes.min(BUFFER_BYTES))?.1)
    }

    fn parts(&self, buffer_bytes: usize) -> Result<(Vec<u8>, ShardReader<'_>), CommandError> {
        let body = Reopened { path: &self.path, position: 0 }.take(self.length);
        let reader = BufReader::with_capacity(buffer_bytes, body);
        let mut lines = ShardReader { file: self, reader, checksum: Hasher::new() };
        lines.next_line()?;
        let scenario_line =
            lines.next_line()?.filter(|line| mark(line) == self.header.run.scenario);
        Ok((scenario_line.ok_or_else(|| self.unsound())?, lines))
    }

    /// This is the error for what has the right checksum, and yet cannot be right.
    pub fn unsound(&self) -> CommandError {
        damaged(&self.path, "what it holds does not fit its run")
    }
}

/// Gives the length and checksum of all but the last line, and what stands in that line's place.
fn measure(path: &Path) -> io::Result<(u64, u32, Vec<u8>)> {
    let file = File::open(path)?;
    let end_bytes = ending(0).len() as u64;
    let length = file.metadata()?.len().saturating_sub(end_bytes);
    let mut body = BufReader::with_capacity(BUFFER_BYTES, (&file).take(length));
    let mut checksum = Hasher::new();
    while let block @ [_, ..] = body.fill_buf()? {
        let size = block.len();
        checksum.update(block);
        body.consume(size);
    }
    let mut end = Vec::new();
    (&file).take(end_bytes).read_to_end(&mut end)?;
    Ok((length, checksum.finalize(), end))
}

pub(super) struct ShardReader<'a> {
    file: &'a ShardFile,
    reader: BufReader<io::Take<Reopened<'a>>>,
    checksum: Hasher,
}

impl ShardReader<'_> {
    pub fn next_record(&mut self) -> Result<Option<Record>, CommandError> {
        let line = self.next_line()?;
        line.map(|line| serde_json::from_slice(&line).map_err(|_| self.file.unsound())).transpose()
    }

    fn next_line(&mut self) -> Result<Option<Vec<u8>>, CommandError> {
        let (path, mut line) = (&self.file.path, Vec::new());
        self.reader.read_until(b'\n', &mut line).map_err(|error| unreadable(path, &error))?;
        self.checksum.update(&line);
        if !line.is_empty() {
            Ok(Some(line))
        } else if self.checksum.clone().finalize() == self.file.checksum {
            Ok(None)
        } else {
            Err(damaged(path, "it changed while it was being read"))
        }
    }
}

/// A file that is opened anew for each read, since there can be more shards than a process may hold open.
struct Reopened<'a> {
    path: &'a Path,
    position: u64,
}

impl Read for Reopened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&size| self.position += size as u64)
    }
}
