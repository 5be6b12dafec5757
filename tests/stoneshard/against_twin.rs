//! The product agrees with the twin on random matchups, and with itself on any machine.

use fightlab::{RunOptions, Scenario, SimdLevel, run};
use rayon::prelude::*;

use crate::judge::{disagreements, play, whole};
use crate::random_matchups::random_matchup;
use crate::support::{FIGHTS, metric};
use crate::twin::All;

const MATCHUPS: u64 = 50;

/// The win rate.
fn assert_agreement(seed: u64) -> f64 {
    let scenario = random_matchup(seed);
    let result = play(&scenario, FIGHTS);
    let found = disagreements(&result, &scenario, All);
    assert!(found.is_empty(), "{}\n\n{scenario}", found.join("\n"));
    metric(&result, "win_rate")
}

#[test]
fn random_matchups_agree_on_every_metric() {
    let rates = (0..MATCHUPS).into_par_iter().map(assert_agreement);
    let close = rates.filter(|rate| (0.1..=0.9).contains(rate)).count() as u64;
    assert!(close * 2 >= MATCHUPS, "only {close} matchups are won 10 to 90% of the time");
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    for seed in 0..16 {
        // One is long enough for a second batch.
        let fights = if seed == 0 { 20_000 } else { 1500 };
        let text = whole(&format!("damage_fights = 700\n{}", random_matchup(seed)), fights);
        let scenario = Scenario::parse(&text).unwrap();
        let first = run(&scenario, &RunOptions::default().threads(1)).unwrap();
        for level in SimdLevel::available() {
            let other = run(&scenario, &RunOptions::default().threads(3).simd(level)).unwrap();
            assert_eq!(first, other, "{level:?}\n\n{text}");
        }
    }
}
