//! `rules` as a file of the designer's own: its path, or in a saved run its text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::contract::Game;
use crate::language::{CompileError, Remedy, RulesGame};
use crate::scenario::source::{Node, Result, ScenarioError, SourceKind, Span, file, quoted};

const KEYS: [&str; 2] = ["file", "text"];

/// The game, if `node` gives a rules file and not a built-in game's name.
pub(crate) fn read(
    node: &Node,
    files: &mut Vec<PathBuf>,
    warnings: &mut Vec<String>,
) -> Result<Option<Arc<dyn Game>>> {
    if let Some(table) = node.as_table() {
        if let Some((key, node)) = table.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
            return Err(node
                .key_span
                .error(format!("unknown key {} in `rules`", quoted(key)))
                .suggest(key, KEYS));
        }
        let name = node.get("file").map_or(Ok("<rules>"), |name| name.text("rules.file"))?;
        let Some(text) = node.get("text") else {
            let error = node.span.error("`rules` as a table needs the `text` of a rules file");
            return Err(error.help("to read a file, write `rules = \"game.rules\"`"));
        };
        return game(name, name.into(), text.text("rules.text")?).map(Some);
    }
    let name = node.text("rules")?;
    if name == "custom" {
        let error = node.span.error("a game of your own is named by its rules file");
        return Err(
            error.help("write `rules = \"game.rules\"`; `fightlab init --rules custom` writes one")
        );
    }
    if !name.contains(['.', '/']) {
        return Ok(None);
    }
    let path = node.span.folder().join(name);
    files.push(path.clone());
    let whole = file::read(&path, &node.span, warnings)?;
    game(name, path, whole.text()).map(Some)
}

/// Reads a rules file that no scenario names.
pub(crate) fn load_rules(path: &Path) -> Result<Arc<dyn Game>> {
    let whole = file::read(path, &Span::default(), &mut Vec::new())?;
    game(&path.file_name().unwrap_or_default().to_string_lossy(), path.into(), whole.text())
}

fn game(name: &str, path: PathBuf, text: &str) -> Result<Arc<dyn Game>> {
    // The text is saved with a run, whose bytes must not depend on how git checked it out.
    let text = text.replace("\r\n", "\n");
    match RulesGame::read(name, &path.display().to_string(), &text) {
        Ok(game) => Ok(Arc::new(game)),
        Err(error) => Err(placed(*error, &Span::of(SourceKind::File(path), text))),
    }
}

fn placed(
    CompileError { span: range, problem, remedy }: CompileError,
    whole: &Span,
) -> ScenarioError {
    let span = whole.part(range);
    match remedy {
        Remedy::Advice(advice) => span.error(problem).help(advice),
        Remedy::OneOf(names) => {
            span.error(problem).suggest(span.text(), names.iter().map(String::as_str))
        }
    }
}

/// The value of `rules` that gives this game again, whatever becomes of its file.
pub(crate) fn save(game: &dyn Game) -> Value {
    game.rules_text()
        .map_or_else(|| json!(game.name()), |text| json!({ "file": game.name(), "text": text }))
}

/// A short stand-in for the game, which changes with its rules but not with their comments or layout.
pub(crate) fn fingerprint(game: &dyn Game) -> String {
    let Some(text) = game.rules_text() else { return game.name().into() };
    let code = text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().bytes());
    // FNV-1a.
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let checksum = code.filter(|byte| !byte.is_ascii_whitespace()).fold(0x811c_9dc5, mix);
    format!("{} (checksum {checksum:08x})", game.name())
}
