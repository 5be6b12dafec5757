//! The values that a `[[matchups]]` entry may set: the game's own, and those that every game has.

use std::sync::Arc;

use super::{numbers, settings, validate};
use crate::engine::contract::{Field, FieldDefault, Game, Record};
use crate::scenario::source::{Item, KeyPath, Node, Result};

/// These keys say which matchups an entry stands for. No path leads to them.
pub(crate) const SELECTING_KEYS: [&str; 4] = ["name", "hero", "foe", "where"];

/// An entry may have its own value for these top-level settings.
pub(crate) const OWN_SETTINGS: [&str; 2] = ["max_rounds", "fights"];

/// Lists the game's own keys, and then the common ones, which stay out of an entry's values unless it has them.
pub(crate) fn fields(game: &dyn Game) -> Vec<Field> {
    let settings = settings::FIELDS.iter().filter(|it| OWN_SETTINGS.contains(&it.name.as_str()));
    let own = settings.map(|it| it.clone().or(FieldDefault::Absent("the scenario's".into())));
    game.fields().matchup.iter().cloned().chain(own).collect()
}

/// Reads the values of the entry with this index.
pub(crate) fn read(tree: &Node, index: usize, fields: &[Field]) -> Result<Arc<Record>> {
    let mut tree = tree.clone();
    if let Item::Table(table) = &mut tree.item {
        for key in OWN_SETTINGS {
            if let Some(count) = table.get(key).map(numbers::counted) {
                Arc::make_mut(table).insert(key.into(), count);
            }
        }
    }
    let key_path = KeyPath::Index(&KeyPath::Top("matchups"), index);
    validate::record(&tree, fields, &SELECTING_KEYS, key_path).map(Arc::new)
}
