//! Holding the targets against a run's own figures. Unlike `check`, this makes no allowance for noise.

use std::hash::Hash;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::scenario::{Evidence, Scenario, ScenarioError, TargetCheck};

#[derive(Debug, Serialize)]
pub(crate) struct CheckResult {
    #[serde(serialize_with = "describe")]
    pub check: TargetCheck,
    /// An undefined value misses any target.
    pub value: Option<f64>,
    /// How far the value lies outside its band. It is negative inside.
    pub excess: f64,
    pub is_missed: bool,
    pub evidence: Option<Evidence>,
}

impl CheckResult {
    /// `value_of` gives the check's metric in any of the scenario's matchups.
    pub fn new(
        scenario: &Scenario,
        check: TargetCheck,
        value_of: impl Fn(usize) -> Option<f64>,
    ) -> Self {
        let value = check.value(&value_of);
        let (excess, is_missed) = judge(&check, value);
        let evidence = check.evidence(value_of, |at| scenario.title(&scenario.matchups()[at]));
        Self { check, value, excess, is_missed, evidence }
    }

    /// Gives a key that the checks of one metric of one target share.
    pub fn target_key(&self) -> impl Eq + Hash {
        let TargetCheck { target, metric, statistic, band, .. } = &self.check;
        (target, &metric.name, statistic, <[f64; 2]>::from(band.ends()).map(f64::to_bits))
    }
}

fn describe<S: Serializer>(check: &TargetCheck, to: S) -> Result<S::Ok, S::Error> {
    let (target, metric, band) = (&*check.target, &check.metric.name, check.band);
    let subject = check.subject();
    serde_json::json!({ "target": target, "metric": metric, "subject": subject, "min": band.min, "max": band.max })
        .serialize(to)
}

/// Gives the `excess` and `is_missed` of a [`CheckResult`].
fn judge(check: &TargetCheck, value: Option<f64>) -> (f64, bool) {
    let excess = check.band.excess(value);
    // A statistic that lies right on a bound may be a rounding error past it.
    let rounding = value.filter(|value| value.is_finite()).map_or(0.0, |value| value.abs() * 1e-12);
    (excess, excess > rounding)
}

/// Collects the values that the targets name, one point at a time.
pub(super) struct TargetJudge {
    checks: Vec<TargetCheck>,
    /// Each metric that a check names has its position among the run's metrics, and every matchup's value.
    values: IndexMap<String, (usize, Vec<Option<f64>>)>,
    /// It is `None` without a sweep.
    matchups_per_point: Option<usize>,
    meets_targets: Vec<bool>,
}

impl TargetJudge {
    pub fn new(scenario: &Scenario) -> Result<Self, ScenarioError> {
        let (checks, sweep) = (scenario.checks()?, scenario.sweep());
        let metrics = scenario.metrics().into_iter().enumerate();
        let mut values: IndexMap<_, _> =
            metrics.map(|(position, metric)| (metric.name, (position, Vec::new()))).collect();
        // Where a sweep changes tags, its points need not have the matchups that the targets name.
        values.retain(|name, _| {
            !sweep.changes_tags() && checks.iter().any(|check| check.metric.name == *name)
        });
        let matchups_per_point = (!sweep.is_empty()).then(|| scenario.matchups().len());
        Ok(Self { checks, values, matchups_per_point, meets_targets: Vec::new() })
    }

    /// Takes the next matchup's value of each of the run's metrics.
    pub fn add(&mut self, matchup: &[Option<f64>]) {
        self.values.values_mut().for_each(|(position, all)| all.push(matchup[*position]));
        if self.values.values().any(|(_, all)| Some(all.len()) == self.matchups_per_point) {
            let is_missed = self.checks.iter().any(|check| judge(check, self.value(check)).1);
            self.meets_targets.push(!is_missed);
            self.values.values_mut().for_each(|(_, all)| all.clear());
        }
    }

    /// Gives the outcome's `checks` and `meets_targets`.
    pub fn finish(mut self, scenario: &Scenario) -> (Vec<CheckResult>, Vec<bool>) {
        if self.matchups_per_point.is_some() {
            return (Vec::new(), self.meets_targets);
        }
        let checks = std::mem::take(&mut self.checks).into_iter();
        let results =
            checks.map(|check| CheckResult::new(scenario, check.clone(), self.value_of(&check)));
        (results.collect(), Vec::new())
    }

    fn value(&self, check: &TargetCheck) -> Option<f64> {
        check.value(self.value_of(check))
    }

    /// Gives the check's metric in any matchup.
    fn value_of(&self, check: &TargetCheck) -> impl Fn(usize) -> Option<f64> {
        let values = self.values.get(&check.metric.name);
        move |matchup| values?.1[matchup]
    }
}
