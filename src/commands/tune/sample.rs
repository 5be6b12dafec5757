//! What the search keeps of one matchup's fights.

use crate::engine::{FightSettings, Interrupted, Runner, Side, Tally};
use crate::metrics::{Formula, Fraction, Metric};
use crate::scenario::{Matchup, OwnFormula, Scenario};
use crate::stats::batches::Batches;

/// A rough sample has at most this many fights, which are too few for its noise to be worth measuring.
pub(super) const ROUGH_FIGHTS: u64 = 2048;

/// One metric of one matchup.
pub(super) struct SampledMetric {
    pub value: Option<f64>,
    /// A percentile falls here if each round's wins are spread evenly over the round.
    pub within_round: Option<f64>,
    /// This is the logarithm of the hero's damage over the foe's, which still moves when the win rate cannot.
    pub lead: f64,
    /// Each batch has a part in the value's error. Matchups share their luck, so their errors add up batch by batch.
    errors: Vec<f32>,
    /// The batches do not show this part of the noise.
    other_noise: f64,
}

impl SampledMetric {
    /// Gives a figure for each metric and for any further parts of theirs, and the number of rounds played.
    pub fn play(
        runner: &Runner,
        scenario: &Scenario,
        matchup: &Matchup,
        fights: u64,
        metrics: &[Metric],
    ) -> Result<(Vec<Self>, u64), Interrupted> {
        let (compiled, own) = (&*scenario.compile(matchup), scenario.own_formulas(matchup));
        let metrics = &*own.with_parts(metrics);
        let plan = FightSettings { damage_fights: 0, ..scenario.settings_of(matchup).plan() };
        let played = 0..compiled.simulation().sample_size(fights);
        let Batches { total, fractions } = if fights > ROUGH_FIGHTS {
            Batches::play(runner, compiled, plan, played, metrics)?
        } else {
            let total = runner.tally(compiled.simulation(), plan, played)?;
            Batches { total, fractions: vec![Vec::new(); metrics.len()] }
        };
        let [dealt, taken] =
            Side::BOTH.map(|side| (total.side(side).damage + u128::from(total.fights())) as f64);
        let lead = libm::log(dealt / taken);
        let figure = |(metric, fractions): (&Metric, &Vec<Fraction>)| {
            let value = metric.take(&total, compiled);
            let percentile = within_round(metric, &total);
            let step = metric.granularity(&total, compiled).map(|granularity| granularity.step);
            let noise =
                percentile.map(|(_, noise)| noise).or(step).filter(|_| fights > ROUGH_FIGHTS);
            let errors = value.into_iter().flat_map(|value| Fraction::influences(fractions, value));
            Self {
                value,
                within_round: percentile.map(|(round, _)| round),
                lead,
                errors: errors.map(|error| error as f32).collect(),
                other_noise: noise.unwrap_or(0.0),
            }
        };
        let mut figures = Vec::from_iter(metrics.iter().zip(&fractions).map(figure));
        own.derive(metrics, &mut figures, |formula, parts| Self::of_own(formula, parts, lead));
        Ok((figures, total.rounds() as u64))
    }

    fn of_own(formula: OwnFormula<'_>, parts: &[&Self], lead: f64) -> Self {
        let values = Vec::from_iter(parts.iter().map(|part| part.value));
        let (errors, other_noise) =
            Self::errors_of_sum(parts.iter().copied().zip(formula.slopes(&values)));
        let errors = errors.into_iter().map(|error| error as f32).collect();
        Self { value: formula.evaluate(&values), within_round: None, lead, errors, other_noise }
    }

    /// Gives the standard error of a weighted sum of figures from samples of one size.
    pub fn noise_of_sum<'a>(terms: impl Iterator<Item = (&'a Self, f64)>) -> f64 {
        let (errors, other_noise) = Self::errors_of_sum(terms);
        errors.iter().map(|error| error * error).sum::<f64>().sqrt().max(other_noise)
    }

    fn errors_of_sum<'a>(terms: impl Iterator<Item = (&'a Self, f64)>) -> (Vec<f64>, f64) {
        let (mut errors, mut other_noise) = (Vec::new(), 0.0);
        for (figure, weight) in terms {
            errors.resize(errors.len().max(figure.errors.len()), 0.0);
            for (sum, &error) in errors.iter_mut().zip(&figure.errors) {
                *sum += weight * f64::from(error);
            }
            other_noise += weight.abs() * figure.other_noise;
        }
        (errors, other_noise)
    }
}

/// Gives a percentile of the time to kill in fractions of a round, and its standard error.
fn within_round(metric: &Metric, tally: &Tally) -> Option<(f64, f64)> {
    let Formula::TtkPercentile(percent) = metric.formula else { return None };
    let share = f64::from(percent) / 100.0;
    let wins = tally.wins() as f64;
    let mut wanted = share * wins;
    tally.by_round().filter(|(_, ended)| ended.wins > 0).find_map(|(round, ended)| {
        let here = ended.wins as f64;
        wanted -= here;
        let width = tally.round_width() as f64;
        let noise = (wins * share * (1.0 - share)).sqrt() / here * width;
        (wanted <= 0.0).then(|| (round as f64 + wanted / here * width, noise))
    })
}
