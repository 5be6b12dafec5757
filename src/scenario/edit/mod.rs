//! Changing a scenario: paths, single changes, sweeps, the bounds of tuning, and rewriting its file.
//!
//! A change is written into the trees that the model keeps, so it is inherited, defaulted and
//! validated just as if it stood in the file.

pub(crate) mod change;
pub(crate) mod draft;
pub(crate) mod locate;
pub(crate) mod parameter;
pub(crate) mod path;
pub(crate) mod rewrite;
pub(crate) mod sweep;
pub(crate) mod tuning;
mod worked_out;

pub(crate) use parameter::Parameter;
pub(crate) use path::ValuePath;
