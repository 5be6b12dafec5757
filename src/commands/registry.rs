//! The games that scenarios are loaded with.

use std::path::Path;
use std::sync::Arc;

use crate::engine::contract::Game;
use crate::games;
use crate::language::{CompileError, Remedy, RulesGame};
use crate::scenario::{Document, Registry, Scenario, ScenarioError, Span};

pub(crate) const REGISTRY: Registry = Registry { built_in: games::built_in, compile };

impl Scenario {
    /// Reads a TOML scenario, or the `run.json` of an earlier run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Self::read(Document::load(path.as_ref())?, REGISTRY)
    }

    /// Reads a scenario from its text. Paths in it are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Self::read(Document::parse(text)?, REGISTRY)
    }
}

fn compile(name: &str, whole: &Span) -> Result<Arc<dyn Game>, ScenarioError> {
    let path = whole.path().display().to_string();
    let game =
        RulesGame::read(name, &path, whole.text()).map_err(|error| located(*error, whole))?;
    Ok(Arc::new(game))
}

fn located(error: CompileError, whole: &Span) -> ScenarioError {
    let span = whole.part(error.span);
    let located = span.error(error.problem);
    let first = match error.remedy {
        Remedy::Advice(advice) => located.help(advice),
        Remedy::OneOf(names) => located.suggest(span.text(), names.iter().map(String::as_str)),
    };
    error.later.into_iter().fold(first, |first, later| first.and(self::located(later, whole)))
}
