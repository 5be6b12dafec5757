//! `[[targets]]` and `[tolerances]`: what the design intends, and how far it may drift.

mod check;
mod metric_keys;
mod scope;
mod tolerances;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

pub(crate) use check::{Band, Check, Group};
pub(crate) use tolerances::Tolerance;

use super::fighters::Fighters;
use super::matchups::table_list;
use super::validate::{self, KeyPath};
use crate::engine::contract::Game;
use crate::metrics::Metric;
use crate::scenario::Scenario;
use crate::scenario::source::{Document, Node, Result, quoted, wording};
use tolerances::Tolerances;

/// The keys of a target that are not metrics.
const KEYS: [&str; 6] = ["name", "matchups", "hero", "foe", "where", "mean_by"];

/// Both sections, as far as they can be read without the matchups.
#[derive(Clone)]
pub(crate) struct Targets {
    targets: Arc<[Target]>,
    tolerances: Arc<Tolerances>,
}

struct Target {
    tree: Node,
    /// Its name, or else what it selects.
    label: Arc<str>,
    bounds: Vec<MetricBounds>,
}

/// What a target asks of one metric.
struct MetricBounds {
    metric: Arc<Metric>,
    band: Option<Band>,
    spread: Option<f64>,
    node: Node,
}

impl Targets {
    pub fn read(root: &Node, fighters: &Fighters, game: &dyn Game) -> Result<Self> {
        let mut metrics = metric_keys::all(fighters, game);
        metrics.retain(Metric::is_targetable);
        let targets = table_list(root, "targets")?.iter().map(|tree| Target::read(tree, &metrics));
        Ok(Self {
            targets: targets.collect::<Result<_>>()?,
            tolerances: Tolerances::read(root, &metrics)?.into(),
        })
    }

    /// Adds the sections that are in use to a saved run.
    pub fn save(&self, root: &mut Value) {
        if !self.targets.is_empty() {
            root["targets"] = self.targets.iter().map(|target| target.tree.to_json()).collect();
        }
        if let Some(tree) = &self.tolerances.tree {
            root["tolerances"] = tree.to_json();
        }
    }
}

impl Scenario {
    /// Looks no further into a file than that, since a base for others to extend need not be whole.
    /// One that cannot be read may have some.
    pub(crate) fn may_have_targets(path: &Path) -> bool {
        Document::load(path).map_or(true, |document| {
            !table_list(&document.root, "targets").is_ok_and(<[Node]>::is_empty)
        })
    }

    /// Whether a file has no heroes or no monsters, not even by `extends` or a roster.
    pub(crate) fn lacks_a_side(path: &Path) -> bool {
        Document::load(path).is_ok_and(|Document { root, .. }| {
            let tables = || [Some(&root), root.get("rosters")].into_iter().flatten();
            let lacks = |side| tables().all(|table| table.get(side).is_none());
            ["heroes", "monsters"].into_iter().any(lacks)
        })
    }

    pub(crate) fn has_targets(&self) -> bool {
        !self.targets.targets.is_empty()
    }

    /// Lists the metrics that every game has, and then those of the scenario's game.
    pub(crate) fn metrics(&self) -> Vec<Metric> {
        metric_keys::all(&self.fighters, &*self.game)
    }

    /// Lists the metrics that a target may name and a baseline holds.
    pub(crate) fn targetable_metrics(&self) -> Vec<Metric> {
        self.metrics().into_iter().filter(Metric::is_targetable).collect()
    }

    pub(crate) fn tolerance(&self, metric: &Metric) -> Tolerance {
        self.targets.tolerances.of(metric)
    }
}

impl Target {
    fn read(tree: &Node, metrics: &[Metric]) -> Result<Self> {
        let mut bounds = Vec::new();
        for (name, node) in metric_keys::named_in(tree.table("targets")?, metrics) {
            if !KEYS.contains(&name.as_str()) {
                bounds.push(MetricBounds::read(
                    metric_keys::find(&name, node, metrics, &KEYS)?,
                    node,
                )?);
            }
        }
        if bounds.is_empty() {
            let error = tree.span.error("this target names no metric");
            return Err(error.help("add one, such as: win_rate = { min = 0.6, max = 0.8 }"));
        }
        let label = match tree.get("name") {
            Some(node) if node.text("name")?.trim().is_empty() => {
                let error = node.span.error("a target's name cannot be blank");
                return Err(error.help("leave `name` out"));
            }
            Some(node) => node.text("name")?.into(),
            None => scope::describe(tree).into(),
        };
        Ok(Self { tree: tree.clone(), label, bounds })
    }
}

impl MetricBounds {
    fn read(metric: &Metric, node: &Node) -> Result<Self> {
        let name = metric.name.as_str();
        if node.as_table().is_none_or(|table| table.is_empty()) {
            let error = node.span.error(format!("the target for {} has no bounds", quoted(name)));
            return Err(error.expected("{ min = ..., max = ... }, either one, or { spread = ... }"));
        }
        let key_path = KeyPath::Top(name);
        validate::record(node, &[], &["min", "max", "spread"], key_path)?;
        let number = |key, bounds| {
            let read = |node| validate::number(node, &bounds, KeyPath::Key(&key_path, key));
            node.get(key).map(read).transpose()
        };
        let (min, max) = (
            number("min", metric_keys::values(metric))?,
            number("max", metric_keys::values(metric))?,
        );
        if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
            let (min, max) = (wording::number(min), wording::number(max));
            let problem = format!("`{name}` has its min, {min}, above its max, {max}");
            return Err(node.span.error(problem).help("no value lies between them; swap the two"));
        }
        Ok(Self {
            metric: metric.clone().into(),
            band: min.or(max).map(|_| Band { min, max }),
            spread: number("spread", metric_keys::distances(metric))?,
            node: node.clone(),
        })
    }
}
