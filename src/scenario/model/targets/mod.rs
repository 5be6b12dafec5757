//! `[[targets]]` and `[tolerances]`: what the design intends, and how far it may drift.

mod check;
mod metric_keys;
mod scope;
mod tolerances;

use std::cell::LazyCell;
use std::sync::Arc;

use super::matchups::{self, table_list};
use super::{Matchup, Model, numbers, validate};
use crate::metrics::Metric;
use crate::scenario::source::{KeyPath, Node, Result, quoted, wording};
use scope::Scope;
use tolerances::Tolerances;

pub(crate) use check::{Band, MatchupGroup, TargetCheck};
pub(crate) use metric_keys::{all_metrics, targetable_metrics, targetable_metrics_of};
pub(crate) use tolerances::Tolerance;

/// All the checks together may name this many matchups.
const MAX_COVERED: usize = 10_000_000;

/// These keys of a target are not metrics.
const KEYS: [&str; 6] = ["name", "matchups", "hero", "foe", "where", "mean_by"];

/// Holds both sections. Which matchups a target covers is resolved later, since a change can move it.
#[derive(Clone)]
pub(crate) struct Targets {
    targets: Arc<[Target]>,
    pub tolerances: Arc<Tolerances>,
}

struct Target {
    tree: Node,
    /// This is its name, or else a description of what it selects.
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
    pub fn read(root: &Node, model: &Model) -> Result<Self> {
        let metrics = targetable_metrics(model);
        let targets = table_list(root, "targets")?.iter().map(|tree| Target::read(tree, &metrics));
        Ok(Self {
            targets: targets.collect::<Result<_>>()?,
            tolerances: Tolerances::read(root, &metrics)?.into(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Lists the checks of all targets, in written order. One that needs a matchup which a filter
    /// left out is left out too, since part of a group has another mean.
    pub fn checks(&self, model: &Model) -> Result<Vec<TargetCheck>> {
        let mut checks = self.unfiltered_checks(model)?;
        let mut kept = model.matchups.kept.iter().enumerate().peekable();
        let position = |matchup: &Matchup| Some(kept.next_if(|(_, next)| *next == matchup)?.0);
        let positions: Vec<Option<usize>> = model.matchups.all.iter().map(position).collect();
        checks.retain_mut(|check| {
            let mut matchups = check.groups.iter_mut().flat_map(|group| &mut group.matchups);
            matchups.all(|matchup| positions[*matchup].map(|kept| *matchup = kept).is_some())
        });
        Ok(checks)
    }

    /// Lists the checks before any filter, so that their indices are into all the matchups.
    pub fn unfiltered_checks(&self, model: &Model) -> Result<Vec<TargetCheck>> {
        let (mut checks, mut named) = (Vec::new(), 0);
        let scope = LazyCell::new(|| Scope::of(model));
        for target in self.targets.iter() {
            let covered = scope.covered(&target.tree)?;
            named += covered.len() * target.bounds.len();
            if named > MAX_COVERED {
                let limit = wording::number(MAX_COVERED as f64);
                let problem = format!("the targets make more than the limit of {limit} checks");
                let error = target.tree.span.error(problem);
                return Err(error.help("narrow them with `matchups`, `hero`, `foe` and `where`"));
            }
            let groups = scope.groups(&target.tree, &covered)?;
            for bounds in &target.bounds {
                checks.extend(target.checks(bounds, &groups)?);
            }
        }
        Ok(checks)
    }
}

impl Target {
    fn read(tree: &Node, metrics: &[Metric]) -> Result<Self> {
        let mut bounds = Vec::new();
        for (name, node) in metric_keys::named_in(tree.table("targets")?, metrics) {
            if !KEYS.contains(&name.as_str()) {
                let metric = metric_keys::find(&name, node, metrics, &KEYS)?;
                bounds.push(MetricBounds::read(metric, node)?);
            }
        }
        if bounds.is_empty() {
            let error = tree.span.error("this target names no metric");
            return Err(error.help("add one, such as: win_rate = { min = 0.6, max = 0.8 }"));
        }
        let label = matchups::name(tree, "target")?.unwrap_or_else(|| scope::describe(tree).into());
        Ok(Self { tree: tree.clone(), label, bounds })
    }

    /// Makes a check of each group against the band, and one of their spread.
    fn checks(&self, bounds: &MetricBounds, groups: &[MatchupGroup]) -> Result<Vec<TargetCheck>> {
        if let (Some(_), [only]) = (bounds.spread, groups) {
            let error =
                bounds.node.span.error(format!("{} alone has no spread", quoted(&only.label)));
            return Err(error.help("a spread needs two matchups, or two `mean_by` groups"));
        }
        let check = |(band, groups): (Band, &[MatchupGroup])| TargetCheck {
            target: self.label.clone(),
            metric: bounds.metric.clone(),
            band,
            groups: groups.to_vec(),
            is_of_means: self.tree.get("mean_by").is_some(),
        };
        let each = groups.chunks(1).filter_map(|group| Some((bounds.band?, group)));
        let spread = bounds.spread.map(|max| (Band { min: None, max: Some(max) }, groups));
        Ok(each.chain(spread).map(check).collect())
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
            let read = |node| numbers::read(node, &bounds, KeyPath::Key(&key_path, key));
            node.get(key).map(read).transpose()
        };
        let values = metric_keys::values(metric);
        let (min, max) = (number("min", values)?, number("max", values)?);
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
