//! Fights in a row, against exact answers and the twin, and through the commands.

mod against_twin;
mod by_hand;
mod commands;

/// Its first lines have exact answers.
const GAUNTLET: &str = include_str!("gauntlet.toml");

/// Its fighters, without the matchups.
fn fighters() -> &'static str {
    GAUNTLET.split("[[matchups]]").next().unwrap()
}
