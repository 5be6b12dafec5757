//! One metric, and its value over a tally.

use serde::Serialize;

use super::interval::Interval;
use super::limits::FightLimits;
use super::table::{Better, COMMON, Definition, Formula, OF_ATTEMPTS, Scale};
use super::totals::Fraction;
use crate::engine::contract::{CompiledMatchup, GameMetric, Ratio, Total};
use crate::engine::{FightOutcome, Side, Tally};

/// One column of the summary.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Metric {
    pub name: String,
    pub scale: Scale,
    #[serde(skip)]
    pub formula: Formula,
}

/// How coarse a quotient is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Granularity {
    /// The fights that it rests on: for `ttk_mean`, the wins.
    pub fights: u64,
    /// How far one more of whatever it counts would move it.
    pub step: f64,
}

impl From<&Definition> for Metric {
    fn from(row: &Definition) -> Self {
        Self { name: row.name.into(), scale: row.scale, formula: row.formula }
    }
}

impl From<GameMetric> for Metric {
    fn from(GameMetric { name, is_share }: GameMetric) -> Self {
        let scale = if is_share { Scale::Share } else { Scale::Real };
        Self { name, scale, formula: Formula::FromGame }
    }
}

impl Metric {
    /// Lists the metrics that every game has, those of fights in a row among them, and then a game's own.
    pub fn all(of_the_game: Vec<GameMetric>) -> Vec<Self> {
        let common = COMMON.iter().chain(OF_ATTEMPTS).map(Self::from);
        common.chain(of_the_game.into_iter().map(Self::from)).collect()
    }

    pub fn own(name: &str) -> Self {
        Self { name: name.into(), scale: Scale::Real, formula: Formula::Own }
    }

    pub fn is_own(&self) -> bool {
        matches!(self.formula, Formula::Own)
    }

    /// Whether it is the share of the fights that end in some way, and so has a binomial distribution.
    pub fn is_outcome_rate(&self) -> bool {
        matches!(self.formula, Formula::Quotient(count, Total::Fights) if count.is_outcome())
    }

    /// Finds a metric that every game has.
    pub fn common(name: &str) -> Option<Self> {
        Definition::named(name).map(Self::from)
    }

    /// Gives the words and the unit of a metric whose name is not plain enough for a report.
    pub fn label(name: &str) -> Option<(&'static str, &'static str)> {
        Definition::named(name)?.label
    }

