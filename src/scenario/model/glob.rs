//! Patterns over names: `*` stands for any run of characters and `?` for one. A backslash makes
//! either plain.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Normalises a name for comparing, so that `é` is the same whether it was stored as one character or, as on macOS, as
/// two.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

pub(crate) struct Glob(Vec<GlobPart>);

#[derive(Clone, Copy, PartialEq)]
enum GlobPart {
    AnyRun,
    AnyOne,
    Plain(char),
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        let pattern = composed(pattern);
        let mut characters = pattern.chars().peekable();
        let mut pieces = Vec::new();
        while let Some(character) = characters.next() {
            pieces.push(match character {
                '*' => GlobPart::AnyRun,
                '?' => GlobPart::AnyOne,
                '\\' => GlobPart::Plain(
                    characters.next_if(|next| "*?\\".contains(*next)).unwrap_or('\\'),
                ),
                _ => GlobPart::Plain(character),
            });
        }
        pieces.dedup_by(|next, last| *next == GlobPart::AnyRun && *last == GlobPart::AnyRun);
        Self(pieces)
    }

    /// Matches this text alone, whatever characters it holds.
    pub fn literal(text: &str) -> Self {
        Self(composed(text).chars().map(GlobPart::Plain).collect())
    }

    pub fn is_pattern(text: &str) -> bool {
        text.contains(['*', '?'])
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = composed(name);
        let (mut piece, mut rest) = (0, name.chars());
        // Only the latest `*` ever needs to take more, so matching does not blow up.
        let mut retry = None;
        loop {
            if self.0.get(piece) == Some(&GlobPart::AnyRun) {
                piece += 1;
                retry = Some((piece, rest.clone()));
            }
            match (self.0.get(piece), rest.next(), &mut retry) {
                (wanted, None, _) => return wanted.is_none(),
                (Some(&wanted), Some(next), _)
                    if wanted == GlobPart::AnyOne || wanted == GlobPart::Plain(next) =>
                {
                    piece += 1
                }
                (_, _, Some((after_run, from))) => {
                    from.next();
                    (piece, rest) = (*after_run, from.clone());
                }
                _ => return false,
            }
        }
    }
}
