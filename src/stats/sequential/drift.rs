//! Recording a baseline, and comparing a scenario with one.
//!
//! A metric may lie anywhere within its tolerance of the recorded value, or within the recorded
//! interval. It has moved once its own interval is clear of both. If nothing changed, both intervals
//! hold the same true value, so it cannot move: whatever the seeds, and however the two are related.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;

use super::BASELINE_RISK;
use super::bounds::Significance;
use super::record::{narrowed, recorded, row_significance, shortened};
use super::sample::{Measurement, SequentialSample, SequentialTest};
use crate::engine::contract::GameMetric;
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::metrics::{Interval, Metric};
use crate::scenario::{
    Baseline, GameWarnings, InputChange, Matchup, MatchupKey, RecordedMetric, RecordedMetrics,
    Scenario, Tolerance,
};

/// A metric that rests on fewer fights is reported, and not gated. Each matchup plays at least so many.
pub(crate) const FEWEST_GATED: u64 = 1000;

/// A close call gets up to this many times the fights. By then the baseline's noise is most of the
/// doubt, and no further fight lessens that.
pub(super) const MOST_GROWTH: u64 = 16;

/// How a scenario differs from its baseline.
#[derive(Debug, Default)]
pub(crate) struct Drift {
    pub matchups: Vec<(MatchupKey, Vec<MetricDrift>)>,
    pub added: Vec<MatchupKey>,
    pub removed: Vec<MatchupKey>,
    pub inputs: Vec<InputChange>,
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
    /// It is beyond its tolerance and the recorded interval, but a limit below the baseline's fights leaves it in doubt.
    Undecided,
    Moved,
    /// It rests on under [`FEWEST_GATED`] fights.
    TooFewFights,
    /// The baseline does not have it.
    New,
    /// Only the baseline has it.
    Gone,
}

/// Plays every matchup. Gives the drift from `earlier`, if any, and a new baseline if `records` is set.
pub(crate) fn measure_drift(
    scenario: &Scenario,
    earlier: Option<&Baseline>,
    records: bool,
    max_fights: u64,
    runner: &Runner,
    warnings: &GameWarnings,
) -> Result<(Option<Baseline>, Drift), Interrupted> {
    let test = SequentialTest {
        scenario,
        runner,
        warnings,
        significance: significance(scenario),
        max_fights,
    };
    let key = |matchup: &Matchup| Baseline::key(scenario.entrants(), matchup);
    let play = |(index, matchup)| {
        let recorded = earlier.and_then(|earlier| earlier.matchups.get(&key(matchup)));
        play_matchup(test, index, recorded, records)
    };
    let played: Vec<_> = runner.install(|| {
        try_map_in_order::<_, _, Interrupted>(scenario.matchups().par_iter().enumerate(), play)
    })?;

    let (mut rows, mut drift) = (Vec::new(), Drift::default());
    for (matchup, (record, drifts)) in scenario.matchups().iter().zip(played) {
        rows.extend(record.map(|record| (matchup, record)));
        match drifts {
            Some(drifts) => drift.matchups.push((key(matchup), drifts)),
            None => drift.added.push(key(matchup)),
        }
    }
    let baseline = records.then(|| Baseline::record(&scenario.model, rows));
    let Some(earlier) = earlier else { return Ok((baseline, Drift::default())) };
    let present: HashSet<_> = scenario.unfiltered_matchups().iter().map(key).collect();
    drift.removed = earlier.matchups.keys().filter(|key| !present.contains(key)).cloned().collect();
    drift.inputs = earlier.input_changes(&scenario.model);
    Ok((baseline, drift))
}

pub(super) fn significance(scenario: &Scenario) -> Significance {
    let intervals = scenario.targetable_metrics().len() * scenario.unfiltered_matchups().len();
    Significance::shared(BASELINE_RISK, intervals)
}

/// Whether a matchup may play on after a look, and if not, why.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Interim,
    Last,
    /// The limit on fights is below the baseline's.
    CutShort,
}

