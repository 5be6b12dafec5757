//! Parses the text of a rules file into a checked `tree`, once for each file.
//!
//! The `tokens` are read in two passes: `declarations` collects the names, and `parser` then reads the bodies.

mod declarations;
pub(super) mod error;
pub(super) mod fields;
pub(super) mod parser;
mod tokens;
pub(super) mod tree;
