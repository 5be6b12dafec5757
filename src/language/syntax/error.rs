//! Why a rules file is refused.

use super::tree::TextRange;

pub(crate) type Result<T> = std::result::Result<T, Box<CompileError>>;

#[derive(Debug)]
pub(crate) struct CompileError {
    /// Bytes of the file's text.
    pub span: TextRange,
    pub problem: String,
    pub remedy: Remedy,
}

#[derive(Debug)]
pub(crate) enum Remedy {
    Advice(String),
    /// The names that could stand where the unknown one does; at least one.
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

/// The designer's text within a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
