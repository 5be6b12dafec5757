//! A trust-region descent: measure the slopes, solve the linear model, step, and shrink the region after a bad step.

use super::axis::{Direction, SearchAxis};
use super::evaluator::{Candidate, Evaluator, moved};
use super::model::{LinearModel, PENALTY_WEIGHT, Slope};
use super::objective::{Accuracy, GoalReading, Interruptible, Readings, SearchPoint, Trial};
use crate::scenario::Roundness;

const MOST_STEPS: usize = 30;
const LEAST_RADIUS: f64 = 0.002;
const LEAST_CHANGE_COST: f64 = 0.02;

/// After a step that gains less than this share of the loss, the descent stops or makes change cheaper.
const WORTHWHILE: f64 = 0.02;

/// A step is not tried if the slopes promise less than this share of the loss, since it would gain half at best.
const PROMISING: f64 = 2.0 * WORTHWHILE;

/// A correction may use this share of the radius. With all of it, it would go on along the limit and miss again.
const CORRECTION: f64 = 0.25;

/// Slopes are measured over a length between these two, which is enough to step over noise and small plateaus.
const SHORTEST_PROBE: f64 = 0.04;
const LONGEST_PROBE: f64 = 0.2;

/// A growth rate that rose by the shortest probe would move the sixth level by a fifth, which no line describes.
const BROAD_PROBE: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Descent {
    pub radius: f64,
    /// A change of the design weighs this much against the penalty at first.
    pub change_cost: f64,
    pub roundness: Roundness,
    pub accuracy: Accuracy,
}

impl Descent {
    /// Gives the best point of this roundness that the descent came across, or `None` if none was valid.
    pub fn run(
        self,
        evaluator: &mut Evaluator<'_>,
        start: SearchPoint,
    ) -> Interruptible<Option<Candidate>> {
        let (Self { mut radius, mut change_cost, roundness, accuracy }, axes) =
            (self, evaluator.axes);
        let is_round = axes.iter().zip(&start).all(|(axis, &at)| axis.snap(at, roundness) == at);
        let Some(mut here) = evaluator.evaluate(start, accuracy)? else { return Ok(None) };
        let mut best = is_round.then(|| here.clone());
        let mut slopes = measure_slopes(evaluator, &here, radius)?;
        let mut holds_coarse = false;
        for _ in 0..MOST_STEPS {
            let propose = |from: &Candidate, radius: f64| {
                let slopes = &slopes;
                LinearModel { axes, slopes, from, radius, change_cost, roundness, holds_coarse }
                    .best_point()
            };
            let loss = |at: &Candidate| PENALTY_WEIGHT * at.penalty + change_cost * at.change;
            let must_move = best.is_none();
            let is_progress = |next: &Candidate| {
                must_move || loss(next) < loss(&here) || next.is_met && !here.is_met
            };

            let (mut proposal, expected) = propose(&here, radius);
            let change = evaluator.change(&proposal);
            let saves_change = change < here.change * (1.0 - WORTHWHILE);
            if here.is_met && !must_move && !saves_change {
                break;
            }
            let penalty: f64 = expected.iter().map(GoalReading::penalty).sum();
            let promise = loss(&here) - PENALTY_WEIGHT * penalty - change_cost * change;
            let may_meet = expected.iter().all(GoalReading::is_met);
            if !must_move && !may_meet && promise < PROMISING * loss(&here) {
                proposal.clone_from(&here.point);
            }
            let length = farthest_move(axes, &here.point, &proposal);
            let mut next = evaluator.evaluate(proposal, accuracy)?;
            Candidate::keep_better(&mut best, next.as_ref());
            // A step along a curved limit misses by a little, which a second step on the same slopes corrects.
            if let Some(missed) = next.as_ref().filter(|next| length > 0.0 && !is_progress(next)) {
                let (corrected, _) = propose(missed, radius * CORRECTION);
                next = evaluator.evaluate(corrected, accuracy)?;
                Candidate::keep_better(&mut best, next.as_ref());
            }

            let is_stuck = match next.filter(is_progress) {
                Some(next) => {
                    let gained = loss(&next) < loss(&here) * (1.0 - WORTHWHILE);
                    if length > 0.9 * radius {
                        radius *= 1.5;
                    }
                    let is_stuck = !gained && !must_move && next.is_met == here.is_met;
                    here = next;
                    // After a short step the old slopes still hold.
                    if length > SHORTEST_PROBE {
                        slopes = measure_slopes(evaluator, &here, radius.min(length))?;
                    }
                    is_stuck
                }
                // A smaller radius cannot shorten a coarse value's step, so the next try holds those values.
                None if length > 0.0 && !holds_coarse => {
                    (radius, holds_coarse) = (radius.min(length) / 2.0, true);
                    false
                }
                None if length == 0.0 || radius < LEAST_RADIUS.max(length / 8.0) => true,
                None => {
                    radius = radius.min(length) / 3.0;
                    slopes = measure_slopes(evaluator, &here, radius)?;
                    false
                }
            };
            if is_stuck {
                if here.is_met || change_cost < LEAST_CHANGE_COST {
                    break;
                }
                change_cost /= 10.0;
                (radius, holds_coarse) = (radius.max(SHORTEST_PROBE), false);
            }
        }
        Ok(best)
    }
}

