//! The terrain of real fights. A matchup is played once for each set of values that reach it.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::goal::{Goal, Room};
use super::part::{Part, Problem};
use super::sample::{ROUGH_FIGHTS, Sample};
use super::terrain::{Depth, Reading, Terrain, Trial};
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Scenario, SearchVariable};
use crate::stats::fault::unless_faulty;

/// A sharp reading starts with this many fights, and while it is too close to call takes four times as many.
const SHARP_FIGHTS: u64 = 16_384;

/// Past this many samples, they are all forgotten. That costs time, and changes no answer.
const MOST_SAMPLES: usize = 500_000;

/// All that a sample depends on: its matchup, its fights, and the bits of each axis that reaches it.
type Key = Vec<u64>;

/// A matchup, and the axes that reach it.
type Subject = (usize, Vec<usize>);

pub(super) struct Arena<'a> {
    problem: &'a Problem,
    part: &'a Part,
    runner: &'a Runner,
    most_fights: u64,
    /// Each with the index of its metric.
    goals: Vec<(Goal, usize)>,
    metrics: Vec<Metric>,
    goals_of_axis: Vec<Vec<usize>>,
    /// In the order of its check.
    matchups_of_goal: Vec<Vec<Subject>>,
    samples: HashMap<Key, Sample>,
    effort: u64,
}

/// One goal of one trial that is yet to be read.
struct Question {
    trial: usize,
    /// Among the trial's goals.
    nth: usize,
}

impl<'a> Arena<'a> {
    /// Its axes are the part's variables and its goals the part's checks.
    pub fn new(
        problem: &'a Problem,
        part: &'a Part,
        runner: &'a Runner,
        room: Room,
        most_fights: u64,
    ) -> Self {
        let checks = || part.checks.iter().map(|&check| &problem.checks[check]);
        let mut metrics = problem.metrics.clone();
        metrics.retain(|metric| checks().any(|check| check.metric.name == metric.name));
        let goals = checks().map(|check| {
            let metric = metrics.iter().position(|metric| metric.name == check.metric.name);
            (Goal::new(check.clone(), room), metric.expect("every gauge is a metric"))
        });
        let goals_of_axis = part.variables.iter().map(|&variable| {
            let checks = problem.checks_of_variable[variable].iter();
            checks.filter_map(|check| part.checks.binary_search(check).ok()).collect()
        });
        let with_axes = |matchup: usize| {
            let variables = problem.variables_of_matchup[matchup].iter();
            (
                matchup,
                variables
                    .filter_map(|variable| part.variables.binary_search(variable).ok())
                    .collect(),
            )
        };
        let matchups_of_goal =
            checks().map(|check| check.matchups().map(with_axes).collect()).collect();
        let (goals, goals_of_axis) = (goals.collect(), goals_of_axis.collect());
        let samples = HashMap::new();
        Self {
            problem,
            part,
            runner,
            most_fights,
            goals,
            metrics,
            goals_of_axis,
            matchups_of_goal,
            samples,
            effort: 0,
        }
    }

    /// The scenario with these axes at the point, and the others where the designer left them.
    fn scenario_at(&self, point: &[f64], axes: impl Iterator<Item = usize>) -> Option<Scenario> {
        let values = axes.flat_map(|axis| self.variable(axis).values(point[axis]));
        self.problem
            .pinned
            .with_numbers(values.filter(|(parameter, value)| parameter.value != *value))
            .ok()
    }

    fn variable(&self, axis: usize) -> &SearchVariable {
        &self.problem.variables[self.part.variables[axis]]
    }

