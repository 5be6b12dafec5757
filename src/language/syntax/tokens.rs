//! Splits text into tokens, and gives the parser a cursor over them.

use super::error::{Result, quoted, refuse};
use super::tree::{RollKind, TextRange};

const LONG_SYMBOLS: [&str; 14] =
    ["<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "&&", "||", "//", "/*", "**", ".."];

/// Each entry has syntax that people bring from other languages, and what to write instead.
const FOREIGN_SYNTAX: &[(&[&str], &str)] = &[
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`"),
    (&["!"], "write `not`"),
    (&["//"], "a comment starts with `#`; to divide and round down, write `floor(a / b)`"),
    (&["/*"], "a comment starts with `#`, and runs to the end of its line"),
    (&["**"], "write `^` for a power"),
    (&["%"], "write a percentage without a space, as `5%`, and a remainder as `mod(a, b)`"),
    (&[".."], "write `random(1, 6)` for a whole number in a range, or `uniform(1, 6)` for any"),
    (&["?"], "write `if condition { a } else { b }`"),
    (&["[", "]"], "a table is written `table bonus { 1: 2, 5: 3 }`, and read as `bonus(level)`"),
    (&["\"", "'", "“", "‘"], "a word stands between two plain double quotes, as in `\"fire\"`"),
    (&["×", "·"], "write `*`"),
    (&["÷"], "write `/`"),
    (&["−", "–", "—"], "write a plain `-`"),
    (&["≤"], "write `<=`"),
    (&["≥"], "write `>=`"),
    (&["≠"], "write `!=`"),
    (&["="], "to compare, write `==`"),
    (&["elif", "elseif"], "write `else if`"),
];

/// A formula goes on to the next line if one of these ends its line or starts the next.
const JOINTS: [&str; 16] =
    ["+", "-", "*", "/", "^", "<", "<=", ">", ">=", "==", "!=", "=", ".", "and", "or", "else"];

/// `3d6!` rolls each die again at most this often.
const EXPLOSIONS: f64 = 10.0;

/// These words can never be names. Any other word is special only in its place, so that a later format can add words
/// without breaking a file.
pub(crate) const KEYWORDS: [&str; 11] =
    ["if", "else", "let", "repeat", "and", "or", "not", "true", "false", "self", "foe"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TokenKind {
    Word,
    Number(f64),
    Dice {
        count: f64,
        sides: f64,
        /// This is how the dice are kept or explode, with the number of dice kept or the depth.
        rule: Option<(RollKind, f64)>,
    },
    /// The token is text in double quotes, which it includes.
    Quoted,
    /// The token starts like a number, but is not a valid one.
    Malformed,
    /// The token is any other character, or one of [`LONG_SYMBOLS`].
    Symbol,
    End,
}

#[derive(Clone)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: TextRange,
    pub starts_line: bool,
    /// The token is a `(` or a `[` that its block does not close.
    pub is_unclosed: bool,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !KEYWORDS.contains(&self.text)
    }
}

