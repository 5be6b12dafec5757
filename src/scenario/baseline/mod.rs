//! A baseline: the metrics of a scenario as they were accepted, and the inputs that gave them.
//!
//! It holds each metric's interval, and nothing of how that was made, so it serves under any seed
//! and any later version's dice.

mod read;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::model::{Fighters, Matchup, MatchupKey, Model, Owner, composed, rules, section};
use super::source::wording::escape_controls;
use super::source::{VERSION, join_key};
use crate::engine::contract::{Record, Value};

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
}

/// Lists every resolved value by its path. Defaults are among them, so that a changed default shows.
pub(crate) fn inputs(model: &Model) -> IndexMap<String, String> {
    let mut inputs = InputList::default();
    inputs.add("rules", rules::fingerprint(&*model.game));
    inputs.add_record("constants", &model.constants.values);
    for fighter in model.fighters.iter() {
        let path = join_key(section(fighter.role), &fighter.name);
        inputs.add_record(&path, &fighter.values);
        for (name, tag) in &fighter.tags {
            inputs.add(&join_key(&join_key(&path, "tags"), name), tag);
        }
    }
    for (index, entry) in model.matchups.entries.iter().enumerate() {
        let path = model.path_to(Owner::Matchup(index));
        entry.keys().for_each(|(key, value)| inputs.add_value(&join_key(&path, key), &value));
    }
    inputs.add("max_rounds", model.settings.max_rounds);
    inputs.add("fights", model.settings.fights);
    inputs.add("seed", model.settings.seed);
    inputs.add("version", VERSION);
    inputs.0
}

#[derive(Default)]
struct InputList(IndexMap<String, String>);

impl InputList {
    fn add(&mut self, path: &str, value: impl ToString) {
        self.0.insert(Baseline::stored(path), Baseline::stored(&value.to_string()));
    }

    fn add_record(&mut self, path: &str, record: &Record) {
        record.0.iter().for_each(|(key, value)| self.add_value(&join_key(path, key), value));
    }

    fn add_value(&mut self, path: &str, value: &Value) {
        match value {
            // Adding zero drops the sign of -0.0.
            Value::Number(number) => self.add(path, number + 0.0),
            Value::Flag(flag) => self.add(path, flag),
            Value::Text(text) => self.add(path, text),
            Value::Table(record) => self.add_record(path, record),
            Value::List(items) => (0..)
                .zip(items)
                .for_each(|(at, item)| self.add_value(&format!("{path}[{at}]"), item)),
        }
    }
}
