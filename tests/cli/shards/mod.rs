//! `run --shard` and `merge`.

mod folders;
mod format;
mod identical;
mod refusals;

use std::fs;

use crate::harness::*;

/// Plays all the shards into `FOLDER/1`, `FOLDER/2` and so on.
fn play(project: &Project, flags: &str, count: u32, folder: &str) -> Vec<Finished> {
    let run = |shard| format!("run {flags} --shard {shard}/{count} --out {folder}/{shard}");
    (1..=count).map(|shard| project.ok(&run(shard))).collect()
}

/// These lines with the checksum that makes them a whole shard.
fn sealed(lines: &str) -> String {
    format!("{lines}{{\"crc32\":\"{:08x}\"}}\n", crc32fast::hash(lines.as_bytes()))
}

/// Changes a shard as another program would have written it.
#[track_caller]
fn rewrite(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    let (lines, _) = text.split_once("{\"crc32\"").unwrap();
    assert!(lines.contains(old), "{old}");
    project.write(path, &sealed(&lines.replacen(old, new, 1)));
}
