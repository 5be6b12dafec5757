//! Reading from a tally the totals that metrics are made of.

use crate::engine::contract::{Ratio, Total};
use crate::engine::{AttemptTally, FightOutcome, Tally};

impl Total {
    /// Whether it counts the fights that ended in one way.
    pub(crate) fn is_outcome(self) -> bool {
        matches!(self, Self::Wins | Self::Losses | Self::Draws | Self::Timeouts)
    }

    /// The tally of a shard that is older than a total does not have it.
    pub(super) fn is_in(self, tally: &Tally) -> bool {
        match self {
            Self::Counter(counter) => tally.has(counter),
            Self::Survivors(side) => tally.side(side).survivors.is_some(),
            Self::HealthAfter(_, side) => tally.side(side).health.is_some(),
            _ => true,
        }
    }

    pub(crate) fn over(self, tally: &Tally) -> u128 {
        let of_attempts =
            |total: &dyn Fn(&AttemptTally) -> u128| tally.attempts.as_deref().map_or(0, total);
        let health_after =
            |outcome, side| tally.side(side).health.unwrap_or_default().after(outcome);
        match self {
            Self::Fights => tally.fights().into(),
            Self::Wins => tally.wins().into(),
            Self::Losses => tally.losses().into(),
            Self::Draws => tally.draws().into(),
            Self::Timeouts => tally.timeouts.into(),
            Self::Rounds => tally.rounds(),
            Self::RoundsOfWins => tally.rounds_of(FightOutcome::Win),
            Self::RoundsOfLosses => tally.rounds_of(FightOutcome::Loss),
            Self::HealthLeft => tally.health_left_total,
            Self::FullHealthOfWins => {
                u128::from(tally.full_health) * u128::from(tally.wins())
                    - tally.full_health_shortfall
            }
            Self::HealthAfter(outcome, side) => health_after(outcome, side)[0],
            Self::FullHealthAfter(outcome, side) => health_after(outcome, side)[1],
            Self::Survivors(side) => tally.side(side).survivors.unwrap_or(0),
            Self::Damage(side) => tally.side(side).damage,
            Self::Attempts(side) => tally.side(side).attempts,
            Self::Hits(side) => tally.side(side).hits,
            Self::Crits(side) => tally.side(side).crits,
            Self::Counter(counter) => tally.counter(counter),
            Self::Kills => of_attempts(&AttemptTally::kills),
            Self::KillsOf(line_up) => of_attempts(&|it| it.line_ups[line_up].wins),
            Self::Deaths => of_attempts(&AttemptTally::deaths),
            Self::Nanoseconds => of_attempts(&|it| it.nanoseconds),
            Self::NanosecondsOfWins => of_attempts(&|it| it.nanoseconds_of_wins),
            Self::NanosecondsOfRest => of_attempts(&|it| it.nanoseconds_of_rest),
        }
    }
}

/// A metric as one total over another. Both add up over batches of fights, which their quotient does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fraction {
    pub numerator: f64,
    pub denominator: f64,
}

impl Fraction {
    /// It has no value if the tally lacks one of its totals.
    pub(super) fn of(ratio: &Ratio, tally: &Tally) -> Self {
        let lacks = |total: Total| !total.is_in(tally);
        if lacks(ratio.denominator) || ratio.numerator.iter().any(|&(_, term)| lacks(term)) {
            return Self::default();
        }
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
