//! `init`: a scenario to start from.

use std::sync::Arc;

use serde::Serialize;

use super::DEFAULT_SCENARIO;
use crate::engine::contract::Game;

pub(crate) struct Request {
    pub game: Arc<dyn Game>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// Each has a name and a text. The scenario comes first, and then any rules file.
    pub files: Vec<(String, String)>,
}

impl Request {
    /// It needs no plan, since it plays no fight.
    pub fn execute(&self) -> Outcome {
        let mut files = vec![(DEFAULT_SCENARIO.into(), self.game.starter().into())];
        files.extend(self.game.rules_text().map(|text| (self.game.name().into(), text.into())));
        Outcome { files }
    }
}
