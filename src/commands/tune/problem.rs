//! Which variable affects which check, and the subproblems that share none and so can be solved apart.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::outcome::JudgedCheck;
use super::sample::ROUGH_FIGHTS;
use super::search::SearchAxis;
use super::sides::SharedSides;
use crate::engine::{Interrupted, Runner};
use crate::scenario::{
    GameWarnings, Matchup, Scenario, ScenarioError, SearchVariable, TargetCheck,
};
use crate::stats::sequential::judge_targets;

/// A close call may get this many fights even if the scenario asks for fewer.
pub(super) const CLOSE_CALL_FIGHTS: u64 = 1 << 20;

pub(crate) struct Problem {
    /// This is the scenario with every variable's values written out, so that none follows another.
    pub pinned: Scenario,
    pub variables: Vec<SearchVariable>,
    pub checks: Vec<TargetCheck>,
    pub variables_of_matchup: Vec<Vec<usize>>,
    /// Each variable's matchups and checks are in rising order.
    matchups_of_variable: Vec<Vec<usize>>,
    pub checks_of_variable: Vec<Vec<usize>>,
    /// The search plays at most so many fights of each matchup.
    pub close_call_of_matchup: Vec<u64>,
}

/// Some of a [`Problem`]'s variables and checks, as indices in rising order.
pub(crate) struct Subproblem {
    pub variables: Vec<usize>,
    pub checks: Vec<usize>,
}

impl Problem {
    pub fn new(scenario: &Scenario, variables: Vec<SearchVariable>) -> Result<Self, ScenarioError> {
        let pinned = scenario
            .pinned(&Vec::from_iter(variables.iter().flat_map(SearchVariable::parameters)))?;
        let checks = scenario.checks()?;
        let mut checks_of_matchup = vec![Vec::new(); pinned.matchups().len()];
        for (index, check) in checks.iter().enumerate() {
            check.matchups().for_each(|matchup| checks_of_matchup[matchup].push(index));
        }
        let mut variables_of_matchup = vec![Vec::new(); pinned.matchups().len()];
        let (mut matchups_of_variable, mut checks_of_variable) = (Vec::new(), Vec::new());
        for (index, variable) in variables.iter().enumerate() {
            let matchups: BTreeSet<usize> = variable
                .parameters()
                .flat_map(|parameter| parameter.reach(&pinned.model))
                .collect();
            matchups.iter().for_each(|&matchup| variables_of_matchup[matchup].push(index));
            let checks =
                matchups.iter().flat_map(|&matchup| checks_of_matchup[matchup].iter().copied());
            checks_of_variable.push(Vec::from_iter(checks.collect::<BTreeSet<_>>()));
            matchups_of_variable.push(Vec::from_iter(matchups));
        }
        let close_call_of_matchup =
            pinned.matchups().iter().map(|it| close_call(&pinned, it)).collect();
        Ok(Self {
            pinned,
            variables,
            checks,
            variables_of_matchup,
            matchups_of_variable,
            checks_of_variable,
            close_call_of_matchup,
        })
    }

    /// Whether a variable affects no check.
    pub fn is_idle(&self, variable: usize) -> bool {
        self.checks_of_variable[variable].is_empty()
    }

    /// Groups checks, given in rising order, by the metric of a target that they come from.
    pub fn aims(&self, checks: &[usize]) -> Vec<Vec<usize>> {
        let is_one_aim = |a: &usize, b: &usize| {
            let (a, b) = (&self.checks[*a], &self.checks[*b]);
            Arc::ptr_eq(&a.metric, &b.metric) && a.statistic == b.statistic
        };
        checks.chunk_by(is_one_aim).map(Vec::from).collect()
    }

    /// Applies `check`'s own test of the targets to the scenario, or to a copy with other values.
    pub fn judge(
        &self,
        scenario: &Scenario,
        max_fights: u64,
        runner: &Runner,
        warnings: &GameWarnings,
    ) -> Result<Vec<JudgedCheck>, Interrupted> {
        let judged = judge_targets(scenario, &self.checks, max_fights, runner, warnings)?;
        let described = self.checks.iter().zip(judged).map(|(check, judged)| JudgedCheck {
            target: check.target.to_string(),
            subject: check.subject(),
            sides: SharedSides::of(scenario, &Vec::from_iter(check.matchups())),
            title: check.title(),
            metric: (*check.metric).clone(),
            band: check.band,
            statistic: check.statistic,
            evidence: judged.evidence,
            is_tunable: check.matchups().any(|at| !self.variables_of_matchup[at].is_empty()),
            value: judged.interval.ok().map(|interval| interval.estimate),
            verdict: judged.verdict,
            fights: judged.fights,
        });
        Ok(described.collect())
    }

    /// Names the sides of the matchups that a variable reaches.
    pub fn sides_of(&self, variable: usize) -> SharedSides {
        SharedSides::of(&self.pinned, &self.matchups_of_variable[variable])
    }

    /// Gives the scenario in which a subproblem tries its values. It is fit only for playing matchups.
    ///
    /// Each change looks through the unfiltered matchups for those to validate again, which over all subproblems would
    /// take quadratic time. So this copy lists there only the ones that the subproblem's variables reach.
    pub fn trial_scenario(&self, part: &Subproblem) -> Scenario {
        let (mut scenario, matchups) = (self.pinned.clone(), self.pinned.matchups());
        // A matchup that a filter left out must stay valid too, and it is not known which variables reach it.
        if matchups.len() == self.pinned.unfiltered_matchups().len() {
            let reached = part.variables.iter().flat_map(|&at| &self.matchups_of_variable[at]);
            let reached = BTreeSet::from_iter(reached).into_iter().map(|&at| matchups[at].clone());
            scenario.model.matchups.all = Arc::new(reached.collect());
        }
        scenario
    }

    /// Each subproblem has at least one variable and one check.
    pub fn subproblems(&self) -> Vec<Subproblem> {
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
                let own = self.checks_of_variable[variable].iter();
                let new = own.filter(|&&check| checks.insert(check));
                let matchups = new.flat_map(|&check| self.checks[check].matchups());
                waiting.extend(matchups.flat_map(|matchup| &self.variables_of_matchup[matchup]));
            }
            if !checks.is_empty() {
                variables.sort_unstable();
                parts.push(Subproblem { variables, checks: checks.into_iter().collect() });
            }
        }
        parts
    }

    /// Gives the most fights that a close call of a subproblem gets.
    pub fn close_call_fights(&self, part: &Subproblem) -> u64 {
        let matchups = part.checks.iter().flat_map(|&check| self.checks[check].matchups());
        matchups.map(|matchup| self.close_call_of_matchup[matchup]).max().unwrap_or(0)
    }

    pub fn axis(&self, variable: usize) -> SearchAxis {
        let SearchVariable { domain, origin, .. } = self.variables[variable];
        SearchAxis { domain, origin, weight: self.variables[variable].parameters().count() as f64 }
    }
}

/// An attempt costs as much as its fights do, so a close call gets fewer of them, though enough to measure their noise.
fn close_call(scenario: &Scenario, matchup: &Matchup) -> u64 {
    let affordable =
        CLOSE_CALL_FIGHTS as f64 / scenario.contest(matchup).most_fights(scenario.game());
    scenario.settings_of(matchup).fights.max(affordable as u64).max(2 * ROUGH_FIGHTS)
}

/// Finds where each of `wanted` stands in a sorted list, and leaves out those that are not in it.
pub(super) fn positions_in(sorted: &[usize], wanted: &[usize]) -> Vec<usize> {
    wanted.iter().filter_map(|item| sorted.binary_search(item).ok()).collect()
}
