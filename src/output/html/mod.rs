//! Reports as single HTML files, with no script and nothing to fetch.
//!
//! `page` is what they all share, and `chart`, `histogram`, `dot_plot` and `heat_map` draw. Links
//! and hover are the browser's own: anchors, `:target` and `<title>`.

mod axis;
mod chart;
mod dot_plot;
mod heat_map;
mod histogram;
mod page;
mod run;
mod shell;
mod unit;

pub(super) use page::is_report;
pub(crate) use run::run_report;
