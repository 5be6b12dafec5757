//! What a target asks of one metric.

use std::sync::Arc;

use super::check::Band;
use super::metric_keys::{self, LARGEST};
use super::statistic::Statistic;
use crate::engine::contract::Number;
use crate::metrics::Metric;
use crate::scenario::model::{numbers, validate};
use crate::scenario::source::{KeyPath, Node, Result, quoted, wording};

const STEPS: Number = Number::real(0.0, LARGEST);
const RATIOS: Number = Number::real(1.0, LARGEST);

pub(super) struct MetricBounds {
    pub metric: Arc<Metric>,
    /// There is at least one.
    pub bands: Vec<(Statistic, Band)>,
    pub node: Node,
}

impl MetricBounds {
    pub fn read(metric: &Metric, node: &Node) -> Result<Self> {
        let name = metric.name.as_str();
        if node.as_table().is_none_or(|table| table.is_empty()) {
            let error = node.span.error(format!("the target for {} has no bounds", quoted(name)));
            return Err(error.expected("a table with `min`, `max`, `spread`, `ratio` or `step`"));
        }
        let key_path = KeyPath::Top(name);
        validate::record(node, &[], &["min", "max", "spread", "ratio", "step"], key_path)?;
        let at_most = |max: f64| Band { min: None, max: Some(max) };
        let spread = number(node, "spread", metric_keys::distances(metric), key_path)?;
        let ratio = number(node, "ratio", RATIOS, key_path).map_err(|error| {
            error.help("a ratio is the best over the worst: for at most 15% more, write 1.15")
        })?;
        let step = node.get("step").map(|step| read_step(step, KeyPath::Key(&key_path, "step")));
        let bands = [
            (Statistic::Value, band(node, metric_keys::values(metric), key_path)?),
            (Statistic::Spread, spread.map(at_most)),
            (Statistic::Ratio, ratio.map(at_most)),
            (Statistic::Step, step.transpose()?.flatten()),
        ];
        let bands = bands.into_iter().filter_map(|(statistic, band)| Some((statistic, band?)));
        Ok(Self { metric: metric.clone().into(), bands: bands.collect(), node: node.clone() })
    }
}

fn read_step(node: &Node, key_path: KeyPath<'_>) -> Result<Option<Band>> {
    const REMEDY: &str = "for 20% to 60% more at each step, write step = { min = 1.2, max = 1.6 }";
    if node.as_table().is_none_or(|table| table.is_empty()) {
        return Err(node.span.error(format!("`{key_path}` needs a `min` or a `max`")).help(REMEDY));
    }
    validate::record(node, &[], &["min", "max"], key_path)?;
    for key in ["min", "max"] {
        number(node, key, STEPS, key_path).map_err(|error| error.help(REMEDY))?;
    }
    band(node, STEPS, key_path)
}

fn band(table: &Node, values: Number, key_path: KeyPath<'_>) -> Result<Option<Band>> {
    let (min, max) =
        (number(table, "min", values, key_path)?, number(table, "max", values, key_path)?);
    if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
        let (min, max) = (wording::number(min), wording::number(max));
        let problem = format!("`{key_path}` has its min, {min}, above its max, {max}");
        return Err(table.span.error(problem).help("no value lies between them; swap the two"));
    }
    Ok(min.or(max).map(|_| Band { min, max }))
}

fn number(table: &Node, key: &str, bounds: Number, key_path: KeyPath<'_>) -> Result<Option<f64>> {
    let read = |node| numbers::read(node, &bounds, KeyPath::Key(&key_path, key));
    table.get(key).map(read).transpose()
}
