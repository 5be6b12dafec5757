//! The objective that plays real fights. A matchup is played once for each set of values that affect it.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::goal::{Clearance, Goal};
use super::problem::{Problem, Subproblem, positions_in};
use super::sample::{ROUGH_FIGHTS, SampledMetric};
use super::search::{Accuracy, GoalReading, Interruptible, Objective, Readings, Trial};
use crate::engine::{Runner, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Scenario, SearchVariable};
use crate::stats::fault::unless_faulty;

/// A precise reading starts with this many fights, and takes four times as many while it is too close to call.
const PRECISE_FIGHTS: u64 = 16_384;

/// Axes are broad if they reach this many matchups on average, and this many in all.
const BROAD_REACH: usize = 50;
const BROAD_REACH_IN_ALL: usize = 1000;

/// Broad axes are judged by many matchups at once, so a rough and a precise reading start with fewer fights of each.
const BROAD_FIGHTS: (u64, u64) = (ROUGH_FIGHTS / 2, PRECISE_FIGHTS / 4);

/// The cache is emptied when it passes this size. That costs time, and changes no answer.
const MOST_SAMPLES: usize = 500_000;

/// A sample depends only on its matchup, its number of fights, and the bits of each axis that affects it.
type SampleKey = Vec<u64>;

/// A matchup, and the axes that reach it.
type MatchupAxes = (usize, Vec<usize>);

/// A matchup's metrics, and the number of rounds that were played.
type MatchupSample = (Vec<SampledMetric>, u64);

pub(crate) struct SimulatedObjective<'a> {
    problem: &'a Problem,
    part: &'a Subproblem,
    scenario: Scenario,
    runner: &'a Runner,
    most_fights: u64,
    has_broad_axes: bool,
    /// Each goal comes with the index of its metric.
    goals: Vec<(Goal<'a>, usize)>,
    metrics: Vec<Metric>,
    goals_of_axis: Vec<Vec<usize>>,
    /// A goal's matchups are in the order of its check.
    matchups_of_goal: Vec<Vec<MatchupAxes>>,
    samples: HashMap<SampleKey, Vec<SampledMetric>>,
    rounds_played: u64,
}

/// A goal that is yet to be read: the index of a trial, and the goal's position in that trial.
type PendingGoal = (usize, usize);

impl<'a> SimulatedObjective<'a> {
    /// The axes are the subproblem's variables, and the goals are its checks.
    pub fn new(
        problem: &'a Problem,
        part: &'a Subproblem,
        runner: &'a Runner,
        clearance: Clearance,
    ) -> Self {
        let checks = || part.checks.iter().map(|&check| &problem.checks[check]);
        let mut metrics = IndexMap::new();
        let goals = checks().map(|check| {
            let (metric, _) = metrics.insert_full(&check.metric.name, &*check.metric);
            (Goal::new(check, clearance), metric)
        });
        let goals_of = |&at: &usize| positions_in(&part.checks, &problem.checks_of_variable[at]);
        let with_axes = |matchup: usize| {
            (matchup, positions_in(&part.variables, &problem.variables_of_matchup[matchup]))
        };
        let matchups_of_goal =
            checks().map(|check| check.matchups().map(with_axes).collect()).collect();
        let matchups: BTreeSet<usize> = checks().flat_map(|check| check.matchups()).collect();
        let reach: usize = matchups.into_iter().map(|matchup| with_axes(matchup).1.len()).sum();
        Self {
            has_broad_axes: reach >= BROAD_REACH_IN_ALL.max(BROAD_REACH * part.variables.len()),
            problem,
            part,
            scenario: problem.trial_scenario(part),
            runner,
            most_fights: problem.close_call_fights(part),
            goals: goals.collect(),
            metrics: metrics.into_values().cloned().collect(),
            goals_of_axis: part.variables.iter().map(goals_of).collect(),
            matchups_of_goal,
            samples: HashMap::new(),
            rounds_played: 0,
        }
    }

    /// The samples stay, since they do not depend on it.
    pub fn set_clearance(&mut self, clearance: Clearance) {
        for ((goal, _), &check) in self.goals.iter_mut().zip(&self.part.checks) {
            *goal = Goal::new(&self.problem.checks[check], clearance);
        }
    }

    /// Builds the scenario with these axes at the point, and the others where the designer left them.
    fn scenario_at(&self, point: &[f64], axes: impl Iterator<Item = usize>) -> Option<Scenario> {
        let values = axes.flat_map(|axis| self.variable(axis).values(point[axis]));
        let changed = values.filter(|(parameter, value)| parameter.value != *value);
        self.scenario.with_numbers(changed).ok()
    }

    fn variable(&self, axis: usize) -> &SearchVariable {
        &self.problem.variables[self.part.variables[axis]]
    }