pub(crate) struct Tokens<'a> {
    pub text: &'a str,
    /// The last token is always [`TokenKind::End`].
    all: Vec<Token<'a>>,
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut all, mut rest, mut starts_line) = (Vec::new(), text, true);
        while let Some(first) = rest.chars().next() {
            if first == '#' {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            } else if first.is_whitespace() {
                starts_line |= first == '\n';
                rest = &rest[first.len_utf8()..];
            } else {
                let (start, (kind, length)) = (text.len() - rest.len(), token(rest, first));
                let (text, span) = (&rest[..length], start..start + length);
                let is_unclosed = matches!(text, "(" | "[");
                all.push(Token { kind, text, span, starts_line, is_unclosed });
                (rest, starts_line) = (&rest[length..], false);
            }
        }
        let end = all.last().map_or(0, |last| last.span.end);
        let (kind, span) = (TokenKind::End, end..end);
        all.push(Token { kind, text: "", span, starts_line: true, is_unclosed: false });
        close_brackets(&mut all);
        Self { text, all, at: 0 }
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.all[self.at]
    }

    pub fn peek_second(&self) -> &Token<'a> {
        &self.all[(self.at + 1).min(self.all.len() - 1)]
    }

    /// Gives the tokens that have been taken from the index `first` on.
    pub fn taken_since(&self, first: usize) -> &[Token<'a>] {
        &self.all[first..self.at]
    }

    /// Passes over a formula or a statement without reading it. It also ends before any of `stops`.
    ///
    /// A bracket that is never closed keeps only its commas, so that it hides nothing on the lines below.
    pub fn skip_formula(&mut self, stops: &[&str]) {
        let (mut braces, mut brackets, mut is_joined, mut has_unclosed) = (0, 0, true, false);
        loop {
            let Token { kind, text, starts_line, is_unclosed, .. } = *self.peek();
            let is_joint = JOINTS.contains(&text) || has_unclosed && text == ",";
            let is_next = !is_joint && (starts_line || stops.contains(&text));
            let ends = text == "}" || brackets <= 0 && (text == ";" || is_next && !is_joined);
            if kind == TokenKind::End || braces == 0 && ends {
                return;
            }
            braces += i32::from(text == "{") - i32::from(text == "}");
            brackets += i32::from(matches!(text, "(" | "[") && !is_unclosed);
            brackets -= i32::from(matches!(text, ")" | "]"));
            has_unclosed |= is_unclosed;
            is_joined = is_joint || is_unclosed || ["if", "not"].contains(&text);
            self.at += 1;
        }
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.at = (self.at + 1).min(self.all.len() - 1);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    /// Use this for a token that would start the next statement if it stood on a new line.
    pub fn eat_on_this_line(&mut self, text: &str) -> bool {
        !self.peek().starts_line && self.eat(text)
    }

    pub fn expect(&mut self, text: &str, advice: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.unexpected(&format!("`{text}`"), advice) }
    }

    pub fn name(&mut self) -> Result<Token<'a>> {
        if self.peek().is_name() {
            return Ok(self.take());
        }
        let advice = match self.peek().kind {
            TokenKind::Word => "this word belongs to the language, so choose another",
            TokenKind::Dice { .. } => "this reads as dice, so choose another name",
            _ => "a name starts with a letter, and goes on with letters, digits and `_`",
        };
        self.unexpected("a name", advice)
    }

    /// A statement or a declaration ends with its line, a `;` or its block.
    pub fn end_statement(&mut self) -> Result<()> {
        if self.eat(";") || self.peek().starts_line || self.peek().text == "}" {
            return Ok(());
        }
        let advice = "start a new line here, or join the two with an operator such as `*`";
        self.unexpected("the end of the line", advice)
    }

    /// Gives the range from `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> TextRange {
        start..self.all[self.at.saturating_sub(1)].span.end.max(start)
    }

    /// Gives the comment at the end of the last token's line.
    pub fn comment(&self) -> Option<&'a str> {
        let line = self.text[self.since(0).end..].lines().next()?;
        Some(line.split_once('#')?.1.trim()).filter(|comment| !comment.is_empty())
    }

    fn follows_value(&self) -> bool {
        let last = &self.all[self.at.saturating_sub(1)];
        matches!(last.kind, TokenKind::Number(_))
            || last.text == ")"
            || self.at >= 2 && self.all[self.at - 2].text == "."
    }

    /// Refuses the next token.
    pub fn unexpected<T>(&self, expected: &str, advice: &str) -> Result<T> {
        let Token { kind, text, span, .. } = self.peek();
        let foreign = FOREIGN_SYNTAX.iter().find(|(written, _)| written.contains(text));
        let advice = match kind {
            TokenKind::Malformed => {
                "numbers are written `12`, `0.5`, `1_000` or `5%`, dice `2d6`, and a product `2 * x`"
            }
            TokenKind::Dice { .. } if text.starts_with(['d', 'D']) && self.follows_value() => {
                "write `2d6` without a space, or `dice(count, 6)`"
            }
            TokenKind::Symbol if *text == "(" && self.follows_value() => "write a product with `*`",
            TokenKind::Symbol if text.starts_with(char::is_alphabetic) => {
                "names have only the letters a to z, digits and `_`"
            }
            _ => foreign.map_or(advice, |(_, advice)| advice),
        };
        let found =
            if *kind == TokenKind::End { "the end of the file".into() } else { quoted(text) };
        refuse(span, format!("expected {expected}, found {found}"), advice)
    }
}

