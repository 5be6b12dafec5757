//! How narrow paired intervals are, and how often they hold the exact solver's differences.

use crate::oracle::differences::{REFERENCE, exact_weights, intervals};
use crate::support::{Project, number};

const SEEDS: u64 = 300;

/// With few fights, a point of `vit` or `str` changes the outcome of only a handful.
const FIGHTS: u64 = 10_000;

pub fn width() {
    let compare = "compare --set=heroes.knight.str*=1.01 --fights=1e6 --metric=win_rate";
    let row = Project::with(REFERENCE).table(compare).remove(0);
    let number = |column: &str| number(&row, column);
    let variance = |side| number(side) * (1.0 - number(side)) / 1e6;
    let unpaired = 1.96 * (variance("before") + variance("after")).sqrt();
    let paired = (number("difference_high") - number("difference_low")) / 2.0;
    let ratio = unpaired / paired;
    println!("  paired ±{paired:.6}, unpaired ±{unpaired:.6}: {ratio:.1} times narrower");
    assert!(ratio >= 5.0);
}

pub fn weights() {
    for metric in ["win_rate", "ttk_mean"] {
        let exact = exact_weights(metric);
        let mut covered = vec![0; exact.len()];
        for seed in 1..=SEEDS {
            let measured = intervals(metric, FIGHTS, seed);
            for (covered, (stat, exact)) in covered.iter_mut().zip(&exact) {
                let [low, high] = measured[*stat];
                *covered += u64::from((low..=high).contains(exact));
            }
        }
        let percent = |covered: u64, of: u64| covered as f64 * 100.0 / of as f64;
        let overall = percent(covered.iter().sum(), SEEDS * exact.len() as u64);
        println!("  {metric}: {overall:.1}% of {} weights in {SEEDS} seeds", exact.len());
        for ((stat, _), &covered) in exact.iter().zip(&covered) {
            println!("    {stat:<16}{:.1}%", percent(covered, SEEDS));
        }
        assert!((93.0..=98.0).contains(&overall));
    }
}
