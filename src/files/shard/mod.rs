//! shard.jsonl, which `run --shard` writes and `merge` reads. docs/clusters.md describes the format.

mod error;
mod file;
mod header;
mod record;
mod set;
mod write;

use error::ShardError;
pub(super) use record::dice_mark;
pub(crate) use set::ShardSet;
pub(super) use write::ShardWriter;

/// Makes the last line, which has the checksum of all before it.
fn ending(checksum: u32) -> String {
    format!("{{\"crc32\":\"{checksum:08x}\"}}\n")
}

fn mark(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

fn line(value: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("every key is text");
    line.push(b'\n');
    line
}
