//! The games: one folder each, with its fields, its formulas in scalar code and its round over vectors. No I/O.

pub(crate) mod by_hand;
pub(crate) mod custom;
mod dice;
mod field;
mod game;
mod grinweld;
mod helbreath;
mod stoneshard;
mod value;
mod working;

use std::sync::Arc;

pub(crate) use dice::Dice;
pub(crate) use field::{Fallback, Field, Fields, Kind, Number, Origin, Unit};
pub(crate) use game::{
    Fault, Fighter, Game, GameMetric, Matchup, Ratio, Role, Setup, TTK_SECONDS_MEAN, Total,
};
pub(crate) use value::{Record, Value};
pub(crate) use working::{Section, Step};

/// The games that need no rules file.
pub(crate) fn built_in() -> Vec<Arc<dyn Game>> {
    vec![
        Arc::new(grinweld::Grinweld::new()),
        Arc::new(helbreath::Helbreath::new()),
        Arc::new(stoneshard::Stoneshard::new()),
    ]
}
