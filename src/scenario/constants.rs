//! `[constants]`.

use std::sync::Arc;

use super::error::Result;
use super::tree::Node;
use super::validate::{self, Trail};
use crate::engine::contract::{Game, Record};

#[derive(Clone)]
pub(super) struct Constants {
    pub tree: Node,
    pub values: Arc<Record>,
}

impl Constants {
    pub fn read(tree: Node, game: &dyn Game) -> Result<Self> {
        let trail = Trail::Top("constants");
        let values = validate::record(&tree, &game.fields().constants, &[], trail)?;
        game.check_constants(&values).map_err(|fault| validate::fault(fault, &tree, trail))?;
        Ok(Self { tree, values: Arc::new(values) })
    }
}
