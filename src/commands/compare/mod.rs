//! `compare`: what a change did to each matchup, and how much of that each changed value does alone.

mod outcome;
mod pair;
mod plan;
#[cfg(test)]
mod tests;

pub(crate) use outcome::{ComparedMatchup, Move, MoveCause, Outcome, Presence};
pub(crate) use plan::Request;
