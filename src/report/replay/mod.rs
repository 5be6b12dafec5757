//! A fight's events, as text for the terminal or as rows that add up to a run's totals.

mod rows;
mod steps;
mod text;

pub(crate) use rows::{EventRows, event_table};
pub(crate) use steps::FightSteps;
pub(crate) use text::EventText;
