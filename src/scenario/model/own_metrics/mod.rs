//! `[metrics]`: the designer's own, each a formula of other metrics, tags and variables.
//!
//! No fight measures one. A command measures its *parts*, which are the game's metrics that it reads, and works it out
//! from those: as a value, an interval or whatever else the command knows of a metric.

mod definitions;
mod formulas;
mod vocabulary;

pub(crate) use definitions::OwnMetrics;
pub(crate) use formulas::{OwnFormula, OwnFormulas};
