//! From a scenario to figures: playing its matchups, and the metrics and intervals of their tallies. No I/O.

pub(crate) mod batches;
pub(crate) mod distribution;
pub(crate) mod fault;
pub(crate) mod interval;
pub(crate) mod paired;
pub(crate) mod precision;
pub(crate) mod sequential;
