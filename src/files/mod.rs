//! Every write to disk. A file appears whole or not at all.

pub(crate) mod check;
pub(crate) mod download;
pub(crate) mod folder;
mod in_use;
mod lock;
pub(crate) mod no_files;
pub(crate) mod recognise;
mod roster_copies;
pub(crate) mod run;
pub(crate) mod shard;
pub(crate) mod starter;
mod sync;
pub(crate) mod tuned;
pub(crate) mod watch;
pub(crate) mod whole_file;
