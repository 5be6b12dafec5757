//! `[metrics]`: the designer's own, each a formula of other metrics, tags and variables.
//!
//! No fight measures one. A command measures its *parts*, which are the game's metrics that it reads, and works it out
//! from those: as a value, an interval or whatever else the command knows of a metric.

mod definitions;
mod formulas;
mod vocabulary;

use super::{Model, targets};
use crate::scenario::source::{Node, Result};
use vocabulary::Vocabulary;

pub(crate) use definitions::OwnMetrics;
pub(crate) use formulas::{OwnFormula, OwnFormulas};

/// Reads the section into a model that has no own metrics yet.
pub(crate) fn add_own_metrics(root: &Node, model: &mut Model) -> Result<()> {
    let Some(tree) = root.get("metrics") else { return Ok(()) };
    let variables = model.curves.variables.fields.iter().map(|field| field.name.as_str()).collect();
    let metrics = targets::all_metrics(model);
    let known = Vocabulary { metrics, variables, target_keys: &targets::KEYS };
    model.own_metrics = OwnMetrics::read(tree, &known)?.into();
    OwnFormulas::check(model)
}
