//! The metrics, declared once as data, so that any of them can be taken by name from any set of fights.

mod parts;
mod reach;

pub(crate) use parts::Parts;
pub(crate) use reach::Shape;

use indexmap::{IndexMap, IndexSet};

use super::interval::Interval;
use crate::engine::contract::{CompiledMatchup, Ratio, TTK_SECONDS_MEAN};
use crate::engine::{Outcome, Side, Tally};
use crate::scenario::{Scenario, ScenarioError};

/// One column of the summary.
#[derive(Clone, Debug)]
pub(crate) struct Metric {
    pub name: String,
    pub measure: Measure,
    formula: Formula,
}

/// What kind of number a metric is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Whole,
    /// From 0 to 1.
    Share,
    Real,
}

#[derive(Clone, Copy, Debug)]
enum Formula {
    Count(Sum),
    Quotient(Sum, Sum),
    WinRateLow,
    WinRateHigh,
    TtkStandardError,
    TtkPercentile(u8),
    /// The matchup has the recipe, under the metric's name.
    OfTheGame,
}

/// A total over all the fights of a tally.
#[derive(Clone, Copy, Debug)]
enum Sum {
    Fights,
    Endings(Outcome),
    Rounds,
    RoundsOf(Outcome),
    HealthLeft,
    /// The health that would be left if no win had cost any.
    FullHealthOfWins,
    Damage(Side),
    Attempts(Side),
    Hits(Side),
    Crits(Side),
}

const COMMON: &[(&str, Measure, Formula)] = {
    use Formula::*;
    use Measure::*;
    use Outcome::*;
    use Side::*;
    use Sum::*;
    &[
        ("fights", Whole, Count(Fights)),
        ("wins", Whole, Count(Endings(Win))),
        ("losses", Whole, Count(Endings(Loss))),
        ("timeouts", Whole, Count(Endings(Timeout))),
        ("win_rate", Share, Quotient(Endings(Win), Fights)),
        ("win_rate_low", Share, WinRateLow),
        ("win_rate_high", Share, WinRateHigh),
        ("loss_rate", Share, Quotient(Endings(Loss), Fights)),
        ("timeout_rate", Share, Quotient(Endings(Timeout), Fights)),
        ("ttk_mean", Real, Quotient(RoundsOf(Win), Endings(Win))),
        ("ttk_se", Real, TtkStandardError),
        ("ttk_p05", Whole, TtkPercentile(5)),
        ("ttk_p50", Whole, TtkPercentile(50)),
        ("ttk_p95", Whole, TtkPercentile(95)),
        ("ttd_mean", Real, Quotient(RoundsOf(Loss), Endings(Loss))),
        ("rounds_mean", Real, Quotient(Rounds, Fights)),
        ("rounds_per_kill", Real, Quotient(Rounds, Endings(Win))),
        (TTK_SECONDS_MEAN, Real, OfTheGame),
        ("health_left_mean", Share, Quotient(HealthLeft, FullHealthOfWins)),
        ("hero_damage_per_round", Real, Quotient(Damage(Hero), Rounds)),
        ("foe_damage_per_round", Real, Quotient(Damage(Foe), Rounds)),
        ("hero_hit_rate", Share, Quotient(Hits(Hero), Attempts(Hero))),
        ("foe_hit_rate", Share, Quotient(Hits(Foe), Attempts(Foe))),
        ("hero_crit_rate", Share, Quotient(Crits(Hero), Hits(Hero))),
        ("foe_crit_rate", Share, Quotient(Crits(Foe), Hits(Foe))),
    ]
};

