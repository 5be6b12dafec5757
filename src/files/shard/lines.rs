//! The lines of a shard, and their checksums.

/// Makes the last line, which has the checksum of all before it.
pub(super) fn ending(checksum: u32) -> String {
    format!("{{\"crc32\":\"{checksum:08x}\"}}\n")
}

pub(super) fn mark(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

pub(super) fn line(value: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("every key is text");
    line.push(b'\n');
    line
}
