//! `run.json`: a scenario with nothing left to a default or to another file.

use serde_json::{Value, json};

use super::edit::sweep::save::save_sweep;
use super::loaded::Scenario;
use super::model::filter::Filter;
use super::model::{MatchupEntry, Model, ROLES, Settings, roles, rules};
use super::save_curves::save_curves;
use super::source::{FORMAT, VERSION};

impl Scenario {
    /// Loading the result gives this scenario again, and so the same JSON.
    ///
    /// Matchups are saved as their entries and filters: a million matchups, listed, would be too large to load.
    pub(crate) fn to_json(&self) -> Value {
        let Model { game, settings, constants, fighters, groups, matchups, .. } = &self.model;
        let Settings { seed, fights, max_rounds, damage_fights, precision } = *settings;
        let mut root = json!({
            "format": FORMAT,
            "version": VERSION,
            "rules": rules::save(&**game),
            "seed": seed,
            "fights": fights,
            "max_rounds": max_rounds,
            "damage_fights": damage_fights,
        });
        if let Some(precision) = precision {
            root["precision"] = json!(precision);
        }
        root["constants"] = json!(*constants.values);
        for role in ROLES {
            let entries = fighters.iter().filter(|entry| entry.role == role);
            root[roles::section(role)] =
                entries.map(|entry| (entry.name.clone(), entry.to_json())).collect();
        }
        for group in groups.iter() {
            root[group.kind.section()][&group.name] = group.tree.to_json();
        }
        root["matchups"] = matchups.entries.iter().map(MatchupEntry::to_json).collect();
        if !matchups.filters.is_empty() {
            root["only"] = matchups.filters.iter().map(Filter::to_json).collect();
        }
        save_curves(&self.model, &mut root);
        save_sweep(&self.sweep, &self.model, &mut root);
        for (key, node) in self.written.iter() {
            root[key] = node.to_json();
        }
        root
    }
}