impl Metric {
    /// The metrics that every game has, then those of the scenario's game.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let fighters: Vec<_> = scenario.fighters().iter().map(|entry| entry.as_fighter()).collect();
        let common = COMMON.iter().map(|&(name, measure, formula)| Self {
            name: name.into(),
            measure,
            formula,
        });
        let own = scenario.game().metrics(&fighters).into_iter().map(|metric| Self {
            name: metric.name,
            measure: if metric.is_share { Measure::Share } else { Measure::Real },
            formula: Formula::OfTheGame,
        });
        common.chain(own).collect()
    }

    /// Of the metrics that any of the scenarios can be judged by, the named ones, or else all.
    pub fn chosen(scenarios: &[&Scenario], names: &[String]) -> Result<Vec<Self>, ScenarioError> {
        let all = scenarios.iter().flat_map(|scenario| Self::all(scenario)).filter(Self::is_gauge);
        let all: IndexMap<String, Self> = all.map(|metric| (metric.name.clone(), metric)).collect();
        if names.is_empty() {
            return Ok(all.into_values().collect());
        }
        let named = |name: &String| {
            let error = || ScenarioError::new(format!("--metric cannot be `{name}`"));
            all.get(name)
                .cloned()
                .ok_or_else(|| error().suggest(name, all.keys().map(String::as_str)))
        };
        IndexSet::<_>::from_iter(names).into_iter().map(named).collect()
    }

    /// Whether it describes the matchup, and not how many fights were played.
    fn is_gauge(&self) -> bool {
        matches!(
            self.formula,
            Formula::Quotient(..) | Formula::TtkPercentile(_) | Formula::OfTheGame
        )
    }

    /// The metric over the fights of a tally; `None` where it is undefined.
    pub fn take(&self, tally: &Tally, compiled: &dyn CompiledMatchup) -> Option<f64> {
        self.formula.take(tally, || compiled.metric(&self.name))
    }

    /// The same for a metric that needs no game, by its name.
    pub(crate) fn take_common(name: &str, tally: &Tally) -> Option<f64> {
        let (_, _, formula) =
            COMMON.iter().find(|metric| metric.0 == name).expect("a name from the table above");
        formula.take(tally, || None)
    }
}

impl Formula {
    fn take(self, tally: &Tally, recipe: impl FnOnce() -> Option<Ratio>) -> Option<f64> {
        let win_rate =
            || (tally.fights() > 0).then(|| Interval::of_share(tally.wins(), tally.fights()));
        match self {
            Self::Count(sum) => Some(sum.of(tally) as f64),
            Self::Quotient(numerator, denominator) => {
                quotient(numerator.of(tally), denominator.of(tally))
            }
            Self::WinRateLow => Some(win_rate()?.low),
            Self::WinRateHigh => Some(win_rate()?.high),
            Self::TtkStandardError => ttk_standard_error(tally),
            Self::TtkPercentile(percent) => ttk_percentile(tally, percent).map(f64::from),
            Self::OfTheGame => follow_recipe(&recipe()?, tally),
        }
    }
}

impl Sum {
    fn of(self, tally: &Tally) -> u128 {
        match self {
            Self::Fights => tally.fights().into(),
            Self::Endings(outcome) => tally.count(outcome).into(),
            Self::Rounds => tally.rounds(),
            Self::RoundsOf(outcome) => tally.rounds_of(outcome),
            Self::HealthLeft => tally.health_left_total,
            Self::FullHealthOfWins => u128::from(tally.full_health) * u128::from(tally.wins()),
            Self::Damage(side) => tally.side(side).damage,
            Self::Attempts(side) => tally.side(side).attempts,
            Self::Hits(side) => tally.side(side).hits,
            Self::Crits(side) => tally.side(side).crits,
        }
    }
}

fn quotient(numerator: u128, denominator: u128) -> Option<f64> {
    let value = (denominator > 0).then(|| numerator as f64 / denominator as f64)?;
    // Totals outgrow a double's 53 bits, and "nearly always" must not become "always".
    Some(if numerator < denominator { value.min(1_f64.next_down()) } else { value })
}

fn follow_recipe(recipe: &Ratio, tally: &Tally) -> Option<f64> {
    Parts::of_recipe(recipe, tally).quotient()
}

fn ttk_standard_error(tally: &Tally) -> Option<f64> {
    let wins = u128::from(tally.wins());
    if wins < 2 {
        return None;
    }
    let squares: u128 = tally
        .by_round()
        .map(|(round, ended)| u128::from(round).pow(2) * u128::from(ended.wins))
        .sum();
    // Exact, so nothing cancels: at the limits of fights and rounds both terms are 10^36, within 128 bits.
    let scatter = wins * squares - tally.rounds_of(Outcome::Win).pow(2);
    Some((scatter as f64 / (wins * wins * (wins - 1)) as f64).sqrt())
}

/// The first round by which at least this many in a hundred of the wins have come.
fn ttk_percentile(tally: &Tally, percent: u8) -> Option<u32> {
    let needed = (tally.wins() * u64::from(percent)).div_ceil(100).max(1);
    let mut so_far = 0;
    tally.by_round().find_map(|(round, ended)| {
        so_far += ended.wins;
        (so_far >= needed).then_some(round)
    })
}

#[cfg(test)]
mod tests;
