//! Rosters, by what a designer saves. A roster must give what the same fighters give as tables.

mod entries;
mod text_files;
mod workbooks;

use std::fs;

use crate::scenario::tests::at;
use crate::scenario::{Scenario, ScenarioError};

const HERO: &str = "rules = 'grinweld'\nheroes.knight.vit = 1200\n";

/// Loads a scenario that has a file named `r` beside it.
fn load(scenario: &str, roster: impl AsRef<[u8]>) -> Result<Scenario, ScenarioError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("r"), roster).unwrap();
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    Scenario::load(folder.path().join("s.toml"))
}

/// A roster of monsters, whose entry has these further keys.
fn monsters(keys: &str, roster: impl AsRef<[u8]>) -> Result<Scenario, ScenarioError> {
    load(&format!("{HERO}[rosters.monsters]\nfile = 'r'\n{keys}"), roster)
}

/// As text, so that order counts.
fn resolved(scenario: &Scenario) -> String {
    scenario.to_json().to_string()
}

#[track_caller]
fn assert_same(loaded: Result<Scenario, ScenarioError>, tables: &str) -> Scenario {
    let (loaded, expected) =
        (loaded.unwrap(), Scenario::parse(&format!("{HERO}{tables}")).unwrap());
    assert_eq!(resolved(&loaded), resolved(&expected));
    loaded
}

#[track_caller]
fn assert_says(message: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in:\n{message}");
    }
}

#[track_caller]
fn assert_refused(loaded: Result<Scenario, ScenarioError>, phrases: &[&str]) {
    assert_says(&loaded.expect_err(phrases[0]).to_string(), phrases);
}
