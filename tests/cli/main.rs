//! The `fightlab` program, run as its users run it.

mod bins;
mod breakdowns;
#[cfg(unix)]
mod browser;
mod check;
mod commands;
mod committed;
mod compare;
mod files;
mod harness;
mod libreoffice;
mod names;
#[cfg(unix)]
mod nothing_lost;
mod pages;
#[cfg(unix)]
mod recipes;
mod releases;
mod replay;
mod report;
mod reproducible;
mod rules_files;
mod schema;
mod shards;
mod spreadsheets;
mod summary;
mod sweep;
mod tune;
mod tune_write;
mod walk_throughs;
#[cfg(unix)]
mod watch;
mod weights;
