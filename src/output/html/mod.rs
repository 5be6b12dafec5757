//! Reports as single HTML files, with no script and nothing to fetch.
//!
//! `page` is what they all share, and `chart`, `histogram`, `dot_plot` and `heat_map` draw. Links
//! and hover are the browser's own: anchors, `:target` and `<title>`.

mod axis;
mod chart;
pub(super) mod dot_plot;
mod heat_map;
mod histogram;
pub(super) mod page;
mod run;
mod shell;
pub(super) mod unit;

pub(crate) use page::is_report;
pub(crate) use run::run_report;
