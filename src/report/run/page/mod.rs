//! The page of a run, which report.html and the studio share.
//!
//! Everything that is worded or judged is in the [`PageModel`](model::PageModel). The scripts in `report/scripts` only arrange and draw it.

mod bins;
mod data;
mod detail;
mod figures;
mod findings;
mod html;
mod model;
mod note;
mod rows;
mod targets;

pub(crate) use bins::ChartBins;
pub(crate) use data::PageData;
pub(crate) use {detail::Detail, html::Extras, html::shell};
