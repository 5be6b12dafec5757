//! `init`: a scenario to start from.

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::{DEFAULT_SCENARIO, FrontEnd, schema};
use crate::engine::contract::Game;
use crate::{games, language};

/// This starter comes with a rules file.
const CUSTOM: &str = "custom";

static GAMES: LazyLock<Vec<Arc<dyn Game>>> = LazyLock::new(games::built_in);

/// Lists the names of the starters.
pub(crate) fn starters() -> Vec<&'static str> {
    GAMES.iter().map(|game| game.name()).chain([CUSTOM]).collect()
}

pub(crate) fn starter(name: &str) -> Option<Arc<dyn Game>> {
    let built_in = GAMES.iter().find(|game| game.name() == name).cloned();
    built_in.or_else(|| (name == CUSTOM).then(language::starter))
}

pub(crate) struct Request {
    pub game: Arc<dyn Game>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// Each has a name and a text. The scenario comes first, and then any rules file.
    pub files: Vec<(String, String)>,
    /// The scenario's first line links the schema by this name. It follows the game, since other scenarios in the folder
    /// may link another game's.
    pub schema_name: String,
    pub schema: schema::Outcome,
}

impl Request {
    /// It needs no plan, since it plays no fight.
    pub fn execute(&self, front_end: &impl FrontEnd) -> Outcome {
        let game = &*self.game;
        let schema_name = format!("{}.schema.json", game.name().trim_end_matches(".rules"));
        let scenario = format!("#:schema ./{schema_name}\n{}", game.starter());
        let mut files = vec![(DEFAULT_SCENARIO.into(), scenario)];
        files.extend(game.rules_text().map(|text| (game.name().into(), text.into())));
        Outcome { files, schema_name, schema: schema::Outcome::of(Some(game), front_end) }
    }
}
