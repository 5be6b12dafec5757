//! The search as a whole: descend from the designer's values, restart elsewhere, then round and trim.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::axis::SearchAxis;
use super::descent::Descent;
use super::evaluator::{Candidate, Evaluator, MANY_AXES, moved};
use super::objective::{Accuracy, Interruptible, SearchPoint};
use super::trim::trim;
use crate::scenario::Roundness;

const EXPLORE: Descent = Descent {
    radius: 0.3,
    change_cost: 1.0,
    roundness: Roundness::Finest,
    accuracy: Accuracy::Rough,
};
const RESTART: Descent = Descent { radius: 0.15, ..EXPLORE };
const REFINE: Descent = Descent { radius: 0.1, ..EXPLORE };
/// Where goals cannot be met, this only rounds the closest point and corrects it for the luck of the rough sample.
const SETTLE: Descent = Descent {
    radius: 0.03,
    change_cost: 0.1,
    roundness: Roundness::ThreeDigits,
    accuracy: Accuracy::Precise,
};

/// No restart is tried after this many rounds of combat, which take several seconds.
const BUDGET: u64 = 600_000_000;
/// Once the targets hold, the search for a wider margin gets the budget divided by this.
const DIVISOR_FOR_MARGIN: u64 = 6;
const MOST_RESTARTS: usize = 12;

/// A search of many axes gets half of these two, since each of its descents is costly.
const MOST_FRUITLESS_RESTARTS: usize = 4;
const STARTS_PER_SCAN: usize = 2;

const SCAN_POINTS: usize = 24;

/// Up to this many axes, it is cheap to look for a nearer answer than the first.
const FEW_AXES: usize = 4;

pub(crate) struct Solver<'a> {
    evaluator: Evaluator<'a>,
    axes: &'a [SearchAxis],
    rng: Xoshiro256PlusPlus,
}

