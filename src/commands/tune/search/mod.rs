//! The optimiser behind `tune` and `ranges`. It knows nothing of games, only of an [`Objective`].
//!
//! A win rate is noisy, stepped and not monotonic. But the same seed gives the same luck, so a fixed
//! sample is a plain function of the values, and the difference of two samples is a slope.

mod axis;
mod descent;
mod evaluator;
mod infeasibility;
mod model;
mod objective;
mod range;
mod solver;
#[cfg(test)]
mod tests;
mod trim;

pub(crate) use axis::{Direction, SearchAxis};
pub(crate) use evaluator::{Candidate, Evaluator};
pub(crate) use infeasibility::{binding_bounds, conflicts};
pub(crate) use objective::{
    Accuracy, GoalReading, Interruptible, Objective, Readings, ScoreLimit, Trial,
};
pub(crate) use range::{RangeEnd, RangeStop, confirmed_end, range_end};
pub(crate) use solver::Solver;
