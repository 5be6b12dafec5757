//! The targets, held against a run's own figures. Unlike `check`, this makes no allowance for noise.

use indexmap::IndexMap;

use crate::metrics::Metric;
use crate::scenario::{Check, Scenario, ScenarioError};

/// One check, and the value of what it bounds.
#[derive(Clone, Copy)]
pub(crate) struct Gauged<'a> {
    pub check: &'a Check,
    /// `None` if it is undefined, which misses any target.
    pub value: Option<f64>,
}

impl Gauged<'_> {
    /// How far the value lies outside its band; negative inside.
    pub fn excess(&self) -> f64 {
        self.check.band.excess(self.value)
    }

    pub fn is_missed(&self) -> bool {
        // A mean or a spread that lies right on a bound may be a rounding error past it.
        self.excess() > self.value.map_or(0.0, |value| value.abs() * 1e-12)
    }
}

pub(super) struct Readings {
    checks: Vec<Check>,
    /// Every matchup's value of each metric that a check names.
    values: IndexMap<String, Vec<Option<f64>>>,
}

impl Readings {
    /// With the metrics to take of each matchup.
    pub fn for_targets(scenario: &Scenario) -> Result<(Vec<Metric>, Self), ScenarioError> {
        let checks = if scenario.has_targets() { scenario.checks()? } else { Vec::new() };
        let mut metrics = scenario.metrics();
        metrics.retain(|metric| checks.iter().any(|check| check.metric.name == metric.name));
        let values = metrics.iter().map(|metric| (metric.name.clone(), Vec::new())).collect();
        Ok((metrics, Self { checks, values }))
    }

    pub fn add(&mut self, readings: &[Option<f64>]) {
        self.values.values_mut().zip(readings).for_each(|(all, &reading)| all.push(reading));
    }

    pub fn clear(&mut self) {
        self.values.values_mut().for_each(Vec::clear);
    }

    pub fn gauged(&self) -> Vec<Gauged<'_>> {
        let gauged = |check| Gauged { check, value: self.value(check) };
        self.checks.iter().map(gauged).collect()
    }

    fn value(&self, check: &Check) -> Option<f64> {
        let values = self.values.get(&check.metric.name)?;
        check.value(|matchup| values[matchup])
    }
}
