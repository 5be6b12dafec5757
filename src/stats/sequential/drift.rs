//! Recording a baseline, and comparing a scenario with one.
//!
//! A metric may lie anywhere within its tolerance of the recorded value, or within the recorded
//! interval. It has moved once its own interval is clear of both. If nothing changed, both intervals
//! hold the same true value, so it cannot move: whatever the seeds, and however the two are related.

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::BASELINE_RISK;
use super::bounds::Significance;
use super::sample::{Measurement, SequentialSample, SequentialTest};
use crate::engine::contract::GameMetric;
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Baseline, Matchup, MatchupKey, RecordedMetric, Scenario, Tolerance};
use crate::stats::interval::Interval;

/// A metric that rests on fewer fights is reported, and not gated.
pub(crate) const FEWEST_GATED: u64 = 1000;

/// A close call gets up to this many times the fights. By then the baseline's noise is most of the
/// doubt, and no further fight lessens that.
const MOST_GROWTH: u64 = 16;

/// How a scenario differs from its baseline.
#[derive(Debug, Default)]
pub(crate) struct Drift {
    pub matchups: Vec<(MatchupKey, Vec<MetricDrift>)>,
    pub added: Vec<MatchupKey>,
    pub removed: Vec<MatchupKey>,
    pub inputs: Vec<InputChange>,
}

#[derive(Debug, Serialize)]
pub(crate) struct InputChange {
    pub path: String,
    pub before: Option<String>,
    pub now: Option<String>,
}

