//! Differences between variants that had the same luck, with 95% intervals from batch means.
//!
//! Each batch has an influence on a figure, up or down. Variants share their fights, so most of it is
//! common to them and cancels in a difference; the variance of what is left gives the interval.
//!
//! That variance is 0 when no fight happened to differ, and too small when few did. So it is always
//! topped up as if four more fights had differed: with none in n, a share's interval is about ±4/n,
//! and with many the top-up vanishes. Where the variants have the same inputs to their fights, no
//! fight can differ, and only what their formulas make of an unseen fight does.

use std::collections::BTreeMap;
use std::iter::zip;
use std::sync::OnceLock;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::batches::{Batches, MOST_BATCHES};
use super::propagation::{Propagated, Shape, propagate};
use super::sequential::bounds::Significance;
use crate::engine::contract::{CompiledMatchup, Warning};
use crate::engine::{FightSettings, Interrupted, Runner, Tally};
use crate::metrics::{Formula, Fraction, Interval, Metric, Scale};
use crate::scenario::{Inputs, OwnFormula, OwnFormulas};

const UNSEEN_FIGHTS: f64 = 4.0;

/// A fight that differs is taken to move a mean by this many standard deviations of one fight.
const UNSEEN_DEVIATIONS: f64 = 2.0;

/// A margin below this share of the figures comes from rounding in a formula's slopes.
const ROUNDING: f64 = 1e-9;

/// A difference, or a ratio of two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub value: f64,
    /// The 95% interval; `None` where there are too few fights for one.
    pub bounds: Option<(f64, f64)>,
}

impl Difference {
    pub(crate) const NONE: Self = Self::exactly(0.0);

    pub(crate) const fn exactly(value: f64) -> Self {
        Self { value, bounds: Some((value, value)) }
    }

    /// Whether it is more than noise.
    pub fn is_clear(self) -> bool {
        self.bounds.is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }

    /// Gives the distance to the farther bound.
    pub fn margin(self) -> Option<f64> {
        self.bounds.map(|(low, high)| (self.value - low).max(high - self.value))
    }
}

/// The fights that every variant plays.
#[derive(Clone, Copy)]
pub(crate) struct PairedFights<'a> {
    pub runner: &'a Runner,
    pub seed: u64,
    pub fights: u64,
}

/// The result of playing one variant.
#[derive(Clone)]
pub(crate) struct PairedSample {
    pub tally: Tally,
    /// There is one for each metric, which is `None` where the metric is undefined.
    pub estimates: Vec<Option<BatchEstimate>>,
    pub warnings: Vec<Warning>,
}

impl PairedFights<'_> {
    pub(crate) fn plan(self, inputs: &Inputs) -> FightSettings {
        FightSettings { seed: self.seed, max_rounds: inputs.max_rounds(), damage_fights: 0 }
    }

    pub(crate) fn sample(
        self,
        inputs: &Inputs,
        metrics: &[Metric],
    ) -> Result<PairedSample, Interrupted> {
        let (compiled, own) = (&*inputs.compile(), &inputs.own_formulas);
        PairedSample::play(self.runner, compiled, self.plan(inputs), self.fights, metrics, own)
    }
}

impl PairedSample {
    pub fn play(
        runner: &Runner,
        compiled: &dyn CompiledMatchup,
        plan: FightSettings,
        fights: u64,
        metrics: &[Metric],
        own_formulas: &OwnFormulas,
    ) -> Result<Self, Interrupted> {
        let wanted = metrics.len();
        let metrics = &*own_formulas.with_parts(metrics);
        let Batches { total, fractions } =
            Batches::play(runner, compiled, plan, 0..fights, metrics)?;
        let estimate = |(metric, fractions): (_, &Vec<_>)| {
            BatchEstimate::of(metric, fractions, &total, compiled)
        };
        let mut estimates = Vec::from_iter(metrics.iter().zip(&fractions).map(estimate));
        own_formulas.derive(metrics, &mut estimates, BatchEstimate::of_own);
        estimates.truncate(wanted);
        Ok(Self { estimates, tally: total, warnings: compiled.warnings() })
    }

    /// Subtracts another variant's figure of each metric. `old` are the inputs of that variant, and `new` of this.
    pub fn gains_over(
        &self,
        before: &Self,
        [old, new]: [&Inputs; 2],
        metrics: &[Metric],
    ) -> Vec<Option<BatchEstimate>> {
        let may_fights_differ = !old.has_the_fights_of(new);
        let gain = |(at, metric): (usize, &Metric)| {
            let (before, after) = (before.estimates[at].as_ref()?, self.estimates[at].as_ref()?);
            Some(if may_fights_differ {
                after.minus(before)
            } else if old.own_formulas.agree_on(metric, &new.own_formulas) {
                BatchEstimate::exactly(0.0)
            } else {
                after.minus_with_the_same_parts(before)
            })
        };
        metrics.iter().enumerate().map(gain).collect()
    }
}

