//! `ranges`: how far each tunable value can move, alone, before a target breaks.

use rayon::prelude::*;
use serde::Serialize;

use super::fault::traced_in;
use super::tune::search::{Accuracy, Direction, Objective, Trial, confirmed_end, range_end};
pub(crate) use super::tune::search::{RangeEnd, RangeStop};
use super::tune::{self, Clearance, JudgedCheck, SharedSides, SimulatedObjective, Subproblem};
use super::{CommandError, Context};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::{GameWarnings, SearchVariable};
use crate::stats::fault::unless_faulty;
use crate::stats::sequential::{Verdict, judge_some_targets};

/// It asks about the same targets and variables as `tune` does.
pub(crate) struct Request(pub tune::Request);

pub(crate) struct Plan(tune::Plan);

#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    /// This is the verdict on the scenario as it stands. Unless it passes, there are no ranges.
    pub verdict: Verdict,
    pub checks: Vec<JudgedCheck>,
    pub ranges: Vec<SafeRange>,
    /// The filters kept this many further checks from being judged.
    pub left_out: usize,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct SafeRange {
    pub variable: SearchVariable,
    pub sides: SharedSides,
    /// The lower end comes first.
    pub ends: [RangeEnd; 2],
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let plan = self.0.prepare(context)?;
        for variable in &plan.problem.variables {
            if variable.values(variable.origin).any(|(parameter, to)| parameter.value != to) {
                return Err(CommandError::Message(format!(
                    "{} is to be one shared value, but its matches differ, so its range has no start\nMake them equal, as `fightlab tune {}` does, or share a `scale` or an `offset`.",
                    variable.name,
                    context.option("write")
                )));
            }
        }
        Ok(Plan(plan))
    }
}

impl Plan {
    pub fn execute(&self, context: &Context) -> Result<Outcome, CommandError> {
        let (&tune::Plan { ref request, ref problem, left_out, .. }, runner) =
            (&self.0, &context.runner);
        let warnings = &context.warn_before_fights(&request.scenario, request.scenario.matchups());
        let checks = problem.judge(&request.scenario, request.max_fights, runner, warnings);
        let checks = checks.map_err(traced_in(&request.scenario))?;
        let verdict = JudgedCheck::worst_verdict(&checks);
        let mut ranges = Vec::new();
        if verdict == Verdict::Pass {
            let variables = (0..problem.variables.len()).into_par_iter().with_max_len(1);
            let range = |variable| self.range(variable, &checks, runner, warnings);
            let found = runner.install(|| try_map_in_order(variables, range));
            ranges = found.map_err(traced_in(&request.scenario))?;
        }
        context.warn_once(warnings);
        Ok(Outcome { verdict, checks, ranges, left_out, warnings: context.take_warnings() })
    }

    /// `judged` are the checks of the scenario as it stands.
    fn range(
        &self,
        variable: usize,
        judged: &[JudgedCheck],
        runner: &Runner,
        warnings: &GameWarnings,
    ) -> Result<SafeRange, Interrupted> {
        let problem = &self.0.problem;
        let checks = problem.checks_of_variable[variable].clone();
        let goals = Vec::from_iter(0..checks.len());
        let part = Subproblem { variables: vec![variable], checks };
        let mut axis = problem.axis(variable);
        axis.domain.min = axis.domain.min.min(axis.origin);
        axis.domain.max = axis.domain.max.max(axis.origin);
        let mut objective = SimulatedObjective::new(problem, &part, runner, Clearance::None);
        let mut breach = |at: f64| {
            let trial = Trial { point: vec![at], goals: &goals };
            let readings = objective.read(&[trial], Accuracy::Precise)?;
            let Some(readings) = &readings[0] else { return Ok(Some(RangeStop::Invalid)) };
            let broken = readings.iter().zip(&part.checks).filter(|(reading, _)| !reading.holds);
            let worst = broken.max_by(|a, b| a.0.penalty().total_cmp(&b.0.penalty()));
            Ok(worst.map(|(_, &check)| RangeStop::Breaks { check, at }))
        };
        // Proving a value on the very edge of a band could take every fight that is allowed, so the end gives way.
        let needed = part.checks.iter().map(|&check| 4 * judged[check].fights);
        let least = problem.close_call_fights(&part);
        let fights =
            needed.fold(least, u64::max).next_power_of_two().min(self.0.request.max_fights);
        let mut doubt = |at: f64| self.doubt(variable, at, fights, runner, warnings);
        let mut end = |direction| {
            let end = range_end(&axis, direction, &mut breach)?;
            confirmed_end(&axis, direction, end, &mut doubt)
        };
        let ends = [end(Direction::Down)?, end(Direction::Up)?];
        let sides = problem.sides_of(variable);
        Ok(SafeRange { variable: problem.variables[variable].clone(), sides, ends })
    }

    /// Applies the test of `check` with one variable moved, and gives what keeps it from passing, if anything does.
    fn doubt(
        &self,
        variable: usize,
        at: f64,
        max_fights: u64,
        runner: &Runner,
        warnings: &GameWarnings,
    ) -> Result<Option<RangeStop>, Interrupted> {
        let problem = &self.0.problem;
        let Ok(moved) = problem.pinned.with_numbers(problem.variables[variable].values(at)) else {
            return Ok(Some(RangeStop::Invalid));
        };
        let (indices, met) = (&problem.checks_of_variable[variable], GameWarnings::default());
        let checks = Vec::from_iter(indices.iter().map(|&check| problem.checks[check].clone()));
        let judged = judge_some_targets(&moved, &checks, &problem.checks, max_fights, runner, &met);
        let Some(judged) = unless_faulty(judged)? else { return Ok(Some(RangeStop::Invalid)) };
        let unmet = judged.iter().position(|judgement| judgement.verdict != Verdict::Pass);
        if unmet.is_none() {
            warnings.add(met.worst());
        }
        Ok(unmet.map(|nth| RangeStop::Breaks { check: indices[nth], at }))
    }
}