/// Clears `is_unclosed` for each bracket that is closed within its block.
fn close_brackets(tokens: &mut [Token<'_>]) {
    let mut open: Vec<&mut Token<'_>> = Vec::new();
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" => {
                if let Some(bracket) = open.pop_if(|last| last.text != "{") {
                    bracket.is_unclosed = false;
                }
            }
            "}" => open.truncate(open.iter().rposition(|it| it.text == "{").unwrap_or(0)),
            _ => {}
        }
    }
}

/// Gives the kind and length of the token that `rest` starts with.
fn token(rest: &str, first: char) -> (TokenKind, usize) {
    let in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let starts_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if rest.strip_prefix('.').is_some_and(starts_digit) {
        return (TokenKind::Malformed, 2);
    }
    if first == '"'
        && let Some(length) = rest[1..].find(['"', '\n'])
        && rest[1 + length..].starts_with('"')
    {
        return (TokenKind::Quoted, length + 2);
    }
    if !in_word(first) {
        let is_pair = LONG_SYMBOLS.iter().any(|pair| rest.starts_with(pair));
        return (TokenKind::Symbol, if is_pair { 2 } else { first.len_utf8() });
    }
    let word_end =
        |from: usize| rest[from..].find(|c| !in_word(c)).map_or(rest.len(), |end| from + end);
    let mut end = word_end(0);
    if let Some(dice) = dice(rest, end) {
        return dice;
    }
    if !first.is_ascii_digit() {
        return (TokenKind::Word, end);
    }
    let joins =
        |end: usize, marks: &[char]| rest[end..].strip_prefix(marks).is_some_and(starts_digit);
    if joins(end, &['.']) {
        end = word_end(end + 1);
    }
    if rest[..end].ends_with(['e', 'E']) && joins(end, &['+', '-']) {
        end = word_end(end + 1);
    }
    let mut digits = rest[..end].replace('_', "");
    if rest[end..].starts_with('%') {
        // Moving the point in the text rounds once, so that 7% is the same double as 0.07.
        digits += "e-2";
        end += 1;
    }
    // A leading zero is what is left of `1,000` or `0,05`, which would pass for two values.
    let is_complete = !rest.strip_prefix('0').is_some_and(starts_digit);
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite() && is_complete);
    (number.map_or(TokenKind::Malformed, TokenKind::Number), end)
}

/// Reads dice whose letters and digits end at `end`, and gives their length with any `!`.
fn dice(rest: &str, mut end: usize) -> Option<(TokenKind, usize)> {
    let whole = |digits: &str| {
        let number = digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok());
        number.flatten().filter(|number: &f64| number.is_finite())
    };
    let (count, mut sides) = rest[..end].split_once(['d', 'D'])?;
    let mut rule = None;
    // Without a count, `d20kh1` is a name.
    for (letters, roll) in [("kh", RollKind::KeepHighest), ("kl", RollKind::KeepLowest)] {
        if let Some((before, kept)) = sides.split_once(letters).filter(|_| !count.is_empty()) {
            (sides, rule) = (before, Some((roll, whole(kept)?)));
        }
    }
    if let Some(after) = rest[end..].strip_prefix('!').filter(|after| !after.starts_with('='))
        && rule.is_none()
    {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let depth = if digits == 0 { EXPLOSIONS } else { whole(&after[..digits])? };
        (rule, end) = (Some((RollKind::Exploding, depth)), end + 1 + digits);
    }
    let count = if count.is_empty() { 1.0 } else { whole(count)? };
    Some((TokenKind::Dice { count, sides: whole(sides)?, rule }, end))
}
