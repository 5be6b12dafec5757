//! What `tune` and `ranges` found, for people and for programs.

mod html;
mod ranges;
mod tables;
mod text;

pub(crate) use html::tuned_html;
pub(crate) use ranges::{ranges_table, ranges_text};
pub(crate) use tables::{is_tuned_csv, tuned_csv, tuned_table};
pub(crate) use text::{missed_checks, tuned_text};
