//! Where a value was written.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::ScenarioError;
use super::sheet::{Cell, Sheet};

/// A text that values are read from.
#[derive(Debug)]
pub(crate) struct Source {
    pub kind: SourceKind,
    /// Decoded, and without its byte order mark.
    pub text: String,
}

#[derive(Debug)]
pub(crate) enum SourceKind {
    File(PathBuf),
    /// A roster. The text is its cells', not its file's.
    Sheet(Arc<Sheet>),
    /// A scenario handed over as a string.
    Text,
    /// The value of this command-line flag.
    Flag(&'static str),
}

impl Source {
    pub fn name(&self) -> String {
        match &self.kind {
            SourceKind::File(path) => path.display().to_string(),
            SourceKind::Sheet(sheet) => sheet.name(),
            SourceKind::Text => "<scenario>".into(),
            SourceKind::Flag(flag) => (*flag).into(),
        }
    }
}

/// A stretch of a source. The default is nowhere, which is the place of a value that nobody wrote.
#[derive(Clone, Debug, Default)]
pub(crate) struct Span {
    source: Option<Arc<Source>>,
    range: Range<usize>,
}

impl Span {
    /// The whole of a text.
    pub fn of(kind: SourceKind, text: String) -> Self {
        Self { range: 0..text.len(), source: Some(Arc::new(Source { kind, text })) }
    }

    /// The whole value of a command-line flag.
    pub fn of_flag(flag: &'static str, text: &str) -> Self {
        Self::of(SourceKind::Flag(flag), text.into())
    }

    /// A part of this place, in bytes from its start.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            source: self.source.clone(),
            range: self.range.start + range.start..self.range.start + range.end,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        self.source.as_deref()
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub fn text(&self) -> &str {
        self.source().and_then(|source| source.text.get(self.range())).unwrap_or_default()
    }

    pub fn is_written(&self) -> bool {
        self.source.is_some()
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.source(), Some(Source { kind: SourceKind::Flag(_), .. }))
    }

    /// The scenario file that this is a part of.
    pub fn file(&self) -> Option<&Path> {
        if let SourceKind::File(path) = &self.source()?.kind { Some(path) } else { None }
    }

    /// The roster's cell that this is, or is a part of.
    pub fn cell(&self) -> Option<(&Sheet, &Cell)> {
        let SourceKind::Sheet(sheet) = &self.source()?.kind else { return None };
        Some((sheet, sheet.cell_at(self.range.start)?))
    }

    /// The file, row and column of that cell.
    pub fn address(&self) -> Option<String> {
        self.cell().map(|(sheet, cell)| sheet.address(cell.row, cell.column))
    }

    /// The folder that a path written here is relative to.
    pub fn folder(&self) -> &Path {
        self.file().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn error(&self, problem: impl Into<String>) -> ScenarioError {
        ScenarioError::new(problem).at(self)
    }
}
