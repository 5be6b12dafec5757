//! The charts that reports share, as SVG and HTML with no script.
//!
//! Links and hover are the browser's own: anchors, `:target` and `<title>`.

pub(crate) mod axis;
pub(crate) mod bars;
pub(crate) mod dot_plot;
pub(crate) mod frame;
pub(crate) mod heat_map;
pub(crate) mod target;
