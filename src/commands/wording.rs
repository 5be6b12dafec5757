//! Names and numbers for people to read. Commands word their warnings with these, and reports their text.

use std::ops::RangeInclusive;

use crate::engine::FightOutcome;
pub(crate) use crate::scenario::{counted, grouped, printable, side_key};

/// Names how a fight ended, as the `outcome` columns do.
pub(crate) fn outcome_name(outcome: FightOutcome) -> &'static str {
    match outcome {
        FightOutcome::Win => "win",
        FightOutcome::Loss => "loss",
        FightOutcome::Draw => "draw",
        FightOutcome::Timeout => "timeout",
    }
}

/// Writes a share as `72.7%`, with more decimals where those would hide the distance from 0 or 100: `0.04%`, `99.997%`.
pub(crate) fn percent(share: f64) -> String {
    rounded_percent(share, f64::round)
}

pub(crate) fn rounded_percent(share: f64, round: fn(f64) -> f64) -> String {
    let decimals = decimals_to_show(share.min(1.0 - share) * 100.0, 1, 1.0);
    rounded(share * 100.0, decimals, round) + "%"
}

pub(crate) fn rounded(value: f64, decimals: usize, round: fn(f64) -> f64) -> String {
    let scale = power_of_ten(decimals);
    format!("{:.decimals$}", round(value * scale) / scale)
}

/// The fewest decimals, from `least` up, whose digits of `size` read as at least `digits`.
pub(crate) fn decimals_to_show(size: f64, least: usize, digits: f64) -> usize {
    let (mut decimals, mut shown) = (least, size * power_of_ten(least));
    while shown > 0.0 && shown < digits - 1e-6 {
        (decimals, shown) = (decimals + 1, shown * 10.0);
    }
    decimals
}

/// `powi` may differ from system to system.
fn power_of_ten(exponent: usize) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}

/// Gives `5,000 fights`, or `5,000 to 20,000 fights` where the counts differ.
pub(crate) fn counted_range(counts: &RangeInclusive<u64>, noun: &str) -> String {
    let most = counted(*counts.end(), noun);
    if counts.start() == counts.end() {
        most
    } else {
        format!("{} to {most}", grouped(*counts.start()))
    }
}

/// Gives the range from the least to the most of some counts.
pub(crate) fn range_of(counts: impl Iterator<Item = u64> + Clone) -> RangeInclusive<u64> {
    counts.clone().min().unwrap_or(0)..=counts.max().unwrap_or(0)
}