/// Gives one matchup's record, from the number of fights that the scenario gives it, and its drifts.
fn play_matchup(
    test: SequentialTest<'_>,
    index: usize,
    earlier: Option<&RecordedMetrics>,
    records: bool,
) -> Result<(Option<RecordedMetrics>, Option<Vec<MetricDrift>>), Interrupted> {
    let SequentialTest { scenario, significance, max_fights, .. } = test;
    let matchup = &scenario.matchups()[index];
    let metrics = &Baseline::metrics(&scenario.model, matchup)[..];
    let (compiled, own) = (&*scenario.compile(matchup), &scenario.own_formulas(matchup));
    let measured = &*own.with_parts(metrics);
    let measure = |sample: &SequentialSample, significance| {
        let all = metrics.iter().zip(sample.measure(measured, own, compiled, significance));
        all.filter(|(_, measurement)| measurement.applies)
    };
    let mut sample = SequentialSample::default();
    let fights = scenario.settings_of(matchup).fights.max(FEWEST_GATED).min(max_fights);
    sample.grow(fights, measured, (index, compiled), test)?;
    let record = records.then(|| {
        let all = measure(&sample, row_significance());
        all.map(|(metric, measurement)| (Baseline::name(metric), recorded(&measurement))).collect()
    });
    let Some(earlier) = earlier else { return Ok((record, None)) };

    // With fewer fights than the baseline had, a move could pass for noise or go ungated.
    let recorded_fights = earlier.values().map(|recorded| recorded.fights).max().unwrap_or(0);
    let least = recorded_fights.max(fights).min(max_fights);
    if least > fights {
        sample.grow(least, measured, (index, compiled), test)?;
    }
    let most = least.saturating_mul(MOST_GROWTH).min(max_fights);
    let last = if least < recorded_fights { Look::CutShort } else { Look::Last };
    let earlier = held_against(test, earlier, metrics, recorded_fights);
    let mut looks = 0;
    loop {
        let now = measure(&sample, significance.at_look(looks));
        let look = if sample.fights() == most { last } else { Look::Interim };
        if let Some(drifts) = drifts(scenario, &earlier, now, look) {
            return Ok((record, Some(drifts)));
        }
        sample.grow((2 * sample.fights()).min(most), measured, (index, compiled), test)?;
        looks += 1;
    }
}

/// Gives a matchup's rows with their narrowest intervals, and with the zeros that a baseline leaves out.
fn held_against(
    test: SequentialTest<'_>,
    rows: &RecordedMetrics,
    metrics: &[Metric],
    fights: u64,
) -> RecordedMetrics {
    let mut rows = rows.clone();
    for metric in metrics {
        let name = Baseline::name(metric);
        if let Some(row) = rows.get_mut(&name) {
            *row = narrowed(*row, metric, test.significance);
        } else if Baseline::omits_when_zero(&test.scenario.model, metric) {
            rows.insert(name, RecordedMetric { value: Some(0.0), low: 0.0, high: 0.0, fights });
        }
    }
    rows
}

/// Gives `None` while any metric is a close call.
fn drifts<'a>(
    scenario: &Scenario,
    earlier: &RecordedMetrics,
    now: impl Iterator<Item = (&'a Metric, Measurement)>,
    look: Look,
) -> Option<Vec<MetricDrift>> {
    let (mut drifts, mut unmatched) = (Vec::with_capacity(earlier.len()), earlier.clone());
    for (metric, measurement) in now {
        let before = unmatched.swap_remove(&Baseline::name(metric));
        let tolerance = scenario.targets.tolerances.of(metric);
        let value = before.and_then(|before| before.value);
        drifts.push(MetricDrift {
            metric: metric.clone(),
            before: value,
            now: measurement.interval,
            tolerance: tolerance.around(value.unwrap_or(0.0)),
            fights: before.map_or(u64::MAX, |before| before.fights).min(measurement.fights),
            state: match before {
                Some(before) => state(&before, &measurement, tolerance, look)?,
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
    look: Look,
) -> Option<DriftState> {
    let is_gated = before.fights.min(now.fights) >= FEWEST_GATED;
    let Some((value, now)) = before.value.zip(now.interval).filter(|_| is_gated) else {
        // An own metric can lose its value though its parts keep theirs. That is no chance if it was well known.
        let was_well_known = before.value.is_some_and(|it| before.high - before.low <= it.abs());
        let has_moved = is_gated && was_well_known;
        return Some(if has_moved { DriftState::Moved } else { DriftState::TooFewFights });
    };
    let tolerance = tolerance.around(value);
    let (tolerated, noise) = ((value - tolerance, value + tolerance), (before.low, before.high));
    let holds = |(low, high): (f64, f64)| (low..=high).contains(&now.estimate);
    let is_clear_of = |(low, high): (f64, f64)| now.high < low || now.low > high;
    if holds(tolerated) || shortened(now.estimate) == value {
        Some(DriftState::WithinTolerance)
    } else if is_clear_of(noise) && (look != Look::Interim || is_clear_of(tolerated)) {
        Some(DriftState::Moved)
    } else if look == Look::Last || holds(noise) {
        Some(DriftState::WithinNoise)
    } else {
        (look == Look::CutShort).then_some(DriftState::Undecided)
    }
}
