//! A Monte Carlo balance simulator for game combat.

mod engine;
mod rules;
mod scenario;

pub use engine::SimdLevel;
pub use scenario::{Scenario, ScenarioError};
