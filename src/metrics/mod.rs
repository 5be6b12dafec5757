//! The metrics, declared once as data, so that any of them can be taken by name from any set of fights.

mod fraction;
mod metric;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod wilson;

pub(crate) use fraction::Fraction;
pub(crate) use metric::{Estimator, Metric};
pub(crate) use table::Scale;
pub(crate) use wilson::wilson_bounds;
