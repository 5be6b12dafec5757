//! `check`: whether scenarios meet their targets, and whether anything has drifted from their baselines.

mod job;
mod outcome;
mod plan;
mod request;
mod results;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use outcome::{Outcome, ScenarioResult, Status, TestKind, TestResult};
pub(crate) use request::{BaselineMode, Request};
