//! Every write to disk. A file appears whole or not at all.

pub(crate) mod check;
pub(crate) mod folder;
pub(crate) mod recognise;
pub(crate) mod run;
pub(crate) mod shard;
pub(crate) mod starter;
pub(crate) mod tuned;
pub(crate) mod whole_file;
