//! Helbreath against its rules and a scalar twin.

#[path = "../support/mod.rs"]
pub mod support;

mod judge;
mod random_duels;
mod twin;

mod against_twin;
mod bad_input;
mod commands;
mod in_a_row;
mod mechanics;
mod regeneration;
mod time;
