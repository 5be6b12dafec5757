//! What a run is asked to do, and going over its sweep: whether every point is valid, and what its tables must hold.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::chosen::ChosenMetrics;
use super::round_robin::RoundRobin;
use super::targets::TargetJudge;
use crate::commands::metric_choice::find_metrics;
use crate::commands::{CommandError, Context, Grouping, Overrides};
use crate::engine::try_map_in_order;
use crate::metrics::Metric;
use crate::scenario::{GameWarnings, KeyColumns, Scenario, ScenarioError, Sweep};

pub(crate) struct Request {
    pub scenario: Scenario,
    /// Without them the damage histograms stay empty, which is quicker.
    pub distributions: bool,
    /// Whether the sink also gets a record of each fight.
    pub per_fight: bool,
    /// Whether the outcome says which targets are met.
    pub judge_targets: bool,
    pub view: View,
}

/// What is shown of a run. It changes no table among its files.
#[derive(Clone, Default)]
pub(crate) struct View {
    /// With no names, it shows the usual figures and those that the scenario suggests.
    pub metrics: Vec<String>,
    /// With any of these key columns, it shows groups in place of matchups. A merge has no batches, and so no groups.
    pub by: Vec<String>,
}

/// How a run departs from the scenario as it is written.
pub(crate) struct RunOverrides {
    pub common: Overrides,
    pub no_sweep: bool,
    /// Each is a further axis, such as `monsters.ogre.power=300:500:50`.
    pub sweeps: Vec<String>,
    /// This is a table with a row for each variant.
    pub variants: Option<PathBuf>,
    pub precision: Option<f64>,
}

impl RunOverrides {
    pub fn load(&self, path: &Path, context: &Context) -> Result<Scenario, ScenarioError> {
        // The settings change last, so that a sweep of one is checked against the file's own value.
        let values = Overrides { fights: None, seed: None, ..self.common.clone() };
        let mut scenario = values.load_with_sweep(path, context)?;
        if self.no_sweep {
            scenario.drop_sweep();
        }
        scenario.add_sweeps(&context.option("sweep"), &self.sweeps)?;
        if let Some(path) = &self.variants {
            let warnings = scenario.add_variants(&context.option("variants"), path)?;
            warnings.into_iter().for_each(|warning| context.warn(warning));
        }
        let settings = [
            self.common.seed.map(|_| "seed"),
            self.common.fights.map(|_| "fights"),
            self.precision.map(|_| "precision"),
        ];
        let settings = Vec::from_iter(settings.into_iter().flatten());
        let option = |name: &str| context.option(name);
        let warnings = scenario.sweep().warnings(&scenario.model, &settings, option);
        warnings.into_iter().for_each(|warning| context.warn(warning));
        self.common.change_settings(&mut scenario);
        self.precision.into_iter().for_each(|precision| scenario.set_precision(precision));
        Ok(scenario)
    }
}

/// How many points are resolved in parallel before their results are added up.
const WINDOW_POINTS: usize = 1024;

/// Resolved points are kept until they hold this many fighters in all, which covers a usual sweep.
/// Later points are resolved again when they are played: that is quicker than keeping them.
const MOST_KEPT_FIGHTERS: usize = 256;

/// A run whose every point is valid. A scenario without a sweep has one point.
pub(crate) struct Plan {
    pub request: Request,
    /// Whether to look into matchups while they are compiled anyway, since the caller will want that.
    pub inspects: bool,
    /// These and the metrics cover every point.
    pub key_columns: KeyColumns,
    pub metrics: Vec<Metric>,
    pub chosen: ChosenMetrics,
    pub grouping: Option<Grouping>,
    /// Both are totals over all points.
    pub matchups: usize,
    pub most_fights: u64,
    /// Whether a side has several fighters in any matchup.
    pub has_parties: bool,
    /// Whether any matchup is fights in a row.
    pub has_attempts: bool,
    pub(super) round_robins: Vec<RoundRobin>,
    pub(super) matchups_by_point: Vec<u32>,
    pub(super) first_points: Vec<Option<Scenario>>,
    pub(super) judge: Option<TargetJudge>,
    pub(super) warnings: GameWarnings,
}

/// What one point adds to a plan.
struct Point {
    matchups: usize,
    /// This is the total over its matchups.
    fights: u64,
    has_parties: bool,
    has_attempts: bool,
    key_columns: Option<KeyColumns>,
    new_metrics: Vec<Metric>,
    kept: Option<Scenario>,
}

impl Request {
    /// Asks for the metrics alone.
    pub fn new(scenario: Scenario) -> Self {
        let view = View::default();
        Self { scenario, distributions: false, per_fight: false, judge_targets: false, view }
    }

