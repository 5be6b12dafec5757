//! Where a value was written.

use std::ops::Range;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use super::{Sheet, SheetCell};

/// A text that values are read from.
#[derive(Debug)]
pub(crate) struct Source {
    pub kind: SourceKind,
    /// The text is decoded, and has no byte order mark.
    pub text: String,
}

#[derive(Debug)]
pub(crate) enum SourceKind {
    File(PathBuf),
    /// A roster's text is that of its cells, not that of its file.
    Sheet(Arc<Sheet>),
    /// A scenario handed over as a string.
    Text,
    /// An argument of a request, under the name that its front end gives it.
    Argument(String),
}

impl Source {
    pub fn name(&self) -> String {
        match &self.kind {
            SourceKind::File(path) => path.display().to_string(),
            SourceKind::Sheet(sheet) => sheet.name(),
            SourceKind::Text => "<scenario>".into(),
            SourceKind::Argument(origin) => origin.clone(),
        }
    }
}

/// A range of a source. A value that nobody wrote has the default span, which has no source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Span {
    source: Option<Arc<Source>>,
    range: Range<usize>,
}

impl Span {
    /// Spans a whole text.
    pub fn of(kind: SourceKind, text: String) -> Self {
        Self { range: 0..text.len(), source: Some(Arc::new(Source { kind, text })) }
    }

    /// Spans a whole argument. Messages call it `origin`.
    pub fn of_argument(origin: &str, text: &str) -> Self {
        Self::of(SourceKind::Argument(origin.into()), text.into())
    }

    /// Gives a part of this span, in bytes from its start.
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

    /// Gives the name of the argument that this is a part of.
    pub fn origin(&self) -> Option<&str> {
        if let SourceKind::Argument(origin) = &self.source()?.kind { Some(origin) } else { None }
    }

    pub fn is_argument(&self) -> bool {
        self.origin().is_some()
    }

    /// Gives the scenario file that this is a part of.
    pub fn file(&self) -> Option<&Path> {
        if let SourceKind::File(path) = &self.source()?.kind { Some(path) } else { None }
    }

    /// Gives the path of its scenario, rules file or roster. That is empty for any other source.
    pub fn path(&self) -> &Path {
        match self.source().map(|source| &source.kind) {
            Some(SourceKind::File(path)) => path,
            Some(SourceKind::Sheet(sheet)) => &sheet.path,
            _ => Path::new(""),
        }
    }

    /// Gives the line that it starts on, or in a roster the row. Both count from 1.
    pub fn line(&self) -> usize {
        if let Some((sheet, cell)) = self.cell() {
            return sheet.line(cell.row, cell.column);
        }
        let text = self.source().map_or("", |source| &source.text);
        1 + text.bytes().take(self.range.start).filter(|&byte| byte == b'\n').count()
    }

    /// Gives the roster's cell that this is, or is a part of.
    pub fn cell(&self) -> Option<(&Sheet, &SheetCell)> {
        let SourceKind::Sheet(sheet) = &self.source()?.kind else { return None };
        Some((sheet, sheet.cell_at(self.range.start)?))
    }

    /// Names the file, row and column of its cell.
    pub fn address(&self) -> Option<String> {
        self.cell().map(|(sheet, cell)| sheet.address(cell.row, cell.column))
    }

    /// Finds the file that a path written here names: from this file's folder, and with `\` for `/` on any system.
    pub fn resolve(&self, written: &str) -> PathBuf {
        let folder = self.file().and_then(Path::parent).unwrap_or(Path::new(""));
        folder.join(written.replace('\\', MAIN_SEPARATOR_STR))
    }
}
