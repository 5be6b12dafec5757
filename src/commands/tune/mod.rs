//! Values that meet the targets, and how far each can move.
//!
//! A win rate is noisy, stepped and not monotonic. But the same seed gives the same luck, so a fixed
//! sample is a plain function of the values, and the difference of two samples is a slope.
//!
//! `part` splits the work. `arena` plays the fights, and `goal` turns them into the readings of
//! `terrain`, which is all that `search`, `descent`, `model` and `obstacle` know of a game.

mod arena;
mod axis;
mod descent;
mod goal;
mod model;
mod obstacle;
mod part;
mod ranges;
mod sample;
mod search;
mod terrain;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use axis::Side;
pub(crate) use part::Problem;
pub(crate) use ranges::{End, Stop};

use crate::engine::{Interrupted, Runner, try_map_in_order};
use crate::scenario::{Check, Parameter, Scenario};
use crate::stats::sequential::{Judgement, Verdict, judge_targets};
use arena::Arena;
use goal::{Goal, Room};
use part::Part;
use search::Search;

/// A close call may get this many fights even if the scenario asks for fewer.
const CLOSE_CALL_FIGHTS: u64 = 1 << 20;

/// Enough to show a figure on which nothing depends.
const GLANCE_FIGHTS: u64 = 1 << 16;

/// What `tune` found. Checks and variables go by their index in the [`Problem`].
pub(crate) struct Tuned {
    /// The number of each variable.
    pub numbers: Vec<f64>,
    /// The seed of `before` and `after`, which the search never used.
    pub fresh_seed: u64,
    pub before: Vec<Judgement>,
    pub after: Vec<Judgement>,
    /// Checks with less than a tenth of their band to spare.
    pub narrow: Vec<usize>,
    /// Sets of aims, each given by its checks, that cannot be met together.
    pub conflicts: Vec<Vec<Vec<usize>>>,
    /// Dials that a bound keeps from helping.
    pub binding: Vec<(usize, Side)>,
}

/// One part's share of that.
#[derive(Default)]
struct Solved {
    numbers: Vec<(usize, f64)>,
    conflicts: Vec<Vec<Vec<usize>>>,
    binding: Vec<(usize, Side)>,
}

impl Tuned {
    pub fn verdict(&self) -> Verdict {
        Verdict::worst(&self.after)
    }
}

impl Verdict {
    pub fn worst(of: &[Judgement]) -> Self {
        let is_given = |verdict: &Self| of.iter().any(|judged| judged.verdict == *verdict);
        [Self::Fail, Self::Undecided].into_iter().find(is_given).unwrap_or(Self::Pass)
    }
}

impl Problem {
    /// Searches, then judges the answer on other fights, with at most `max_fights` a matchup.
    pub fn tune(&self, max_fights: u64, runner: &Runner) -> Result<Tuned, Interrupted> {
        let solve = |part: &Part| self.solve(part, runner);
        let parts = self.parts();
        let solved: Vec<Solved> =
            runner.install(|| try_map_in_order(parts.par_iter().with_max_len(1), solve))?;
        let mut numbers: Vec<f64> = self.variables.iter().map(|variable| variable.origin).collect();
        let (mut conflicts, mut binding) = (Vec::new(), Vec::new());
        let mut tuned = self.pinned.clone();
        for part in solved {
            let values =
                part.numbers.iter().flat_map(|&(variable, at)| self.variables[variable].values(at));
            // Each part's values are valid alone. If they are not together, the check shows what is left.
            let Ok(changed) = tuned.with_numbers(values) else { continue };
            tuned = changed;
            part.numbers.iter().for_each(|&(variable, at)| numbers[variable] = at);
            conflicts.extend(part.conflicts);
            binding.extend(part.binding);
        }

        let fresh_seed = self.pinned.settings().seed.wrapping_add(1);
        let judge = |mut scenario: Scenario, max_fights| {
            scenario.override_settings(|settings| settings.seed = fresh_seed);
            self.judge(&scenario, max_fights, runner)
        };
        let before = judge(self.pinned.clone(), GLANCE_FIGHTS.min(max_fights))?;
        // The closest values often leave some target on its very edge, which is not worth settling.
        let most =
            if conflicts.is_empty() { max_fights } else { max_fights.min(CLOSE_CALL_FIGHTS) };
        let after = judge(tuned, most)?;
        let is_narrow = |&check: &usize| {
            let goal = Goal::new(self.checks[check].clone(), Room::Margin);
            after[check].interval.as_ref().is_ok_and(|value| !goal.has_room(value.estimate))
        };
        let narrow = (0..after.len()).filter(is_narrow).collect();
        let is_borne_out = |aims: &Vec<Vec<usize>>| {
            aims.iter().flatten().any(|&check| after[check].verdict != Verdict::Pass)
        };
        conflicts.retain(is_borne_out);
        Ok(Tuned { numbers, fresh_seed, before, after, narrow, conflicts, binding })
    }

