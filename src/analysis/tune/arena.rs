//! The terrain of real fights. A matchup is played once for each set of values that reach it.

use std::collections::HashMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::goal::{Goal, Room};
use super::part::{Part, Problem};
use super::sample::{ROUGH_FIGHTS, Sample};
use super::terrain::{Depth, Reading, Terrain, Trial};
use crate::analysis::Metric;
use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::{Scenario, ScenarioError};

/// A sharp reading starts with this many fights, and while it is too close to call takes four times as many.
const SHARP_FIGHTS: u64 = 16_384;

/// Past this many samples, they are all forgotten. That costs time, and changes no answer.
const MOST_SAMPLES: usize = 500_000;

/// All that a sample depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    matchup: usize,
    fights: u64,
    /// The bits of each axis that reaches the matchup.
    values: Vec<u64>,
}

pub(super) struct Arena<'a> {
    problem: &'a Problem,
    part: &'a Part,
    runner: &'a Runner,
    most_fights: u64,
    /// Each with the index of its metric.
    goals: Vec<(Goal, usize)>,
    metrics: Vec<Metric>,
    goals_of_axis: Vec<Vec<usize>>,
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
    /// Its axes are the part's dials and its goals the part's checks.
    pub fn new(
        problem: &'a Problem,
        part: &'a Part,
        runner: &'a Runner,
        room: Room,
        most_fights: u64,
    ) -> Self {
        let checks = || part.checks.iter().map(|&check| &problem.checks[check]);
        let mut metrics = Metric::all(&problem.pinned);
        metrics.retain(|metric| checks().any(|check| check.gauge.name == metric.name));
        let goals = checks().map(|check| {
            let metric = metrics.iter().position(|metric| metric.name == check.gauge.name);
            (Goal::new(check.clone(), room), metric.expect("every gauge is a metric"))
        });
        let goals_of_axis = part.dials.iter().map(|&dial| {
            let checks = problem.checks_of_dial[dial].iter();
            checks.filter_map(|check| part.checks.binary_search(check).ok()).collect()
        });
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
            samples,
            effort: 0,
        }
    }

    fn scenario_at(&self, point: &[f64]) -> Result<Scenario, ScenarioError> {
        let dials = self.part.dials.iter().map(|&dial| &self.problem.dials[dial]);
        let values = dials.zip(point).flat_map(|(dial, &at)| dial.values(at));
        self.problem.pinned.with_numbers(values.filter(|(knob, value)| knob.value != *value))
    }

    fn key(&self, matchup: usize, point: &[f64], fights: u64) -> Key {
        let dials = self.problem.dials_of_matchup[matchup].iter();
        let axes = dials.filter_map(|dial| self.part.dials.binary_search(dial).ok());
        Key { matchup, fights, values: axes.map(|axis| point[axis].to_bits()).collect() }
    }

    /// Plays whatever these questions need that has not been played.
    fn play(
        &mut self,
        trials: &[Trial<'_>],
        questions: &[Question],
        fights: u64,
    ) -> Result<(), Interrupted> {
        let mut wanted: IndexMap<Key, usize> = IndexMap::new();
        for &Question { trial, nth } in questions {
            for matchup in self.goals[trials[trial].goals[nth]].0.check.matchups() {
                let key = self.key(matchup, &trials[trial].point, fights);
                if !self.samples.contains_key(&key) {
                    wanted.entry(key).or_insert(trial);
                }
            }
        }
        let wanted = Vec::from_iter(wanted);
        let play_trial = |wanted: &[(Key, usize)]| {
            let scenario = self.scenario_at(&trials[wanted[0].1].point).ok();
            let play_one = |(key, _): &(Key, usize)| {
                let play = |scenario: &Scenario| {
                    let matchup = scenario.compile(&scenario.pairings()[key.matchup]);
                    Sample::play(
                        self.runner,
                        &*matchup,
                        scenario.settings().plan(),
                        fights,
                        &self.metrics,
                    )
                };
                scenario.as_ref().map(play).transpose()
            };
            try_map_in_order(wanted.par_iter().with_max_len(1), play_one)
        };
        let by_trial: Vec<_> = wanted.chunk_by(|a, b| a.1 == b.1).collect();
        let played = try_map_in_order(by_trial.into_par_iter(), play_trial)?;
        for ((key, _), sample) in wanted.into_iter().zip(played.into_iter().flatten()) {
            // Invalid values may be those of another matchup, so this one is not remembered by them.
            if let Some(sample) = sample {
                self.effort += sample.rounds;
                self.samples.insert(key, sample);
            }
        }
        Ok(())
    }

    /// The reading and whether it is too close to call; `None` for invalid values.
    fn answer(&self, goal: usize, point: &[f64], fights: u64) -> Option<(Reading, bool)> {
        let (goal, metric) = &self.goals[goal];
        let figure = |matchup| {
            Some((matchup, &self.samples.get(&self.key(matchup, point, fights))?.figures[*metric]))
        };
        let figures: HashMap<_, _> = goal.check.matchups().map(figure).collect::<Option<_>>()?;
        Some(goal.read(|matchup| figures[&matchup], self.most_fights as f64 / fights as f64))
    }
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
