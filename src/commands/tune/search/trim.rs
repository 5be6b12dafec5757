//! The last step of a search, which tries one value at a time nearer to the designer's.

use super::axis::Direction;
use super::evaluator::{Candidate, Evaluator, moved};
use super::objective::{Accuracy, GoalReading, Interruptible, Trial};
use crate::scenario::Roundness;

/// A change stays if a rough reading without it has this much more penalty, which is half a band.
const HOPELESS: f64 = 5.0;

/// Takes back each change that the goals can do without, and makes the rest smaller and rounder.
pub(super) fn trim(
    evaluator: &mut Evaluator<'_>,
    mut best: Candidate,
    roundness: Roundness,
) -> Interruptible<Candidate> {
    let axes = evaluator.axes;
    let mut order: Vec<usize> = (0..axes.len()).collect();
    let change = |&index: &usize| axes[index].change(best.point[index]);
    order.sort_by(|a, b| change(a).total_cmp(&change(b)));
    for &index in &order {
        let start = axes[index].start();
        if best.point[index] != start && !is_hopeless(evaluator, &best, index, start)? {
            take_if_good(evaluator, &mut best, index, start)?;
        }
    }
    // Values that miss a target are only shown, and single steps would cost more than all the rest.
    if !best.holds() && evaluator.has_many_axes() {
        return Ok(best);
    }
    for &index in &order {
        let axis = &axes[index];
        let back = if axis.start() < best.point[index] { Direction::Down } else { Direction::Up };
        for _ in 0..4 {
            let nearer = axis.next(best.point[index], back, roundness);
            if best.point[index] == axis.start()
                || !take_if_good(evaluator, &mut best, index, nearer)?
            {
                break;
            }
        }
        let value = best.point[index];
        let allowed = axis.change(value) * 1.15;
        let is_rounder = |&rounder: &_| rounder != roundness && axis.snap(value, rounder) != value;
        'rounder: for rounder in Roundness::ALL.into_iter().take_while(is_rounder) {
            for side in [back, back.other()] {
                let round = axis.next(value, side, rounder);
                if axis.change(round) <= allowed
                    && take_if_good(evaluator, &mut best, index, round)?
                {
                    break 'rounder;
                }
            }
        }
    }
    Ok(best)
}

/// Whether rough readings already show that a value would be far worse.
fn is_hopeless(
    evaluator: &mut Evaluator<'_>,
    best: &Candidate,
    axis: usize,
    value: f64,
) -> Interruptible<bool> {
    let goals = &evaluator.affected[axis].goals;
    let trial = |value| Trial { point: moved(&best.point, axis, value), goals };
    let trials = [best.point[axis], value].map(trial);
    let readings = evaluator.objective.read(&trials, Accuracy::Rough)?;
    let penalty = |at: usize| -> Option<f64> {
        Some(readings[at].as_ref()?.iter().map(GoalReading::penalty).sum())
    };
    Ok(penalty(0).zip(penalty(1)).is_some_and(|(here, there)| there > here + HOPELESS))
}

fn take_if_good(
    evaluator: &mut Evaluator<'_>,
    best: &mut Candidate,
    axis: usize,
    value: f64,
) -> Interruptible<bool> {
    let found = evaluator.evaluate_moved(best, axis, value, Accuracy::Precise)?;
    let found = found.filter(|found| found.is_met || found.beats(best));
    Ok(found.map(|found| *best = found).is_some())
}
