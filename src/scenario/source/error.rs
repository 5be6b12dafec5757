//! Errors that show the offending text.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Span, wording};

pub(crate) type Result<T, E = ScenarioError> = std::result::Result<T, E>;

/// Why a scenario, or a change to one, was refused.
///
/// It displays as a whole message: the file, line and column, the offending text, and what to write
/// instead.
#[derive(Clone)]
pub struct ScenarioError(Box<ErrorDetails>);

#[derive(Clone, Default)]
struct ErrorDetails {
    problem: String,
    span: Span,
    label: Option<String>,
    related: Vec<(Span, String)>,
    help: Vec<String>,
    /// These lines follow the message as they are.
    sequel: Vec<String>,
    /// These errors of the same file are shown in full after this one.
    others: Vec<ScenarioError>,
}

/// This many characters of a line are shown, from the start of the offending text.
const EXCERPT_CHARS: usize = 200;

/// The renderer puts a line and a column after a path, which would mislead after a cell's address.
/// They are cut off at this character, which no printable text holds.
const END_OF_ADDRESS: char = '\u{9f}';

impl Span {
    pub fn error(&self, problem: impl Into<String>) -> ScenarioError {
        let mut error = ScenarioError::new(problem);
        error.0.span = self.clone();
        error
    }
}

impl ScenarioError {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails { problem: problem.into(), ..ErrorDetails::default() }))
    }

    /// Says what should stand at the error's span.
    pub(crate) fn expected(mut self, what: impl fmt::Display) -> Self {
        self.0.label = Some(format!("expected {what}"));
        self
    }

    /// Shows a second span that has a part in the error.
    pub(crate) fn also(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.related.push((span.clone(), label.into()));
        self
    }

    pub(crate) fn help(mut self, remedy: impl Into<String>) -> Self {
        self.0.help.push(remedy.into());
        self
    }

    pub(crate) fn help_if(self, remedy: Option<impl Into<String>>) -> Self {
        remedy.into_iter().fold(self, Self::help)
    }

    /// Offers the nearest of the valid names, or else lists them.
    pub(crate) fn suggest<'a>(
        self,
        written: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let valid: Vec<&str> = valid.into_iter().collect();
        match wording::nearest(written, &valid) {
            Some(name) => self.help(format!("did you mean {}?", wording::quoted(name))),
            None if valid.is_empty() => self,
            None => self.help(format!("choose from {}", wording::choices(&valid))),
        }
    }

    pub(crate) fn followed_by(mut self, lines: Vec<String>) -> Self {
        self.0.sequel = lines;
        self
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.others.push(other);
        self
    }

    pub(crate) fn line(&self) -> usize {
        self.0.span.line()
    }

    /// Gives the place, the problem and what was expected, for a list of errors.
    pub(crate) fn in_one_line(&self) -> String {
        let ErrorDetails { problem, span, label, .. } = &*self.0;
        let line = || Some(format!("{}:{}", span.source()?.name(), span.line()));
        let place = span.address().or_else(line).map(|place| place + ": ").unwrap_or_default();
        let label = label.as_ref().map(|label| format!("; {label}")).unwrap_or_default();
        format!("{place}{problem}{label}")
    }

    /// Renders the message with a terminal's colours.
    pub(crate) fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let ErrorDetails { problem, span, label, related, help, sequel, others } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(masked(problem)));
        group = with_excerpt(group, span, AnnotationKind::Primary, label.as_deref());
        for (span, label) in related {
            group = with_excerpt(group, span, AnnotationKind::Context, Some(label));
        }
        let label_without_span = label.iter().filter(|_| !span.is_written());
        let remedies =
            label_without_span.chain(help).map(|remedy| Level::HELP.message(masked(remedy)));
        let message = renderer.render(&[group.elements(remedies)]);
        let lines = message.split('\n').flat_map(|line| line.split(END_OF_ADDRESS).next());
        let gap = sequel.first().map(|_| String::new());
        let lines = lines.map(String::from).chain(gap).chain(sequel.iter().map(|it| masked(it)));
        let others = others.iter().flat_map(|other| [String::new(), other.render(renderer)]);
        lines.chain(others).collect::<Vec<_>>().join("\n")
    }
}

/// Adds the line on which a span starts, or the filled cells of a roster's row.
fn with_excerpt<'a>(
    group: Group<'a>,
    span: &Span,
    kind: AnnotationKind,
    label: Option<&str>,
) -> Group<'a> {
    let Some(source) = span.source() else { return group };
    // A value of a JSON roster is shown in its file's own text.
    let in_json = span.cell().and_then(|(sheet, cell)| {
        Some((&sheet.original.as_ref()?.0, sheet.json.as_ref()?.of(cell.row, cell.column)?))
    });
    let cell = span.cell().filter(|_| in_json.is_none());
    let (text, range) = in_json.unwrap_or((&source.text, span.range()));
    let start = (0..=range.start).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (head, rest, path) = match cell {
        Some((sheet, cell)) => {
            let (row, address) = (sheet.row(cell.row), sheet.address(cell.row, cell.column));
            let shown = |range| text.get(range).unwrap_or_default();
            let (first, last) = (row[0].range().start, row[row.len() - 1].range().end);
            let path = format!("{}{END_OF_ADDRESS}", masked(&address));
            (shown(first..start), shown(start..last), path)
        }
        None => {
            let (before, after) = text.split_at(start);
            let head = before.rsplit('\n').next().unwrap_or_default();
            (head, after.lines().next().unwrap_or_default(), masked(&source.name()))
        }
    };
    let (mut marked, mut tail) = (String::new(), String::new());
    for (offset, character) in rest.char_indices().take(EXCERPT_CHARS) {
        if start + offset < range.end { &mut marked } else { &mut tail }.push(character);
    }
    let (head, marked, tail) = (masked(head), masked(&marked), masked(&tail));
    let annotation = kind.span(head.len()..head.len() + marked.len()).label(label.map(masked));
    // The line break gives an empty line, or the end of one, something to point at.
    let snippet = Snippet::source(format!("{head}{marked}{tail}\n"));
    group.element(snippet.line_start(span.line()).path(path).annotation(annotation))
}

/// Replaces each character that would steer a terminal by one that shows, so that a column in an
/// excerpt keeps its number.
fn masked(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => ' ',
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\x7f'..='\u{9f}'
        | '\u{200b}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// It prints as `Display` does, so that `unwrap` and `?` in `main` show a readable message.
impl fmt::Debug for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ScenarioError {}
