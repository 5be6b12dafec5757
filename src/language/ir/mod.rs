//! Compiles the tree and one matchup's `values` into a `graph` without branches.
//!
//! `lower` builds the graph, and `bounds` repeats that until it knows the range of every state.

pub(super) mod bounds;
pub(super) mod fine_rolls;
pub(super) mod graph;
mod keys;
pub(super) mod lower;
pub(super) mod values;
