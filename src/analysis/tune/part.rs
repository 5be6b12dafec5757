//! Splitting the work into parts that share no dial, and so can be solved apart.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::Axis;
use crate::analysis::Metric;
use crate::scenario::{Check, Dial, Scenario, ScenarioError};

/// A scenario's dials and checks, and which reaches which.
pub(crate) struct Problem {
    /// With every dial's values written out, so that none follows another.
    pub(super) pinned: Scenario,
    pub(super) metrics: Vec<Metric>,
    pub dials: Vec<Dial>,
    pub checks: Vec<Arc<Check>>,
    /// For each matchup, the dials that reach it.
    pub(super) dials_of_matchup: Vec<Vec<usize>>,
    /// For each dial, the checks that it reaches, in rising order.
    pub(super) checks_of_dial: Vec<Vec<usize>>,
}

/// Indices into a [`Problem`], in rising order.
pub(super) struct Part {
    pub dials: Vec<usize>,
    pub checks: Vec<usize>,
}

impl Problem {
    pub fn new(scenario: &Scenario, dials: Vec<Dial>) -> Result<Self, ScenarioError> {
        let pinned = scenario.pinned(&Vec::from_iter(dials.iter().flat_map(Dial::knobs)))?;
        let checks: Vec<_> = scenario.checks()?.into_iter().map(Arc::new).collect();
        let mut checks_of_matchup = vec![Vec::new(); pinned.pairings().len()];
        for (index, check) in checks.iter().enumerate() {
            check.matchups().for_each(|matchup| checks_of_matchup[matchup].push(index));
        }
        let mut dials_of_matchup = vec![Vec::new(); pinned.pairings().len()];
        let mut checks_of_dial = Vec::new();
        for (index, dial) in dials.iter().enumerate() {
            let matchups: BTreeSet<usize> =
                dial.knobs().flat_map(|knob| pinned.reach(knob)).collect();
            matchups.iter().for_each(|&matchup| dials_of_matchup[matchup].push(index));
            let checks =
                matchups.iter().flat_map(|&matchup| checks_of_matchup[matchup].iter().copied());
            checks_of_dial.push(Vec::from_iter(checks.collect::<BTreeSet<_>>()));
        }
        Ok(Self {
            metrics: Metric::all(&pinned),
            pinned,
            dials,
            checks,
            dials_of_matchup,
            checks_of_dial,
        })
    }

    /// The dials that reach no target.
    pub fn idle_dials(&self) -> impl Iterator<Item = &Dial> {
        let dials = self.dials.iter().zip(&self.checks_of_dial);
        dials.filter(|(_, checks)| checks.is_empty()).map(|(dial, _)| dial)
    }

    /// Each has at least one dial and one check.
    pub(super) fn parts(&self) -> Vec<Part> {
        let mut is_placed = vec![false; self.dials.len()];
        let mut parts = Vec::new();
        for first in 0..self.dials.len() {
            let (mut dials, mut checks, mut waiting) = (Vec::new(), BTreeSet::new(), vec![first]);
            while let Some(dial) = waiting.pop() {
                if std::mem::replace(&mut is_placed[dial], true) {
                    continue;
                }
                dials.push(dial);
                for &check in
                    self.checks_of_dial[dial].iter().filter(|&&check| checks.insert(check))
                {
                    let matchups = self.checks[check].matchups();
                    waiting.extend(matchups.flat_map(|matchup| &self.dials_of_matchup[matchup]));
                }
            }
            if !checks.is_empty() {
                dials.sort_unstable();
                parts.push(Part { dials, checks: checks.into_iter().collect() });
            }
        }
        parts
    }

    pub(super) fn axis(&self, dial: usize) -> Axis {
        let dial = &self.dials[dial];
        Axis { span: dial.span, origin: dial.origin, weight: dial.knobs().count() as f64 }
    }
}
