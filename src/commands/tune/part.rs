//! Splitting the work into parts that share no variable, and so can be solved apart.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::Axis;
use crate::metrics::Metric;
use crate::scenario::{Check, Scenario, ScenarioError, SearchVariable};

/// A scenario's variables and checks, and which reaches which.
pub(crate) struct Problem {
    /// With every variable's values written out, so that none follows another.
    pub(super) pinned: Scenario,
    pub(super) metrics: Vec<Metric>,
    pub variables: Vec<SearchVariable>,
    pub checks: Vec<Arc<Check>>,
    /// For each matchup, the variables that reach it.
    pub(super) variables_of_matchup: Vec<Vec<usize>>,
    /// For each variable, the checks that it reaches, in rising order.
    pub(super) checks_of_variable: Vec<Vec<usize>>,
}

/// Indices into a [`Problem`], in rising order.
pub(super) struct Part {
    pub variables: Vec<usize>,
    pub checks: Vec<usize>,
}

impl Problem {
    pub fn new(scenario: &Scenario, variables: Vec<SearchVariable>) -> Result<Self, ScenarioError> {
        let pinned = scenario
            .pinned(&Vec::from_iter(variables.iter().flat_map(SearchVariable::parameters)))?;
        let checks: Vec<_> = scenario.checks()?.into_iter().map(Arc::new).collect();
        let mut checks_of_matchup = vec![Vec::new(); pinned.matchups().len()];
        for (index, check) in checks.iter().enumerate() {
            check.matchups().for_each(|matchup| checks_of_matchup[matchup].push(index));
        }
        let mut variables_of_matchup = vec![Vec::new(); pinned.matchups().len()];
        let mut checks_of_variable = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            let matchups: BTreeSet<usize> =
                variable.parameters().flat_map(|parameter| pinned.reach(parameter)).collect();
            matchups.iter().for_each(|&matchup| variables_of_matchup[matchup].push(index));
            let checks =
                matchups.iter().flat_map(|&matchup| checks_of_matchup[matchup].iter().copied());
            checks_of_variable.push(Vec::from_iter(checks.collect::<BTreeSet<_>>()));
        }
        Ok(Self {
            metrics: pinned.metrics(),
            pinned,
            variables,
            checks,
            variables_of_matchup,
            checks_of_variable,
        })
    }

    /// The variables that reach no target.
    pub fn idle_variables(&self) -> impl Iterator<Item = &SearchVariable> {
        let variables = self.variables.iter().zip(&self.checks_of_variable);
        variables.filter(|(_, checks)| checks.is_empty()).map(|(variable, _)| variable)
    }

    /// Each has at least one variable and one check.
    pub(super) fn parts(&self) -> Vec<Part> {
        let mut is_placed = vec![false; self.variables.len()];
        let mut parts = Vec::new();
        for first in 0..self.variables.len() {
            let (mut variables, mut checks, mut waiting) =
                (Vec::new(), BTreeSet::new(), vec![first]);
            while let Some(variable) = waiting.pop() {
                if std::mem::replace(&mut is_placed[variable], true) {
                    continue;
                }
                variables.push(variable);
                for &check in
                    self.checks_of_variable[variable].iter().filter(|&&check| checks.insert(check))
                {
                    let matchups = self.checks[check].matchups();
                    waiting
                        .extend(matchups.flat_map(|matchup| &self.variables_of_matchup[matchup]));
                }
            }
            if !checks.is_empty() {
                variables.sort_unstable();
                parts.push(Part { variables, checks: checks.into_iter().collect() });
            }
        }
        parts
    }

    pub(super) fn axis(&self, variable: usize) -> Axis {
        let variable = &self.variables[variable];
        Axis {
            domain: variable.domain,
            origin: variable.origin,
            weight: variable.parameters().count() as f64,
        }
    }
}
