//! A Monte Carlo balance simulator for game combat.

mod engine;
mod rules;

pub use engine::SimdLevel;
