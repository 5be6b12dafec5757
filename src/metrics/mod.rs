//! The metrics, declared once as data, so that any of them can be taken by name from any set of fights.

mod interval;
mod limits;
mod metric;
mod table;
#[cfg(test)]
mod tests;
mod totals;

pub(crate) use interval::Interval;
pub(crate) use limits::FightLimits;
pub(crate) use metric::{Metric, quotient};
pub(crate) use table::{Formula, Scale};
pub(crate) use totals::Fraction;
