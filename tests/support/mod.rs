//! Judging the product by an oracle, for any game. Include it with `#[path = "../support/mod.rs"] pub mod support;`.
//!
//! Record a twin's fights in a [`Sample`], [`play`] as many in the product, and pass the two to
//! [`Sample::disagreements`], which lists every metric and distribution on which they differ by more than chance.

mod agreement;
pub mod attempts;
mod derived;
mod distribution;
mod project;
mod ratio;
mod sample;

use fightlab::{MatchupResult, RunOptions, Scenario, run};

pub use agreement::{assert_agreement, assert_same_on_any_machine};
pub use distribution::disagreements_with_chances;
pub use project::*;
pub use sample::{Deeds, Figures, Outcome, Sample};

/// The fights on each side of a comparison.
pub const FIGHTS: u64 = 200_000;

/// How many standard errors a metric may be off. Chance exceeds it once in 1.7 million comparisons.
const TOLERANCE: f64 = 5.0;

/// Runs a scenario of one matchup, on one thread since tests run side by side.
#[track_caller]
pub fn play(scenario: &str) -> MatchupResult {
    let parsed = Scenario::parse(scenario).unwrap_or_else(|error| panic!("{error}\n\n{scenario}"));
    let mut results =
        run(&parsed, &RunOptions::default().threads(1)).expect("one thread can be had");
    assert_eq!(results.len(), 1, "{scenario}");
    results.remove(0)
}

/// Runs a scenario's file with some changes, on one thread. The path is from the top of the repository.
#[track_caller]
pub fn play_file(path: &str, changes: &[&str]) -> Vec<MatchupResult> {
    let mut scenario = Scenario::load(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    scenario.set_all(changes).unwrap();
    run(&scenario, &RunOptions::default().threads(1)).unwrap()
}

/// A metric that must be defined.
#[track_caller]
pub fn metric(result: &MatchupResult, name: &str) -> f64 {
    result.metric(name).unwrap_or_else(|| panic!("{name} is empty"))
}

/// Asserts a metric that luck has no part in.
#[track_caller]
pub fn assert_metric(result: &MatchupResult, name: &str, expected: f64) {
    let found = metric(result, name);
    assert!(same_number(found, expected), "{name} is {found}, not {expected}");
}

/// Asserts that a share of `trials` independent trials fits their chance. Never and always must be exact.
#[track_caller]
pub fn assert_share(share: f64, trials: u64, chance: f64) {
    let errors = distribution::errors_from_chance(share * trials as f64, trials as f64, chance);
    assert!(
        errors <= TOLERANCE,
        "{share} of {trials} is {errors:.1} standard errors from {chance}"
    );
}

/// Whether two ways to work out one number differ only by floating point.
pub fn same_number(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(other.abs()) + 1e-12
}
