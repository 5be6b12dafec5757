//! Rosters as games keep them, loaded without being edited.

mod copies;
mod formats;
mod keys;
mod real;
mod workbooks;

use std::fs;

use serde_json::Value;

use crate::harness::{Project, assert_has};

const RULES: &str = "stat attack = 1\nturn { hit(self.attack) }\n";

/// Each of these is a monster's name, health and attack.
const OGRE: (&str, f64, f64) = ("Ogre", 40.0, 12.0);
const RAT: (&str, f64, f64) = ("Rat", 5.0, 2.0);
/// This rat has the default attack.
const BOTH: [(&str, f64, f64); 2] = [OGRE, ("Rat", 5.0, 1.0)];

const HEAD: &str =
    "rules = 'game.rules'\nfights = 10\nheroes.knight = { health = 50, attack = 5 }\n";

/// A project whose monsters come from this file, by an entry with these further keys.
fn project(file: &str, roster: impl AsRef<[u8]>, keys: &str) -> Project {
    let entry = format!(
        "monsters = {{ file = '{file}'{}{keys} }}",
        if keys.is_empty() { "" } else { ", " }
    );
    let project = Project::with(&format!("{HEAD}[rosters]\n{entry}\n"));
    project.write("game.rules", RULES);
    fs::write(project.path(file), roster).unwrap();
    project
}

impl Project {
    /// Gives the monsters as the run saved them, and its warnings.
    #[track_caller]
    fn monsters(&self) -> (Value, String) {
        let warnings = self.ok("run --quiet --fights 10 --out out").stderr;
        let mut run: Value = serde_json::from_str(&self.read("out/run.json")).unwrap();
        (run["monsters"].take(), warnings)
    }

    /// Checks each monster's name, health and attack, and gives the warnings.
    #[track_caller]
    fn loads(&self, expected: &[(&str, f64, f64)]) -> String {
        let (monsters, warnings) = self.monsters();
        let found = monsters.as_object().unwrap().iter().map(|(name, values)| {
            (name.as_str(), values["health"].as_f64().unwrap(), values["attack"].as_f64().unwrap())
        });
        assert_eq!(Vec::from_iter(found), expected, "{warnings}");
        warnings
    }

    #[track_caller]
    fn loads_in_silence(&self, expected: &[(&str, f64, f64)]) {
        assert_eq!(self.loads(expected), "");
    }

    #[track_caller]
    fn refusal(&self) -> String {
        self.exits(2, "run --quiet --fights 10 --out out").stderr
    }

    /// Puts the entry that ends a message in place of the scenario's own.
    #[track_caller]
    fn paste_entry(&self, message: &str) {
        let (entry, scenario) =
            (message.lines().last().unwrap().trim(), self.read("fightlab.toml"));
        assert!(entry.starts_with("monsters = {"), "{message}");
        let old = scenario.lines().find(|line| line.starts_with("monsters = ")).unwrap();
        self.write("fightlab.toml", &scenario.replace(old, entry));
    }

    /// The roster must be refused with these phrases, and the message's entry must then load it.
    #[track_caller]
    fn is_mended(&self, phrases: &[&str], expected: &[(&str, f64, f64)]) {
        let message = self.refusal();
        assert_has(&message, phrases);
        self.paste_entry(&message);
        self.loads_in_silence(expected);
    }
}
