//! Going over a sweep before it runs: whether every point is valid, and what its tables must hold.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::engine::{Control, Interrupted, Runner};
use crate::metrics::Metric;
use crate::scenario::{KeyColumns, Scenario, ScenarioError};

/// How many points are resolved between two looks at the outcome.
const WINDOW_POINTS: usize = 1024;

/// A scenario whose every point is valid. Without a sweep it has just the one.
pub(crate) struct RunPlan<'a> {
    pub scenario: &'a Scenario,
    /// The columns that any point needs.
    pub identity: KeyColumns,
    pub metrics: Vec<Metric>,
    /// How many matchups each point has.
    pub(super) sizes: Vec<u32>,
    /// Over all points.
    pub matchups: usize,
    pub most_fights: u64,
}

impl<'a> RunPlan<'a> {
    /// Keeps no point, and reports the same invalid one on any number of threads.
    pub fn of<E>(scenario: &'a Scenario, runner: &Runner, control: &Control) -> Result<Self, E>
    where
        E: From<ScenarioError> + From<Interrupted>,
    {
        Self::of_points(scenario, runner, control, |_| true)
    }

    /// Takes the points that are not `wanted` to be like the scenario as it is written, unless their matchups may differ.
    pub(super) fn of_points<E>(
        scenario: &'a Scenario,
        runner: &Runner,
        control: &Control,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Result<Self, E>
    where
        E: From<ScenarioError> + From<Interrupted>,
    {
        let (sweep, points) = (scenario.sweep(), scenario.sweep().points());
        let changes_tags = sweep.changes_tags();
        if !changes_tags {
            sweep.check_size(points.saturating_mul(scenario.matchups().len()))?;
        }
        // A range mostly goes wrong at an end, and that need not wait for a million others.
        if points > WINDOW_POINTS {
            scenario.at_point(points - 1)?;
        }
        let metrics = scenario.metrics().into_iter().map(|metric| (metric.name.clone(), metric));
        let mut metrics: IndexMap<_, _> = metrics.collect();
        let (mut identity, mut sizes) = (scenario.identity(), Vec::with_capacity(points));
        let (mut matchups, mut most_fights) = (0, 0_u64);
        for first in (0..points).step_by(WINDOW_POINTS) {
            let look_at = |point: usize| {
                control.check()?;
                if !changes_tags && !wanted(point) {
                    let (size, fights) = (scenario.matchups().len(), scenario.settings().fights);
                    return Ok(Ok((size, fights, None, Vec::new())));
                }
                Ok(scenario.at_point(point).map(|point| {
                    let mut new_metrics = point.metrics();
                    new_metrics.retain(|metric| !metrics.contains_key(&metric.name));
                    let identity = changes_tags.then(|| point.identity());
                    (point.matchups().len(), point.settings().fights, identity, new_metrics)
                }))
            };
            let window = (first..points.min(first + WINDOW_POINTS)).into_par_iter().map(look_at);
            let window: Result<Vec<_>, Interrupted> = runner.install(|| window.collect());
            for point in window? {
                let (size, fights, own_identity, new_metrics) = point?;
                matchups += size;
                sweep.check_size(matchups)?;
                sizes.push(size as u32);
                most_fights += fights * size as u64;
                if let Some(own) = own_identity {
                    identity = identity.joined(&own);
                }
                metrics.extend(new_metrics.into_iter().map(|metric| (metric.name.clone(), metric)));
            }
        }
        Ok(Self {
            scenario,
            identity,
            metrics: metrics.into_values().collect(),
            sizes,
            matchups,
            most_fights,
        })
    }
}
