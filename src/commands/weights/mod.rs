//! `weights`: what one more point of each value is worth, and how many points of another value that equals.

mod groups;
mod outcome;
mod plan;
mod rank;
mod steps;

pub(crate) use outcome::{Outcome, Response, Weight, WeightRanking};
pub(crate) use plan::Request;
