//! One matchup's fights so far, and what they say of its metrics.

use super::bounds::{BatchMoments, Significance};
use crate::engine::contract::{CompiledMatchup, Total};
use crate::engine::{FightSettings, Interrupted, Runner, Tally};
use crate::metrics::{FightLimits, Formula, Interval, Metric, Scale};
use crate::scenario::{GameWarnings, OwnFormula, OwnFormulas, Scenario};
use crate::stats::batches::Batches;
use crate::stats::propagation::propagate;

/// What the test of targets, or of drift, applies to every matchup.
#[derive(Clone, Copy)]
pub(super) struct SequentialTest<'a> {
    pub scenario: &'a Scenario,
    pub runner: &'a Runner,
    pub warnings: &'a GameWarnings,
    /// It applies to each metric of each matchup, over all its looks.
    pub significance: Significance,
    pub max_fights: u64,
}

/// What is known of one metric of one matchup.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Measurement {
    /// It is `None` while the metric is undefined.
    pub interval: Option<Interval>,
    /// The fights that it rests on: for `ttk_mean`, the wins.
    pub fights: u64,
    /// It is false where no fight could define it, as for loot from a foe that has none.
    pub applies: bool,
}

#[derive(Default)]
pub(super) struct SequentialSample {
    tally: Option<Tally>,
    /// There is one for each metric.
    moments: Vec<BatchMoments>,
}

impl SequentialSample {
    pub fn fights(&self) -> u64 {
        self.tally.as_ref().map_or(0, Tally::fights)
    }

    /// Plays on, to more fights in all. The metrics must be the same each time, as must the matchup, which is given
    /// by its position and as it was compiled.
    pub fn grow(
        &mut self,
        fights: u64,
        metrics: &[Metric],
        (matchup, compiled): (usize, &dyn CompiledMatchup),
        test: SequentialTest<'_>,
    ) -> Result<(), Interrupted> {
        let settings = test.scenario.settings_of(&test.scenario.matchups()[matchup]);
        let (start, plan) = (self.fights(), FightSettings { damage_fights: 0, ..settings.plan() });
        let Batches { total, fractions } =
            Batches::play(test.runner, compiled, plan, start..fights, metrics)
                .map_err(|error| error.in_matchup(matchup))?;
        test.warnings.add(compiled.warnings());
        self.moments.resize(metrics.len(), BatchMoments::default());
        for (moments, batches) in self.moments.iter_mut().zip(fractions) {
            let size = (fights - start) as f64 / batches.len() as f64;
            batches.into_iter().for_each(|batch| moments.add(batch, size));
        }
        match &mut self.tally {
            Some(tally) => tally.merge(&total),
            None => self.tally = Some(total),
        }
        Ok(())
    }

    /// Gives a measurement for each metric. The parts of an own one must be among them.
    pub fn measure(
        &self,
        metrics: &[Metric],
        own: &OwnFormulas,
        compiled: &dyn CompiledMatchup,
        significance: Significance,
    ) -> Vec<Measurement> {
        let tally = self.tally.as_ref().expect("a sample is grown before it is measured");
        let limits = FightLimits::new(tally, compiled);
        let measure = |(metric, moments): (&Metric, _)| {
            let estimate = metric.take(tally, compiled);
            let (interval, fights) = match metric.formula {
                Formula::Quotient(count, Total::Fights) if count.is_outcome() => {
                    let fights = tally.fights();
                    (Some(significance.of_share(count.over(tally) as u64, fights)), fights)
                }
                Formula::TtkPercentile(percent) => {
                    let interval = |round| significance.of_percentile(percent, round, tally);
                    (estimate.map(interval), tally.wins())
                }
                _ => {
                    let most = metric.most_per_fight(&limits, compiled)?;
                    let interval = |value| significance.of_quotient(value, moments, most);
                    let possible = estimate.map(|value| clamped(interval(value), metric, compiled));
                    (possible, metric.granularity(tally, compiled).map_or(0, |it| it.fights))
                }
            };
            Some(Measurement { interval, fights, applies: true })
        };
        let measured = metrics.iter().zip(&self.moments).map(measure);
        let mut all = Vec::from_iter(measured.map(Option::unwrap_or_default));
        own.derive(metrics, &mut all, |formula, parts| of_own(formula, parts, tally.fights()));
        all
    }
}

fn of_own(formula: OwnFormula<'_>, parts: &[&Measurement], fights: u64) -> Measurement {
    let intervals = Vec::from_iter(parts.iter().map(|part| part.interval));
    let interval = propagate(formula, &intervals).map(|propagated| propagated.interval);
    // A value that it has despite an undefined part does not rest on that part.
    let used = parts.iter().filter(|part| part.interval.is_some() || interval.is_none());
    Measurement {
        interval,
        fights: used.map(|part| part.fights).fold(fights, u64::min),
        applies: interval.is_some() || parts.iter().all(|part| part.applies),
    }
}

/// Keeps an interval to the values that the metric can take.
fn clamped(mut interval: Interval, metric: &Metric, compiled: &dyn CompiledMatchup) -> Interval {
    let is_share = metric.scale == Scale::Share;
    if is_share || !metric.can_be_negative(compiled) {
        interval.low = interval.low.max(0.0).min(interval.estimate);
    }
    if is_share {
        interval.high = interval.high.min(1.0).max(interval.estimate);
    }
    interval
}
