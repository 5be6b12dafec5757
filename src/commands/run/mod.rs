//! `run`: playing every matchup at every point of a sweep.

pub(crate) mod options;
pub(crate) mod overview;
pub(crate) mod plan;
pub(crate) mod play;
pub(crate) mod shard;
pub(crate) mod walk;
pub(crate) mod warnings;
