//! Searching each subproblem, and putting their answers together.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::goal::Clearance;
use super::problem::{Problem, Subproblem, positions_in};
use super::search::{Direction, Evaluator, Interruptible, Solver, binding_bounds, conflicts};
use super::simulated::SimulatedObjective;
use crate::engine::{Runner, try_map_in_order};
use crate::scenario::Scenario;

/// Variables and checks go by their index in the [`Problem`].
#[derive(Default)]
pub(super) struct Solution {
    /// A variable is missing if nothing was found for it.
    pub numbers: BTreeMap<usize, f64>,
    pub conflicts: Vec<Vec<Vec<usize>>>,
    pub binding: Vec<(usize, Direction)>,
}

/// Gives the solution, and the scenario with its values.
pub(super) fn solve(problem: &Problem, runner: &Runner) -> Interruptible<(Scenario, Solution)> {
    let parts = problem.subproblems();
    let solve_one = |part: &Subproblem| solve_subproblem(problem, part, runner);
    let parts = runner.install(|| try_map_in_order(parts.par_iter().with_max_len(1), solve_one))?;
    let (mut tuned, mut whole) = (problem.pinned.clone(), Solution::default());
    for part in parts {
        let values = part.numbers.iter().flat_map(|(&at, &to)| problem.variables[at].values(to));
        // Each part's values are valid alone. If they are not together, the final test shows what is left unmet.
        let Ok(changed) = tuned.with_numbers(values) else { continue };
        tuned = changed;
        whole.numbers.extend(part.numbers);
        whole.conflicts.extend(part.conflicts);
        whole.binding.extend(part.binding);
    }
    Ok((tuned, whole))
}

fn solve_subproblem(
    problem: &Problem,
    part: &Subproblem,
    runner: &Runner,
) -> Interruptible<Solution> {
    let mut objective = SimulatedObjective::new(problem, part, runner, Clearance::Margin);
    let axes: Vec<_> = part.variables.iter().map(|&variable| problem.axis(variable)).collect();
    let (goals, seed) = (Vec::from_iter(0..part.checks.len()), problem.pinned.settings().seed);
    let mut solution = Solution::default();
    let Some(best) = Solver::new(Evaluator::new(&mut objective, &axes, &goals), seed).solve()?
    else {
        return Ok(solution);
    };
    solution.numbers.extend(part.variables.iter().zip(&best.point));
    if !best.holds() {
        for (axis, side) in binding_bounds(Evaluator::new(&mut objective, &axes, &goals), &best)? {
            solution.binding.push((part.variables[axis], side));
        }
        let aims = problem.aims(&part.checks);
        let goals_of_aim: Vec<_> = aims.iter().map(|aim| positions_in(&part.checks, aim)).collect();
        for conflict in conflicts(&mut objective, &axes, &goals_of_aim, &best, seed)? {
            solution.conflicts.push(conflict.into_iter().map(|aim| aims[aim].clone()).collect());
        }
    }
    Ok(solution)
}
