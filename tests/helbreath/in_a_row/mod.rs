//! Fights in a row, against the twin and against figures worked out by hand.

mod against_twin;
mod by_hand;
