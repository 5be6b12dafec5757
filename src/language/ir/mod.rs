//! From the tree to a graph of operations without branches. This runs once for each matchup.

pub(super) mod bounds;
pub(super) mod graph;
pub(super) mod lower;
pub(super) mod values;