/// A figure, with what it takes to give an interval to any sum or difference of such figures.
#[derive(Clone, Debug, Default)]
pub(crate) struct BatchEstimate {
    pub value: f64,
    /// How far each batch moves it, to first order.
    influences: Vec<f64>,
    /// How far one fight that went otherwise could move it.
    one_fight: f64,
    /// An own metric has the same for each part that it reads, by name and with the sign of its slope.
    one_fight_by_part: BTreeMap<String, f64>,
    /// The degrees of freedom: one less than the batches that are not empty. At 0 there is no interval.
    freedom: usize,
    /// A figure without a slope, such as a percentile, has no influences but lies between these.
    range: Option<(f64, f64)>,
}

impl BatchEstimate {
    /// Gives a figure that has no interval.
    pub fn bare(value: f64) -> Self {
        Self { value, ..Self::default() }
    }

    fn exactly(value: f64) -> Self {
        Self { value, freedom: MOST_BATCHES as usize - 1, ..Self::default() }
    }

    fn of(
        metric: &Metric,
        batches: &[Fraction],
        total: &Tally,
        compiled: &dyn CompiledMatchup,
    ) -> Option<Self> {
        let value = metric.take(total, compiled)?;
        let Some(granularity) = metric.granularity(total, compiled) else {
            let Formula::TtkPercentile(percent) = metric.formula else { return None };
            // Both sides' ranges hold together 95 times in 100.
            let Interval { low, high, .. } =
                Significance::shared(0.05, 2).of_percentile(percent, value, total);
            // With few wins, nothing bounds a percentile of attempts.
            let range = high.is_finite().then_some((low, high));
            return Some(Self { value, range, ..Self::default() });
        };
        Some(Self::of_quotient(value, batches, granularity.fights, granularity.step))
    }

    fn of_quotient(value: f64, batches: &[Fraction], fights: u64, step: f64) -> Self {
        let influences: Vec<f64> = Fraction::influences(batches, value).collect();
        let deviation = (dot(&influences, &influences) / fights.max(1) as f64).sqrt();
        let non_empty = batches.iter().filter(|batch| batch.denominator > 0.0).count();
        Self {
            value,
            influences,
            one_fight: step.max(UNSEEN_DEVIATIONS * deviation),
            freedom: non_empty.saturating_sub(1),
            ..Self::default()
        }
    }

    /// A formula that is smooth where its parts could be passes their influences on, so that shared luck still cancels.
    /// Any other gets the whole range that they allow.
    fn of_own(formula: OwnFormula<'_>, parts: &[&Option<Self>]) -> Option<Self> {
        let significance = Significance::shared(0.05, 2 * parts.len());
        let plausible = |part: &&Option<Self>| Some(part.as_ref()?.plausible(significance));
        let Propagated { interval, shape } =
            propagate(formula, &Vec::from_iter(parts.iter().map(plausible)))?;
        let Interval { low, estimate: value, high } = interval;
        let is_a_range = |part: &Self| part.range.is_some_and(|(low, high)| low < high);
        if shape != Shape::Smooth || parts.iter().copied().flatten().any(is_a_range) {
            let range = (high - low).is_finite().then_some((low, high));
            return Some(Self { value, range, ..Self::default() });
        }
        let values = Vec::from_iter(parts.iter().map(|part| Some(part.as_ref()?.value)));
        let (mut sum, mut one_fight_by_part) = (Self::exactly(0.0), BTreeMap::new());
        for ((metric, part), slope) in zip(formula.parts(), parts).zip(formula.slopes(&values)) {
            if let Some(part) = part.as_ref().filter(|part| part.range.is_none() && slope != 0.0) {
                sum = sum.plus_in_the_same_fights(&part.over(1.0 / slope));
                one_fight_by_part.insert(metric.name.clone(), part.one_fight * slope);
            }
        }
        Some(Self { value, one_fight_by_part, ..sum })
    }

    fn plausible(&self, significance: Significance) -> Interval {
        let margin = match self.freedom {
            0 => f64::INFINITY,
            freedom => significance.student(freedom as f64) * self.variance().sqrt(),
        };
        let (low, high) = self.range.unwrap_or((self.value - margin, self.value + margin));
        Interval { low, estimate: self.value, high }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let has_range = self.range.is_some() || other.range.is_some();
        let ranges = has_range.then(|| self.difference().bounds.zip(other.difference().bounds));
        // An own metric that no fight moves has no influences.
        let batches = 0..self.influences.len().max(other.influences.len());
        let influence = |of: &Self, batch: usize| of.influences.get(batch).copied().unwrap_or(0.0);
        Self {
            value: self.value + other.value,
            influences: batches.map(|at| influence(self, at) + influence(other, at)).collect(),
            one_fight: self.one_fight.max(other.one_fight),
            freedom: self.freedom.min(other.freedom),
            range: ranges.flatten().map(|(mine, theirs)| (mine.0 + theirs.0, mine.1 + theirs.1)),
            ..Self::default()
        }
    }

