//! The values that one path takes in a sweep: a list, or a range in decimal arithmetic.

use std::fmt;

use serde_json::{Value, json};

use crate::engine::contract::{self, Unit};
use crate::scenario::model::numbers::{self, in_unit};
use crate::scenario::model::{MAX_MATCHUPS, decimal, validate};
use crate::scenario::source::wording::number;
use crate::scenario::source::{Item, KeyPath, Node, Result, Span};

pub(super) const RANGE_KEYS: [&str; 3] = ["from", "to", "step"];

/// A step must be at least this share of the largest value, since values have fifteen digits.
const FINEST_STEP: f64 = 1e-13;

#[derive(Clone)]
pub(super) enum Series {
    List(Vec<Node>),
    Range { from: f64, to: f64, step: f64, len: usize, span: Span },
}

/// A swept value, as its column shows it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum SweepValue {
    /// Whole numbers are kept apart, since a seed has more digits than a double.
    Whole(u64),
    Number(f64),
    /// This is a number in a column that also holds text.
    AmongText(f64),
    /// A flag, a list or a table is shown as its JSON.
    Text(String),
}

impl Series {
    /// `range_unit` refuses a range for a path that holds no number.
    pub fn read(
        node: &Node,
        other_keys: &[&str],
        is_count: bool,
        range_unit: impl FnOnce() -> Result<Unit>,
    ) -> Result<Self> {
        if node.as_list().is_some() {
            return Self::list(node);
        }
        if node.as_table().is_none() {
            return Err(node.mismatch("sweep", "{ from, to, step }, or a list of values"));
        }
        let keys = [&RANGE_KEYS[..], &["values"], other_keys].concat();
        validate::record(node, &[], &keys, KeyPath::Top("sweep"))?;
        match (node.get("values"), RANGE_KEYS.map(|key| node.get(key))) {
            (Some(values), [None, None, None]) => Self::list(values),
            (Some(values), range) => {
                let error = values.key_span.error("a sweep takes `values` or a range, not both");
                let first = range.iter().flatten().take(1);
                Err(first.fold(error, |error, part| error.also(&part.key_span, "the range")))
            }
            (None, [Some(from), Some(to), Some(step)]) => {
                let counted =
                    |part: &Node| if is_count { numbers::counted(part) } else { part.clone() };
                Self::range([from, to, step].map(counted), range_unit()?, &node.span)
            }
            (None, _) => {
                let missing =
                    RANGE_KEYS.into_iter().find(|key| node.get(key).is_none()).unwrap_or_default();
                let error = node.span.error(format!("this range needs `{missing}`"));
                Err(error.expected("`from`, `to` and `step`, or else `values`"))
            }
        }
    }

    fn list(node: &Node) -> Result<Self> {
        match node.as_list() {
            Some(values @ [_, ..]) => Ok(Self::List(values.to_vec())),
            _ => Err(node.mismatch("values", "a list of at least one value")),
        }
    }

    fn range(parts: [Node; 3], unit: Unit, span: &Span) -> Result<Self> {
        let read = |at: usize| {
            let number = in_unit(&parts[at], unit).filter(|number| number.is_finite());
            number.ok_or_else(|| parts[at].mismatch(RANGE_KEYS[at], "a number"))
        };
        let (from, to, step) = (read(0)?, read(1)?, read(2)?);
        let step_span = &parts[2].span;
        if step == 0.0 {
            let error = step_span.error("the step is 0, so the range never ends");
            return Err(error.help("for a single value, list just that one"));
        }
        let steps = (to - from) / step;
        if steps < 0.0 {
            let [from, to, step, back] = [from, to, step, -step].map(number);
            let error = span.error(format!(
                "this range is empty: steps of {step} lead from {from} away from {to}"
            ));
            return Err(error.help(format!("swap its ends, or make the step {back}")));
        }
        if steps.round() > MAX_MATCHUPS as f64 {
            let limit = number(MAX_MATCHUPS as f64);
            let error =
                step_span.error(format!("this step gives more than the limit of {limit} points"));
            return Err(error.help("take larger steps"));
        }
        // The quotient has a rounding error, so the last value itself decides whether it is in range.
        let value = |steps: f64| decimal::stepped(from, steps, step);
        let overshoots = (value(steps.round()) - to) * step.signum() > 0.0;
        let last = steps.round() - f64::from(overshoots);
        if last > 0.0 && step.abs() < from.abs().max(to.abs()) * FINEST_STEP {
            return Err(step_span.error("this step is too small to tell such large values apart"));
        }
        Ok(Self::Range { from, to, step, len: last.max(0.0) as usize + 1, span: span.clone() })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(values) => values.len(),
            Self::Range { len, .. } => *len,
        }
    }

    pub fn node(&self, index: usize) -> Node {
        match self {
            Self::List(values) => values[index].clone(),
            Self::Range { from, step, span, .. } => {
                Node::new(Item::Float(decimal::stepped(*from, index as f64, *step)), span.clone())
            }
        }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::List(values) => {
                json!({ "values": values.iter().map(Node::to_json).collect::<Value>() })
            }
            Self::Range { from, to, step, .. } => {
                let [from, to, step] = [*from, *to, *step].map(contract::Value::Number);
                json!({ "from": from, "to": to, "step": step })
            }
        }
    }
}

impl SweepValue {
    pub(super) fn of(node: &Node, unit: Option<Unit>) -> Self {
        if let Item::Integer(integer) = node.item
            && let Ok(whole) = integer.try_into()
        {
            return Self::Whole(whole);
        }
        match (in_unit(node, unit.unwrap_or(Unit::Plain)), node.as_text()) {
            (Some(number), _) if number.is_finite() => Self::Number(number),
            (_, Some(text)) => Self::Text(text.into()),
            _ => Self::Text(node.to_json().to_string()),
        }
    }
}

impl fmt::Display for SweepValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) | Self::AmongText(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
