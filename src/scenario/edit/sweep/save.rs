//! A sweep in `run.json`.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};

use super::Sweep;
use super::axis::SweepAxis;
use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::edit::locate::locate;
use crate::scenario::model::{Model, Owner, roles};
use crate::scenario::roster::variants::VARIANT;
use crate::scenario::source::{Member, Node};

/// Adds the axes to a saved scenario.
///
/// A saved value is a plain number, which would no longer follow a swept one that it inherits or
/// defaults to. So those values go back to the way they were written.
pub(crate) fn save_sweep(sweep: &Sweep, model: &Model, root: &mut Value) {
    if sweep.is_empty() {
        return;
    }
    let variants = sweep.variants.iter().map(|variants| (VARIANT.to_owned(), variants.to_json()));
    let axes = sweep.axes.iter().map(|axis| (axis.paths[0].name.clone(), axis_json(axis)));
    root["sweep"] = variants.chain(axes).collect();
    // Such a scenario has all its tables saved as they were written.
    if model.has_curves() {
        return;
    }

    let fields = model.game.fields();
    let (mut swept, mut keys) = (BTreeSet::new(), HashSet::new());
    let paths = sweep.paths_of_variants().chain(sweep.paths().map(|swept| &swept.path));
    for located in paths.flat_map(|path| locate(model, path).unwrap_or_default()) {
        let written = Some(model.tree(located.owner));
        match (located.owner, &located.steps[0].member) {
            (Owner::Fighter(index), Member::Key(key)) => {
                swept.insert(index);
                keys.insert(key.clone());
            }
            (Owner::Constants, _) => {
                drop_followers(&mut root["constants"], &fields.constants, written)
            }
            (Owner::Matchup(index), _) => {
                drop_followers(&mut root["matchups"][index], &fields.matchup, written)
            }
            _ => {}
        }
    }
    // With other tags, a selector may pick other fighters.
    swept.extend((0..model.fighters.len()).filter(|_| sweep.changes_tags()));
    swept.extend(model.fighters.with_descendants(swept.clone()));
    for &index in &swept {
        let entry = &model.fighters[index];
        let saved = &mut root[roles::section(entry.role)][&entry.name];
        drop_followers(saved, roles::fields(fields, entry.role), Some(&entry.merged));
        if model.fighters.parent(index).is_some_and(|parent| swept.contains(&parent))
            && let Value::Object(saved) = saved
        {
            inherit_again(saved, &entry.own, &keys);
        }
    }
}

fn axis_json(axis: &SweepAxis) -> Value {
    let mut saved = axis.paths[0].series.to_json();
    for follower in &axis.paths[1..] {
        saved["with"][&follower.name] = follower.series.to_json();
    }
    saved
}

/// Leaves out, at any depth, each value that is only another's default.
fn drop_followers(saved: &mut Value, fields: &[Field], written: Option<&Node>) {
    let Value::Object(saved) = saved else { return };
    for field in fields {
        let written = written.and_then(|table| table.get(&field.name));
        if written.is_none() && matches!(field.default, FieldDefault::SameAs(_)) {
            saved.shift_remove(&field.name);
        } else if let Some(saved) = saved.get_mut(&field.name) {
            drop_followers_within(saved, &field.kind, written);
        }
    }
}

fn drop_followers_within(saved: &mut Value, kind: &Kind, written: Option<&Node>) {
    match (kind, saved) {
        (Kind::Table { fields, .. }, saved) => drop_followers(saved, fields, written),
        (Kind::List { item, .. }, Value::Array(items)) => {
            for (index, saved) in items.iter_mut().enumerate() {
                let written = written.and_then(|list| list.as_list()?.get(index));
                drop_followers_within(saved, item, written);
            }
        }
        (Kind::Map(item), Value::Object(members)) => {
            for (key, saved) in members {
                drop_followers_within(saved, item, written.and_then(|table| table.get(key)));
            }
        }
        _ => {}
    }
}

/// Makes a saved fighter extend its parent, and say of the swept keys only what it wrote itself.
fn inherit_again(saved: &mut Map<String, Value>, own: &Node, swept_keys: &HashSet<String>) {
    saved.retain(|key, _| !swept_keys.contains(key) || own.get(key).is_some());
    for (key, written) in own.as_table().into_iter().flatten() {
        // A bare value replaces the parent's table, where the table that it stands for would merge.
        if swept_keys.contains(key)
            || written.as_table().is_none() && !saved.get(key).is_some_and(Value::is_array)
        {
            saved.insert(key.clone(), written.to_json());
        }
    }
}
