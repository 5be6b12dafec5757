//! The `fightlab` program, run as its users run it.

mod actions;
mod bins;
mod breakdowns;
#[cfg(unix)]
mod browser;
mod check;
mod choosing;
mod commands;
mod committed;
mod compare;
mod curves;
mod files;
mod game_warnings;
mod gauntlets;
mod harness;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod in_use;
mod libreoffice;
mod members;
mod misleading;
mod names;
#[cfg(unix)]
mod nothing_lost;
mod own_metrics;
mod pages;
mod parties;
mod pasting;
mod players;
#[cfg(unix)]
mod recipes;
mod releases;
mod replacing;
mod replay;
mod report;
mod reproducible;
mod rosters;
mod rules_files;
mod schema;
mod shards;
mod spreadsheets;
mod studio;
mod summary;
mod sweep;
mod tune;
mod tune_write;
mod variants;
mod walk_throughs;
#[cfg(unix)]
mod watch;
mod weights;
mod written_paths;
