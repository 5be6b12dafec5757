//! An attempt's stages and rules, in the units in which they are played.

use crate::engine::OUTCOMES;
use crate::engine::contract::{Attempt, InARow, OwnRest, Stage, Timing, milliseconds};

pub(super) struct Course {
    /// Each stage's line-ups, each with the first of a roll's 2^32 outcomes that lies past its own.
    pub stages: Vec<Vec<(usize, u64)>>,
    pub has_choice: bool,
    /// How often the stages are begun, unless the time is up first.
    pub times: i32,
    /// These three times are in milliseconds. Without `death`, a death ends the attempt.
    pub time_limit: Option<i32>,
    pub pause: i32,
    pub death: Option<i32>,
    /// It is 0 in a game without a clock.
    pub round_seconds: f64,
    round_nanoseconds: u64,
    pub heal: f64,
    pub rest_below: f64,
    pub rest_per_second: Option<f64>,
    pub longest_rest_seconds: f64,
    pub most_fights: u64,
}

impl Course {
    pub fn new(attempt: &Attempt<'_>, timing: &Timing) -> Self {
        let (rules, between) = (attempt.rules, attempt.rules.between);
        let (times, time_limit) = match rules.in_a_row {
            None => (1, None),
            Some(InARow::Times(times)) => (times.cast_signed(), None),
            Some(InARow::Minutes(minutes)) => (i32::MAX, Some(milliseconds(minutes * 60.0))),
        };
        let longest_rest_seconds = match (between.rest_per_second, &timing.own_rest) {
            _ if between.rest_below == 0.0 => 0.0,
            (Some(rate), _) => 1.0 / rate,
            (None, &OwnRest::AtMost(seconds)) => seconds,
            (None, _) => unreachable!("a rest that never ends is refused"),
        };
        let stages = Vec::from_iter(attempt.stages.iter().map(choices));
        Self {
            has_choice: stages.iter().any(|choices| choices.len() > 1),
            stages,
            times,
            time_limit,
            pause: milliseconds(between.seconds),
            death: rules.on_death.map(milliseconds),
            round_seconds: timing.round_seconds.unwrap_or(0.0),
            round_nanoseconds: libm::round(timing.round_seconds.unwrap_or(0.0) * 1e9) as u64,
            heal: between.heal,
            rest_below: between.rest_below,
            rest_per_second: between.rest_per_second,
            longest_rest_seconds,
            most_fights: rules.most_fights(attempt.stages.len(), timing.round_seconds) as u64,
        }
    }

    /// The line-up that a roll picks for a stage.
    #[inline(always)]
    pub fn line_up(&self, stage: usize, roll: u32) -> usize {
        let choices = &self.stages[stage];
        choices[choices.partition_point(|&(_, end)| end <= roll.into())].0
    }

    /// Lists a stage's line-ups with their chances.
    pub fn chances(&self, stage: usize) -> impl Iterator<Item = (usize, f64)> {
        self.stages[stage].iter().scan(0, |start, &(line_up, end)| {
            Some((line_up, (end - std::mem::replace(start, end)) as f64 / OUTCOMES))
        })
    }

    /// The time that so many rounds and so many milliseconds of pauses take together.
    #[inline(always)]
    pub fn nanoseconds(&self, rounds: u64, paused: u64) -> u128 {
        u128::from(rounds) * u128::from(self.round_nanoseconds) + u128::from(paused) * 1_000_000
    }
}

/// Leaves out what no roll picks.
fn choices(Stage(weights): &Stage) -> Vec<(usize, u64)> {
    // Weights are taken as shares of the largest, since their own sum could overflow.
    let largest = weights.iter().map(|choice| choice.1).fold(0.0, f64::max);
    let all = weights.iter().fold(0.0, |sum, choice| sum + choice.1 / largest);
    let (mut choices, mut so_far, mut start) = (Vec::new(), 0.0, 0);
    for &(line_up, weight) in weights {
        so_far += weight / largest;
        let end = libm::round(so_far / all * OUTCOMES) as u64;
        if end > start {
            choices.push((line_up, end));
        }
        start = end;
    }
    choices
}
