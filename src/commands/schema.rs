//! `schema`: the JSON Schema of a scenario.

use std::path::PathBuf;

use serde::Serialize;

use super::{CommandError, FrontEnd, REGISTRY};
use crate::scenario::json_schema;

pub(crate) struct Request {
    /// The schema also covers the stats and constants of this rules file.
    pub rules: Option<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub schema: serde_json::Value,
}

impl Request {
    /// It needs no plan, since it plays no fight.
    pub fn execute(&self, front_end: &impl FrontEnd) -> Result<Outcome, CommandError> {
        let mut games = (REGISTRY.built_in)();
        games.extend(self.rules.as_deref().map(|path| REGISTRY.load_rules(path)).transpose()?);
        let filters = [front_end.option("hero"), front_end.option("foe")];
        Ok(Outcome { schema: json_schema(&games, [&filters[0], &filters[1]]) })
    }
}
