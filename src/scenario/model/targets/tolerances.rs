//! `[tolerances]`: how far each metric may drift from the baseline.

use super::metric_keys;
use crate::engine::contract::{Number, Unit};
use crate::metrics::{Metric, Scale};
use crate::scenario::model::{Glob, numbers, validate};
use crate::scenario::source::{KeyPath, Node, Result, quoted};

const RELATIVE: Number = Number::real(0.0, 1.0).unit(Unit::Share);

/// The larger of its two parts applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// Gives how far a metric may move from this value.
    pub fn around(self, value: f64) -> f64 {
        self.absolute.max(self.relative * value.abs())
    }

    fn read(node: &Node, name: &str, distances: &Number) -> Result<Self> {
        if node.as_table().is_none_or(|table| table.is_empty()) {
            let problem = format!("the tolerance for {} does not say its kind", quoted(name));
            let error = node.span.error(problem);
            return Err(error.expected("{ absolute = ... } or { relative = ... }"));
        }
        let key_path = KeyPath::Key(&KeyPath::Top("tolerances"), name);
        validate::record(node, &[], &["absolute", "relative"], key_path)?;
        let part = |key, bounds| {
            let read = |node| numbers::read(node, bounds, KeyPath::Key(&key_path, key));
            node.get(key).map_or(Ok(0.0), read)
        };
        Ok(Self { absolute: part("absolute", distances)?, relative: part("relative", &RELATIVE)? })
    }
}

/// Each has the name of its metric. Of several for one metric, the last applies.
#[derive(Default)]
pub(crate) struct Tolerances(Vec<(String, Tolerance)>);

impl Tolerances {
    pub fn read(root: &Node, metrics: &[Metric]) -> Result<Self> {
        let Some(tree) = root.get("tolerances") else { return Ok(Self::default()) };
        let mut members = metric_keys::named_in(tree.table("tolerances")?, metrics);
        // A name beats a glob, wherever it stands.
        members.sort_by_key(|(name, _)| !Glob::is_pattern(name));
        let mut given = Vec::new();
        for (name, node) in members {
            let glob = Glob::new(&name);
            let mut matched: Vec<&Metric> =
                metrics.iter().filter(|metric| glob.matches(&metric.name)).collect();
            if matched.is_empty() {
                matched.push(metric_keys::find(&name, node, metrics, &[])?);
            }
            for metric in matched {
                let tolerance = Tolerance::read(node, &name, &metric_keys::distances(metric))?;
                given.push((metric.name.clone(), tolerance));
            }
        }
        Ok(Self(given))
    }

    pub fn of(&self, metric: &Metric) -> Tolerance {
        let given = |metric: &str| Some(self.0.iter().rfind(|(name, _)| name == metric)?.1);
        // Losses move as wins do, so their default would undo a looser tolerance for wins.
        let of_wins =
            || given("win_rate").filter(|it| metric.name == "loss_rate" && it.relative == 0.0);
        match (given(&metric.name).or_else(of_wins), metric.scale) {
            (Some(tolerance), _) => tolerance,
            (None, Scale::Share) => Tolerance { absolute: 0.005, relative: 0.0 },
            (None, Scale::Real | Scale::Factor) => Tolerance { absolute: 0.0, relative: 0.01 },
            (None, Scale::Whole) => Tolerance { absolute: 1.0, relative: 0.0 },
        }
    }
}
