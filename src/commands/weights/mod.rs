//! `weights`: what one more point of each value is worth, and how many points of another value that equals.

mod outcome;
mod rank;
mod steps;

use indexmap::IndexSet;
use rayon::prelude::*;

pub(crate) use self::outcome::{Outcome, Response, Weight, WeightRanking};
use self::rank::{WeightGroup, rank, weight_groups};
use self::steps::Experiment;
use crate::commands::duration::warn_of_hours;
use crate::commands::fault::traced_in;
use crate::commands::wording::{counted, range_of};
use crate::commands::{CommandError, Context, choose_metrics};
use crate::engine::try_map_in_order;
use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};
use crate::stats::paired::PairedFights;

pub(crate) struct Request {
    pub scenario: Scenario,
    /// Each is `hero`, `foe`, `constants` or a path.
    pub subjects: Vec<String>,
    pub metric: String,
    /// Exchange rates are given in the value with this name or path.
    pub unit: Option<String>,
    /// A weight is measured over this many points, as far as the value has room for them.
    pub points: u64,
    /// This ranks the mean over each hero's matchups, rather than each matchup.
    pub by_hero: bool,
}

pub(crate) struct Plan {
    request: Request,
    metric: Metric,
    groups: Vec<WeightGroup>,
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let [metric, of, per, fights] =
            ["metric", "of", "per", "fights"].map(|name| context.option(name));
        let names = std::slice::from_ref(&self.metric);
        let metric = choose_metrics(&[&self.scenario], names, &metric)?.remove(0);
        let groups = weight_groups(&self.scenario, &self.subjects, self.by_hero, context)?;
        if groups.is_empty() {
            return Err(CommandError::Message(format!(
                "there is nothing to weigh: this game has no number for {of} {}\nChoose `hero`, `foe` or a path.",
                self.subjects.join(" or ")
            )));
        }
        let values = || groups.iter().flat_map(|group| &group.values);
        if let Some(unit) = &self.unit
            && !values().any(|value| value.parameter.is_called(unit))
        {
            let names: IndexSet<String> = values().map(|value| value.parameter.name()).collect();
            let error =
                ScenarioError::new(format!("{per} names `{unit}`, which is not being weighed"));
            return Err(error.suggest(unit, names.iter().map(String::as_str)).into());
        }
        if self.scenario.settings().precision.is_some() {
            context.warn(format!("`precision` has no part in weights, which play all their fights\nChoose how many with {fights}."));
        }
        Ok(Plan { request: self, metric, groups })
    }
}

impl Plan {
    pub fn execute(self, context: &Context) -> Result<Outcome, CommandError> {
        let (Self { request, metric, groups }, runner) = (self, &context.runner);
        let (scenario, unit) = (&request.scenario, request.unit.as_deref());
        let seed = scenario.settings().seed;
        let warnings = &context.warn_before_fights(scenario, scenario.matchups());
        let experiment = |group: &WeightGroup| {
            let paired = PairedFights { runner, seed, fights: group.fights(scenario) };
            Experiment { scenario, paired, metric: &metric, points: request.points, warnings }
        };
        let columns = scenario.key_columns();
        let variants = groups.iter().map(|group| group.matchups.len() * (1 + group.values.len()));
        let repeats = variants.sum::<usize>() as f64 / scenario.matchups().len() as f64;
        warn_of_hours(scenario, scenario.matchups(), repeats, context)?;
        context.expect_steps(groups.iter().map(|group| group.values.len() as u64).sum());
        let rank = |group| rank(&experiment(group), group, unit, &columns, context);
        let rankings = runner.install(|| try_map_in_order(groups.par_iter(), rank));
        let rankings = rankings.map_err(traced_in(scenario))?;
        context.warn_once(warnings);

        let matchups = scenario.matchups();
        let [first, last] = [matchups.first(), matchups.last()].map(|end| end?.name.as_deref());
        Ok(Outcome {
            seed,
            fights: range_of(groups.iter().map(|group| group.fights(scenario))),
            key_columns: columns.columns().into(),
            usual_name: first.filter(|_| first == last).map(String::from),
            advice: advice(&rankings, &metric.name, unit, context),
            metric,
            rankings,
            warnings: context.take_warnings(),
        })
    }
}

fn advice(
    rankings: &[WeightRanking],
    name: &str,
    unit: Option<&str>,
    context: &Context,
) -> Option<String> {
    let [metric, fights, points, per] =
        ["metric", "fights", "points", "per"].map(|name| context.option(name));
    let without_unit = rankings.iter().filter(|ranking| ranking.unit.is_none()).count() as u64;
    Some(if rankings.iter().all(|ranking| ranking.value.is_none()) {
        format!(
            "{name} is undefined here, as a time to kill is without a win\nChoose another with {metric}."
        )
    } else if rankings.iter().all(|ranking| ranking.heaviest().is_none()) {
        format!(
            "no point moves {name} by more than noise\nFor a one-sided fight, try {metric} rounds_mean or health_left_mean; otherwise more {fights} or {points}."
        )
    } else {
        let (unit, place) = (unit.filter(|_| without_unit > 0)?, counted(without_unit, "ranking"));
        format!(
            "a point of {unit} does no more than noise in {place}, so there it gives no exchange rates\nChoose another with {per}, or measure over more {points}."
        )
    })
}
