//! Reading the objective at points, and ranking the candidates that come of it.

use super::axis::SearchAxis;
use super::objective::{Accuracy, GoalReading, Interruptible, Objective, SearchPoint, Trial};

/// Beyond this many axes every descent is costly, and a scan or a random start of them all hardly ever gains.
pub(super) const MANY_AXES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub point: SearchPoint,
    pub readings: Vec<GoalReading>,
    pub is_met: bool,
    pub penalty: f64,
    pub change: f64,
}

impl Candidate {
    pub fn holds(&self) -> bool {
        self.readings.iter().all(|reading| reading.holds)
    }

    /// Meeting the goals comes first, then holding them without a margin. Among those that meet them the
    /// least change wins, and among the others it weighs against the penalty.
    pub fn beats(&self, other: &Self) -> bool {
        let rank = |of: &Self| {
            let change_cost = if of.holds() { 0.5 } else { 0.01 };
            let figure = if of.is_met { of.change } else { of.penalty + change_cost * of.change };
            (!of.is_met, !of.holds(), figure)
        };
        rank(self) < rank(other)
    }

    pub fn keep_better(best: &mut Option<Self>, rival: Option<&Self>) {
        if rival.is_some_and(|rival| best.as_ref().is_none_or(|best| rival.beats(best))) {
            *best = rival.cloned();
        }
    }
}

/// The goals of a search that one axis can move.
pub(crate) struct AffectedGoals {
    pub goals: Vec<usize>,
    /// These are the goals' positions among a candidate's readings.
    pub readings: Vec<usize>,
}

impl AffectedGoals {
    /// Keeps the goals whose position among the readings passes a test.
    pub(super) fn only(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let all = self.goals.iter().copied().zip(self.readings.iter().copied());
        let (goals, readings) = all.filter(|&(_, reading)| keeps(reading)).unzip();
        Self { goals, readings }
    }
}

/// An objective, narrowed to some of its goals.
pub(crate) struct Evaluator<'a> {
    pub objective: &'a mut dyn Objective,
    pub axes: &'a [SearchAxis],
    pub affected: Vec<AffectedGoals>,
    pub(super) best: Option<Candidate>,
    /// They are in rising order.
    goals: &'a [usize],
}

impl<'a> Evaluator<'a> {
    pub fn new(
        objective: &'a mut dyn Objective,
        axes: &'a [SearchAxis],
        goals: &'a [usize],
    ) -> Self {
        let affected = |axis| {
            let among = |&goal: &usize| Some((goal, goals.binary_search(&goal).ok()?));
            let (goals, readings) = objective.goals_of(axis).iter().filter_map(among).unzip();
            AffectedGoals { goals, readings }
        };
        let affected = (0..axes.len()).map(affected).collect();
        Self { objective, axes, affected, best: None, goals }
    }

    pub fn has_many_axes(&self) -> bool {
        self.axes.len() > MANY_AXES
    }

    pub fn change(&self, point: &[f64]) -> f64 {
        self.axes.iter().zip(point).map(|(axis, &value)| axis.change(value)).sum()
    }

    pub fn evaluate(
        &mut self,
        point: SearchPoint,
        accuracy: Accuracy,
    ) -> Interruptible<Option<Candidate>> {
        Ok(self.evaluate_all(vec![point], accuracy)?.pop())
    }

    /// Evaluates a candidate, which was read at this accuracy, with one value replaced. Only the goals
    /// that the axis affects are read again.
    pub fn evaluate_moved(
        &mut self,
        from: &Candidate,
        axis: usize,
        value: f64,
        accuracy: Accuracy,
    ) -> Interruptible<Option<Candidate>> {
        let affected = &self.affected[axis];
        let trials = [Trial { point: moved(&from.point, axis, value), goals: &affected.goals }];
        let Some(fresh) = self.objective.read(&trials, accuracy)?.pop().flatten() else {
            return Ok(None);
        };
        let ([trial], mut readings) = (trials, from.readings.clone());
        affected.readings.iter().zip(fresh).for_each(|(&at, reading)| readings[at] = reading);
        Ok(Some(self.candidate(trial.point, readings)))
    }

    /// Evaluates the points, and leaves out those that are not valid.
    pub fn evaluate_all(
        &mut self,
        points: Vec<SearchPoint>,
        accuracy: Accuracy,
    ) -> Interruptible<Vec<Candidate>> {
        let trials: Vec<_> =
            points.into_iter().map(|point| Trial { point, goals: self.goals }).collect();
        let readings = self.objective.read(&trials, accuracy)?;
        let read = trials.into_iter().zip(readings);
        Ok(read.filter_map(|(trial, read)| Some(self.candidate(trial.point, read?))).collect())
    }

    fn candidate(&mut self, point: SearchPoint, readings: Vec<GoalReading>) -> Candidate {
        let candidate = Candidate {
            is_met: readings.iter().all(GoalReading::is_met),
            penalty: readings.iter().map(GoalReading::penalty).sum(),
            change: self.change(&point),
            point,
            readings,
        };
        Candidate::keep_better(&mut self.best, Some(&candidate));
        candidate
    }
}

pub(super) fn moved(point: &[f64], axis: usize, value: f64) -> SearchPoint {
    let mut point = point.to_vec();
    point[axis] = value;
    point
}