    /// Reports the same invalid point on any number of threads.
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let mut plan = self.prepare_points(context, |_| true)?;
        let Request { scenario, judge_targets, .. } = &plan.request;
        if *judge_targets && !scenario.targets.is_empty() {
            plan.judge = Some(TargetJudge::new(scenario)?);
        }
        Ok(plan)
    }

    /// Takes the points that are not `wanted` to be like the scenario as it is written, unless their matchups may differ.
    pub(super) fn prepare_points(
        self,
        context: &Context,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Result<Plan, CommandError> {
        let scenario = &self.scenario;
        let (sweep, points) = (scenario.sweep(), scenario.sweep().points());
        let changes_tags = sweep.changes_tags();
        if !changes_tags {
            check_size(sweep, points.saturating_mul(scenario.matchups().len()), context)?;
        }
        // A range mostly goes wrong at an end, and that need not wait for a million others.
        if points > WINDOW_POINTS {
            scenario.at_point(points - 1)?;
        }
        let by_name = |metric: Metric| (metric.name.clone(), metric);
        let mut metrics: IndexMap<_, _> = scenario.metrics().into_iter().map(by_name).collect();
        let mut key_columns = scenario.key_columns();
        let (mut matchups_by_point, mut first_points) = (Vec::with_capacity(points), Vec::new());
        let (mut matchups, mut most_fights, warnings) = (0, 0, GameWarnings::default());
        let (mut has_parties, mut has_attempts) = (false, false);
        // Points share their list of matchups unless their tags differ, and then it may be of any size.
        let kept_points =
            if changes_tags { 0 } else { MOST_KEPT_FIGHTERS / scenario.fighters().len() };
        for first in (0..points).step_by(WINDOW_POINTS) {
            let resolve = |index: usize| -> Result<Point, CommandError> {
                context.control.check()?;
                let resolved = (changes_tags || wanted(index)).then(|| scenario.at_point(index));
                let resolved = resolved.transpose()?;
                if let Some(point) = &resolved {
                    point.find_game_warnings(point.matchups(), &warnings);
                }
                let point = resolved.as_ref().unwrap_or(scenario);
                let mut new_metrics = resolved.as_ref().map_or(Vec::new(), Scenario::metrics);
                new_metrics.retain(|metric| !metrics.contains_key(&metric.name));
                Ok(Point {
                    matchups: point.matchups().len(),
                    fights: point.matchups().iter().map(|it| point.settings_of(it).fights).sum(),
                    has_parties: point.matchups().iter().any(|it| !it.is_duel(point.entrants())),
                    has_attempts: point.matchups().iter().any(|it| it.is_attempt(point.entrants())),
                    key_columns: changes_tags.then(|| point.key_columns()),
                    new_metrics,
                    kept: resolved.filter(|_| index < kept_points),
                })
            };
            let window = (first..points.min(first + WINDOW_POINTS)).into_par_iter();
            for point in context.runner.install(|| try_map_in_order(window, resolve))? {
                matchups += point.matchups;
                check_size(sweep, matchups, context)?;
                matchups_by_point.push(point.matchups as u32);
                most_fights += point.fights;
                has_parties |= point.has_parties;
                has_attempts |= point.has_attempts;
                if let Some(own) = point.key_columns {
                    key_columns = key_columns.joined(&own);
                }
                metrics.extend(point.new_metrics.into_iter().map(by_name));
                if first_points.len() < kept_points {
                    first_points.push(point.kept);
                }
            }
        }
        let (metrics, option) = (Vec::from_iter(metrics.into_values()), context.option("metric"));
        let chosen = ChosenMetrics::among(&metrics, &self.view.metrics, scenario, &option)?;
        let swept = Vec::from_iter(sweep.columns());
        let grouping = Grouping::new(&self.view.by, &key_columns, &swept, context)?;
        if grouping.is_some() {
            // Only what describes a matchup, rather than its sample, has a mean with an interval.
            let averaged = Vec::from_iter(metrics.iter().filter(|it| it.is_targetable()).cloned());
            find_metrics(&averaged, &self.view.metrics, &option)?;
        }
        context.warn_once(&warnings);
        Ok(Plan {
            round_robins: RoundRobin::all(scenario),
            request: self,
            inspects: false,
            key_columns,
            has_attempts,
            metrics,
            chosen,
            grouping,
            matchups,
            most_fights,
            has_parties,
            matchups_by_point,
            first_points,
            judge: None,
            warnings,
        })
    }
}

impl Plan {
    pub fn has_round_robin(&self) -> bool {
        !self.round_robins.is_empty()
    }
}

/// Refuses more matchups, over all points, than a run may have.
pub(super) fn check_size(
    sweep: &Sweep,
    matchups: usize,
    context: &Context,
) -> Result<(), ScenarioError> {
    let (hero, foe) = (context.option("hero"), context.option("foe"));
    let remedy = format!("take larger steps, or fewer matchups with {hero} and {foe}");
    sweep.check_size(matchups, &remedy)
}