    /// `check`'s own test of the targets, on the scenario or a copy with other values.
    pub fn judge(
        &self,
        scenario: &Scenario,
        max_fights: u64,
        runner: &Runner,
    ) -> Result<Vec<Judgement>, Interrupted> {
        let checks: Vec<Check> = self.checks.iter().map(|check| Check::clone(check)).collect();
        judge_targets(scenario, &checks, max_fights, runner)
    }

    /// Every value that the variables set at these numbers. One that reaches no target sets none.
    pub fn values(&self, numbers: &[f64]) -> Vec<(&Parameter, f64)> {
        let turned = (0..self.variables.len())
            .flat_map(|variable| self.values_of(variable, numbers[variable]));
        turned.collect()
    }

    pub fn values_of(
        &self,
        variable: usize,
        number: f64,
    ) -> impl Iterator<Item = (&Parameter, f64)> {
        let is_idle = self.checks_of_variable[variable].is_empty();
        self.variables[variable].values(number).map(move |(parameter, value)| {
            (parameter, if is_idle { parameter.value } else { value })
        })
    }

    /// Whether any variable can move this check.
    pub fn reaches(&self, check: usize) -> bool {
        self.checks[check].matchups().any(|matchup| !self.variables_of_matchup[matchup].is_empty())
    }

    /// These checks, in rising order, grouped by the metric of a target that they come from.
    pub fn aims(&self, checks: &[usize]) -> Vec<Vec<usize>> {
        let is_one_aim = |a: &usize, b: &usize| {
            let (a, b) = (&self.checks[*a], &self.checks[*b]);
            Arc::ptr_eq(&a.metric, &b.metric) && a.is_spread() == b.is_spread()
        };
        checks.chunk_by(is_one_aim).map(Vec::from).collect()
    }

    fn solve(&self, part: &Part, runner: &Runner) -> Result<Solved, Interrupted> {
        let mut arena = Arena::new(self, part, runner, Room::Margin, self.most_fights());
        let axes: Vec<_> = part.variables.iter().map(|&variable| self.axis(variable)).collect();
        let (goals, seed) = (Vec::from_iter(0..part.checks.len()), self.pinned.settings().seed);
        let mut search = Search::new(&mut arena, &axes, &goals, seed);
        let Some(best) = search.solve()? else { return Ok(Solved::default()) };
        let mut solved = Solved {
            numbers: part.variables.iter().copied().zip(best.point.iter().copied()).collect(),
            ..Solved::default()
        };
        if !best.holds() {
            let binding = obstacle::binding_bounds(&mut search, &best)?;
            solved.binding =
                binding.into_iter().map(|(axis, side)| (part.variables[axis], side)).collect();
            let aims = self.aims(&part.checks);
            let goals = |checks: &Vec<usize>| {
                checks.iter().filter_map(|check| part.checks.binary_search(check).ok()).collect()
            };
            let conflicts = obstacle::conflicts(
                &mut arena,
                &axes,
                &aims.iter().map(goals).collect::<Vec<_>>(),
                &best,
                seed,
            )?;
            let checks =
                |conflict: Vec<usize>| conflict.into_iter().map(|aim| aims[aim].clone()).collect();
            solved.conflicts = conflicts.into_iter().map(checks).collect();
        }
        Ok(solved)
    }

    fn most_fights(&self) -> u64 {
        self.pinned.settings().fights.max(CLOSE_CALL_FIGHTS)
    }
}
