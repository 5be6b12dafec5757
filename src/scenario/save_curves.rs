//! Variables, items and formulas in `run.json`.
//!
//! A resolved value would no longer follow its variables under a sweep, a change or `tune`. So a scenario that has any
//! of these keeps its tables as they were written, and only gains the defaults.

use serde_json::{Value, json};

use super::model::{Model, Owner, ROLES, roles};
use super::source::Node;
use crate::engine::contract::{Field, FieldDefault, Kind};

/// Writes the tables again in a saved scenario, if it has curves.
pub(super) fn save_curves(model: &Model, root: &mut Value) {
    if !model.has_curves() {
        return;
    }
    let Model { game, curves, constants, fighters, matchups, .. } = model;
    root["variables"] = curves.variables.tree.to_json();
    root["items"] =
        curves.items.all.iter().map(|it| (it.name.clone(), it.tree.to_json())).collect();
    root["constants"] = with_defaults(&constants.tree, &game.fields().constants);
    for (index, entry) in matchups.entries.iter().enumerate() {
        for field in matchups.fields.iter().filter(|_| !entry.sources.are_plain()) {
            if let Some(written) = entry.tree.get(&field.name) {
                root["matchups"][index][&field.name] = written.to_json();
            }
        }
    }
    ROLES.into_iter().for_each(|role| root[roles::section(role)] = json!({}));
    for index in 0..fighters.len() {
        let template = fighters.template_of(index);
        let starts_template = template.filter(|&it| fighters.made_by(it).start == index);
        for index in starts_template.into_iter().chain([index]) {
            let fighter = &fighters[index];
            root[roles::section(fighter.role)][&fighter.name] = saved_fighter(model, index);
        }
    }
}

fn saved_fighter(model: &Model, index: usize) -> Value {
    let (fighters, own) = (&model.fighters, model.tree(Owner::Fighter(index)));
    let role = fighters[index].role;
    // The other role may have other defaults, which these would hide.
    let keeps_role =
        || fighters.with_descendants([index]).iter().all(|&it| fighters[it].role == role);
    if fighters.parent(index).is_none() && keeps_role() {
        return with_defaults(own, roles::fields(model.game.fields(), role));
    }
    // With `extends`, the table would be read as a second fighter, and not as a part of the made one.
    let mut saved = own.to_json();
    if let (Some(_), Value::Object(keys)) = (fighters.template_of(index), &mut saved) {
        keys.shift_remove("extends");
    }
    saved
}

/// Adds each fixed default. That of a whole table stays out, since it would merge with an heir's table.
fn with_defaults(table: &Node, fields: &[Field]) -> Value {
    let mut saved = table.to_json();
    for field in fields {
        let written = table.get(&field.name);
        saved[&field.name] = match (&field.kind, &field.default, written) {
            (Kind::Table { fields, .. }, _, Some(inner)) if inner.as_table().is_some() => {
                with_defaults(inner, fields)
            }
            (Kind::Table { fields, .. }, FieldDefault::Empty, None) => {
                with_defaults(&Node::empty_table(), fields)
            }
            (_, FieldDefault::Value(value), None) if value.as_table().is_none() => json!(value),
            _ => continue,
        };
    }
    saved
}
