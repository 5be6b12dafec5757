//! A baseline: the metrics of a scenario as they were accepted, and the inputs that gave them.
//!
//! It holds each metric's interval, and nothing of how that was made, so it serves under any seed
//! and any later version's dice.

mod read;

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::Scenario;
use super::edit::locate::Member;
use super::edit::parameter::spelt;
use super::model::{Matchup, composed, rules};
use super::source::wording::escape_controls;

/// The parts of a saved run that decide what a baseline holds.
const INPUTS: [&str; 9] = [
    "rules",
    "constants",
    "heroes",
    "monsters",
    "matchups",
    "max_rounds",
    "fights",
    "seed",
    "version",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Baseline {
    /// By path.
    pub inputs: IndexMap<String, String>,
    /// Each with its metrics by name.
    pub matchups: IndexMap<MatchupKey, IndexMap<String, Recorded>>,
}

/// What a matchup is known by. Tags are no part of it, so that relabelling a fighter loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MatchupKey {
    pub hero: String,
    pub foe: String,
    /// Empty if it has none.
    pub name: String,
}

/// One metric of one matchup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recorded {
    /// `None` where it was undefined.
    pub value: Option<f64>,
    /// The true value lies between these, which may be infinite.
    pub low: f64,
    pub high: f64,
    /// The fights that it rests on.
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

    /// The most fights that any of its metrics rests on.
    pub fn fights(&self) -> u64 {
        let metrics = self.matchups.values().flat_map(IndexMap::values);
        metrics.map(|recorded| recorded.fights).max().unwrap_or(0)
    }

    /// Text as a baseline holds it: on one line, so that git's line ends cannot change it.
    pub fn stored(text: &str) -> String {
        escape_controls(&composed(text), &[]).into()
    }
}

impl fmt::Display for MatchupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} vs {}", self.hero, self.foe)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " ({})", self.name) }
    }
}

impl Scenario {
    pub(crate) fn matchup_key(&self, matchup: &Matchup) -> MatchupKey {
        MatchupKey {
            hero: Baseline::stored(&self.fighters[matchup.hero].name),
            foe: Baseline::stored(&self.foe_name(matchup)),
            name: Baseline::stored(matchup.name.as_deref().unwrap_or_default()),
        }
    }

    /// Every matchup, whatever the filters.
    pub(crate) fn unfiltered_matchups(&self) -> &[Matchup] {
        &self.matchups.all
    }

    /// Every resolved value by its path, defaults too, so that a changed default shows.
    pub(crate) fn inputs(&self) -> IndexMap<String, String> {
        let (mut saved, mut inputs) = (self.to_json(), IndexMap::new());
        saved["rules"] = rules::fingerprint(self.game()).into();
        for key in INPUTS {
            flatten(key.into(), &saved[key], &mut inputs);
        }
        inputs
    }
}

fn flatten(path: String, value: &Value, inputs: &mut IndexMap<String, String>) {
    let text = match value {
        Value::Object(members) => {
            let path = |key: &String| spelt(path.clone(), [&Member::Key(key.clone())]);
            return members.iter().for_each(|(key, value)| flatten(path(key), value, inputs));
        }
        Value::Array(items) => {
            let path = |index| format!("{path}[{index}]");
            return (0..).zip(items).for_each(|(at, item)| flatten(path(at), item, inputs));
        }
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or(0.0).to_string(),
        other => other.to_string(),
    };
    inputs.insert(Baseline::stored(&path), Baseline::stored(&text));
}
