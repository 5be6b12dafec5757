//! The built-in games. Each folder has a game's fields, its formulas in scalar code and its round over vectors.

mod grinweld;
mod helbreath;
mod stoneshard;

use std::sync::Arc;

use crate::engine::contract::Game;

/// The games that need no rules file.
pub(crate) fn built_in() -> Vec<Arc<dyn Game>> {
    vec![
        Arc::new(grinweld::Grinweld::new()),
        Arc::new(helbreath::Helbreath::new()),
        Arc::new(stoneshard::Stoneshard::new()),
    ]
}
