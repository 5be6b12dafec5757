//! Intervals, paired differences and sequential tests over the metrics of matchups. Nothing here does I/O.

pub(crate) mod batches;
pub(crate) mod distribution;
pub(crate) mod fault;
pub(crate) mod group_mean;
pub(crate) mod paired;
pub(crate) mod precision;
mod propagation;
pub(crate) mod ratings;
pub(crate) mod sequential;
