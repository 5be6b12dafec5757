//! An estimate with its confidence interval.
//!
//! Wilson's interval reaches files, so it uses only `+ - * /` and square roots, which give the same bits on every system.

use serde::Serialize;

/// The standard errors on each side of a 95% interval, to nine decimals.
const Z_95: f64 = 1.959_963_985;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Interval {
    pub low: f64,
    pub estimate: f64,
    pub high: f64,
}

impl Interval {
    pub fn exactly(value: f64) -> Self {
        Self { low: value, estimate: value, high: value }
    }

    /// Gives the 95% Wilson interval of `successes` in at least one trial.
    pub fn of_share(successes: u64, trials: u64) -> Self {
        Self::wilson(successes as f64 / trials as f64, trials)
    }

    /// Gives the interval that `trials` trials would give if they showed this share.
    pub(crate) fn wilson(share: f64, trials: u64) -> Self {
        let pull = Z_95 * Z_95 / trials as f64;
        // The textbook's bound is multiplied by its conjugate. No subtraction is left, so a share of 0 gives exactly 0.
        let lower_bound = |share: f64| {
            share * share
                / (share + pull / 2.0 + (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt())
        };
        Self { low: lower_bound(share), estimate: share, high: 1.0 - lower_bound(1.0 - share) }
    }

    /// Gives the distance from the estimate to the farther bound.
    pub fn margin(self) -> f64 {
        (self.estimate - self.low).max(self.high - self.estimate)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;

    #[test]
    fn the_quantile_is_the_normal_distributions() {
        assert_eq!(Z_95, (Normal::standard().inverse_cdf(0.975) * 1e9).round() / 1e9);
    }

    #[test]
    fn wilson_matches_the_textbook_formula() {
        // (p + z²/2n ± z √(p(1 - p)/n + z²/4n²)) / (1 + z²/n), to four decimals.
        for (successes, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (1, 29, 0.0061, 0.1718), (0, 20, 0.0, 0.1611)]
        {
            let interval = Interval::of_share(successes, trials);
            assert!(
                (interval.low - low).abs() < 5e-5 && (interval.high - high).abs() < 5e-5,
                "{interval:?}"
            );
        }
    }

    #[test]
    fn never_and_always_reach_the_ends_exactly() {
        for trials in [1, 7, 1_000_000, 1_000_000_000_000] {
            let (never, always) =
                (Interval::of_share(0, trials), Interval::of_share(trials, trials));
            assert_eq!((never.low, always.high), (0.0, 1.0));
            let bound = 3.841_458_8 / (trials as f64 + 3.841_458_8);
            assert!(
                (never.high / bound - 1.0).abs() < 1e-4
                    && ((1.0 - always.low) / bound - 1.0).abs() < 1e-4
            );
            assert!(
                Interval::of_share(1, trials).low > 0.0
                    && Interval::of_share(trials - 1, trials).high < 1.0
            );
        }
    }
}
