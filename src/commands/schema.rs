//! `schema`: the JSON Schema of a scenario.

use std::path::PathBuf;

use serde::Serialize;

use super::CommandError;
use crate::games::built_in;
use crate::scenario::{json_schema, load_rules};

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
    pub fn execute(&self) -> Result<Outcome, CommandError> {
        let mut games = built_in();
        games.extend(self.rules.as_deref().map(load_rules).transpose()?);
        Ok(Outcome { schema: json_schema(&games) })
    }
}
