//! How a scenario's inputs differ from earlier ones, as a reviewer would put it: a new monster is one change, and so is a
//! rename.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::Serialize;

use super::Baseline;
use super::inputs::{self, ValuesByPath, stored};
use crate::scenario::model::entry_keys::SELECTING_KEYS;
use crate::scenario::model::own_metrics::OwnFormulas;
use crate::scenario::model::{EntrantKind, Matchup, MatchupKey, Model};
use crate::scenario::source::join_key;

/// The values of each owner, by their paths within it. An owner is an entrant or a `[[matchups]]` entry, and goes by its
/// path. The values that have none are under the empty path.
type ValuesByOwner = IndexMap<String, ValuesByPath>;

#[derive(Debug, Default)]
pub(crate) struct InputDiff {
    pub edits: Vec<InputEdit>,
    /// These lead from old names to new ones.
    entrant_names: HashMap<String, String>,
    entry_names: HashMap<String, String>,
    /// For each owner, these are the paths of the edits that can change a fight. Any other edit stands under its own
    /// path, since an own metric may read it.
    causes: HashMap<String, Vec<String>>,
    /// It has the path of each of the scenario's `[[matchups]]` entries.
    entries: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct InputEdit {
    pub path: String,
    pub kind: EditKind,
    /// These are the values, or the names of what was renamed. An owner that came or went has neither.
    pub before: Option<String>,
    pub now: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EditKind {
    Changed,
    Renamed,
    Added,
    Removed,
}

impl InputDiff {
    pub fn between(before: &Model, after: &Model) -> Self {
        Self::new(&inputs::of(before), after)
    }

    pub fn since(baseline: &Baseline, model: &Model) -> Self {
        Self::new(&baseline.inputs, model)
    }

    fn new(before: &ValuesByPath, model: &Model) -> Self {
        let (mut old, new) = (by_owner(before), by_owner(&inputs::of(model)));
        let entries = model.matchups.entries.iter().map(inputs::entry_path).collect();
        let mut diff = Self { entries, ..Self::default() };
        // A party equals its old self only once its members have their new names.
        while diff.rename_entrants(&mut old, &new) {}
        diff.relabel_entries(&mut old, &new);
        for (owner, values) in &new {
            match old.get(owner) {
                Some(earlier) => diff.add_changes(owner, earlier, values),
                None => diff.add_whole(owner, EditKind::Added, values),
            }
        }
        for (owner, values) in old.iter().filter(|(owner, _)| !new.contains_key(*owner)) {
            diff.add_whole(owner, EditKind::Removed, values);
        }
        diff.edits.sort_by_key(|edit| edit.kind);
        diff
    }

    fn add(&mut self, path: &str, kind: EditKind, before: Option<String>, now: Option<String>) {
        self.edits.push(InputEdit { path: path.into(), kind, before, now });
    }

    /// Adds an owner that came or went. An entry that does so may change the values of matchups that stay.
    fn add_whole(&mut self, owner: &str, kind: EditKind, values: &ValuesByPath) {
        self.add(owner, kind, None, None);
        if is_entry(owner) && values.keys().any(|key| decides_fights(first_word(key))) {
            self.causes.insert(owner.into(), vec![owner.into()]);
        }
    }

    /// An entrant was renamed if it went, and one with all the same values came. Tells whether any was.
    fn rename_entrants(&mut self, old: &mut ValuesByOwner, new: &ValuesByOwner) -> bool {
        let (gone, mut came) = (only_in(old, new), only_in(new, old));
        let known = self.entrant_names.len();
        for owner in gone {
            let Some((section, name, _)) = split_entrant(&owner) else { continue };
            let is_twin = |other: &String| other.starts_with(section) && new[other] == old[&owner];
            let Some(twin) = came.iter().position(is_twin).map(|at| came.remove(at)) else {
                continue;
            };
            let Some((_, new_name, _)) = split_entrant(&twin) else { continue };
            self.add(&owner, EditKind::Renamed, Some(name.clone()), Some(new_name.clone()));
            self.entrant_names.insert(name, new_name);
            move_owner(old, &owner, twin);
        }
        for (owner, values) in old.iter_mut().filter(|(owner, _)| !owner.is_empty()) {
            let is_fighter = split_entrant(owner).is_some_and(|(section, ..)| {
                matches!(EntrantKind::of_section(section), Some(EntrantKind::Fighter(_)))
            });
            if !is_fighter {
                *values = values.drain(..).map(|value| self.with_new_names(value)).collect();
            }
        }
        self.entrant_names.len() > known
    }

    /// Renames the entrants that a value of a group or of an entry mentions.
    fn with_new_names(&self, (key, value): (String, String)) -> (String, String) {
        for table in ["members.", "one_of."] {
            if let Some((start, name)) = key.split_once(table)
                && let Some(name) = self.entrant_names.get(&first_key(name).0)
            {
                return (format!("{start}{table}{}", join_key("", name)), value);
            }
        }
        let is_name = ["hero", "foe", "members", "stages"].contains(&first_word(&key));
        let name = self.entrant_names.get(&value).filter(|_| is_name).cloned();
        (key, name.unwrap_or(value))
    }

    /// An entry goes by its name and selectors. One that went is taken to have become the most similar one that came.
    fn relabel_entries(&mut self, old: &mut ValuesByOwner, new: &ValuesByOwner) {
        let [gone, mut came] = [only_in(old, new), only_in(new, old)]
            .map(|owners| Vec::from_iter(owners.into_iter().filter(|it| is_entry(it))));
        for owner in gone {
            let values = &old[&owner];
            let shared = |&at: &usize| {
                new[&came[at]].iter().filter(|&(key, it)| values.get(key) == Some(it)).count()
            };
            let Some(nearest) = (0..came.len()).rev().max_by_key(shared) else { return };
            let label = came.remove(nearest);
            let [from, to] = [values, &new[&label]].map(|it| it.get("name").cloned());
            self.entry_names.insert(from.unwrap_or_default(), to.unwrap_or_default());
            move_owner(old, &owner, label);
        }
    }

    fn add_changes(&mut self, owner: &str, old: &ValuesByPath, new: &ValuesByPath) {
        for change in inputs::changes(old, new) {
            let kind = match (&change.before, &change.now) {
                (None, _) => EditKind::Added,
                (_, None) => EditKind::Removed,
                _ if is_entry(owner) && change.path == "name" => EditKind::Renamed,
                _ => EditKind::Changed,
            };
            // Variables, items and tags act through the values that are worked out from them, which are listed too.
            let changes_fights = match first_word(&change.path) {
                word if owner.is_empty() => ["rules", "constants", "max_rounds"].contains(&word),
                word if is_entry(owner) => decides_fights(word),
                word => word != "tags" && word != "gear",
            };
            let dot = if owner.is_empty() { "" } else { "." };
            let path = format!("{owner}{dot}{}", change.path);
            self.add(&path, kind, change.before, change.now);
            let key = if changes_fights { owner.into() } else { path.clone() };
            self.causes.entry(key).or_default().push(path);
        }
    }

    /// Lists the keys that an earlier matchup may have now, the likeliest first.
    pub fn new_keys(&self, key: &MatchupKey) -> [MatchupKey; 2] {
        let renamed = |name: &str| self.entrant_names.get(name).cloned();
        let side = |side: &str| {
            let members = side.split(" + ").map(|name| renamed(name).unwrap_or(name.into()));
            renamed(side).unwrap_or_else(|| members.collect::<Vec<_>>().join(" + "))
        };
        [&key.name, self.entry_names.get(&key.name).unwrap_or(&key.name)].map(|name| MatchupKey {
            hero: side(&key.hero),
            foe: side(&key.foe),
            name: name.clone(),
        })
    }

    /// Lists the paths of the edits that reach a matchup's fights, or that any of the metrics which `moved` reads.
    pub fn causes(&self, model: &Model, matchup: &Matchup, moved: &[&str]) -> Vec<String> {
        let read = moved.iter().flat_map(|metric| OwnFormulas::paths_read(model, matchup, metric));
        let read = BTreeSet::from_iter(read.map(|path| stored(&path)));
        let entrants = model.entrants();
        let within = entrants.within(&Vec::from_iter(matchup.entrants())).into_iter();
        let owners =
            within.map(|it| stored(&join_key(entrants.kind(it).section(), entrants.name(it))));
        let owners = owners.chain(self.entries.get(matchup.entry).cloned()).chain([String::new()]);
        owners.chain(read).filter_map(|key| self.causes.get(&key)).flatten().cloned().collect()
    }
}

fn by_owner(inputs: &ValuesByPath) -> ValuesByOwner {
    let mut owners = ValuesByOwner::from([Default::default()]);
    for (path, value) in inputs {
        let key = match split_entrant(path) {
            Some((.., rest)) => rest.strip_prefix('.'),
            None => path.split_once("].").filter(|_| is_entry(path)).map(|(_, key)| key),
        };
        let (owner, key) =
            key.map_or(("", &**path), |key| (&path[..path.len() - key.len() - 1], key));
        owners.entry(owner.into()).or_default().insert(key.into(), value.clone());
    }
    owners
}

fn only_in(these: &ValuesByOwner, others: &ValuesByOwner) -> Vec<String> {
    these.keys().filter(|owner| !others.contains_key(*owner)).cloned().collect()
}

fn move_owner(owners: &mut ValuesByOwner, from: &str, to: String) {
    let values = owners.swap_remove(from).unwrap_or_default();
    owners.insert(to, values);
}

fn is_entry(path: &str) -> bool {
    path.starts_with("matchups[")
}

/// Tells whether a key of an entry can change how a fight goes.
fn decides_fights(key: &str) -> bool {
    key != "fights" && !SELECTING_KEYS.contains(&key)
}

/// Splits `monsters."cave troll".power` into `monsters`, `cave troll` and `.power`.
fn split_entrant(path: &str) -> Option<(&str, String, &str)> {
    let (section, rest) = path.split_once('.')?;
    let (name, rest) = EntrantKind::of_section(section).map(|_| first_key(rest))?;
    Some((section, name, rest))
}

/// Gives a path's first key without its quotes, and all that follows it.
fn first_key(path: &str) -> (String, &str) {
    let mut quoted = serde_json::Deserializer::from_str(path).into_iter::<String>();
    match quoted.next() {
        Some(Ok(key)) => (stored(&key), &path[quoted.byte_offset()..]),
        _ => (first_word(path).into(), &path[first_word(path).len()..]),
    }
}

fn first_word(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}
