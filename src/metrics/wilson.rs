//! The 95% Wilson interval of a share.
//!
//! It reaches files, so it uses only `+ - * /` and square roots, which give the same bits on every system.

/// The standard errors on each side of a 95% interval, to nine decimals.
const Z_95: f64 = 1.959_963_985;

/// Gives the bounds that `trials` trials would give if they showed this share.
pub(crate) fn wilson_bounds(share: f64, trials: u64) -> (f64, f64) {
    let pull = Z_95 * Z_95 / trials as f64;
    // The textbook's bound is multiplied by its conjugate. No subtraction is left, so a share of 0 gives exactly 0.
    let lower_bound = |share: f64| {
        share * share
            / (share + pull / 2.0 + (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt())
    };
    (lower_bound(share), 1.0 - lower_bound(1.0 - share))
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    #[test]
    fn the_quantile_is_the_normal_distributions() {
        assert_eq!(super::Z_95, (Normal::standard().inverse_cdf(0.975) * 1e9).round() / 1e9);
    }
}
