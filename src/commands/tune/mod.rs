//! `tune`: values that meet the targets, with as little change as it can find.
//!
//! `problem` says which variable affects which check. `simulated` plays the fights, and `goal` turns them into
//! readings, which are all that `search` knows of a game. `plan` runs a search for each independent subproblem.

mod goal;
mod outcome;
mod plan;
mod problem;
mod sample;
pub(super) mod search;
mod simulated;
#[cfg(test)]
mod tests;

pub(super) use goal::Clearance;
pub(crate) use outcome::{JudgedCheck, Outcome, TunedValue, TunedVariable, VariableSummary};
pub(crate) use plan::{Plan, Request};
pub(super) use problem::Subproblem;
pub(crate) use search::Direction;
pub(super) use simulated::SimulatedObjective;
