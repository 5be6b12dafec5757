//! Reads a text from left to right, keeping track of spans.

use super::{Result, Span};

pub(crate) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    span: &'a Span,
    /// The text starts this far into its span. That is unknown if it was written with escapes.
    offset: Option<usize>,
}

impl<'a> Cursor<'a> {
    /// Starts on `text`, which was written at `span`, bare or in quotes.
    pub fn new(text: &'a str, span: &'a Span) -> Self {
        let is_at =
            |&offset: &usize| span.text().get(offset..).is_some_and(|rest| rest.starts_with(text));
        let offset = Some(span.text().len().saturating_sub(text.len()) / 2).filter(is_at);
        Self { text, at: 0, span, offset }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Skips white space and tells where the next token starts.
    pub fn start(&mut self) -> usize {
        self.take_while(char::is_whitespace);
        self.at
    }

    pub fn is_done(&mut self) -> bool {
        self.start() == self.text.len()
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        &self.text[self.at - bytes..self.at]
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len()))
    }

    /// Takes `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().trim_start().starts_with(token);
        if found {
            self.start();
            self.take(token.len());
        }
        found
    }

    /// Takes a string if one comes next: in single quotes as it stands, in double quotes with
    /// escapes.
    pub fn string(&mut self) -> Result<Option<String>> {
        let start = self.start();
        let Some(quote) = self.rest().chars().next().filter(|&c| c == '"' || c == '\'') else {
            return Ok(None);
        };
        let mut escaped = false;
        let closes = |c: char| {
            let closes = c == quote && !escaped;
            escaped = quote == '"' && c == '\\' && !escaped;
            closes
        };
        let Some(length) = self.rest()[1..].find(closes) else {
            return Err(self.here().error("this quote is never closed"));
        };
        let written = self.take(length + 2);
        if quote == '\'' || !written.contains('\\') {
            return Ok(Some(written[1..=length].into()));
        }
        serde_json::from_str(written).map_err(|_| {
            self.since(start)
                .error("this text holds an invalid escape")
                .help("write a backslash as two: \\\\")
        })
    }

    /// Spans all that was taken since `start`.
    pub fn since(&self, start: usize) -> Span {
        self.between(start, self.at)
    }

    /// Spans the next word.
    pub fn here(&self) -> Span {
        let rest = self.rest().trim_start();
        let start = self.text.len() - rest.len();
        self.between(start, start + rest.find(char::is_whitespace).unwrap_or(rest.len()))
    }

    fn between(&self, start: usize, end: usize) -> Span {
        self.offset.map_or_else(
            || self.span.clone(),
            |offset| self.span.part(offset + start..offset + end),
        )
    }
}
