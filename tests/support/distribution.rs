//! Comparing counts and histograms.

use std::collections::BTreeMap;

use fightlab::{Distribution, MatchupResult};

/// In standard errors. A suite compares a hundred times more bins than metrics, so a bin is allowed one more.
const BIN_TOLERANCE: f64 = 6.0;

/// An oracle that saw this many values rules out an empty histogram.
const CERTAINLY_SOME: usize = 36;

/// How far `count` in `trials` lies from a known chance, in standard errors.
pub fn errors_from_chance(count: f64, trials: f64, chance: f64) -> f64 {
    let excess = (count - trials * chance).abs();
    if chance == 0.0 || chance == 1.0 {
        return if excess == 0.0 { 0.0 } else { f64::INFINITY };
    }
    // With the excess in the variance, a count that is too small for the normal curve is no false alarm.
    excess / (trials * chance * (1.0 - chance).abs() + excess).sqrt().max(f64::MIN_POSITIVE)
}

/// How far apart two shares lie, each a count and its trials, in pooled standard errors.
pub fn errors_between((count, trials): (f64, f64), (other, other_trials): (f64, f64)) -> f64 {
    let pooled = (count + other) / (trials + other_trials);
    let variance = pooled * (1.0 - pooled) * (1.0 / trials + 1.0 / other_trials);
    if variance > 0.0 {
        (count / trials - other / other_trials).abs() / variance.sqrt()
    } else {
        0.0
    }
}

/// Where the product's histogram differs from a twin's values.
pub fn disagreements_with_values(
    result: &MatchupResult,
    which: Distribution,
    values: &[u64],
) -> Vec<String> {
    if result.distribution(which).is_empty() && values.len() >= CERTAINLY_SOME {
        return vec![format!("{which:?} is empty")];
    }
    compare(result, which, values.iter().map(|&value| (value, 1.0)), errors_between)
}

/// Where the product's histogram differs from exact chances, which need not add up to 1.
pub fn disagreements_with_chances(
    result: &MatchupResult,
    which: Distribution,
    chances: &BTreeMap<u64, f64>,
) -> Vec<String> {
    if chances.is_empty() && !result.distribution(which).is_empty() {
        return vec![format!("{which:?} should be empty")];
    }
    let errors = |(count, trials), (chance, all): (f64, f64)| {
        errors_from_chance(count, trials, chance / all)
    };
    compare(result, which, chances.iter().map(|(&value, &chance)| (value, chance)), errors)
}

/// Each bin is judged alone, which finds a spike or a hole, and with all below it, which finds a shift.
fn compare(
    result: &MatchupResult,
    which: Distribution,
    oracle: impl Iterator<Item = (u64, f64)>,
    errors: impl Fn((f64, f64), (f64, f64)) -> f64,
) -> Vec<String> {
    let bins = result.distribution(which);
    let Some(last) = bins.last() else { return Vec::new() };
    let width = last.high - last.low + 1;
    // One more bin at each end takes the oracle's values that lie outside the product's.
    let start = bins[0].low.saturating_sub(width);
    let beyond = (last.low - start) / width + 1;
    let mut counts = vec![[0.0; 2]; beyond as usize + 1];
    for bin in &bins {
        counts[((bin.low - start) / width) as usize][0] = bin.count as f64;
    }
    for (value, weight) in oracle {
        counts[(value.saturating_sub(start) / width).min(beyond) as usize][1] += weight;
    }
    let plus = |sum: [f64; 2], bin: &[f64; 2]| [sum[0] + bin[0], sum[1] + bin[1]];
    let [total, oracle_total] = counts.iter().fold([0.0; 2], plus);
    let mut so_far = [0.0; 2];
    for (index, bin) in (0..).zip(&counts) {
        so_far = plus(so_far, bin);
        for (extent, [count, expected]) in [("in", *bin), ("up to", so_far)] {
            if errors((count, total), (expected, oracle_total)) > BIN_TOLERANCE {
                let (low, share, expected) =
                    (start + index * width, count / total, expected / oracle_total);
                return vec![format!(
                    "{which:?} has {share} {extent} the bin from {low}, not {expected}"
                )];
            }
        }
    }
    Vec::new()
}
