//! Reading the metrics that targets and tolerances name.

use crate::engine::contract::{Fighter, Number, Unit};
use crate::metrics::{Metric, Scale};
use crate::scenario::model::{FighterDef, Model};
use crate::scenario::source::{Node, Result, Table, quoted};

pub(super) const LARGEST: f64 = 1e30;

/// Lists the metrics that every game has, then those of this game with these fighters, and then the scenario's own.
pub(crate) fn all_metrics(model: &Model) -> Vec<Metric> {
    let fighters: Vec<_> = model.fighters.iter().map(FighterDef::as_fighter).collect();
    in_use(model, with_own(model, &fighters))
}

/// Lists the metrics that a target may name.
pub(crate) fn targetable_metrics(model: &Model) -> Vec<Metric> {
    in_use(model, targetable_metrics_of(model, 0..model.fighters.len()))
}

/// Leaves out the metrics of fights in a row, if the scenario has none.
fn in_use(model: &Model, mut metrics: Vec<Metric>) -> Vec<Metric> {
    if !model.matchups.all.iter().any(|matchup| matchup.is_attempt(model.entrants())) {
        metrics.retain(|metric| !metric.needs_attempts());
    }
    metrics
}

/// Lists those that there would be if the scenario had only these fighters.
pub(crate) fn targetable_metrics_of(
    model: &Model,
    fighters: impl IntoIterator<Item = usize>,
) -> Vec<Metric> {
    let fighters: Vec<_> =
        fighters.into_iter().map(|index| model.fighters[index].as_fighter()).collect();
    with_own(model, &fighters).into_iter().filter(Metric::is_targetable).collect()
}

fn with_own(model: &Model, fighters: &[Fighter<'_>]) -> Vec<Metric> {
    let mut metrics = Metric::all(model.game.metrics(fighters));
    metrics.extend(model.own_metrics.metrics());
    metrics
}

/// Gives the range of a bound on a metric. No metric that every game has can be negative.
pub(super) fn values(metric: &Metric) -> Number {
    match metric.scale {
        Scale::Real if Metric::common(&metric.name).is_none() => Number::real(-LARGEST, LARGEST),
        _ => distances(metric),
    }
}

/// Gives the range of a difference between two values of a metric.
pub(super) fn distances(metric: &Metric) -> Number {
    match metric.scale {
        Scale::Share => Number::real(0.0, 1.0).unit(Unit::Share),
        Scale::Real | Scale::Whole | Scale::Factor => Number::real(0.0, LARGEST),
    }
}

/// Lists a table's members by name. TOML reads `drops_per_hour.gem = ...` as a table within a table, which is undone
/// here.
pub(super) fn named_in<'a>(table: &'a Table, metrics: &[Metric]) -> Vec<(String, &'a Node)> {
    let mut members = Vec::new();
    for (key, node) in table {
        let prefix = format!("{key}.");
        let is_family = metrics.iter().any(|metric| metric.name.starts_with(&prefix));
        match node.as_table().filter(|inner| is_family && !inner.is_empty()) {
            Some(inner) => {
                members.extend(inner.iter().map(|(name, node)| (format!("{prefix}{name}"), node)));
            }
            None => members.push((key.clone(), node)),
        }
    }
    members
}

/// Finds the metric that a key names. `other_keys` may stand beside it, and are offered for a typo.
pub(super) fn find<'a>(
    name: &str,
    node: &Node,
    metrics: &'a [Metric],
    other_keys: &[&str],
) -> Result<&'a Metric> {
    if let Some(metric) = metrics.iter().find(|metric| metric.name == name) {
        return Ok(metric);
    }
    if let Some(instead) = Metric::target_instead(name) {
        let problem =
            format!("`{name}` describes only the fights that were played, which `check` decides");
        let error = node.key_span.error(problem);
        return Err(error.help(format!("use `{instead}`; `check` allows for its noise")));
    }
    if let Some(remedy) = Metric::how_to_get(name) {
        return Err(node.key_span.error(format!("this scenario has no `{name}`")).help(remedy));
    }
    let names = metrics.iter().map(|metric| metric.name.as_str());
    let error = node.key_span.error(format!("unknown key or metric {}", quoted(name)));
    Err(error.suggest(name, names.chain(other_keys.iter().copied())))
}
