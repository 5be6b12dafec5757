//! Downhill from one point: measure the slopes, solve the model, step, and trust it less if that went badly.

use super::axis::Side;
use super::model::{Model, PENALTY_WEIGHT, Slope};
use super::search::{Candidate, Search};
use super::terrain::{Depth, Point, Reading, Trial};
use crate::engine::Interrupted;
use crate::scenario::Roundness;

const MOST_STEPS: usize = 30;
const LEAST_RADIUS: f64 = 0.002;
const LEAST_THRIFT: f64 = 0.02;

/// A step that gains less than this share of the merit is the last at its thrift.
const WORTHWHILE: f64 = 0.02;

/// Slopes are measured over a stretch within these lengths: wide enough to step over noise and small stairs.
const SHORTEST_PROBE: f64 = 0.04;
const LONGEST_PROBE: f64 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Descent {
    pub radius: f64,
    pub grain: Roundness,
    pub depth: Depth,
}

impl Search<'_> {
    /// The best point of the descent's grain that it came across; `None` if none was valid.
    pub fn descend(
        &mut self,
        start: Point,
        Descent { mut radius, grain, depth }: Descent,
    ) -> Result<Option<Candidate>, Interrupted> {
        let is_round = self.axes.iter().zip(&start).all(|(axis, &at)| axis.snap(at, grain) == at);
        let Some(mut here) = self.visit(start, depth)? else { return Ok(None) };
        let mut best = is_round.then(|| here.clone());
        let mut slopes = self.slopes(&here.point, radius)?;
        let (mut thrift, mut is_gentle) = (1.0, false);
        for _ in 0..MOST_STEPS {
            let axes = self.axes;
            let propose = |from: &Candidate| {
                let (point, readings) = (&from.point[..], &from.readings[..]);
                Model { axes, slopes: &slopes, point, readings, radius, thrift, grain, is_gentle }
                    .best_point()
            };
            let merit = |at: &Candidate| PENALTY_WEIGHT * at.penalty + thrift * at.change;
            let must_move = best.is_none();
            let is_progress = |next: &Candidate| {
                must_move || merit(next) < merit(&here) || next.is_met && !here.is_met
            };

            let proposal = propose(&here);
            let saves_change = self.change(&proposal) < here.change * (1.0 - WORTHWHILE);
            if here.is_met && !must_move && !saves_change {
                break;
            }
            let length = self.farthest_move(&here.point, &proposal);
            let mut next = self.visit(proposal, depth)?;
            Candidate::keep_better(&mut best, next.as_ref());
            // A step along a curved limit misses by a little, which the same slopes can mend.
            if let Some(missed) = next.as_ref().filter(|next| length > 0.0 && !is_progress(next)) {
                next = self.visit(propose(missed), depth)?;
                Candidate::keep_better(&mut best, next.as_ref());
            }

            let is_stuck = match next.filter(is_progress) {
                Some(next) => {
                    let gained = merit(&next) < merit(&here) * (1.0 - WORTHWHILE);
                    if length > 0.9 * radius {
                        radius *= 1.5;
                    }
                    let is_stuck = !gained && !must_move && next.is_met == here.is_met;
                    here = next;
                    // After a short step the slopes are as good as new.
                    if length > SHORTEST_PROBE {
                        slopes = self.slopes(&here.point, radius.min(length))?;
                    }
                    is_stuck
                }
                // No radius makes a leap shorter, so the other values get a turn without any.
                None if length > 0.0 && !is_gentle => {
                    (radius, is_gentle) = (radius.min(length) / 2.0, true);
                    false
                }
                None if length == 0.0 || radius < LEAST_RADIUS.max(length / 8.0) => true,
                None => {
                    radius = radius.min(length) / 3.0;
                    slopes = self.slopes(&here.point, radius)?;
                    false
                }
            };
            if is_stuck {
                if here.is_met || thrift < LEAST_THRIFT {
                    break;
                }
                thrift /= 10.0;
                (radius, is_gentle) = (radius.max(SHORTEST_PROBE), false);
            }
        }
        Ok(best)
    }

    fn farthest_move(&self, from: &[f64], to: &[f64]) -> f64 {
        let moves = self.axes.iter().zip(from).zip(to);
        moves.map(|((axis, &from), &to)| axis.distance(from, to)).fold(0.0, f64::max)
    }

    /// The slope of each axis from a probe on each side. One that shows nothing may be on a stair
    /// or under a cap, so its probes go further out until they reach its bounds.
    fn slopes(&mut self, point: &[f64], radius: f64) -> Result<Vec<Vec<Slope>>, Interrupted> {
        let mut slopes = vec![Vec::new(); self.axes.len()];
        let Some(centre) = self.visit(point.into(), Depth::Rough)? else { return Ok(slopes) };
        // A few lengths only, so that a probe is often one that was played before.
        let mut length = SHORTEST_PROBE;
        while length * 2.0 <= radius.min(LONGEST_PROBE) {
            length *= 2.0;
        }
        let mut open: Vec<usize> = (0..self.axes.len()).collect();
        while !open.is_empty() {
            let probes = |index: usize| {
                Side::BOTH.map(|side| {
                    self.axes[index].stride(point[index], side, length, Roundness::Finest)
                })
            };
            let values: Vec<[f64; 2]> = open.iter().map(|&index| probes(index)).collect();
            let moves: Vec<(usize, f64)> = open
                .iter()
                .zip(&values)
                .flat_map(|(&index, pair)| pair.map(|value| (index, value)))
                .collect();
            let trials: Vec<Trial<'_>> = moves
                .iter()
                .map(|&(index, value)| Trial {
                    point: moved(point, index, value),
                    goals: &self.reach[index].goals,
                })
                .collect();
            let readings = self.terrain.read(&trials, Depth::Rough)?;
            let mut still_flat = Vec::new();
            for ((&index, values), sides) in open.iter().zip(values).zip(readings.chunks(2)) {
                slopes[index] = self.secants(index, &centre, values, sides);
                let axis = &self.axes[index];
                if slopes[index].is_empty() && values != Side::BOTH.map(|side| axis.bound(side)) {
                    still_flat.push(index);
                }
            }
            open = still_flat;
            length *= 3.0;
        }
        Ok(slopes)
    }

    /// Where a probe is invalid, or on the other side of being defined, the centre stands in for it.
    fn secants(
        &self,
        index: usize,
        centre: &Candidate,
        values: [f64; 2],
        sides: &[Option<Vec<Reading>>],
    ) -> Vec<Slope> {
        let axis = &self.axes[index];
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
        self.reach[index].readings.iter().enumerate().filter_map(secant).collect()
    }
}

/// The point with one value replaced.
pub(super) fn moved(point: &[f64], axis: usize, value: f64) -> Point {
    let mut point = point.to_vec();
    point[axis] = value;
    point
}
