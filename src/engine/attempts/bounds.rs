//! The most that an attempt can add up to, from the most that a fight with each line-up can.

use super::AttemptTally;
use super::course::Course;

#[derive(Clone, Copy)]
pub(crate) struct AttemptBounds<'a> {
    course: &'a Course,
    fights: f64,
    pub deaths: f64,
}

impl<'a> AttemptBounds<'a> {
    /// An attempt that is back at the first stage has less to go than a new one, and no more health. So one with more
    /// deaths than any yet can expect no more further deaths than a new one can. The same holds for its fights, unless
    /// it carries something else that may have grown.
    pub(super) fn new(course: &'a Course, seen: &AttemptTally, carries_only_health: bool) -> Self {
        let beyond = |most_seen: u32| 2.0 * (f64::from(most_seen) + 1.0);
        let mut fights = course.most_fights as f64;
        if carries_only_health {
            fights = fights.min(beyond(seen.most_fights) + course.stages.len() as f64);
        }
        let deaths = course.death.map_or(1.0, |_| fights.min(beyond(seen.most_deaths)));
        Self { course, fights, deaths }
    }

    /// Bounds a sum over the fights of an attempt.
    pub fn sum(self, of_line_ups: &[f64]) -> f64 {
        let of_stages = (self.course.stages.iter())
            .map(|choices| choices.iter().map(|choice| of_line_ups[choice.0]).fold(0.0, f64::max));
        let by_times = of_stages.clone().sum::<f64>() * f64::from(self.course.times);
        by_times.min(of_stages.fold(0.0, f64::max) * self.fights)
    }

    /// These three take the most rounds of a fight with each line-up.
    pub fn rounds(self, of_line_ups: &[f64]) -> f64 {
        let in_time = self.time_limit() / self.course.round_seconds + largest(of_line_ups);
        self.sum(of_line_ups).min(in_time)
    }

    pub fn seconds(self, of_line_ups: &[f64]) -> f64 {
        let course = self.course;
        let after_win = seconds(course.pause) + course.longest_rest_seconds;
        let pause = after_win.max(course.death.map_or(0.0, seconds));
        let overrun = pause.max(largest(of_line_ups) * course.round_seconds);
        let all = self.rounds(of_line_ups) * course.round_seconds + self.fights * pause;
        all.min(self.time_limit() + overrun)
    }

    pub fn seconds_of_rest(self, of_line_ups: &[f64]) -> f64 {
        self.seconds(of_line_ups).min(self.fights * self.course.longest_rest_seconds)
    }

    fn time_limit(self) -> f64 {
        self.course.time_limit.map_or(f64::INFINITY, seconds)
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

pub(super) fn seconds(milliseconds: i32) -> f64 {
    f64::from(milliseconds) / 1000.0
}