/// One metric of one matchup, in the baseline and now.
#[derive(Debug)]
pub(crate) struct MetricDrift {
    pub metric: Metric,
    pub before: Option<f64>,
    pub now: Option<Interval>,
    /// It is in the metric's unit.
    pub tolerance: f64,
    /// The fights that it rests on, on the side that has fewer.
    pub fights: u64,
    pub state: DriftState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DriftState {
    WithinTolerance,
    /// It is beyond its tolerance, but not beyond noise.
    WithinNoise,
    Moved,
    /// It rests on under [`FEWEST_GATED`] fights.
    TooFewFights,
    /// The baseline does not have it.
    New,
    /// Only the baseline has it.
    Gone,
}

/// Plays every matchup. Gives the baseline that would be recorded now, and the drift from `earlier` if any.
pub(crate) fn measure_drift(
    scenario: &Scenario,
    earlier: Option<&Baseline>,
    max_fights: u64,
    runner: &Runner,
) -> Result<(Baseline, Drift), Interrupted> {
    let metrics = scenario.targetable_metrics();
    let intervals = metrics.len() * scenario.unfiltered_matchups().len();
    let significance = Significance::shared(BASELINE_RISK, intervals);
    let test = SequentialTest { scenario, runner, significance, max_fights };
    let play = |matchup| {
        let key = Baseline::key(scenario.fighters(), matchup);
        let recorded = earlier.and_then(|earlier| earlier.matchups.get(&key));
        Ok((key, play_matchup(test, &metrics, matchup, recorded)?))
    };
    let played: Vec<_> = runner
        .install(|| try_map_in_order::<_, _, Interrupted>(scenario.matchups().par_iter(), play))?;

    let mut baseline = Baseline::of_inputs(&scenario.model);
    let mut drift = Drift::default();
    for (key, (record, drifts)) in played {
        baseline.matchups.insert(key.clone(), record);
        match drifts {
            Some(drifts) => drift.matchups.push((key, drifts)),
            None => drift.added.push(key),
        }
    }
    let Some(earlier) = earlier else { return Ok((baseline, Drift::default())) };
    let matchups = scenario.unfiltered_matchups().iter();
    let present: HashSet<_> =
        matchups.map(|matchup| Baseline::key(scenario.fighters(), matchup)).collect();
    drift.removed = earlier.matchups.keys().filter(|key| !present.contains(key)).cloned().collect();
    drift.inputs = input_changes(&earlier.inputs, &baseline.inputs);
    Ok((baseline, drift))
}

/// Gives the smallest move of a win rate that a baseline is sure to show, if that is over twice the tolerance.
pub(crate) fn undetectable_drift(baseline: &Baseline, scenario: &Scenario) -> Option<f64> {
    let metric = Metric::common("win_rate")?;
    let tolerance = scenario.targets.tolerances.of(&metric);
    let unseen = baseline.matchups.values().filter_map(|metrics| {
        let RecordedMetric { value, low, high, .. } = *metrics.get(&metric.name)?;
        let noise = (value? - low).max(high - value?) * (1.0 + 1.0 / (MOST_GROWTH as f64).sqrt());
        let tolerance = tolerance.around(value?);
        (tolerance > 0.0 && noise > 2.0 * tolerance).then_some(noise.min(1.0))
    });
    unseen.reduce(f64::max)
}

type RecordedMetrics = IndexMap<String, RecordedMetric>;

/// Gives one matchup's record, from the scenario's own number of fights, and its drifts.
fn play_matchup(
    test: SequentialTest<'_>,
    metrics: &[Metric],
    matchup: &Matchup,
    earlier: Option<&RecordedMetrics>,
) -> Result<(RecordedMetrics, Option<Vec<MetricDrift>>), Interrupted> {
    let SequentialTest { scenario, significance, max_fights, .. } = test;
    let compiled = &*scenario.compile(matchup);
    let measure = |sample: &SequentialSample, significance| {
        let all = metrics.iter().zip(sample.measure(metrics, compiled, significance));
        all.filter(|(_, measurement)| measurement.applies)
    };
    let mut sample = SequentialSample::default();
    sample.grow(scenario.settings().fights.min(max_fights), metrics, compiled, test)?;
    let record = measure(&sample, significance)
        .map(|(metric, measurement)| (Baseline::stored(&metric.name), recorded(&measurement)))
        .collect();
    let Some(earlier) = earlier else { return Ok((record, None)) };

    // With fewer fights than the baseline had, a move could pass for noise or go ungated.
    let recorded_fights = earlier.values().map(|recorded| recorded.fights);
    let least = recorded_fights.fold(sample.fights(), u64::max).min(max_fights);
    if least > sample.fights() {
        sample.grow(least, metrics, compiled, test)?;
    }
    let most = least.saturating_mul(MOST_GROWTH).min(max_fights);
    let mut look = 0;
    loop {
        let now = measure(&sample, significance.at_look(look));
        if let Some(drifts) = drifts(scenario, earlier, now, sample.fights() == most) {
            return Ok((record, Some(drifts)));
        }
        sample.grow((2 * sample.fights()).min(most), metrics, compiled, test)?;
        look += 1;
    }
}

/// Gives `None` while any metric is a close call.
fn drifts<'a>(
    scenario: &Scenario,
    earlier: &RecordedMetrics,
    now: impl Iterator<Item = (&'a Metric, Measurement)>,
    is_last: bool,
) -> Option<Vec<MetricDrift>> {
    let (mut drifts, mut unmatched) = (Vec::new(), earlier.clone());
    for (metric, measurement) in now {
        let before = unmatched.swap_remove(&Baseline::stored(&metric.name));
        let tolerance = scenario.targets.tolerances.of(metric);
        let value = before.and_then(|before| before.value);
        drifts.push(MetricDrift {
            metric: metric.clone(),
            before: value,
            now: measurement.interval,
            tolerance: tolerance.around(value.unwrap_or(0.0)),
            fights: before.map_or(u64::MAX, |before| before.fights).min(measurement.fights),
            state: match before {
                Some(before) => state(&before, &measurement, tolerance, is_last)?,
                None => DriftState::New,
            },
        });
    }
    unmatched.sort_keys();
    // A metric that was 0, such as an item that only another foe drops, is no loss to this matchup.
    let gone = unmatched.into_iter().filter(|(_, before)| before.value.unwrap_or(0.0) != 0.0);
    drifts.extend(gone.map(|(name, RecordedMetric { value, fights, .. })| MetricDrift {
        metric: GameMetric { name, is_share: false }.into(),
        before: value,
        now: None,
        tolerance: 0.0,
        fights,
        state: if fights < FEWEST_GATED { DriftState::TooFewFights } else { DriftState::Gone },
    }));
    Some(drifts)
}

/// Gives `None` for a close call.
fn state(
    before: &RecordedMetric,
    now: &Measurement,
    tolerance: Tolerance,
    is_last: bool,
) -> Option<DriftState> {
    let is_gated = before.fights.min(now.fights) >= FEWEST_GATED;
    let Some((value, now)) = before.value.zip(now.interval).filter(|_| is_gated) else {
        return Some(DriftState::TooFewFights);
    };
    let tolerance = tolerance.around(value);
    let (tolerated, noise) = ((value - tolerance, value + tolerance), (before.low, before.high));
    let holds = |(low, high): (f64, f64)| (low..=high).contains(&now.estimate);
    let is_clear_of = |(low, high): (f64, f64)| now.high < low || now.low > high;
    if holds(tolerated) || shortened(now.estimate) == value {
        Some(DriftState::WithinTolerance)
    } else if is_clear_of(noise) && (is_last || is_clear_of(tolerated)) {
        Some(DriftState::Moved)
    } else {
        (is_last || holds(noise)).then_some(DriftState::WithinNoise)
    }
}

/// Keeps few enough digits to be read in a diff. The bounds are rounded outwards.
fn recorded(measurement: &Measurement) -> RecordedMetric {
    let Some(Interval { low, estimate, high }) = measurement.interval else {
        return RecordedMetric { value: None, low: -f64::INFINITY, high: f64::INFINITY, fights: 0 };
    };
    let value = shortened(estimate);
    let rounded = |bound: f64, outwards: fn(f64) -> f64| {
        let margin = (bound - estimate).abs();
        if margin == 0.0 || !margin.is_finite() {
            return bound;
        }
        let decimals = (2.0 - libm::log10(margin).floor()).clamp(0.0, 15.0);
        let scale = libm::exp10(decimals);
        outwards(bound * scale) / scale
    };
    RecordedMetric {
        value: Some(value),
        low: rounded(low, f64::floor).min(value),
        high: rounded(high, f64::ceil).max(value),
        fights: measurement.fights,
    }
}

/// Rounds to seven significant digits.
fn shortened(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

/// Lists the inputs that changed, and then those that were added or removed.
fn input_changes(
    before: &IndexMap<String, String>,
    now: &IndexMap<String, String>,
) -> Vec<InputChange> {
    let paths = now.keys().chain(before.keys().filter(|path| !now.contains_key(*path)));
    let change = |path: &String| {
        let [before, now] = [before, now].map(|inputs| inputs.get(path).cloned());
        (before != now).then(|| InputChange { path: path.clone(), before, now })
    };
    let mut changes: Vec<_> = paths.filter_map(change).collect();
    changes.sort_by_key(|change| change.before.is_none() || change.now.is_none());
    changes
}
