//! `run.json`: a scenario with nothing left to a default or to another file.

use serde_json::{Map, Value, json};

use super::Scenario;
use super::model::{FighterDef, Settings, fighters, matchups, rules};
use super::source::Node;
use super::source::document::FORMAT;
use crate::engine::contract::Role;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Scenario {
    /// Loading it gives this scenario again, and so the same JSON.
    ///
    /// Matchups are saved as their entries and filters: a million matchups, listed, would be too
    /// large to load.
    pub(crate) fn to_json(&self) -> Value {
        let Settings { seed, fights, max_rounds, damage_fights, precision } = self.settings;
        let mut root = json!({
            "format": FORMAT,
            "version": VERSION,
            "rules": rules::save(&*self.game),
            "seed": seed,
            "fights": fights,
            "max_rounds": max_rounds,
            "damage_fights": damage_fights,
        });
        if let Some(precision) = precision {
            root["precision"] = json!(precision);
        }
        root["constants"] = json!(*self.constants.values);
        for role in [Role::Hero, Role::Monster] {
            let entries = self.fighters.iter().filter(|entry| entry.role == role);
            root[fighters::section(role)] =
                entries.map(|entry| (entry.name.clone(), fighter(entry))).collect();
        }
        root["matchups"] = self.matchups.entries.iter().map(listing).collect();
        if !self.matchups.filters.is_empty() {
            let filters = self.matchups.filters.iter().map(|filter| {
                let sides = [("hero", &filter.hero), ("foe", &filter.foe)].into_iter();
                sides
                    .filter_map(|(key, side)| Some((key, side.as_ref()?.0.clone())))
                    .collect::<Value>()
            });
            root["only"] = filters.collect();
        }
        self.save_sweep(&mut root);
        self.targets.save(&mut root);
        self.tuning.save(&mut root);
        root
    }
}

fn fighter(entry: &FighterDef) -> Value {
    let mut table = json!(*entry.values);
    if !entry.tags.is_empty() {
        table["tags"] = json!(entry.tags);
    }
    table
}

fn listing(listing: &matchups::MatchupEntry) -> Value {
    let names = |node: &Node| match node.as_list() {
        Some(pack) => pack.iter().map(Node::as_text).collect(),
        None => json!(node.as_text()),
    };
    let common = matchups::KEYS
        .iter()
        .filter_map(|&key| Some((key.to_owned(), names(listing.tree.get(key)?))));
    let options = listing.options.0.iter().map(|(key, value)| (key.clone(), json!(value)));
    Value::Object(common.chain(options).collect::<Map<_, _>>())
}
