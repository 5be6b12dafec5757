//! Grinweld against its rules, an exact solver and a scalar twin.

#[path = "../support/mod.rs"]
pub mod support;

mod differences;
mod exact;
mod fighters;
mod judge;
mod odds;
mod twin;

mod against_exact;
mod against_twin;
mod in_a_row;
mod mechanics;
mod oracles;
mod random_duels;
mod rules_file;
mod weights;
