//! The `fightlab` program, run as its users run it.

mod commands;
mod committed;
mod files;
mod harness;
mod names;
#[cfg(unix)]
mod nothing_lost;
mod replay;
mod reproducible;
mod summary;
