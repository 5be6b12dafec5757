//! What `compare` found, for people and for programs.

mod groups;
mod html;
mod html_groups;
mod tables;
mod text;

pub(crate) use html::comparison_html;
pub(crate) use tables::write_comparison;
pub(crate) use text::comparison_text;
