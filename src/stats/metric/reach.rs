//! How much a single fight can move a metric, which is what an interval must allow for when
//! something is too rare to have shown its scatter.

use super::{Formula, Metric, Parts, Sum};
use crate::engine::contract::{CompiledMatchup, Total};
use crate::engine::{Outcome, Tally};

/// How a metric is made, as far as its interval depends on that.
pub(crate) enum Shape {
    /// The share of fights that ended in this way.
    Ending(Outcome),
    /// Of the rounds of wins, in a hundred.
    Percentile(u8),
    Quotient,
}

impl Metric {
    pub(crate) fn shape(&self) -> Shape {
        match self.formula {
            Formula::Quotient(Sum::Endings(outcome), Sum::Fights) => Shape::Ending(outcome),
            Formula::TtkPercentile(percent) => Shape::Percentile(percent),
            _ => Shape::Quotient,
        }
    }

    /// What the longest fight so far could add to each part; `None` where it has no parts.
    pub(crate) fn reach(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<Parts> {
        if let Formula::Quotient(numerator, denominator) = self.formula {
            let (numerator, denominator) = (numerator.reach(tally), denominator.reach(tally));
            return Some(Parts { numerator, denominator });
        }
        let recipe = compiled.metric(&self.name)?;
        let terms =
            recipe.numerator.iter().map(|&(weight, term)| weight.abs() * reach(term, tally));
        Some(Parts { numerator: terms.sum(), denominator: reach(recipe.denominator, tally) })
    }

    /// Totals are never negative, so only a negative weight can make a metric so.
    pub(crate) fn can_be_negative(&self, compiled: &dyn CompiledMatchup) -> bool {
        let recipe = compiled.metric(&self.name);
        recipe.is_some_and(|recipe| recipe.numerator.iter().any(|&(weight, _)| weight < 0.0))
    }
}

impl Sum {
    fn reach(self, tally: &Tally) -> f64 {
        match self {
            Self::Fights | Self::Endings(_) => 1.0,
            Self::Rounds => longest(tally),
            Self::RoundsOf(_) => tally.endings.len() as f64,
            Self::HealthLeft | Self::FullHealthOfWins => tally.full_health.into(),
            Self::Attempts(_) | Self::Hits(_) | Self::Crits(_) => {
                in_the_longest(self.of(tally) as f64, tally)
            }
            Self::Damage(side) => {
                let dealt = tally.side(side);
                let blows = Self::Hits(side).reach(tally) * dealt.damage_per_hit.ceiling();
                let at_the_usual_pace = in_the_longest(dealt.damage as f64, tally);
                blows
                    .max(at_the_usual_pace)
                    .min(dealt.damage_per_fight.ceiling().max(at_the_usual_pace))
            }
        }
    }
}

fn reach(total: Total, tally: &Tally) -> f64 {
    match total {
        Total::Fights => Sum::Fights.reach(tally),
        Total::Damage(side) => Sum::Damage(side).reach(tally),
        Total::Wins => Sum::Endings(Outcome::Win).reach(tally),
        Total::RoundsOfWins => Sum::RoundsOf(Outcome::Win).reach(tally),
        Total::Rounds => Sum::Rounds.reach(tally),
        Total::Counter(counter) => in_the_longest(tally.counter(counter) as f64, tally),
    }
}

fn longest(tally: &Tally) -> f64 {
    if tally.timeouts > 0 { tally.max_rounds.into() } else { tally.endings.len() as f64 }
}

/// How much of a total falls to the longest fight, and at least one.
fn in_the_longest(total: f64, tally: &Tally) -> f64 {
    (total / tally.rounds().max(1) as f64 * longest(tally)).max(1.0)
}
