//! The commands, one module each, for any front end.
//!
//! A command's `Request` is plain data. Its `prepare` refuses all that can be refused without a fight, and gives a
//! `Plan`; a front end opens its output files then, so that a bad path wastes no work. The plan's `execute` plays the
//! fights, and gives a serialisable `Outcome`. Both take a [`Context`], for warnings, progress and cancelling.

pub(crate) mod check;
pub(crate) mod compare;
mod context;
mod duration;
mod error;
pub(crate) mod explain;
mod fault;
#[cfg(test)]
mod fixtures;
mod grouping;
pub(crate) mod init;
mod left_out;
mod load;
mod metric_choice;
mod names;
pub(crate) mod preview;
pub(crate) mod ranges;
mod registry;
pub(crate) mod replay;
pub(crate) mod review;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod tune;
pub(crate) mod weights;
pub(crate) mod wording;

pub(crate) use context::{Context, FrontEnd, Progress};
pub(crate) use error::{CommandError, TracedFault};
pub(crate) use grouping::{Group, Grouping};
pub(crate) use load::{DEFAULT_SCENARIO, Overrides, refuse_missing_default};
pub(crate) use metric_choice::choose_metrics;
pub(crate) use names::MatchupNames;
pub(crate) use registry::REGISTRY;