    /// Adds a figure that one fight which went otherwise would move as well.
    pub(super) fn plus_in_the_same_fights(&self, other: &Self) -> Self {
        Self { one_fight: self.one_fight + other.one_fight, ..self.plus(other) }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.over(-1.0))
    }

    /// Subtracts an own metric of the very same fights. An unseen fight would move both, so only the difference of
    /// their slopes counts.
    fn minus_with_the_same_parts(&self, other: &Self) -> Self {
        let mut by_part = self.one_fight_by_part.clone();
        for (part, one_fight) in &other.one_fight_by_part {
            *by_part.entry(part.clone()).or_default() -= one_fight;
        }
        let one_fight = by_part.into_values().map(f64::abs).sum();
        let gain = Self { one_fight, ..self.minus(other) };
        let rounding = ROUNDING * self.value.abs().max(other.value.abs());
        let is_exact = gain.difference().margin().is_some_and(|margin| margin < rounding);
        if is_exact { Self::exactly(gain.value) } else { gain }
    }

    pub fn over(&self, divisor: f64) -> Self {
        let range = self.range.map(|(low, high)| (low / divisor, high / divisor));
        Self {
            value: self.value / divisor,
            influences: self.influences.iter().map(|each| each / divisor).collect(),
            one_fight: self.one_fight / divisor.abs(),
            freedom: self.freedom,
            range: range.map(|(a, b)| (a.min(b), a.max(b))),
            ..Self::default()
        }
    }

    /// Takes the mean over several matchups, or gives `None` if any is undefined.
    pub fn mean<'a>(mut all: impl ExactSizeIterator<Item = Option<&'a Self>>) -> Option<Self> {
        let (count, first) = (all.len() as f64, all.next()??.clone());
        // The matchups share their luck, so one fight may go otherwise in all of them.
        let sum = all.try_fold(first, |sum, next| Some(sum.plus_in_the_same_fights(next?)))?;
        Some(sum.over(count))
    }

    pub fn difference(&self) -> Difference {
        let margin = (self.freedom > 0).then(|| student(self.freedom) * self.variance().sqrt());
        let around = margin.map(|margin| (self.value - margin, self.value + margin));
        Difference { value: self.value, bounds: self.range.or(around) }
    }

    /// Keeps the interval to what is possible: two shares cannot differ by more than 1.
    pub fn difference_in(&self, metric: &Metric) -> Difference {
        let Difference { value, bounds } = self.difference();
        let most = if metric.scale == Scale::Share { 1.0 } else { f64::MAX };
        Difference { value, bounds: bounds.map(|(low, high)| (low.max(-most), high.min(most))) }
    }

    /// Divides by `unit`, with Fieller's interval. Gives `None` if `unit` may be 0.
    pub fn in_units_of(&self, unit: &Self) -> Option<Difference> {
        let value = unit.difference().is_clear().then(|| self.value / unit.value)?;
        let freedom = self.freedom.min(unit.freedom);
        let bounds = (freedom > 0).then(|| student(freedom).powi(2)).and_then(|t_squared| {
            // The ratios r for which `self - r × unit` is within noise: a r² - 2 b r + c ≤ 0.
            let a = unit.value * unit.value - t_squared * unit.variance();
            let b = self.value * unit.value - t_squared * self.covariance(unit);
            let c = self.value * self.value - t_squared * self.variance();
            let root = (b * b - a * c).max(0.0).sqrt();
            (a > 0.0).then(|| ((b - root) / a, (b + root) / a))
        });
        Some(Difference { value, bounds })
    }

    fn variance(&self) -> f64 {
        self.covariance(self) + UNSEEN_FIGHTS * self.one_fight * self.one_fight
    }

    fn covariance(&self, other: &Self) -> f64 {
        let freedom = self.freedom.max(other.freedom) as f64;
        dot(&self.influences, &other.influences) * (freedom + 1.0) / freedom
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    zip(left, right).map(|(left, right)| left * right).sum()
}

/// Gives the standard errors on each side of a 95% interval, when they are themselves estimated.
fn student(freedom: usize) -> f64 {
    static KNOWN: [OnceLock<f64>; MOST_BATCHES as usize] = [const { OnceLock::new() }; _];
    *KNOWN[freedom].get_or_init(|| {
        let law = StudentsT::new(0.0, 1.0, freedom as f64).expect("the freedom is at least 1");
        // The system's logarithm may differ in its last bit; four decimals do not.
        (law.inverse_cdf(0.975) * 1e4).round() / 1e4
    })
}

#[cfg(test)]
mod tests;
