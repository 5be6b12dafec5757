//! Compiles the tree and one matchup's `values` into a `graph` without branches.
//!
//! `lower` builds the graph, and `bounds` repeats that until it knows the range of every one of the `slots`.

pub(super) mod bounds;
pub(super) mod fine_rolls;
pub(super) mod graph;
mod growth;
pub(super) mod keys;
pub(super) mod lower;
pub(super) mod slots;
pub(super) mod usage;
pub(super) mod values;
