//! `rules`: a built-in game's name, the path of a rules file, or in a saved run that file's text.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::validate;
use crate::engine::contract::Game;
use crate::scenario::source::{
    Document, KeyPath, Node, Result, SourceKind, Span, file, quoted, wording,
};

/// The games that a scenario may name. The layers above supply them.
#[derive(Clone, Copy)]
pub(crate) struct Registry {
    pub built_in: fn() -> Vec<Arc<dyn Game>>,
    /// Compiles a rules file, given its name as the scenario wrote it and the span of all its text.
    pub compile: fn(&str, &Span) -> Result<Arc<dyn Game>>,
}

impl Registry {
    /// Finds the game of a scenario, and adds its rules file to the document's files.
    pub(in crate::scenario) fn game_of(&self, document: &mut Document) -> Result<Arc<dyn Game>> {
        let Some(node) = document.root.get("rules") else {
            let games = (self.built_in)();
            let names = wording::choices(&games.iter().map(|game| game.name()).collect::<Vec<_>>());
            let error = document.root.span.error("the scenario does not say which game it is for");
            return Err(error.help(format!("set `rules`, above the first table, to {names}")));
        };
        if node.as_table().is_some() {
            return self.saved_game(node);
        }
        let name = node.text("rules")?;
        if !name.contains(['.', '/', '\\']) {
            return self.built_in_game(name, &node.span);
        }
        let path = node.span.resolve(name);
        document.files.push(path.clone());
        let whole = file::read(&path, &node.span, &mut document.warnings)?;
        self.compiled(name, &path, whole.text())
    }

    /// Finds a game without a scenario, by the path of its rules file or else by its built-in name.
    pub fn load_game(&self, path: &Path) -> Result<Arc<dyn Game>> {
        let name = path.to_string_lossy();
        if !path.is_file() && !name.contains(['.', '/', '\\']) {
            return self.built_in_game(&name, &Span::default());
        }
        let whole = file::read(path, &Span::default(), &mut Vec::new())?;
        self.compiled(&path.file_name().unwrap_or_default().to_string_lossy(), path, whole.text())
    }

    fn built_in_game(&self, name: &str, span: &Span) -> Result<Arc<dyn Game>> {
        if name == "custom" {
            let error = span.error("a game of your own is named by its rules file");
            return Err(error.help("write `rules = \"game.rules\"`; `fightlab init` can write one"));
        }
        let games = (self.built_in)();
        games.iter().find(|game| game.name() == name).cloned().ok_or_else(|| {
            span.error(format!("unknown rules {}", quoted(name)))
                .suggest(name, games.iter().map(|game| game.name()))
                .help("for a game of your own, give the path of its file, such as `game.rules`")
        })
    }

    fn saved_game(&self, table: &Node) -> Result<Arc<dyn Game>> {
        validate::record(table, &[], &["file", "text"], KeyPath::Top("rules"))?;
        let name = table.get("file").map_or(Ok("<rules>"), |name| name.text("rules.file"))?;
        let Some(text) = table.get("text") else {
            let error = table.span.error("`rules` as a table needs the `text` of a rules file");
            return Err(error.help("to read a file, write `rules = \"game.rules\"`"));
        };
        self.compiled(name, Path::new(name), text.text("rules.text")?)
    }

    fn compiled(&self, name: &str, path: &Path, text: &str) -> Result<Arc<dyn Game>> {
        // The text is saved with a run, whose bytes must not depend on how git checked it out.
        (self.compile)(name, &Span::of(SourceKind::File(path.into()), text.replace("\r\n", "\n")))
    }
}

/// Gives the value of `rules` that yields this game again, whatever becomes of its file.
pub(crate) fn save(game: &dyn Game) -> Value {
    game.rules_text()
        .map_or_else(|| json!(game.name()), |text| json!({ "file": game.name(), "text": text }))
}

/// Gives a short stand-in for the game, which changes with its rules but not with their comments or layout.
pub(crate) fn fingerprint(game: &dyn Game) -> String {
    let Some(text) = game.rules_text() else { return game.name().into() };
    let code = text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().bytes());
    // FNV-1a.
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let checksum = code.filter(|byte| !byte.is_ascii_whitespace()).fold(0x811c_9dc5, mix);
    format!("{} (checksum {checksum:08x})", game.name())
}
