//! What `compare` found, for people and for programs.

mod data;
mod html;
mod rows;
mod terminal;

pub(crate) use data::{write_causes, write_moves};
pub(crate) use html::comparison_html;
pub(crate) use terminal::comparison_text;

/// The part of a move that no changed value accounts for alone.
const INTERPLAY: &str = "interplay";
