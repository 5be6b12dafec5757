//! Playing a run, or taking the tallies of one that was played elsewhere. Both give the same results.

use rayon::prelude::*;
use serde::Serialize;

use super::groups::{GroupCollector, GroupedRun};
use super::inspection::Inspection;
use super::overview::Overview;
use super::parallel::{ReadyMatchup, for_each_matchup};
use super::plan::Plan;
use super::players::{Players, TierList};
use super::summary::MatchupSummary;
use super::targets::CheckResult;
use super::warnings::{imprecision, timeouts};
use crate::commands::duration::warn_of_hours;
use crate::commands::{CommandError, Context};
use crate::engine::contract::CompiledMatchup;
use crate::engine::{
    FightRecord, FightSettings, Interrupted, Runner, Simulation, Tally, try_map_in_order,
};
use crate::metrics::Metric;
use crate::scenario::GameWarnings;
use crate::stats::paired::{BatchEstimate, PairedSample};
use crate::stats::precision;

/// Turns results into what a [`Sink`] takes. It works on every thread at once, so anything slow belongs here.
pub(crate) trait Formatter: Sync {
    type Matchup: Send;
    type Fights: Send;

    /// `values` has one for each of the plan's metrics.
    fn matchup(
        &self,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        tally: Tally,
    ) -> Self::Matchup;

    /// Formats some consecutive fights, if the request is `per_fight`.
    fn fights(&self, summary: &MatchupSummary, records: &[FightRecord]) -> Self::Fights;
}

/// Takes formatted results one at a time, in the scenario's order. An error ends the run.
pub(crate) trait Sink<F: Formatter>: Send {
    fn matchup(
        &mut self,
        summary: MatchupSummary,
        formatted: F::Matchup,
    ) -> Result<(), CommandError>;

    /// All the fights of a matchup come before the matchup itself.
    fn fights(&mut self, _formatted: F::Fights) -> Result<(), CommandError> {
        Ok(())
    }
}

/// One thread plays and formats this many single fights at a time, which make a megabyte or two of text.
const CHUNK_FIGHTS: u64 = 1 << 14;

/// A report has room to look into this many duels.
const MOST_INSPECTED: usize = 128;

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub overview: Overview,
    pub groups: Option<GroupedRun>,
    pub tiers: Vec<TierList>,
    /// A run without a sweep has every check of every target here, if they were to be judged.
    pub checks: Vec<CheckResult>,
    /// A sweep says instead whether each point meets every target. It is empty if that is not known.
    pub meets_targets: Vec<bool>,
    pub warnings: Vec<String>,
    /// Unlike `warnings`, the front end has not heard these yet, since they belong after the figures.
    pub result_warnings: Vec<String>,
    /// If the plan [inspects](Plan::inspects), a small run has one for each of its duels, by their positions.
    #[serde(skip)]
    pub inspections: Vec<Option<Inspection>>,
}

/// The tallies of a run that was played elsewhere, such as in shards.
pub(crate) trait TallySource: Send {
    /// Matchups are asked for in order, by their number over all points. What their fights warned of is added to
    /// `warnings`.
    fn tally(&mut self, matchup: usize, warnings: &GameWarnings) -> Result<Tally, CommandError>;

    /// Words the error for a tally that lacks some of its matchup's fights. Gives `None` if fewer will do.
    fn misfit(&self) -> Option<String>;
}

/// What is handed from the thread that played a matchup to the one that takes them in order.
struct Played<F: Formatter> {
    summary: MatchupSummary,
    /// There is a value for each of the plan's metrics, and an estimate for each that groups average.
    values: Vec<Option<f64>>,
    estimates: Vec<Option<BatchEstimate>>,
    formatted: F::Matchup,
    inspection: Option<Inspection>,
    /// A request that is `per_fight` plays the matchup again with these.
    again: Option<(Box<dyn CompiledMatchup>, FightSettings)>,
}

