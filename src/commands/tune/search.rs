//! The search as a whole: descend from the designer's values, look further afield, then round and trim.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::axis::{Axis, Side};
use super::descent::{Descent, moved};
use super::terrain::{Depth, Point, Reading, Terrain, Trial};
use crate::engine::Interrupted;
use crate::scenario::Roundness;

const EXPLORE: Descent = Descent { radius: 0.3, grain: Roundness::Finest, depth: Depth::Rough };

/// The rounds of combat after which no new start is tried: several seconds' worth.
const PATIENCE: u64 = 600_000_000;
/// Once the targets hold, more room is worth only this part of that.
const SHARE_FOR_ROOM: u64 = 6;
const MOST_RESTARTS: usize = 12;
const MOST_FRUITLESS_RESTARTS: usize = 4;

const SCAN_POINTS: usize = 24;
const STARTS_PER_SCAN: usize = 2;

/// Up to this many axes, it is cheap to look for a nearer answer than the first.
const FEW_AXES: usize = 4;

/// A point with its readings.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub point: Point,
    pub readings: Vec<Reading>,
    pub is_met: bool,
    pub penalty: f64,
    pub change: f64,
}

impl Candidate {
    pub fn holds(&self) -> bool {
        self.readings.iter().all(|reading| reading.holds)
    }

    /// Meeting the goals comes first, then holding them barely. Among those that meet them the
    /// least change wins, and among the others it weighs against the penalty.
    fn beats(&self, other: &Self) -> bool {
        let rank = |of: &Self| {
            let thrift = if of.holds() { 0.5 } else { 0.01 };
            let figure = if of.is_met { of.change } else { of.penalty + thrift * of.change };
            (!of.is_met, !of.holds(), figure)
        };
        rank(self) < rank(other)
    }

    pub fn keep_better(best: &mut Option<Self>, rival: Option<&Self>) {
        if let Some(rival) =
            rival.filter(|rival| best.as_ref().is_none_or(|best| rival.beats(best)))
        {
            *best = Some(rival.clone());
        }
    }
}

/// The goals of a search that one axis can move.
pub(super) struct Reach {
    pub goals: Vec<usize>,
    /// Where each stands among a candidate's readings.
    pub readings: Vec<usize>,
}

pub(super) struct Search<'a> {
    pub terrain: &'a mut dyn Terrain,
    pub axes: &'a [Axis],
    pub reach: Vec<Reach>,
    /// In rising order.
    goals: &'a [usize],
    luck: Xoshiro256PlusPlus,
}