    /// Plays the samples that these goals need and the cache lacks.
    fn play(
        &mut self,
        trials: &[Trial<'_>],
        pending: &[PendingGoal],
        fights: u64,
    ) -> Interruptible<()> {
        let (mut wanted, mut key) = (IndexMap::new(), SampleKey::new());
        for &(trial, nth) in pending {
            let Trial { point, goals } = &trials[trial];
            for subject in &self.matchups_of_goal[goals[nth]] {
                self.fill_key(&mut key, subject, point, fights);
                if !self.samples.contains_key(&key) {
                    wanted.entry(key.clone()).or_insert((trial, subject));
                }
            }
        }
        let (keys, wanted): (Vec<SampleKey>, Vec<_>) = wanted.into_iter().unzip();
        let by_trial: Vec<_> = wanted.chunk_by(|a, b| a.0 == b.0).collect();
        let played = try_map_in_order(by_trial.into_par_iter(), |wanted| {
            let subjects: Vec<_> = wanted.iter().map(|&(_, subject)| subject).collect();
            self.samples_at(&trials[wanted[0].0].point, &subjects, fights)
        })?;
        for (key, sample) in keys.into_iter().zip(played.into_iter().flatten()) {
            // The invalid value may be another matchup's, so the failure is not cached under this key.
            if let Some((figures, rounds)) = sample {
                self.rounds_played += rounds;
                self.samples.insert(key, figures);
            }
        }
        Ok(())
    }

    /// Plays these matchups at one point. A matchup whose values are invalid gives `None`.
    fn samples_at(
        &self,
        point: &[f64],
        subjects: &[&MatchupAxes],
        fights: u64,
    ) -> Interruptible<Vec<Option<MatchupSample>>> {
        // Setting every axis for each probe of one would take quadratic time in the size of the roster.
        // All are set only where some values are not valid without the others.
        let axes: BTreeSet<usize> = subjects.iter().flat_map(|(_, axes)| axes).copied().collect();
        let scenario = (self.scenario_at(point, axes.into_iter()))
            .or_else(|| self.scenario_at(point, 0..point.len()));
        try_map_in_order(subjects.par_iter().with_max_len(1), |(at, axes)| {
            let Some(scenario) = &scenario else { return Ok(None) };
            let matchup = &scenario.matchups()[*at];
            let fights = self.fights_of(*at, fights);
            match SampledMetric::play(self.runner, scenario, matchup, fights, &self.metrics) {
                Err(error) if self.is_as_written(point, axes) => Err(error.in_matchup(*at)),
                played => unless_faulty(played),
            }
        })
    }

    /// Holds a reading's fights to what one matchup may play.
    fn fights_of(&self, matchup: usize, fights: u64) -> u64 {
        fights.min(self.problem.close_call_of_matchup[matchup])
    }

    fn is_as_written(&self, point: &[f64], axes: &[usize]) -> bool {
        let mut values = axes.iter().flat_map(|&axis| self.variable(axis).values(point[axis]));
        values.all(|(parameter, value)| parameter.value == value)
    }

    /// Gives the reading and whether it is too close to call, or `None` for invalid values.
    fn read_goal(&self, index: usize, point: &[f64], fights: u64) -> Option<(GoalReading, bool)> {
        let ((goal, metric), mut key) = (&self.goals[index], SampleKey::new());
        let figures = self.matchups_of_goal[index].iter().map(|subject| {
            self.fill_key(&mut key, subject, point, fights);
            Some(&self.samples.get(&key)?[*metric])
        });
        let figures: Vec<_> = figures.collect::<Option<_>>()?;
        Some(goal.read(&figures, self.most_fights as f64 / fights as f64))
    }

    /// Most keys are only looked up, so they share a buffer.
    fn fill_key(&self, key: &mut SampleKey, (at, axes): &MatchupAxes, point: &[f64], fights: u64) {
        key.clear();
        key.extend([*at as u64, self.fights_of(*at, fights)]);
        key.extend(axes.iter().map(|&axis| point[axis].to_bits()));
    }
}

impl Objective for SimulatedObjective<'_> {
    fn read(&mut self, trials: &[Trial<'_>], accuracy: Accuracy) -> Interruptible<Vec<Readings>> {
        if self.samples.len() > MOST_SAMPLES {
            self.samples.clear();
        }
        let mut readings: Vec<Vec<Option<GoalReading>>> =
            trials.iter().map(|trial| vec![None; trial.goals.len()]).collect();
        let ask = |trial: usize| (0..trials[trial].goals.len()).map(move |nth| (trial, nth));
        let mut pending: Vec<PendingGoal> = (0..trials.len()).flat_map(ask).collect();
        let (rough, precise) =
            if self.has_broad_axes { BROAD_FIGHTS } else { (ROUGH_FIGHTS, PRECISE_FIGHTS) };
        let mut fights =
            if accuracy == Accuracy::Rough { rough } else { precise.min(self.most_fights) };
        if fights > rough {
            let goal_of = |&(trial, nth): &PendingGoal| trials[trial].goals[nth];
            let may_be_far = |it: &PendingGoal| self.goals[goal_of(it)].0.may_prove_far(rough);
            let first = Vec::from_iter(pending.iter().copied().filter(may_be_far));
            self.play(trials, &first, rough)?;
            for it @ (trial, nth) in first {
                let answer = self.read_goal(goal_of(&it), &trials[trial].point, rough);
                readings[trial][nth] = answer.map(|(reading, _)| reading).filter(|it| it.is_far());
            }
            pending.retain(|&(trial, nth)| readings[trial][nth].is_none());
        }
        while !pending.is_empty() {
            self.play(trials, &pending, fights)?;
            pending.retain(|&(trial, nth)| {
                let answer = self.read_goal(trials[trial].goals[nth], &trials[trial].point, fights);
                let is_close = answer.as_ref().is_some_and(|(_, is_close)| *is_close);
                readings[trial][nth] = answer.map(|(reading, _)| reading);
                is_close && accuracy == Accuracy::Precise && fights < self.most_fights
            });
            fights = (fights * 4).min(self.most_fights);
        }
        Ok(readings.into_iter().map(|readings| readings.into_iter().collect()).collect())
    }

    fn goals_of(&self, axis: usize) -> &[usize] {
        &self.goals_of_axis[axis]
    }

    fn has_broad_axes(&self) -> bool {
        self.has_broad_axes
    }

    fn rounds_played(&self) -> u64 {
        self.rounds_played
    }
}
