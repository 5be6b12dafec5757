//! All the matchups of a scenario with their tallies, at every point of its sweep: played here, or played elsewhere.

use super::plan::RunPlan;
use super::walk::{Compiled, walk};
use crate::engine::contract::{CompiledMatchup, Total};
use crate::engine::{Interrupted, Plan, Runner, Tally};
use crate::scenario::{Matchup, Scenario};
use crate::stats::precision;

/// One matchup after its fights.
pub(crate) struct Played<'a> {
    /// As it is at this point of its sweep.
    pub scenario: &'a Scenario,
    pub point: usize,
    pub matchup: &'a Matchup,
    pub compiled: Box<dyn CompiledMatchup>,
    pub tally: Tally,
}

impl Played<'_> {
    /// Whether a tally from elsewhere has the matchup's fights, and every total that the survey's metrics need.
    pub fn is_whole(&self, survey: &RunPlan<'_>) -> bool {
        let has = |total| !matches!(total, Total::Counter(counter) if !self.tally.has(counter));
        let mut recipes =
            survey.metrics.iter().filter_map(|metric| self.compiled.metric(&metric.name));
        let settings = self.scenario.settings();
        (self.tally.fights(), self.tally.max_rounds) == (settings.fights, settings.max_rounds)
            && recipes.all(|recipe| {
                has(recipe.denominator) && recipe.numerator.iter().all(|&(_, total)| has(total))
            })
    }
}

impl<'a> Compiled<'a> {
    /// Without `with_distributions` the damage histograms stay empty, which is quicker.
    pub fn plan(&self, with_distributions: bool) -> Plan {
        let plan = self.scenario.settings().plan();
        Plan { damage_fights: if with_distributions { plan.damage_fights } else { 0 }, ..plan }
    }

    fn play(&self, with_distributions: bool, runner: &Runner) -> Result<Tally, Interrupted> {
        let (settings, plan) = (self.scenario.settings(), self.plan(with_distributions));
        let play = |fights| runner.tally(self.compiled.simulation(), plan, fights);
        let Some(precision) = settings.precision else {
            return play(0..settings.fights);
        };
        let mut tally = play(0..precision::first_look(settings.fights))?;
        while let Some(look) =
            precision::next_look(tally.wins(), tally.fights(), precision, settings.fights)
        {
            tally.merge(&play(tally.fights()..look)?);
        }
        Ok(tally)
    }

    fn with(self, tally: Tally) -> Played<'a> {
        let Self { scenario, point, matchup, compiled } = self;
        Played { scenario, point, matchup, compiled, tally }
    }
}

/// Plays every matchup, turns each into a digest on any thread, and hands those to `consume` in the scenario's order.
///
/// Only `consume` is serial, so anything slow belongs in `digest`.
pub(crate) fn play_all<T: Send, E: From<Interrupted> + Send>(
    survey: &RunPlan<'_>,
    runner: &Runner,
    with_distributions: bool,
    digest: impl Fn(Played<'_>) -> T + Sync,
    consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let work = |compiled: Compiled<'_>, ()| {
        let tally = compiled.play(with_distributions, runner)?;
        Ok(digest(compiled.with(tally)))
    };
    walk(survey, runner, (0..survey.matchups).map(|matchup| Ok((matchup, ()))), work, consume)
}

/// The same for fights that have been played: `tally_of` is asked for each matchup's, in order.
pub(crate) fn gather_all<T: Send, E: Send>(
    survey: &RunPlan<'_>,
    runner: &Runner,
    mut tally_of: impl FnMut(usize) -> Result<Tally, E> + Send,
    digest: impl Fn(Played<'_>) -> Result<T, E> + Sync,
    consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let jobs = (0..survey.matchups).map(|matchup| Ok((matchup, tally_of(matchup)?)));
    walk(survey, runner, jobs, |compiled, tally| digest(compiled.with(tally)), consume)
}