impl<'a> Search<'a> {
    pub fn new(
        terrain: &'a mut dyn Terrain,
        axes: &'a [Axis],
        goals: &'a [usize],
        seed: u64,
    ) -> Self {
        let reach = |axis| {
            let among = |&goal: &usize| Some((goal, goals.binary_search(&goal).ok()?));
            let (goals, readings) = terrain.goals_of(axis).iter().filter_map(among).unzip();
            Reach { goals, readings }
        };
        let reach = (0..axes.len()).map(reach).collect();
        Self { terrain, axes, reach, goals, luck: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// The round values that meet the goals with the least change, or else come closest. `None` if
    /// no valid point was found.
    pub fn solve(&mut self) -> Result<Option<Candidate>, Interrupted> {
        let home: Point = self.axes.iter().map(Axis::home).collect();
        let mut best = self.visit(home.clone(), Depth::Sharp)?;
        if best.as_ref().is_some_and(|home| home.is_met) {
            return Ok(best);
        }
        let Some(mut rough) = self.explore(home.clone(), PATIENCE)? else { return Ok(best) };
        if rough.is_met && self.axes.len() <= FEW_AXES {
            rough = self.nearest_rival(&home, rough)?;
        }
        for grain in Roundness::ANSWERS {
            let descent = Descent { radius: 0.1, grain, depth: Depth::Sharp };
            let found = self.descend(rough.point.clone(), descent)?;
            Candidate::keep_better(&mut best, found.as_ref());
            let Some(best) = &best else { continue };
            // More digits must earn their place, by a smaller change or by coming closer.
            let is_wasteful = grain == Roundness::Fives && best.change > 1.3 * rough.change + 0.03;
            let is_as_close = !rough.is_met && best.penalty < 1.1 * rough.penalty + 0.1;
            // Many values make up for each other's rounding.
            let is_fine_enough =
                grain > Roundness::Fives && best.holds() && self.axes.len() > FEW_AXES;
            let is_last = if best.is_met { !is_wasteful } else { is_as_close || is_fine_enough };
            if is_last || grain == Roundness::Finest {
                return self.trim(best.clone(), grain).map(Some);
            }
        }
        Ok(best)
    }

    /// A descent from `start`, and as long as that fails, others from elsewhere.
    pub fn explore(
        &mut self,
        start: Point,
        patience: u64,
    ) -> Result<Option<Candidate>, Interrupted> {
        let started = self.terrain.effort();
        let is_done = |best: &Option<Candidate>, effort: u64| match best {
            Some(best) if best.holds() => {
                best.is_met || effort - started > patience / SHARE_FOR_ROOM
            }
            _ => effort - started > patience,
        };
        let mut best = self.descend(start, EXPLORE)?;
        let mut fruitless = 0;
        for restart in 0..MOST_RESTARTS {
            if fruitless == MOST_FRUITLESS_RESTARTS || is_done(&best, self.terrain.effort()) {
                break;
            }
            let before = best.as_ref().map_or(f64::INFINITY, |best| best.penalty);
            let starts = match &best {
                Some(best) if restart % 2 == 0 => {
                    let culprits = self.axes_of_misses(best);
                    self.dips(&best.point, &culprits)?.into_iter().map(|dip| dip.point).collect()
                }
                _ => self.random_starts(best.as_ref())?,
            };
            for start in starts.into_iter().take(STARTS_PER_SCAN) {
                if !is_done(&best, self.terrain.effort()) {
                    let found = self.descend(start, Descent { radius: 0.15, ..EXPLORE })?;
                    Candidate::keep_better(&mut best, found.as_ref());
                }
            }
            let gained = best.as_ref().is_some_and(|best| best.penalty < 0.9 * before);
            fruitless = if gained { 0 } else { fruitless + 1 };
        }
        Ok(best)
    }

    /// Downhill need not be the short way: there may be a nearer answer behind a rise.
    fn nearest_rival(
        &mut self,
        home: &[f64],
        mut best: Candidate,
    ) -> Result<Candidate, Interrupted> {
        let mut dips = self.dips(home, &Vec::from_iter(0..self.axes.len()))?;
        dips.sort_by(|a, b| a.change.total_cmp(&b.change));
        for dip in dips.into_iter().take(2 * FEW_AXES) {
            if dip.change < 1.2 * best.change
                && let Some(found) = self.descend(dip.point, Descent { radius: 0.1, ..EXPLORE })?
                && found.beats(&best)
            {
                best = found;
            }
        }
        Ok(best)
    }

    fn axes_of_misses(&self, candidate: &Candidate) -> Vec<usize> {
        let reaches_miss = |&axis: &usize| {
            self.reach[axis].readings.iter().any(|&reading| !candidate.readings[reading].is_met())
        };
        (0..self.axes.len()).filter(reaches_miss).collect()
    }

    /// Walks each of these axes from bound to bound, and gives the other low points on the way, best first.
    fn dips(&mut self, from: &[f64], axes: &[usize]) -> Result<Vec<Candidate>, Interrupted> {
        let mut dips = Vec::new();
        for &index in axes {
            let (axis, shift) = (&self.axes[index], self.luck.random::<f64>());
            let inner =
                (0..SCAN_POINTS).map(|nth| axis.across((nth as f64 + shift) / SCAN_POINTS as f64));
            let mut values: Vec<f64> =
                inner.chain([axis.domain.min, axis.domain.max, from[index]]).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            let points = values.iter().map(|&value| moved(from, index, value)).collect();
            let line: Vec<Candidate> =
                self.visit_all(points, Depth::Rough)?.into_iter().flatten().collect();
            for (nth, here) in line.iter().enumerate() {
                let mut neighbours = line[nth.saturating_sub(1)..].iter().take(2 + nth.min(1));
                if here.point != from && !neighbours.any(|neighbour| neighbour.beats(here)) {
                    dips.push(here.clone());
                }
            }
        }
        dips.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        Ok(dips)
    }

    /// Random values for the axes that bear on a miss, best first.
    fn random_starts(&mut self, best: Option<&Candidate>) -> Result<Vec<Point>, Interrupted> {
        let free =
            best.map_or_else(|| (0..self.axes.len()).collect(), |best| self.axes_of_misses(best));
        let from = best
            .map_or_else(|| self.axes.iter().map(Axis::home).collect(), |best| best.point.clone());
        let mut points = vec![from; SCAN_POINTS];
        for point in &mut points {
            free.iter().for_each(|&axis| point[axis] = self.axes[axis].across(self.luck.random()));
        }
        let mut found: Vec<Candidate> =
            self.visit_all(points, Depth::Rough)?.into_iter().flatten().collect();
        found.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        Ok(found.into_iter().map(|found| found.point).collect())
    }

    /// Takes back each change that the goals can do without, and makes the rest smaller and rounder.
    fn trim(&mut self, mut best: Candidate, grain: Roundness) -> Result<Candidate, Interrupted> {
        let axes = self.axes;
        let mut order: Vec<usize> = (0..axes.len()).collect();
        order.sort_by(|&a, &b| {
            axes[a].change(best.point[a]).total_cmp(&axes[b].change(best.point[b]))
        });
        for &index in &order {
            self.take_if_good(&mut best, index, axes[index].home())?;
        }
        for &index in &order {
            let axis = &axes[index];
            let homeward = Side::towards(best.point[index], axis.home());
            for _ in 0..4 {
                let nearer = axis.next(best.point[index], homeward, grain);
                if best.point[index] == axis.home()
                    || !self.take_if_good(&mut best, index, nearer)?
                {
                    break;
                }
            }
            let value = best.point[index];
            let allowed = axis.change(value) * 1.15;
            'rounder: for rounder in
                Roundness::ALL.into_iter().take_while(|&rounder| rounder != grain)
            {
                if axis.snap(value, rounder) == value {
                    break;
                }
                for side in [homeward, homeward.other()] {
                    let round = axis.next(value, side, rounder);
                    if axis.change(round) <= allowed
                        && self.take_if_good(&mut best, index, round)?
                    {
                        break 'rounder;
                    }
                }
            }
        }
        Ok(best)
    }

    fn take_if_good(
        &mut self,
        best: &mut Candidate,
        axis: usize,
        value: f64,
    ) -> Result<bool, Interrupted> {
        let found = self.visit_beside(best, axis, value, Depth::Sharp)?;
        let found = found.filter(|found| found.is_met || found.beats(best));
        Ok(found.map(|found| *best = found).is_some())
    }

    pub fn change(&self, point: &[f64]) -> f64 {
        self.axes.iter().zip(point).map(|(axis, &value)| axis.change(value)).sum()
    }

    pub fn visit(&mut self, point: Point, depth: Depth) -> Result<Option<Candidate>, Interrupted> {
        Ok(self.visit_all(vec![point], depth)?.pop().flatten())
    }

    /// The same with one value replaced in a candidate that was read at this depth. Only the goals
    /// that the axis reaches are read again.
    pub fn visit_beside(
        &mut self,
        from: &Candidate,
        axis: usize,
        value: f64,
        depth: Depth,
    ) -> Result<Option<Candidate>, Interrupted> {
        let reach = &self.reach[axis];
        let trials = [Trial { point: moved(&from.point, axis, value), goals: &reach.goals }];
        let Some(fresh) = self.terrain.read(&trials, depth)?.pop().flatten() else {
            return Ok(None);
        };
        let ([trial], mut readings) = (trials, from.readings.clone());
        reach.readings.iter().zip(fresh).for_each(|(&at, reading)| readings[at] = reading);
        Ok(Some(self.candidate(trial.point, readings)))
    }

    fn visit_all(
        &mut self,
        points: Vec<Point>,
        depth: Depth,
    ) -> Result<Vec<Option<Candidate>>, Interrupted> {
        let trials: Vec<_> =
            points.into_iter().map(|point| Trial { point, goals: self.goals }).collect();
        let readings = self.terrain.read(&trials, depth)?;
        let candidate = |(trial, readings): (Trial<'_>, Option<Vec<Reading>>)| {
            Some(self.candidate(trial.point, readings?))
        };
        Ok(trials.into_iter().zip(readings).map(candidate).collect())
    }

    fn candidate(&self, point: Point, readings: Vec<Reading>) -> Candidate {
        Candidate {
            is_met: readings.iter().all(Reading::is_met),
            penalty: readings.iter().map(Reading::penalty).sum(),
            change: self.change(&point),
            point,
            readings,
        }
    }
}
