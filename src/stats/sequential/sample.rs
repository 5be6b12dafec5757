//! One matchup's fights so far, and what they say of its metrics.

use super::bounds::{BatchMoments, Significance};
use crate::engine::contract::CompiledMatchup;
use crate::engine::{FightSettings, Interrupted, Runner, Tally};
use crate::metrics::{Estimator, Metric, Scale};
use crate::stats::batches::Batches;
use crate::stats::interval::Interval;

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

    /// Plays on, to more fights in all. The metrics must be the same each time.
    pub fn grow(
        &mut self,
        fights: u64,
        metrics: &[Metric],
        compiled: &dyn CompiledMatchup,
        plan: FightSettings,
        runner: &Runner,
    ) -> Result<(), Interrupted> {
        let start = self.fights();
        let Batches { total, fractions } =
            Batches::play(runner, compiled, plan, start..fights, metrics)?;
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

    /// Gives a measurement for each metric.
    pub fn measure(
        &self,
        metrics: &[Metric],
        compiled: &dyn CompiledMatchup,
        significance: Significance,
    ) -> Vec<Measurement> {
        let tally = self.tally.as_ref().expect("a sample is grown before it is measured");
        let measure = |(metric, moments)| measure(metric, moments, tally, compiled, significance);
        metrics.iter().zip(&self.moments).map(measure).collect()
    }
}

fn measure(
    metric: &Metric,
    moments: &BatchMoments,
    tally: &Tally,
    compiled: &dyn CompiledMatchup,
    significance: Significance,
) -> Measurement {
    let estimate = metric.take(tally, compiled);
    let (interval, fights) = match metric.estimator() {
        Estimator::Proportion(count) => {
            let interval = significance.of_share(count.over(tally) as u64, tally.fights());
            (Some(interval), tally.fights())
        }
        Estimator::Percentile(percent) => {
            (estimate.map(|round| significance.of_percentile(percent, round, tally)), tally.wins())
        }
        Estimator::Quotient => {
            let Some(most) = metric.most_per_fight(tally, compiled) else {
                return Measurement::default();
            };
            let interval = estimate.map(|value| significance.of_quotient(value, moments, most));
            let fights = metric.granularity(tally, compiled).map_or(0, |it| it.fights);
            (interval.map(|interval| clamp_to_possible(interval, metric, compiled)), fights)
        }
    };
    Measurement { interval, fights, applies: true }
}

fn clamp_to_possible(
    mut interval: Interval,
    metric: &Metric,
    compiled: &dyn CompiledMatchup,
) -> Interval {
    let is_share = metric.scale == Scale::Share;
    if is_share || !metric.can_be_negative(compiled) {
        interval.low = interval.low.max(0.0).min(interval.estimate);
    }
    if is_share {
        interval.high = interval.high.min(1.0).max(interval.estimate);
    }
    interval
}
