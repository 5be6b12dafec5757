//! `ranges`: how far each tunable value can move, alone, before a target breaks.

use rayon::prelude::*;
use serde::Serialize;

use super::fault::traced_to;
use super::tune::search::{Accuracy, Direction, Objective, Trial, range_end};
pub(crate) use super::tune::search::{RangeEnd, RangeStop};
use super::tune::{self, Clearance, JudgedCheck, SimulatedObjective, Subproblem};
use super::{CommandError, Context};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::SearchVariable;
use crate::stats::sequential::Verdict;

/// It asks about the same targets and variables as `tune` does.
pub(crate) struct Request(pub tune::Request);

pub(crate) struct Plan(tune::Plan);

#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    /// This is the verdict on the scenario as it stands. Unless it passes, there are no ranges.
    pub verdict: Verdict,
    pub checks: Vec<JudgedCheck>,
    pub ranges: Vec<SafeRange>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct SafeRange {
    pub variable: SearchVariable,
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
        let (tune::Plan { request, problem }, runner) = (&self.0, &context.runner);
        let checks = problem.judge(&request.scenario, request.max_fights, runner);
        let checks = checks.map_err(traced_to([&request.scenario]))?;
        let verdict = JudgedCheck::worst_verdict(&checks);
        let mut ranges = Vec::new();
        if verdict == Verdict::Pass {
            let variables = (0..problem.variables.len()).into_par_iter().with_max_len(1);
            ranges = runner.install(|| try_map_in_order(variables, |at| self.range(at, runner)))?;
        }
        Ok(Outcome { verdict, checks, ranges, warnings: context.take_warnings() })
    }

    fn range(&self, variable: usize, runner: &Runner) -> Result<SafeRange, Interrupted> {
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
        let mut end = |direction| range_end(&axis, direction, &mut breach);
        let ends = [end(Direction::Down)?, end(Direction::Up)?];
        Ok(SafeRange { variable: problem.variables[variable].clone(), ends })
    }
}
