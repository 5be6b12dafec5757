//! `tune`: values that meet the targets, with as little change as it can find.
//!
//! `problem` says which variable affects which check. `simulated` plays the fights, and `goal` turns them into
//! readings, which are all that `search` knows of a game. Each independent subproblem has a search of its own.

mod goal;
mod outcome;
mod problem;
mod sample;
pub(super) mod search;
mod sides;
mod simulated;
#[cfg(test)]
mod tests;
mod time_limit;

use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;

pub(super) use self::goal::Clearance;
use self::goal::Goal;
pub(crate) use self::outcome::{JudgedCheck, Outcome, Stop, TunedValue, TunedVariable};
pub(super) use self::problem::Subproblem;
use self::problem::{CLOSE_CALL_FIGHTS, Problem, positions_in};
use self::sample::ROUGH_FIGHTS;
pub(crate) use self::search::Direction;
use self::search::{
    Candidate, Evaluator, Interruptible, Objective, Solver, binding_bounds, conflicts,
};
pub(crate) use self::sides::SharedSides;
pub(super) use self::simulated::SimulatedObjective;
use crate::commands::fault::{named_in, traced_in};
use crate::commands::left_out::LeftOut;
use crate::commands::wording::counted;
use crate::commands::{CommandError, Context};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::{Parameter, Roundness, Scenario, SearchVariable};
use crate::stats::sequential::Verdict;

/// Nothing depends on the figures from before the change, so they get no more fights than this.
const FIGHTS_BEFORE: u64 = 1 << 16;

pub(crate) struct Request {
    pub scenario: Scenario,
    /// Whether overrides have made the scenario differ from its file.
    pub is_altered: bool,
    /// Each is `PATH=MIN:MAX`, and lets a value vary as an entry of `[tune]` does.
    pub vary: Vec<String>,
    /// The test of the targets gives a close call at most this many fights.
    pub max_fights: u64,
}

pub(crate) struct Plan {
    pub request: Request,
    /// After so long, the search stops with the best that it has. The answer then depends on the machine.
    pub time: Option<Duration>,
    pub(in crate::commands) problem: Problem,
    pub(in crate::commands) left_out: usize,
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let variables = self.scenario.variables(&context.option("vary"), &self.vary)?;
        let problem = Problem::new(&self.scenario, variables)?;
        let refuse = |message: &str| Err(CommandError::Message(message.into()));
        if self.scenario.targets.is_empty() {
            return refuse(
                "the scenario has no targets\nSay what you want in a [[targets]] table, such as: win_rate = { min = 0.6, max = 0.8 }",
            );
        }
        if problem.checks.is_empty() {
            return refuse(
                "the filters leave no target whole\nA check of groups needs all its matchups. Widen them.",
            );
        }
        if problem.variables.is_empty() {
            let vary = context.option("vary");
            return refuse(&format!(
                "no value may vary\nAdd a [tune] table, such as \"monsters.*.power\" = {{ scale = [0.7, 1.3] }}, or use {vary} PATH=MIN:MAX."
            ));
        }
        let idle = Vec::from_iter((0..problem.variables.len()).filter(|&at| problem.is_idle(at)));
        if idle.len() == problem.variables.len() {
            return refuse(
                "no value that may vary reaches a matchup with a target\nLet a value of those matchups' fighters vary, or a constant.",
            );
        }
        // A filter is meant to leave some variables out.
        if !idle.is_empty() && !self.is_altered {
            let mut warning = format!("no target depends on {}", problem.variables[idle[0]].name);
            if idle.len() > 1 {
                warning += &format!(" or {}", counted(idle.len() as u64 - 1, "other value"));
            }
            context.warn(warning);
        }
        let left_out = LeftOut::of(&self.scenario, &problem.checks)?;
        left_out.warning().into_iter().for_each(|warning| context.warn(warning));
        Ok(Plan { request: self, time: None, problem, left_out: left_out.checks })
    }
}

