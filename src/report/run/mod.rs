//! What `run` and `merge` found, as tables, text, a workbook and a page.

pub(crate) mod data;
pub(crate) mod fights;
pub(crate) mod html;
pub(crate) mod rows;
pub(crate) mod sweep_html;
pub(crate) mod sweep_terminal;
pub(crate) mod terminal;
pub(crate) mod workbook;

use data::ReportData;

/// Renders report.html.
pub(crate) fn run_report(data: &ReportData<'_>, label: Option<&str>) -> String {
    match data {
        ReportData::Run(run) => html::gallery_report(run, label),
        ReportData::Sweep(sweep) => sweep_html::sweep_report(sweep, label),
    }
}
