//! The outcome of `check` in each form of report, and baselines as CSV.

mod baseline;
mod data;
mod figures;
mod html;
mod junit;
mod sentences;
mod tables;
mod text;

pub(crate) use baseline::baseline_csv;
pub(crate) use data::{csv, json};
pub(crate) use html::html;
pub(crate) use junit::junit;
pub(crate) use text::{markdown, text};
