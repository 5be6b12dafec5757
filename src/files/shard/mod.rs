//! shard.jsonl, which `run --shard` writes and `merge` reads. docs/clusters.md describes the format.

mod error;
mod file;
mod find;
mod header;
mod record;
mod set;
mod write;

pub(super) use record::dice_mark;
pub(crate) use set::ShardSet;
pub(super) use write::ShardWriter;
