//! Parses the text of a rules file into a checked `tree`, once for each file.
//!
//! The `tokens` are read in two passes: `declarations` collects the names, and `parser` then reads the bodies.
//! `placement` and `growth` check what only the whole tree shows. `values` gives the names their numbers in a matchup.

mod declarations;
pub(super) mod error;
mod growth;
pub(super) mod parser;
mod placement;
mod tokens;
pub(super) mod tree;
pub(super) mod values;
