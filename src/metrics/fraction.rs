//! A metric as one total over another, which is how it can be followed from batch to batch.

use crate::engine::Tally;
use crate::engine::contract::{Ratio, Total};

/// Both parts add up over batches of fights, which their quotient does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fraction {
    pub numerator: f64,
    pub denominator: f64,
}

impl Fraction {
    pub(super) fn of(ratio: &Ratio, tally: &Tally) -> Self {
        let total = |total: Total| total.over(tally) as f64;
        let numerator =
            ratio.numerator.iter().fold(0.0, |sum, &(weight, term)| sum + weight * total(term));
        Self { numerator, denominator: total(ratio.denominator) }
    }

    /// Gives how far each batch moves the quotient of them all, to first order.
    pub fn influences(batches: &[Self], quotient: f64) -> impl Iterator<Item = f64> {
        let denominator: f64 = batches.iter().map(|batch| batch.denominator).sum();
        let influence =
            move |batch: &Self| (batch.numerator - quotient * batch.denominator) / denominator;
        batches.iter().map(influence)
    }

    pub(super) fn value(self) -> Option<f64> {
        Some(self.numerator / self.denominator).filter(|value| value.is_finite())
    }
}
