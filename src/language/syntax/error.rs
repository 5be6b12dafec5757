//! The error that refuses a rules file, with its place and a remedy.

use std::collections::HashSet;
use std::mem;

use super::tree::TextRange;

pub(crate) type Result<T> = std::result::Result<T, Box<CompileError>>;

#[derive(Debug)]
pub(crate) struct CompileError {
    pub span: TextRange,
    pub problem: String,
    pub remedy: Remedy,
    /// A file that is past a limit is read no further, since the same would be said again.
    pub is_final: bool,
    /// These are the file's other mistakes, in the order of its text.
    pub later: Vec<CompileError>,
}

impl CompileError {
    fn new(span: &TextRange, problem: String, remedy: Remedy) -> Box<Self> {
        Box::new(Self { span: span.clone(), problem, remedy, is_final: false, later: Vec::new() })
    }
}

/// The mistakes that have been found in a file so far.
#[derive(Default)]
pub(crate) struct Mistakes<'a> {
    found: Vec<CompileError>,
    /// A mistake has left these names without a meaning, so an error where they are used would only be its echo.
    pub doubtful: HashSet<&'a str>,
}

impl Mistakes<'_> {
    const MOST_SHOWN: usize = 10;

    /// Keeps a mistake, and fails with all of them if the search should end here.
    pub fn note(&mut self, result: Result<()>) -> Result<()> {
        let Err(mut error) = result else { return Ok(()) };
        let (is_final, later) = (error.is_final, mem::take(&mut error.later));
        for error in [*error].into_iter().chain(later) {
            if self.found.iter().all(|earlier| earlier.span != error.span) {
                self.found.push(error);
            }
        }
        if is_final || self.found.len() >= Self::MOST_SHOWN { self.finish() } else { Ok(()) }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Fails with all the mistakes, if there are any.
    pub fn finish(&mut self) -> Result<()> {
        self.found.sort_by_key(|error| error.span.start);
        let mut found = mem::take(&mut self.found).into_iter();
        let Some(first) = found.next() else { return Ok(()) };
        Err(Box::new(CompileError { is_final: true, later: found.collect(), ..first }))
    }
}

#[derive(Debug)]
pub(crate) enum Remedy {
    Advice(String),
    /// These names could stand where the unknown one does. There is at least one.
    OneOf(Vec<String>),
}

pub(crate) fn refuse<T>(
    span: &TextRange,
    problem: impl Into<String>,
    advice: impl Into<String>,
) -> Result<T> {
    Err(CompileError::new(span, problem.into(), Remedy::Advice(advice.into())))
}

/// Refuses a file for a mistake after which the rest of it cannot be judged.
pub(crate) fn give_up<T>(span: &TextRange, problem: impl Into<String>, advice: &str) -> Result<T> {
    let mut error = CompileError::new(span, problem.into(), Remedy::Advice(advice.into()));
    error.is_final = true;
    Err(error)
}

pub(crate) fn unknown<T>(
    span: &TextRange,
    problem: String,
    valid: impl IntoIterator<Item = impl ToString>,
) -> Result<T> {
    let remedy = Remedy::OneOf(valid.into_iter().map(|name| name.to_string()).collect());
    Err(CompileError::new(span, problem, remedy))
}

/// Quotes the designer's text for a message, and cuts it short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
