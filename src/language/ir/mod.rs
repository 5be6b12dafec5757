//! From the tree to a graph of operations without branches. This runs once for each matchup.

pub(super) mod graph;
pub(super) mod lower;
pub(super) mod slots;
pub(super) mod values;
