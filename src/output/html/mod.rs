//! Reports as single HTML files, with no script and nothing to fetch.
//!
//! `page` is what they all share, and `chart`, `histogram`, `dot_plot`, `aim` and `heat_map` draw.
//! Links and hover are the browser's own: anchors, `:target` and `<title>`.

pub(super) mod aim;
mod axis;
mod chart;
pub(super) mod dot_plot;
mod heat_map;
mod histogram;
pub(super) mod page;
mod run;
mod shell;
mod sweep;
pub(super) mod unit;
mod weights;

pub(crate) use page::is_report;
pub(crate) use weights::weights_html;

use crate::analysis::Exhibit;

/// report.html.
pub(crate) fn run_report(exhibit: &Exhibit<'_>, label: Option<&str>) -> String {
    match exhibit {
        Exhibit::Run(gallery) => run::gallery_report(gallery, label),
        Exhibit::Sweep(atlas) => sweep::sweep_report(atlas, label),
    }
}
