//! The `[constants]` section, validated by the game.

use std::sync::Arc;

use super::validate;
use crate::engine::contract::{Game, Record};
use crate::scenario::source::{KeyPath, Node, Result};

#[derive(Clone)]
pub(crate) struct Constants {
    pub tree: Node,
    pub values: Arc<Record>,
}

impl Constants {
    pub fn read(tree: Node, game: &dyn Game) -> Result<Self> {
        let key_path = KeyPath::Top("constants");
        let values = validate::record(&tree, &game.fields().constants, &[], key_path)?;
        game.check_constants(&values)
            .map_err(|invalid| validate::locate_error(invalid, &tree, key_path))?;
        Ok(Self { tree, values: Arc::new(values) })
    }
}
