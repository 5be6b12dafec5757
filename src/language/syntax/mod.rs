//! From the text of a rules file to a checked tree. This runs once for each file.

mod declarations;
pub(super) mod error;
pub(super) mod fields;
pub(super) mod parser;
mod tokens;
pub(super) mod tree;