    /// Plays whatever these questions need that has not been played.
    fn play(
        &mut self,
        trials: &[Trial<'_>],
        questions: &[Question],
        fights: u64,
    ) -> Result<(), Interrupted> {
        let (mut wanted, mut key) = (IndexMap::new(), Key::new());
        for &Question { trial, nth } in questions {
            for subject in &self.matchups_of_goal[trials[trial].goals[nth]] {
                fill_key(&mut key, subject, &trials[trial].point, fights);
                if !self.samples.contains_key(&key) {
                    wanted.entry(key.clone()).or_insert((trial, subject));
                }
            }
        }
        let (keys, wanted): (Vec<Key>, Vec<_>) = wanted.into_iter().unzip();
        let by_trial: Vec<_> = wanted.chunk_by(|a, b| a.0 == b.0).collect();
        let played = try_map_in_order(by_trial.into_par_iter(), |wanted| {
            let subjects: Vec<_> = wanted.iter().map(|&(_, subject)| subject).collect();
            self.samples_at(&trials[wanted[0].0].point, &subjects, fights)
        })?;
        for (key, sample) in keys.into_iter().zip(played.into_iter().flatten()) {
            // Invalid values may be those of another matchup, so this one is not remembered by them.
            if let Some(sample) = sample {
                self.effort += sample.rounds;
                self.samples.insert(key, sample);
            }
        }
        Ok(())
    }

    /// `None` for a matchup whose values are invalid.
    fn samples_at(
        &self,
        point: &[f64],
        subjects: &[&Subject],
        fights: u64,
    ) -> Result<Vec<Option<Sample>>, Interrupted> {
        // Setting every axis for each probe of one would take time by the square of the roster. But
        // some values are valid only together.
        let axes: BTreeSet<usize> = subjects.iter().flat_map(|(_, axes)| axes).copied().collect();
        let scenario = (self.scenario_at(point, axes.into_iter()))
            .or_else(|| self.scenario_at(point, 0..point.len()));
        try_map_in_order(subjects.par_iter().with_max_len(1), |(matchup, axes)| {
            let Some(scenario) = &scenario else { return Ok(None) };
            let compiled = scenario.compile(&scenario.matchups()[*matchup]);
            let plan = scenario.settings().plan();
            let played = Sample::play(self.runner, &*compiled, plan, fights, &self.metrics);
            let is_as_written = axes.iter().all(|&axis| point[axis] == self.variable(axis).origin);
            if is_as_written { played.map(Some) } else { unless_faulty(played) }
        })
    }

    /// The reading and whether it is too close to call; `None` for invalid values.
    fn answer(&self, index: usize, point: &[f64], fights: u64) -> Option<(Reading, bool)> {
        let ((goal, metric), mut key) = (&self.goals[index], Key::new());
        let figures = self.matchups_of_goal[index].iter().map(|subject| {
            fill_key(&mut key, subject, point, fights);
            Some(&self.samples.get(&key)?.figures[*metric])
        });
        let figures: Vec<_> = figures.collect::<Option<_>>()?;
        Some(goal.read(&figures, self.most_fights as f64 / fights as f64))
    }
}

/// Most keys are only looked up, so they share a buffer.
fn fill_key(key: &mut Key, (matchup, axes): &Subject, point: &[f64], fights: u64) {
    key.clear();
    key.extend([*matchup as u64, fights]);
    key.extend(axes.iter().map(|&axis| point[axis].to_bits()));
}

impl Terrain for Arena<'_> {
    fn read(
        &mut self,
        trials: &[Trial<'_>],
        depth: Depth,
    ) -> Result<Vec<Option<Vec<Reading>>>, Interrupted> {
        if self.samples.len() > MOST_SAMPLES {
            self.samples.clear();
        }
        let mut readings: Vec<Vec<Option<Reading>>> =
            trials.iter().map(|trial| vec![None; trial.goals.len()]).collect();
        let ask =
            |trial: usize| (0..trials[trial].goals.len()).map(move |nth| Question { trial, nth });
        let mut questions: Vec<Question> = (0..trials.len()).flat_map(ask).collect();
        let mut fights = if depth == Depth::Rough { ROUGH_FIGHTS } else { SHARP_FIGHTS };
        while !questions.is_empty() {
            self.play(trials, &questions, fights)?;
            questions.retain(|&Question { trial, nth }| {
                let answer = self.answer(trials[trial].goals[nth], &trials[trial].point, fights);
                let is_close = answer.as_ref().is_some_and(|(_, is_close)| *is_close);
                readings[trial][nth] = answer.map(|(reading, _)| reading);
                is_close && depth == Depth::Sharp && fights < self.most_fights
            });
            fights = (fights * 4).min(self.most_fights);
        }
        Ok(readings.into_iter().map(|readings| readings.into_iter().collect()).collect())
    }

    fn goals_of(&self, axis: usize) -> &[usize] {
        &self.goals_of_axis[axis]
    }

    fn effort(&self) -> u64 {
        self.effort
    }
}
