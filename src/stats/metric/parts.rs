//! A metric as one total over another, which is how it can be followed from batch to batch.

use super::{Formula, Metric, Sum};
use crate::engine::contract::{CompiledMatchup, Ratio, Total};
use crate::engine::{Outcome, Tally};

/// Both parts add up over batches of fights, which their quotient does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Parts {
    pub numerator: f64,
    pub denominator: f64,
}

/// How coarse a quotient is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolution {
    /// The fights that it rests on: for `ttk_mean`, the wins.
    pub fights: u64,
    /// What one more of whatever it counts would do to it.
    pub grain: f64,
}

impl Parts {
    pub(crate) fn of_recipe(recipe: &Ratio, tally: &Tally) -> Self {
        let total = |total: Total| match total {
            Total::Fights => tally.fights() as f64,
            Total::Damage(side) => tally.side(side).damage as f64,
            Total::Wins => tally.wins() as f64,
            Total::Rounds => tally.rounds() as f64,
            Total::RoundsOfWins => tally.rounds_of(Outcome::Win) as f64,
            Total::Counter(counter) => tally.counter(counter) as f64,
        };
        let numerator =
            recipe.numerator.iter().fold(0.0, |sum, &(weight, term)| sum + weight * total(term));
        Self { numerator, denominator: total(recipe.denominator) }
    }

    /// How far each batch pulls the quotient of them all, to first order.
    pub fn pulls(batches: &[Self], quotient: f64) -> impl Iterator<Item = f64> {
        let denominator: f64 = batches.iter().map(|batch| batch.denominator).sum();
        let pull =
            move |batch: &Self| (batch.numerator - quotient * batch.denominator) / denominator;
        batches.iter().map(pull)
    }

    pub fn quotient(self) -> Option<f64> {
        Some(self.numerator / self.denominator).filter(|value| value.is_finite())
    }
}

impl Metric {
    /// `None` unless it is a quotient that applies to this matchup.
    pub fn parts(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<Parts> {
        match self.formula {
            Formula::Quotient(numerator, denominator) => Some(Parts {
                numerator: numerator.of(tally) as f64,
                denominator: denominator.of(tally) as f64,
            }),
            Formula::OfTheGame => Some(Parts::of_recipe(&compiled.metric(&self.name)?, tally)),
            _ => None,
        }
    }

    /// `None` unless it is a quotient that is defined over these fights.
    pub fn resolution(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<Resolution> {
        let parts = self.parts(tally, compiled)?;
        let quotient = parts.quotient()?;
        let (fights, unit) = match self.formula {
            // Another win brings no further rounds.
            Formula::Quotient(Sum::Rounds, Sum::Endings(_)) => (tally.wins(), quotient),
            Formula::Quotient(_, Sum::Endings(_)) => (parts.denominator as u64, 1.0),
            Formula::Quotient(_, Sum::FullHealthOfWins) => (tally.wins(), 1.0),
            Formula::OfTheGame => {
                let recipe = compiled.metric(&self.name)?;
                let of_wins = matches!(recipe.denominator, Total::Wins | Total::RoundsOfWins);
                let weights = recipe.numerator.iter().map(|(weight, _)| weight.abs());
                (if of_wins { tally.wins() } else { tally.fights() }, weights.fold(0.0, f64::max))
            }
            _ => (tally.fights(), 1.0),
        };
        Some(Resolution {
            fights: fights.min(parts.denominator as u64),
            grain: unit / parts.denominator,
        })
    }
}
