//! `schema`: the JSON Schema of a scenario.

use std::path::PathBuf;

use serde::Serialize;

use super::{CommandError, FrontEnd, REGISTRY};
use crate::engine::contract::Game;
use crate::scenario::{combined_schema, game_schema};

pub(crate) struct Request {
    /// This is a built-in game's name or the path of a rules file. Without it, the schema covers every built-in game.
    pub rules: Option<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub schema: serde_json::Value,
}

impl Request {
    /// It needs no plan, since it plays no fight.
    pub fn execute(&self, front_end: &impl FrontEnd) -> Result<Outcome, CommandError> {
        let game = self.rules.as_deref().map(|rules| REGISTRY.load_game(rules)).transpose()?;
        Ok(Outcome::of(game.as_deref(), front_end))
    }
}

impl Outcome {
    pub(super) fn of(game: Option<&dyn Game>, front_end: &impl FrontEnd) -> Self {
        let [hero, foe] = ["hero", "foe"].map(|name| front_end.option(name));
        let schema = match game {
            Some(game) => game_schema(game, [&hero, &foe]),
            None => combined_schema(&(REGISTRY.built_in)(), [&hero, &foe]),
        };
        Self { schema }
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", self.schema)
    }
}
