//! The error that refuses a rules file, with its place and a remedy.

use super::tree::TextRange;

pub(crate) type Result<T> = std::result::Result<T, Box<CompileError>>;

#[derive(Debug)]
pub(crate) struct CompileError {
    pub span: TextRange,
    pub problem: String,
    pub remedy: Remedy,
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
    let remedy = Remedy::Advice(advice.into());
    Err(Box::new(CompileError { span: span.clone(), problem: problem.into(), remedy }))
}

pub(crate) fn unknown<T>(
    span: &TextRange,
    problem: String,
    valid: impl IntoIterator<Item = impl ToString>,
) -> Result<T> {
    let remedy = Remedy::OneOf(valid.into_iter().map(|name| name.to_string()).collect());
    Err(Box::new(CompileError { span: span.clone(), problem, remedy }))
}

/// Quotes the designer's text for a message, and cuts it short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
