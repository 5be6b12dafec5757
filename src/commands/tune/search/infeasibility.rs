//! Why the targets cannot be met: which of them conflict, and which bounds are in the way.

use super::axis::{Direction, SearchAxis};
use super::evaluator::{Candidate, Evaluator};
use super::objective::{Accuracy, Interruptible, Objective};
use super::solver::Solver;
use crate::scenario::Roundness;

/// These are the rounds of combat allowed for each try at some of the targets, and for all tries together.
const BUDGET_EACH: u64 = 60_000_000;
const BUDGET: u64 = 600_000_000;

/// Finds sets of aims that cannot be met together, though any fewer of them can. An aim is the goals of
/// one metric of one target. The answer is as good as the search, and when the budget runs out a set
/// may hold more aims than it needs.
pub(crate) fn conflicts(
    objective: &mut dyn Objective,
    axes: &[SearchAxis],
    aims: &[Vec<usize>],
    closest: &Candidate,
    seed: u64,
) -> Interruptible<Vec<Vec<usize>>> {
    let fails = |aim: usize| aims[aim].iter().any(|&goal| !closest.readings[goal].holds);
    let deadline = objective.rounds_played() + BUDGET;
    // The answer is `None` once the budget is spent.
    let mut can_meet = |set: &[usize]| {
        if !set.iter().any(|&aim| fails(aim)) {
            return Ok(Some(true));
        }
        if set.len() == aims.len() || objective.rounds_played() > deadline {
            return Ok((set.len() == aims.len()).then_some(false));
        }
        let mut goals: Vec<usize> = set.iter().flat_map(|&aim| aims[aim].iter().copied()).collect();
        goals.sort_unstable();
        let found = Solver::new(Evaluator::new(objective, axes, &goals), seed)
            .explore(closest.point.clone(), BUDGET_EACH)?;
        Interruptible::Ok(Some(found.is_some_and(|found| found.holds())))
    };

    let (mut conflicts, mut rest) = (Vec::new(), Vec::new());
    for aim in 0..aims.len() {
        match can_meet(&[aim])? {
            Some(false) => conflicts.push(vec![aim]),
            _ => rest.push(aim),
        }
    }
    while can_meet(&rest)? == Some(false) {
        let mut needed = rest.clone();
        // Aims that hold are the least likely to be part of the conflict, so they are dropped first.
        needed.sort_by_key(|&aim| fails(aim));
        for aim in needed.clone() {
            let others: Vec<usize> = needed.iter().copied().filter(|&other| other != aim).collect();
            if can_meet(&others)? == Some(false) {
                needed = others;
            }
        }
        needed.sort_unstable();
        rest.retain(|aim| !needed.contains(aim));
        conflicts.push(needed);
    }
    Ok(conflicts)
}

/// Finds the axes that stand at a bound and would help a failing goal beyond it.
pub(crate) fn binding_bounds(
    mut evaluator: Evaluator<'_>,
    closest: &Candidate,
) -> Interruptible<Vec<(usize, Direction)>> {
    let Some(here) = evaluator.evaluate(closest.point.clone(), Accuracy::Rough)? else {
        return Ok(Vec::new());
    };
    let mut binding = Vec::new();
    for (index, axis) in evaluator.axes.iter().enumerate() {
        let value = closest.point[index];
        for side in Direction::BOTH.into_iter().filter(|&side| axis.bound(side) == value) {
            let inside = axis.stride(value, side.other(), 0.05, Roundness::Finest);
            let Some(there) = evaluator.evaluate_moved(&here, index, inside, Accuracy::Rough)?
            else {
                continue;
            };
            let suffers = |&goal: &usize| {
                !closest.readings[goal].holds
                    && there.readings[goal].penalty() > here.readings[goal].penalty()
            };
            if evaluator.affected[index].readings.iter().any(suffers) {
                binding.push((index, side));
            }
        }
    }
    Ok(binding)
}
