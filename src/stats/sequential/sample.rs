//! One matchup's fights so far, and what they say of its metrics.

use super::bounds::{BatchMoments, Significance};
use crate::engine::contract::CompiledMatchup;
use crate::engine::{Interrupted, Plan, Runner, Tally};
use crate::metrics::{Estimator, Metric, Scale};
use crate::stats::batches::Batches;
use crate::stats::interval::Interval;

/// What is known of one metric of one matchup.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Measurement {
    /// `None` while the metric is undefined.
    pub interval: Option<Interval>,
    /// The fights that it rests on: for `ttk_mean`, the wins.
    pub rests_on: u64,
    /// False where no fight could define it, as for loot from a foe that has none.
    pub applies: bool,
}

#[derive(Default)]
pub(super) struct SequentialSample {
    tally: Option<Tally>,
    /// One for each metric.
    scatters: Vec<BatchMoments>,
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
        plan: Plan,
        runner: &Runner,
    ) -> Result<(), Interrupted> {
        let start = self.fights();
        let Batches { total, parts } =
            Batches::play(runner, compiled, plan, start..fights, metrics)?;
        self.scatters.resize(metrics.len(), BatchMoments::default());
        for (scatter, batches) in self.scatters.iter_mut().zip(parts) {
            let size = (fights - start) as f64 / batches.len() as f64;
            batches.into_iter().for_each(|batch| scatter.add(batch, size));
        }
        match &mut self.tally {
            Some(tally) => tally.merge(&total),
            None => self.tally = Some(total),
        }
        Ok(())
    }

    /// A reading for each metric.
    pub fn read(
        &self,
        metrics: &[Metric],
        compiled: &dyn CompiledMatchup,
        risk: Significance,
    ) -> Vec<Measurement> {
        let tally = self.tally.as_ref().expect("a sample is grown before it is read");
        let read = |(metric, scatter): (&Metric, &BatchMoments)| {
            let estimate = metric.take(tally, compiled);
            let (interval, rests_on) = match metric.estimator() {
                Estimator::Proportion(count) => {
                    (Some(risk.of_share(count.over(tally) as u64, tally.fights())), tally.fights())
                }
                Estimator::Percentile(percent) => {
                    (estimate.map(|round| risk.of_percentile(percent, round, tally)), tally.wins())
                }
                Estimator::Quotient => {
                    let Some(reach) = metric.most_per_fight(tally, compiled) else {
                        return Measurement::default();
                    };
                    let interval =
                        estimate.map(|estimate| risk.of_quotient(estimate, scatter, reach));
                    (
                        interval.map(|interval| possible_part(interval, metric, compiled)),
                        metric
                            .granularity(tally, compiled)
                            .map_or(0, |granularity| granularity.fights),
                    )
                }
            };
            Measurement { interval, rests_on, applies: true }
        };
        metrics.iter().zip(&self.scatters).map(read).collect()
    }
}

fn possible_part(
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
