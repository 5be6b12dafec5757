//! `run` and `merge`: the results of every matchup, at every point of a sweep.
//!
//! A run may have a million matchups, so they stream into a [`Sink`], and the [`Outcome`] holds only an overview.

mod actions;
mod attempts;
mod chosen;
mod execute;
mod groups;
mod inspection;
mod members;
mod overview;
mod parallel;
mod plan;
mod players;
mod round_robin;
pub(crate) mod shard;
mod summary;
mod targets;
mod warnings;

pub(crate) use actions::ActionSummary;
pub(crate) use attempts::{AttemptSummary, StageSummary};
pub(crate) use execute::{Formatter, Outcome, Sink, TallySource};
pub(crate) use groups::GroupedRun;
pub(crate) use inspection::Inspection;
pub(crate) use members::MemberSummary;
pub(crate) use overview::{Overview, WIN_RATE_BANDS, evenly_spread};
pub(crate) use plan::{Plan, Request, RunOverrides, View};
pub(crate) use players::TierList;
pub(crate) use summary::{MatchupSummary, WinRates};
pub(crate) use targets::CheckResult;
