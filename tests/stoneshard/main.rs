//! Stoneshard against its rules and a scalar twin.

#[path = "../support/mod.rs"]
pub mod support;

mod judge;
mod sheet;
mod twin;

mod against_twin;
mod block_power;
mod by_hand;
mod commands;
mod hands;
mod in_a_row;
mod mechanics;
mod random_matchups;
mod replay;
mod rest;
mod steps;
