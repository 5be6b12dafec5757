//! Fights in a row, against exact answers and the twin, and through the commands.

mod against_twin;
mod by_hand;
mod commands;

use crate::support::Row;

/// Its first lines have exact answers.
const GAUNTLET: &str = include_str!("gauntlet.toml");

/// Its fighters, without the matchups.
fn fighters() -> &'static str {
    GAUNTLET.split("[[matchups]]").next().unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} is no number in {row:?}"))
}

fn read_rows(project: &crate::support::Project, path: &str) -> Vec<Row> {
    let reader = csv::Reader::from_path(project.0.path().join(path));
    reader.unwrap().deserialize().map(Result::unwrap).collect()
}
