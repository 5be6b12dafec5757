//! What every game must show on its random matchups.

use fightlab::{MatchupResult, RunOptions, Scenario, SimdLevel, run};
use rayon::prelude::*;

use super::{metric, play};

/// Asserts that the product agrees with an oracle on a matchup for each seed, and that half of those are close.
///
/// `matchup` gives a seed's scenario, and the judge that lists where a result of it differs from the oracle.
pub fn assert_agreement<Judge: FnOnce(&MatchupResult) -> Vec<String>>(
    seeds: u64,
    matchup: impl Fn(u64) -> (String, Judge) + Sync,
) {
    let win_rate = |seed| {
        let (scenario, judge) = matchup(seed);
        let result = play(&scenario);
        let found = judge(&result);
        assert!(found.is_empty(), "{}\n\n{scenario}", found.join("\n"));
        metric(&result, "win_rate")
    };
    let rates = (0..seeds).into_par_iter().map(win_rate);
    let close = rates.filter(|rate| (0.1..=0.9).contains(rate)).count() as u64;
    assert!(close * 2 >= seeds, "only {close} matchups are won 10 to 90% of the time");
}

/// Asserts that threads and instruction sets change nothing, so that what an oracle confirms on one holds on all.
#[track_caller]
pub fn assert_same_on_any_machine(text: &str) {
    let scenario = Scenario::parse(text).unwrap();
    let expected = run(&scenario, &RunOptions::default().threads(3)).unwrap();
    for level in SimdLevel::available() {
        let results = run(&scenario, &RunOptions::default().threads(1).simd(level)).unwrap();
        assert!(results == expected, "{level:?} differs on\n{text}");
    }
}