impl<'a> Solver<'a> {
    pub fn new(evaluator: Evaluator<'a>, seed: u64) -> Self {
        Self { axes: evaluator.axes, evaluator, rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// Finds the round values that meet the goals with the least change, or else come closest. It gives `None` if
    /// no valid point was found. Unless it `is_last`, a search of many axes that fails leaves precision to the next.
    pub fn solve(&mut self, is_last: bool) -> Interruptible<Option<Candidate>> {
        let start = self.start();
        let budget = BUDGET.saturating_sub(self.evaluator.objective.rounds_played());
        let mut best = self.evaluator.evaluate(start.clone(), Accuracy::Precise)?;
        if best.as_ref().is_some_and(|start| start.is_met) {
            return Ok(best);
        }
        let Some(mut rough) = self.explore(start.clone(), budget)? else { return Ok(best) };
        if rough.is_met && self.axes.len() <= FEW_AXES {
            rough = self.nearest_answer(&start, rough)?;
        }
        let has_many_axes = self.evaluator.has_many_axes();
        if has_many_axes && !is_last && !rough.holds() {
            let values = self.axes.iter().zip(&rough.point);
            let round = values.map(|(axis, &at)| axis.snap(at, Roundness::ThreeDigits)).collect();
            let round = self.evaluator.evaluate(round, Accuracy::Rough)?;
            if round.as_ref().is_some_and(|round| !round.holds()) {
                return Ok(round);
            }
        }
        if has_many_axes && is_last && !rough.is_met {
            let found = SETTLE.run(&mut self.evaluator, rough.point)?;
            Candidate::keep_better(&mut best, found.as_ref());
            return best.map(|best| trim(&mut self.evaluator, best, SETTLE.roundness)).transpose();
        }
        // A growth rate in steps of 0.05 would move the sixth level by a fifth.
        let too_round = usize::from(self.evaluator.objective.has_broad_axes());
        for roundness in Roundness::ANSWERS.into_iter().skip(too_round) {
            let descent = Descent { roundness, accuracy: Accuracy::Precise, ..REFINE };
            let found = descent.run(&mut self.evaluator, rough.point.clone())?;
            Candidate::keep_better(&mut best, found.as_ref());
            let Some(best) = &best else { continue };
            // More digits are worth it only if they make the change smaller or come closer.
            let is_wasteful =
                roundness == Roundness::Fives && best.change > 1.3 * rough.change + 0.03;
            let is_as_close = !rough.is_met && best.penalty < 1.1 * rough.penalty + 0.1;
            // Many values make up for each other's rounding.
            let has_enough =
                has_many_axes && !rough.is_met || best.holds() && self.axes.len() > FEW_AXES;
            let is_fine_enough = roundness > Roundness::Fives && has_enough;
            let is_done = if best.is_met { !is_wasteful } else { is_as_close || is_fine_enough };
            if is_done || roundness == Roundness::Finest {
                return trim(&mut self.evaluator, best.clone(), roundness).map(Some);
            }
        }
        Ok(best)
    }

    /// Gives the best point that was read, at any accuracy and whether or not it is round.
    pub fn best_so_far(self) -> Option<Candidate> {
        self.evaluator.best
    }

    /// Descends from `start`, and restarts elsewhere for as long as that fails.
    pub fn explore(&mut self, start: SearchPoint, budget: u64) -> Interruptible<Option<Candidate>> {
        let started = self.evaluator.objective.rounds_played();
        let spent = |solver: &Self| solver.evaluator.objective.rounds_played() - started;
        let is_done = |best: &Option<Candidate>, spent: u64| match best {
            Some(best) if best.holds() => best.is_met || spent > budget / DIVISOR_FOR_MARGIN,
            _ => spent > budget,
        };
        let mut best = EXPLORE.run(&mut self.evaluator, start)?;
        let divisor = if self.evaluator.has_many_axes() { 2 } else { 1 };
        let mut fruitless = 0;
        for restart in 0..MOST_RESTARTS {
            if fruitless == MOST_FRUITLESS_RESTARTS / divisor || is_done(&best, spent(self)) {
                break;
            }
            let before = best.as_ref().map_or(f64::INFINITY, |best| best.penalty);
            let starts = match &best {
                Some(best) => match self.axes_of_misses(best) {
                    free if free.len() > MANY_AXES => break,
                    free if restart % 2 == 0 => self.minima(&best.point, &free)?,
                    free => self.random_starts(&best.point, &free)?,
                },
                None => self.random_starts(&self.start(), &Vec::from_iter(0..self.axes.len()))?,
            };
            for start in starts.into_iter().take(STARTS_PER_SCAN / divisor) {
                if !is_done(&best, spent(self)) {
                    let found = RESTART.run(&mut self.evaluator, start.point)?;
                    Candidate::keep_better(&mut best, found.as_ref());
                }
            }
            let gained = best.as_ref().is_some_and(|best| best.penalty < 0.9 * before);
            fruitless = if gained { 0 } else { fruitless + 1 };
        }
        Ok(best)
    }

    /// Looks for a nearer answer than the descent's, which may lie behind a rise.
    fn nearest_answer(&mut self, start: &[f64], mut best: Candidate) -> Interruptible<Candidate> {
        let mut minima = self.minima(start, &Vec::from_iter(0..self.axes.len()))?;
        minima.sort_by(|a, b| a.change.total_cmp(&b.change));
        for minimum in minima.into_iter().take(2 * FEW_AXES) {
            if minimum.change < 1.2 * best.change
                && let Some(found) = REFINE.run(&mut self.evaluator, minimum.point)?
                && found.beats(&best)
            {
                best = found;
            }
        }
        Ok(best)
    }

    fn start(&self) -> SearchPoint {
        self.axes.iter().map(SearchAxis::start).collect()
    }

    fn axes_of_misses(&self, candidate: &Candidate) -> Vec<usize> {
        let is_missed = |&reading: &usize| !candidate.readings[reading].is_met();
        let affects_miss =
            |&axis: &usize| self.evaluator.affected[axis].readings.iter().any(is_missed);
        (0..self.axes.len()).filter(affects_miss).collect()
    }

    /// Scans each of these axes from bound to bound, and gives the other local minima on the way, best first.
    fn minima(&mut self, from: &[f64], axes: &[usize]) -> Interruptible<Vec<Candidate>> {
        let mut minima = Vec::new();
        for &index in axes {
            let (axis, shift) = (&self.axes[index], self.rng.random::<f64>());
            let inner =
                (0..SCAN_POINTS).map(|nth| axis.across((nth as f64 + shift) / SCAN_POINTS as f64));
            let mut values: Vec<f64> =
                inner.chain([axis.domain.min, axis.domain.max, from[index]]).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            let points = values.iter().map(|&value| moved(from, index, value)).collect();
            let line = self.evaluator.evaluate_all(points, Accuracy::Rough)?;
            for (nth, here) in line.iter().enumerate() {
                let mut neighbours = line[nth.saturating_sub(1)..].iter().take(2 + nth.min(1));
                if here.point != from && !neighbours.any(|neighbour| neighbour.beats(here)) {
                    minima.push(here.clone());
                }
            }
        }
        minima.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        Ok(minima)
    }

    /// Draws random values for these axes, and gives the points best first.
    fn random_starts(&mut self, from: &[f64], free: &[usize]) -> Interruptible<Vec<Candidate>> {
        let mut points = vec![from.to_vec(); SCAN_POINTS];
        for point in &mut points {
            free.iter().for_each(|&axis| point[axis] = self.axes[axis].across(self.rng.random()));
        }
        let mut found = self.evaluator.evaluate_all(points, Accuracy::Rough)?;
        found.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        Ok(found)
    }
}