impl Plan {
    /// Plays the fights, unless `source` has their tallies.
    pub fn execute<F: Formatter>(
        mut self,
        mut source: Option<&mut dyn TallySource>,
        formatter: &F,
        sink: &mut impl Sink<F>,
        context: &Context,
    ) -> Result<Outcome, CommandError> {
        let mut judge = self.judge.take();
        let (scenario, per_fight) = (&self.request.scenario, self.request.per_fight);
        let passes = 1 + u64::from(per_fight);
        // With a precision, the fights are only a limit, which few runs reach.
        if source.is_none() && scenario.settings().precision.is_none() {
            let repeats = (passes * scenario.sweep().points() as u64) as f64;
            warn_of_hours(scenario, scenario.matchups(), repeats, context)?;
        }
        context.expect_fights(passes * self.most_fights);
        let misfit = source.as_ref().and_then(|source| source.misfit());
        let jobs = (0..self.matchups).map(|matchup| {
            let given = source.as_mut().map(|source| source.tally(matchup, &self.warnings));
            Ok((matchup, given.transpose()?))
        });
        let (chosen, mut players) = (&self.chosen, Players::new(scenario, &self.round_robins));
        let averaged = self.grouping.as_ref().map_or(Vec::new(), |_| chosen.for_groups());
        let mut groups = self.grouping.clone().map(|by| GroupCollector::new(by, averaged.clone()));
        let inspects = self.inspects
            && self.matchups <= MOST_INSPECTED
            && scenario.sweep().is_empty()
            && !self.has_attempts;
        let work = |ready: ReadyMatchup<'_>, given: Option<Tally>| {
            context.control.check()?;
            let is_given = given.is_some();
            let (tally, estimates) = match given {
                Some(tally) => match misfit.as_ref().filter(|_| !is_complete(&tally, &ready)) {
                    Some(misfit) => return Err(CommandError::Message(misfit.clone())),
                    None => (tally, Vec::new()),
                },
                None if averaged.is_empty() => (play(&ready, &context.runner)?, Vec::new()),
                None => play_in_batches(&ready, &averaged, &context.runner)?,
            };
            let played = if is_given { 0 } else { tally.fights() };
            self.warnings.add(ready.compiled.warnings());
            context.advance(passes * (ready.settings.fights - played));
            let own = ready.scenario.own_formulas(ready.matchup);
            let values =
                self.metrics.iter().map(|metric| own.take(metric, &tally, &*ready.compiled));
            let values = Vec::from_iter(values);
            let summary = MatchupSummary::new(&ready, &tally, &self.key_columns, chosen, &values);
            let formatted = formatter.matchup(&summary, &values, tally);
            let inspect = || {
                Inspection::of(
                    scenario,
                    ready.matchup,
                    &*ready.compiled,
                    &self.key_columns,
                    context,
                )
            };
            let inspection = (inspects && summary.members.is_empty()).then(inspect).transpose()?;
            let again = per_fight.then_some((ready.compiled, ready.engine_plan));
            Ok(Played::<F> { summary, values, estimates, formatted, inspection, again })
        };
        let (mut overview, runner) =
            (Overview::new(scenario.sweep(), self.matchups, chosen), &context.runner);
        let mut inspections = Vec::new();
        for_each_matchup(&self, runner, jobs, work, |played| {
            let Played { summary, values, estimates, formatted, inspection, again } = played;
            inspections.extend(inspects.then_some(inspection));
            groups.iter_mut().for_each(|groups| groups.add(&summary, &estimates));
            players.add(&summary);
            overview.add(&summary, scenario.sweep());
            judge.iter_mut().for_each(|judge| judge.add(&values));
            if let Some((compiled, plan)) = again {
                stream_fights(&summary, compiled.simulation(), plan, formatter, sink, runner)?;
            }
            sink.matchup(summary, formatted)
        })?;
        let (checks, meets_targets) = judge.map(|it| it.finish(scenario)).unwrap_or_default();
        let troubles =
            [timeouts, imprecision].map(|warn| warn(&overview, scenario.sweep(), context));
        let (tiers, of_seats) = players.finish();
        let result_warnings = troubles.into_iter().flatten().chain(of_seats).collect();
        context.warn_once(&self.warnings);
        let warnings = context.take_warnings();
        let groups = groups.map(GroupCollector::finish);
        Ok(Outcome {
            overview,
            groups,
            tiers,
            checks,
            meets_targets,
            warnings,
            result_warnings,
            inspections,
        })
    }
}

fn play(ready: &ReadyMatchup<'_>, runner: &Runner) -> Result<Tally, Interrupted> {
    precision::play(runner, &*ready.compiled, ready.engine_plan, &ready.settings)
}

/// Plays the same fights in batches, whose variance gives these metrics their intervals.
fn play_in_batches(
    ready: &ReadyMatchup<'_>,
    metrics: &[Metric],
    runner: &Runner,
) -> Result<(Tally, Vec<Option<BatchEstimate>>), Interrupted> {
    // The batches depend on the number of fights, which with a precision only playing can tell.
    let fights = match ready.settings.precision {
        Some(_) => play(ready, runner)?.fights(),
        None => ready.settings.fights,
    };
    let own = ready.scenario.own_formulas(ready.matchup);
    let PairedSample { tally, estimates, .. } =
        PairedSample::play(runner, &*ready.compiled, ready.engine_plan, fights, metrics, &own)?;
    Ok((tally, estimates))
}

/// Whether a tally from elsewhere has the matchup's fights.
fn is_complete(tally: &Tally, ready: &ReadyMatchup<'_>) -> bool {
    let settings = &ready.settings;
    let has_its_shape = match (ready.compiled.attempt(), &tally.attempts) {
        (Some(attempt), Some(played)) => attempt.fits(played),
        (attempt, played) => attempt.is_none() && played.is_none(),
    };
    has_its_shape && (tally.fights(), tally.max_rounds) == (settings.fights, settings.max_rounds)
}

/// Plays a matchup's fights a second time, for their records. Keeping those from the first time would take memory
/// without bound, and writing them takes longer than playing.
fn stream_fights<F: Formatter>(
    summary: &MatchupSummary,
    simulation: &dyn Simulation,
    plan: FightSettings,
    formatter: &F,
    sink: &mut impl Sink<F>,
    runner: &Runner,
) -> Result<(), CommandError> {
    let plan = FightSettings { damage_fights: 0, ..plan };
    let format = |first: u64| -> Result<_, Interrupted> {
        let fights = first..summary.fights.min(first + CHUNK_FIGHTS);
        Ok(formatter.fights(summary, &runner.records(simulation, plan, fights)?))
    };
    let mut chunks = (0..summary.fights).step_by(CHUNK_FIGHTS as usize).peekable();
    while chunks.peek().is_some() {
        let window = Vec::from_iter(chunks.by_ref().take(2 * rayon::current_num_threads()));
        let formatted = try_map_in_order(window.into_par_iter(), format)?;
        formatted.into_iter().try_for_each(|chunk| sink.fights(chunk))?;
    }
    Ok(())
}
