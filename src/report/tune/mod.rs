//! What `tune` and `ranges` found, for people and for programs.

mod html;
mod tables;
mod text;

pub(crate) use html::tuned_html;
pub(crate) use tables::{is_tuned_csv, ranges_table, tuned_csv, tuned_table};
pub(crate) use text::{missed_checks, ranges_text, tuned_text};
