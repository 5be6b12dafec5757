//! The dot plots of `check`, `compare`, `weights` and `tune`, as SVG and HTML with no script.

mod axis;
pub(crate) mod dot_plot;
pub(crate) mod target;
