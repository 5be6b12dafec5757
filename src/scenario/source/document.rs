//! A scenario's files as one tree: each laid over the one that it extends.

use std::path::{Path, PathBuf};

use super::encoding::normalised;
use super::span::Source;
use super::{
    MAX_DEPTH, MAX_FILE_BYTES, Node, Result, ScenarioError, SourceKind, Span, file, from_json,
    from_toml,
};

/// The newest `format` that this program reads, and the one that it writes.
pub(crate) const FORMAT: u32 = 1;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) struct Document {
    /// The root is always a table.
    pub root: Node,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
}

impl Document {
    pub fn load(path: &Path) -> Result<Self> {
        let mut warnings = Vec::new();
        let whole = file::read(path, &Span::default(), &mut warnings)?;
        Self::with_bases(&whole, warnings)
    }

    pub fn parse(text: &str) -> Result<Self> {
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(ScenarioError::new("the scenario is larger than the limit of 64 MiB"));
        }
        Self::with_bases(&Span::of(SourceKind::Text, normalised(text.into())), Vec::new())
    }

    pub fn with_bases(whole: &Span, mut warnings: Vec<String>) -> Result<Self> {
        let mut chain = vec![whole.clone()];
        let mut root = layer(whole)?;
        if root.as_table().is_some_and(|table| table.is_empty()) {
            let error = root.span.error("the scenario is empty");
            return Err(error.help(
                "it needs `rules`, a hero and a foe; `fightlab init` writes one to start from",
            ));
        }
        let mut extends = root.get("extends").cloned();
        while let Some(node) = extends {
            if chain.len() > MAX_DEPTH {
                return Err(chain_too_long(&node.span));
            }
            let path = node.span.resolve(node.text("extends")?);
            let whole = file::read(&path, &node.span, &mut warnings)?;
            // Canonical paths show a cycle however they are spelt.
            let canonical = |span: &Span| span.file()?.canonicalize().ok();
            let own = canonical(&whole);
            if let Some(first) = chain.iter().position(|it| own.is_some() && canonical(it) == own) {
                let names = chain[first..].iter().filter_map(Span::source).map(Source::name);
                return Err(cycle(&node.span, &Vec::from_iter(names)));
            }
            let base = layer(&whole)?;
            extends = base.get("extends").cloned();
            root = root.over(&base);
            chain.push(whole);
        }
        let files = chain.iter().filter_map(Span::file).map(PathBuf::from).collect();
        Ok(Self { root, warnings, files })
    }
}

/// Files and fighters can both extend others, so they share this error and [`cycle`].
pub(crate) fn chain_too_long(extends: &Span) -> ScenarioError {
    extends.error(format!("this chain of `extends` is longer than the limit of {MAX_DEPTH}"))
}

pub(crate) fn cycle(extends: &Span, names: &[String]) -> ScenarioError {
    let problem = format!("`extends` makes a cycle: {} -> {}", names.join(" -> "), names[0]);
    extends.error(problem).help("remove one `extends` of the cycle")
}

pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Parses one file, without those that it extends.
fn layer(whole: &Span) -> Result<Node> {
    let parse = if is_json(whole.text()) { from_json::document } else { from_toml::document };
    let root = parse(whole)?;
    let Some(format) = root.get("format") else { return Ok(root) };
    match format.as_number().filter(|&number| number >= 1.0 && number.fract() == 0.0) {
        None => Err(format.mismatch("format", FORMAT)),
        Some(number) if number > f64::from(FORMAT) => {
            let newer = format.summary();
            let problem =
                format!("format {newer} is newer than format {FORMAT}, which this fightlab reads");
            Err(format.span.error(problem).help("install a newer fightlab"))
        }
        Some(_) => Ok(root),
    }
}