fn farthest_move(axes: &[SearchAxis], from: &[f64], to: &[f64]) -> f64 {
    let moves = axes.iter().zip(from).zip(to);
    moves.map(|((axis, &from), &to)| axis.distance(from, to)).fold(0.0, f64::max)
}

/// Measures each axis's slope with a probe on each side. An axis that shows none may be on a plateau
/// or under a cap, so its probes go further out until they reach its bounds.
///
/// A broad axis is steep and costly to probe, so it gets a short probe on one side first. Only such an axis can
/// take a goal from far inside its band to its limit in one step, so the others do not probe those goals.
fn measure_slopes(
    evaluator: &mut Evaluator<'_>,
    here: &Candidate,
    radius: f64,
) -> Interruptible<Vec<Vec<Slope>>> {
    let (axes, point) = (evaluator.axes, &here.point[..]);
    let mut slopes = vec![Vec::new(); axes.len()];
    let Some(centre) = evaluator.evaluate(point.into(), Accuracy::Rough)? else {
        return Ok(slopes);
    };
    let mut is_one_sided = evaluator.objective.has_broad_axes();
    // Only a few lengths are used, so that a probe is often one that was played before.
    let mut length = if is_one_sided { BROAD_PROBE } else { SHORTEST_PROBE };
    while !is_one_sided && length * 2.0 <= radius.min(LONGEST_PROBE) {
        length *= 2.0;
    }
    let matters = |reading: usize| is_one_sided || !here.readings[reading].is_far();
    let probed = Vec::from_iter(evaluator.affected.iter().map(|all| all.only(matters)));
    let mut open = Vec::from_iter((0..axes.len()).filter(|&at| !probed[at].goals.is_empty()));
    while !open.is_empty() {
        let (mut values, mut trials) = (Vec::new(), Vec::new());
        for &index in &open {
            let probe = |side| axes[index].stride(point[index], side, length, Roundness::Finest);
            let (mut pair, goals) = (Direction::BOTH.map(probe), &probed[index].goals);
            if is_one_sided && pair[1] > point[index] {
                pair[0] = point[index];
            }
            trials.extend(pair.map(|value| Trial { point: moved(point, index, value), goals }));
            values.push(pair);
        }
        let readings = evaluator.objective.read(&trials, Accuracy::Rough)?;
        let mut still_flat = Vec::new();
        for ((&index, values), sides) in open.iter().zip(values).zip(readings.chunks(2)) {
            let axis = &axes[index];
            slopes[index] = secants(axis, index, &probed[index].readings, &centre, values, sides);
            if slopes[index].is_empty() && values != Direction::BOTH.map(|side| axis.bound(side)) {
                still_flat.push(index);
            }
        }
        open = still_flat;
        (length, is_one_sided) = (length * 3.0, false);
    }
    Ok(slopes)
}

/// The centre stands in for a probe that is invalid, or whose metric is defined where the centre's is not or the reverse.
fn secants(
    axis: &SearchAxis,
    index: usize,
    readings: &[usize],
    centre: &Candidate,
    values: [f64; 2],
    sides: &[Readings],
) -> Vec<Slope> {
    let secant = |(nth, &reading): (usize, &usize)| {
        let middle = &centre.readings[reading];
        let [(from, low), (to, high)] = [0, 1].map(|side| match &sides[side] {
            Some(probe) if probe[nth].is_defined == middle.is_defined => {
                (values[side], &probe[nth])
            }
            _ => (centre.point[index], middle),
        });
        let run = axis.distance(from, to);
        let rises = low.scores.iter().zip(&high.scores).map(|(low, high)| (high - low) / run);
        (low.scores != high.scores).then(|| Slope { reading, per_score: rises.collect() })
    };
    readings.iter().enumerate().filter_map(secant).collect()
}
