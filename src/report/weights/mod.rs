//! What `weights` found, for people and for programs.

mod html;
mod table;
mod text;

pub(crate) use html::weights_html;
pub(crate) use table::write_weights;
pub(crate) use text::weights_text;