impl Plan {
    /// Lists the values that may change, in the order of [`Outcome::values`].
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.problem.variables.iter().flat_map(SearchVariable::parameters)
    }

    /// Searches, and then judges the answer on other fights. If it is stopped, it briefly judges the best so far.
    pub fn execute(&self, context: &Context) -> Result<Outcome, CommandError> {
        let (problem, max_fights) = (&self.problem, self.request.max_fights);
        let written = &self.request.scenario;
        let traced = traced_in(written);
        let warnings = context.warn_before_fights(written, written.matchups());
        let fresh_seed = problem.pinned.settings().seed.wrapping_add(1);
        let judge = |scenario: &Scenario, limit: u64| {
            let mut scenario = scenario.clone();
            scenario.set_seed(fresh_seed);
            problem.judge(&scenario, max_fights.min(limit), &context.runner, &warnings)
        };
        let judge_both = |tuned: &Scenario, limit: u64| {
            let before = judge(&problem.pinned, FIGHTS_BEFORE.min(limit)).map_err(&traced)?;
            Ok::<_, CommandError>((before, judge(tuned, limit).map_err(named_in(written))?))
        };
        let (found, is_time_up) = time_limit::within(self.time, &context.control, || {
            let (tuned, solution) = solve(problem, &context.runner).map_err(&traced)?;
            // The closest values often leave some target on its very edge, which is not worth settling.
            let limit = if solution.conflicts.is_empty() { u64::MAX } else { CLOSE_CALL_FIGHTS };
            let judged = judge_both(&tuned, limit);
            Ok::<_, CommandError>((tuned, solution, judged))
        });
        let (tuned, Solution { numbers, mut conflicts, binding }, judged) = found?;
        let was_stopped = context.control.resume();
        let (stop, (before, after)) = match judged {
            Err(_) if was_stopped && is_time_up => {
                (Some(Stop::Time), judge_both(&tuned, FIGHTS_BEFORE)?)
            }
            Err(_) if was_stopped => (Some(Stop::Request), judge_both(&tuned, ROUGH_FIGHTS)?),
            judged => (None, judged?),
        };
        context.runner.install(|| tuned.find_game_warnings(tuned.matchups(), &warnings));
        context.warn_once(&warnings);
        if was_stopped && !is_time_up {
            context.control.stop();
        }

        let is_narrow = |&check: &usize| {
            let goal = Goal::new(&problem.checks[check], Clearance::Margin);
            after[check].value.is_some_and(|value| !goal.keeps_margin(value))
        };
        let is_unmet = |&check: &usize| after[check].verdict != Verdict::Pass;
        conflicts.retain(|aims| aims.iter().flatten().any(is_unmet));
        let variable = |at| self.tuned_variable(at, numbers.get(&at).copied());
        Ok(Outcome {
            verdict: JudgedCheck::worst_verdict(&after),
            variables: (0..problem.variables.len()).map(variable).collect(),
            aims: problem.aims(&Vec::from_iter(0..after.len())),
            narrow: (0..after.len()).filter(is_narrow).collect(),
            stop,
            fresh_seed,
            before,
            after,
            conflicts,
            binding,
            left_out: self.left_out,
            warnings: context.take_warnings(),
        })
    }

    fn tuned_variable(&self, index: usize, found: Option<f64>) -> TunedVariable {
        let variable = &self.problem.variables[index];
        let number = found.unwrap_or(variable.origin);
        let values = variable.values(number).map(|(parameter, value)| TunedValue {
            path: parameter.path.clone(),
            before: parameter.value,
            // Even at its origin, a shared variable would level values that differ.
            after: if self.problem.is_idle(index) { parameter.value } else { value },
        });
        let sides = self.problem.sides_of(index);
        TunedVariable { variable: variable.clone(), sides, number, values: values.collect() }
    }
}

/// Variables and checks go by their index in the [`Problem`].
#[derive(Default)]
struct Solution {
    /// A variable is missing if nothing was found for it.
    numbers: BTreeMap<usize, f64>,
    conflicts: Vec<Vec<Vec<usize>>>,
    binding: Vec<(usize, Direction)>,
}

impl Solution {
    fn values<'a>(&self, problem: &'a Problem) -> impl Iterator<Item = (&'a Parameter, f64)> {
        self.numbers.iter().flat_map(|(&at, &number)| problem.variables[at].values(number))
    }
}

/// Gives the solution, and the scenario with its values. If it is stopped, those are the best so far.
fn solve(problem: &Problem, runner: &Runner) -> Interruptible<(Scenario, Solution)> {
    let parts = problem.subproblems();
    let solve_one = |part: &Subproblem| solve_subproblem(problem, part, runner);
    let mut parts =
        runner.install(|| try_map_in_order(parts.par_iter().with_max_len(1), solve_one))?;
    let together = problem.pinned.with_numbers(parts.iter().flat_map(|it| it.values(problem)));
    // Each part's values are valid alone. A part that clashes is dropped, and the final test shows what is left unmet.
    let tuned = together.unwrap_or_else(|_| {
        let mut tuned = problem.pinned.clone();
        parts.retain(|part| tuned.with_numbers(part.values(problem)).map(|it| tuned = it).is_ok());
        tuned
    });
    let mut whole = Solution::default();
    for part in parts {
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
    let mut axes = Vec::from_iter(part.variables.iter().map(|&variable| problem.axis(variable)));
    let (goals, seed) = (Vec::from_iter(0..part.checks.len()), problem.pinned.settings().seed);
    let mut solution = Solution::default();
    // Where the margins are out of reach, a second search gives them up, and moves the first one's answer least.
    let mut is_last = false;
    let best = loop {
        let mut solver = Solver::new(Evaluator::new(&mut objective, &axes, &goals), seed);
        let best = match solver.solve(is_last) {
            Ok(Some(best)) => best,
            Ok(None) => return Ok(solution),
            Err(Interrupted::OnRequest) => {
                let point =
                    solver.best_so_far().into_iter().flat_map(|best| axes.iter().zip(best.point));
                let point = point.map(|(axis, value)| axis.snap(value, Roundness::Finest));
                solution.numbers.extend(part.variables.iter().copied().zip(point));
                return Ok(solution);
            }
            Err(error) => return Err(error),
        };
        solution.numbers.extend(part.variables.iter().zip(&best.point));
        axes = axes.iter().zip(&best.point).map(|(axis, &at)| axis.starting_at(at)).collect();
        // Broad axes make a second search so costly that it is only for targets that are missed.
        if is_last || best.is_met || best.holds() && objective.has_broad_axes() {
            break best;
        }
        is_last = true;
        objective.set_clearance(Clearance::Noise);
    };
    let mut explain = |closest: &Candidate| {
        for (axis, side) in binding_bounds(Evaluator::new(&mut objective, &axes, &goals), closest)?
        {
            solution.binding.push((part.variables[axis], side));
        }
        let aims = problem.aims(&part.checks);
        let goals_of_aim: Vec<_> = aims.iter().map(|aim| positions_in(&part.checks, aim)).collect();
        for conflict in conflicts(&mut objective, &axes, &goals_of_aim, closest, seed)? {
            solution.conflicts.push(conflict.into_iter().map(|aim| aims[aim].clone()).collect());
        }
        Ok(())
    };
    match if best.holds() { Ok(()) } else { explain(&best) } {
        Ok(()) | Err(Interrupted::OnRequest) => Ok(solution),
        Err(error) => Err(error),
    }
}
