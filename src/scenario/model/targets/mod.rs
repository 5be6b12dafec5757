//! `[[targets]]` and `[tolerances]`: what the design intends, and how far it may drift.

mod bounds;
mod check;
mod groups;
mod metric_keys;
mod scope;
mod statistic;
mod tolerances;

use std::cell::{LazyCell, OnceCell};
use std::sync::Arc;

use super::matchups::{self, table_list};
use super::{Matchup, Model};
use crate::metrics::Metric;
use crate::scenario::source::{Node, Result, wording};
use bounds::MetricBounds;
use groups::Grouping;
use scope::Scope;
use tolerances::Tolerances;

pub(crate) use check::{Band, Evidence, TargetCheck};
pub(crate) use metric_keys::{all_metrics, targetable_metrics, targetable_metrics_of};
pub(crate) use statistic::{Aggregate, Statistic};
pub(crate) use tolerances::Tolerance;

/// All the checks together may name this many matchups.
const MAX_COVERED: usize = 10_000_000;

/// These keys of a target are not metrics.
pub(super) const KEYS: [&str; 9] =
    ["name", "matchups", "hero", "foe", "where", "mean_by", "min_by", "max_by", "within"];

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

    /// Tells whether any target bounds this metric.
    pub fn names(&self, metric: &Metric) -> bool {
        let mut all = self.targets.iter().flat_map(|target| &target.bounds);
        all.any(|bounds| bounds.metric.name == metric.name)
    }

    /// Lists the checks of all targets, in written order. One that needs a matchup which a filter
    /// left out is left out too, since part of a group has another value.
    pub fn checks(&self, model: &Model) -> Result<Vec<TargetCheck>> {
        let mut checks = self.unfiltered_checks(model)?;
        let mut kept = model.matchups.kept.iter().enumerate().peekable();
        let position = |matchup: &Matchup| Some(kept.next_if(|(_, next)| *next == matchup)?.0);
        let positions: Vec<Option<usize>> = model.matchups.all.iter().map(position).collect();
        // Each check's indices become those among the kept matchups.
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
        let key_columns = OnceCell::new();
        for target in self.targets.iter() {
            let covered = scope.covered(&target.tree)?;
            named += covered.len() * target.bounds.len();
            if named > MAX_COVERED {
                let limit = wording::number(MAX_COVERED as f64);
                let problem = format!("the targets make more than the limit of {limit} checks");
                let error = target.tree.span.error(problem);
                return Err(error.help("narrow them with `matchups`, `hero`, `foe` and `where`"));
            }
            let grouping = Grouping::of(&target.tree, &covered, model, &key_columns)?;
            for bounds in &target.bounds {
                checks.extend(target.checks(bounds, &grouping)?);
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

    /// Makes the checks of one metric. Those of each statistic stand together.
    fn checks(&self, bounds: &MetricBounds, grouping: &Grouping<'_>) -> Result<Vec<TargetCheck>> {
        let mut checks = Vec::new();
        for &(statistic, band) in &bounds.bands {
            let check = |(within, groups)| TargetCheck {
                target: self.label.clone(),
                metric: bounds.metric.clone(),
                statistic,
                band,
                groups,
                grouped_by: grouping.aggregate(),
                within,
            };
            checks.extend(grouping.groups_for(statistic, &bounds.node)?.into_iter().map(check));
        }
        Ok(checks)
    }
}
