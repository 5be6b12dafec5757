//! A baseline: the metrics of a scenario as they were accepted, and the inputs that gave them.
//!
//! It holds each metric's interval, and nothing of how that was made, so it serves under any seed
//! and any later version's dice.

mod read;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::model::{Fighters, Matchup, MatchupEntry, MatchupKey, Model, Owner, composed, rules};
use super::source::wording::escape_controls;
use super::source::{VERSION, join_key};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Baseline {
    /// Each input is listed under its path.
    pub inputs: IndexMap<String, String>,
    /// Each matchup has its metrics by name.
    pub matchups: IndexMap<MatchupKey, IndexMap<String, RecordedMetric>>,
}

/// One metric of one matchup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RecordedMetric {
    /// It is `None` where the metric was undefined.
    pub value: Option<f64>,
    /// The true value lies between these, which may be infinite.
    pub low: f64,
    pub high: f64,
    /// The value rests on this many fights.
    pub fights: u64,
}

impl Baseline {
    /// The newest format that this program reads, and the one that it writes.
    pub const FORMAT: u64 = 1;
    pub const SUFFIX: &str = ".baseline.csv";
    pub const COLUMNS: [&str; 9] =
        ["kind", "hero", "foe", "matchup", "name", "value", "low", "high", "fights"];

    pub fn path_beside(scenario: &Path) -> PathBuf {
        scenario.with_extension(&Self::SUFFIX[1..])
    }

    /// Gives the most fights that any of its metrics rests on.
    pub fn fights(&self) -> u64 {
        let metrics = self.matchups.values().flat_map(IndexMap::values);
        metrics.map(|recorded| recorded.fights).max().unwrap_or(0)
    }

    /// Puts text on one line, as a baseline holds it, so that git's line ends cannot change it.
    pub fn stored(text: &str) -> String {
        escape_controls(&composed(text), &[]).into()
    }

    /// Gives a matchup's key as a baseline holds it.
    pub fn key(fighters: &Fighters, matchup: &Matchup) -> MatchupKey {
        let key = matchup.key(fighters);
        let [hero, foe, name] = [key.hero, key.foe, key.name].map(|text| Self::stored(&text));
        MatchupKey { hero, foe, name, members: Vec::new() }
    }

    /// Starts a baseline with every resolved value. Defaults are among them, so that a changed default shows.
    pub fn of_inputs(model: &Model) -> Self {
        let mut baseline = Self::default();
        let mut add = |path: &str, value| baseline.add_input(path, &value);
        add("rules", json!(rules::fingerprint(&*model.game)));
        add("constants", json!(*model.constants.values));
        for (index, fighter) in model.fighters.iter().enumerate() {
            add(&model.path_to(Owner::Fighter(index)), fighter.to_json());
        }
        add("matchups", model.matchups.entries.iter().map(MatchupEntry::to_json).collect());
        add("max_rounds", json!(model.settings.max_rounds));
        add("fights", json!(model.settings.fights));
        add("seed", json!(model.settings.seed));
        add("version", json!(VERSION));
        baseline
    }

    fn add_input(&mut self, path: &str, value: &Value) {
        let text = match value {
            Value::Object(table) => {
                return table.iter().for_each(|(key, it)| self.add_input(&join_key(path, key), it));
            }
            Value::Array(items) => {
                let items = items.iter().enumerate();
                return items.for_each(|(at, item)| self.add_input(&format!("{path}[{at}]"), item));
            }
            Value::String(text) => text.clone(),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or(0.0).to_string(),
            other => other.to_string(),
        };
        self.inputs.insert(Self::stored(path), Self::stored(&text));
    }
}
