//! The built-in games. Each folder has the same files for the same jobs:
//!
//! - `fields` declares what a scenario may say, and `stats` reads a fighter's values.
//! - `formulas` has the rules' arithmetic in scalar code, which `explain` shows.
//! - `compile` turns a matchup into a kernel, which `round` plays over vectors.
//! - `recovery`, in a game that has any, plays what the hero regains between fights in a row.
//! - `replay` puts the watched fight into words.

mod field_helpers;
mod grinweld;
mod helbreath;
mod stoneshard;

use std::sync::Arc;

use crate::engine::contract::{Game, Ratio, Total};

/// The games that need no rules file.
pub(crate) fn built_in() -> Vec<Arc<dyn Game>> {
    vec![
        Arc::new(grinweld::Grinweld::new()),
        Arc::new(helbreath::Helbreath::new()),
        Arc::new(stoneshard::Stoneshard::new()),
    ]
}

/// The mean time that a win takes, in a game whose rounds all last equally long.
fn seconds_to_win(round_seconds: f64) -> Ratio {
    Ratio { numerator: vec![(round_seconds, Total::RoundsOfWins)], denominator: Total::Wins }
}