    /// For a metric that describes only the sample, such as a count, names one that describes the matchup.
    pub fn target_instead(name: &str) -> Option<&'static str> {
        Definition::named(name)?.target_instead
    }

    /// Whether a change of this sign is good for the hero. It is `None` where that depends on the fight or the game.
    pub fn is_gain(&self, change: f64) -> Option<bool> {
        Some((change > 0.0) == (Definition::named(&self.name)?.better? == Better::Higher))
    }

    /// Whether only fights in a row have it.
    pub fn needs_attempts(&self) -> bool {
        OF_ATTEMPTS.iter().any(|row| row.name == self.name)
    }

    /// For a metric that only fights in a row have, tells a scenario without them how to get it.
    pub fn how_to_get(name: &str) -> Option<&'static str> {
        const REMEDY: &str = "only fights in a row have it: add `in_a_row = { minutes = 60 }` to a [[matchups]] entry, or name a gauntlet as its `foe`";
        Self::common(name)?.needs_attempts().then_some(REMEDY)
    }

    /// Whether it describes the matchup rather than the sample, so that it can be targeted and compared.
    pub fn is_targetable(&self) -> bool {
        matches!(self.formula, Formula::FromGame) || Self::target_instead(&self.name).is_none()
    }

    /// Whether it only repeats the rates of the outcomes, as the survivors of a lone fighter's side do. `members` has
    /// the size of each side.
    pub fn repeats_outcomes(&self, members: [usize; 2]) -> bool {
        matches!(self.formula, Formula::Quotient(Total::Survivors(side), _) if members[side as usize] == 1)
    }

    /// Gives the value over the fights of a tally, or `None` where it is undefined. Only a scenario can give that of an
    /// own metric.
    pub fn take(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<f64> {
        evaluate(self.formula, tally, || compiled.metric(&self.name))
    }

    /// Gives the value of a common metric that needs nothing from the game.
    pub fn take_common(name: &str, tally: &Tally) -> Option<f64> {
        evaluate(Definition::named(name).expect("a name from the table").formula, tally, || None)
    }

    /// Says what the fights lacked, if they left the metric undefined.
    pub fn why_undefined(&self) -> &'static str {
        let denominator = match self.formula {
            Formula::Quotient(_, denominator) => denominator,
            Formula::TtkPercentile(_) => Total::Wins,
            Formula::Own => return "no value for its formula",
            _ if self.name.starts_with("ttk_") => Total::Wins,
            _ => Total::Fights,
        };
        match denominator {
            Total::Wins | Total::FullHealthOfWins => "no wins",
            Total::Losses | Total::FullHealthAfter(FightOutcome::Loss, _) => "no losses",
            Total::FullHealthAfter(..) => "no timeouts",
            Total::Attempts(Side::Hero) => "no attack by the hero",
            Total::Attempts(Side::Foe) => "no attack by the foe",
            Total::Hits(Side::Hero) => "no blow landed by the hero",
            Total::Hits(Side::Foe) => "no blow landed by the foe",
            _ => "nothing to measure it by",
        }
    }

    /// Gives `None` unless the metric is a quotient that applies to this matchup.
    fn ratio(&self, compiled: &dyn CompiledMatchup) -> Option<Ratio> {
        match self.formula {
            Formula::Quotient(numerator, denominator) => {
                Some(Ratio { numerator: vec![(1.0, numerator)], denominator })
            }
            Formula::FromGame => compiled.metric(&self.name),
            _ => None,
        }
    }

    /// Gives a quotient's numerator and denominator over the fights of a tally.
    pub fn fraction(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<Fraction> {
        Some(Fraction::of(&self.ratio(compiled)?, tally))
    }

    /// Gives the most that one fight can add to a quotient's numerator and denominator.
    pub fn most_per_fight(
        &self,
        limits: &FightLimits<'_>,
        compiled: &dyn CompiledMatchup,
    ) -> Option<Fraction> {
        let Ratio { numerator, denominator } = self.ratio(compiled)?;
        Some(Fraction { numerator: limits.of_sum(&numerator), denominator: limits.of(denominator) })
    }

    /// Totals are never negative, so only a negative weight can make a metric so.
    pub fn can_be_negative(&self, compiled: &dyn CompiledMatchup) -> bool {
        let ratio = self.ratio(compiled);
        ratio.is_some_and(|ratio| ratio.numerator.iter().any(|&(weight, _)| weight < 0.0))
    }

    /// Gives `None` unless the metric is a quotient that is defined over these fights.
    pub fn granularity(
        &self,
        tally: &Tally,
        compiled: &dyn CompiledMatchup,
    ) -> Option<Granularity> {
        let ratio = self.ratio(compiled)?;
        let fraction = Fraction::of(&ratio, tally);
        let value = fraction.value()?;
        let fights = match ratio.denominator {
            Total::RoundsOfWins | Total::FullHealthOfWins => tally.wins(),
            Total::FullHealthAfter(FightOutcome::Loss, _) => tally.losses(),
            Total::FullHealthAfter(..) => tally.timeouts,
            _ => tally.fights(),
        };
        let unit = match self.formula {
            // Another win brings no further rounds.
            Formula::Quotient(Total::Rounds, Total::Wins) => value,
            _ => ratio.numerator.iter().map(|(weight, _)| weight.abs()).fold(0.0, f64::max),
        };
        let fights = fights.min(fraction.denominator as u64);
        // One fight that goes otherwise can change all the rest of its attempt, and so that attempt's whole part.
        let of_an_attempt = match (&tally.attempts, self.scale) {
            (None, _) => 0.0,
            (_, Scale::Share) => 1.0,
            _ => value.abs(),
        };
        let step = (unit / fraction.denominator).max(of_an_attempt / fights.max(1) as f64);
        Some(Granularity { fights, step })
    }
}

fn evaluate(formula: Formula, tally: &Tally, ratio: impl FnOnce() -> Option<Ratio>) -> Option<f64> {
    let win_rate =
        || (tally.fights() > 0).then(|| Interval::of_share(tally.wins(), tally.fights()));
    match formula {
        Formula::Count(total) => Some(total.over(tally) as f64),
        Formula::Quotient(numerator, denominator) => {
            quotient(numerator.over(tally), denominator.over(tally))
                .filter(|_| numerator.is_in(tally))
        }
        Formula::WinRateLow => Some(win_rate()?.low),
        Formula::WinRateHigh => Some(win_rate()?.high),
        Formula::TtkStandardError => {
            let (rounds, wins) = (tally.rounds_of(FightOutcome::Win), tally.wins());
            Some(variance_over(wins, wins, [rounds, tally.squared_rounds_of_wins()])?.sqrt())
        }
        Formula::DamageDeviation(side) => {
            let sums = [tally.side(side).damage, tally.side(side).health?.squared_damage];
            Some(variance_over(1, tally.fights(), sums)?.sqrt())
        }
        Formula::TtkPercentile(percent) => {
            let needed = (tally.wins() * u64::from(percent)).div_ceil(100).max(1);
            tally.first_round_when(|wins| wins >= needed).map(|round| round as f64)
        }
        Formula::FromGame => Fraction::of(&ratio()?, tally).value(),
        Formula::Own => None,
    }
}

pub(crate) fn quotient(numerator: u128, denominator: u128) -> Option<f64> {
    let value = (denominator > 0).then(|| numerator as f64 / denominator as f64)?;
    // Totals outgrow a double's 53 bits, and "nearly always" must not become "always".
    Some(if numerator < denominator { value.min(1_f64.next_down()) } else { value })
}

/// Divides the sample variance of so many values, from their sum and the sum of their squares.
fn variance_over(divisor: u64, count: u64, [sum, squares]: [u128; 2]) -> Option<f64> {
    let count = Some(u128::from(count)).filter(|&count| count >= 2)?;
    // Integers lose nothing in the subtraction. For the rounds of single fights both terms are at most 10^36, which fits.
    let deviations = count.checked_mul(squares)?.checked_sub(sum.checked_pow(2)?)?;
    Some(deviations as f64 / (u128::from(divisor) * count * (count - 1)) as f64)
}
