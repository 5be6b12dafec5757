//! Reports as single HTML files, with no script and nothing to fetch.
//!
//! `page` is what they all share, and `chart`, `histogram`, `dot_plot`, `aim` and `heat_map` draw.
//! Links and hover are the browser's own: anchors, `:target` and `<title>`.

pub(crate) mod aim;
pub(crate) mod axis;
pub(crate) mod dot_plot;
pub(crate) mod frame;
pub(crate) mod heat_map;
pub(crate) mod histogram;
