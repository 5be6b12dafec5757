//! A metric as a ratio of two sums over fights, with its standard error.

use super::{TOLERANCE, same_number};

/// Fewer fights than this say too little about their spread to judge a mean by. How often they occur is still judged.
const FEWEST_FIGHTS: u64 = 100;

/// `scale * sum of amounts / sum of pers`, where each fight gives one amount and one per.
#[derive(Clone, Debug, Default)]
pub struct Ratio {
    scale: f64,
    /// Those whose per is not 0.
    fights: u64,
    amount: u128,
    per: u128,
    amount_squared: u128,
    amount_by_per: u128,
    per_squared: u128,
}

impl Ratio {
    pub fn new(scale: f64) -> Self {
        Self { scale, ..Self::default() }
    }

    pub fn add(&mut self, amount: u64, per: u64) {
        let (amount, per) = (u128::from(amount), u128::from(per));
        self.fights += u64::from(per > 0);
        self.amount += amount;
        self.per += per;
        self.amount_squared += amount * amount;
        self.amount_by_per += amount * per;
        self.per_squared += per * per;
    }

    /// Judges the value that as many other fights gave: by `exact` if it is known, or else by these fights.
    pub fn judge(&self, observed: Option<f64>, exact: Option<f64>) -> Result<(), String> {
        if self.fights < FEWEST_FIGHTS {
            return Ok(());
        }
        let [amount, per, amount_squared, amount_by_per, per_squared] =
            [self.amount, self.per, self.amount_squared, self.amount_by_per, self.per_squared]
                .map(|sum| sum as f64);
        let ratio = amount / per;
        let expected = exact.unwrap_or(self.scale * ratio);
        let observed = observed.ok_or_else(|| format!("is empty, not {expected}"))?;
        if same_number(observed, expected) {
            return Ok(());
        }
        // The delta method, with the fight as the unit: blows within one are not independent.
        let scatter =
            (amount_squared - 2.0 * ratio * amount_by_per + ratio * ratio * per_squared).max(0.0);
        let samples = if exact.is_some() { 1.0 } else { 2.0 };
        // The fights that make up the excess have a variance too, which these may not have seen. This is the pooled
        // test of two rare counts; where nothing is rare it adds a few hundredths to the standard error.
        let excess = (observed - expected).abs() / self.scale * per;
        let typical_amount = (amount_squared / amount).max(1.0);
        let errors = excess / (samples * scatter + typical_amount * excess).sqrt();
        if errors <= TOLERANCE {
            Ok(())
        } else {
            Err(format!("is {observed}, {errors:.1} standard errors from {expected}"))
        }
    }
}
