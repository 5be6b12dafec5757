//! The syntax of paths, such as `monsters[tier=2].power` and `heroes."Sir Kay".shields[0]`.

use crate::scenario::model::tag::Comparator;
use crate::scenario::model::{Glob, Tag};
use crate::scenario::source::{Cursor, Result, Span};

/// A parsed path. It has at least one segment, and the first is a key.
#[derive(Clone, Debug)]
pub(crate) struct ValuePath {
    pub segments: Vec<Segment>,
    /// This is the path as written, without the quotes and escapes of a TOML key that holds it.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub kind: SegmentKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum SegmentKind {
    Key(KeyPattern),
    /// It is written `[2]`, or `[*]` for all.
    Index(Option<usize>),
    /// It is written `[tier=2]`.
    Tag(TagSelector),
}

#[derive(Clone, Debug)]
pub(crate) struct KeyPattern {
    pub text: String,
    pub is_quoted: bool,
}

impl Segment {
    /// Gives `*` for a table, or `[*]` for a list.
    pub fn wildcard(is_list: bool) -> Self {
        let key = SegmentKind::Key(KeyPattern { text: "*".into(), is_quoted: false });
        Self { kind: if is_list { SegmentKind::Index(None) } else { key }, span: Span::default() }
    }
}

impl KeyPattern {
    /// Tells whether a name spelt exactly like this key beats reading the key as a glob. A bare `*` is a glob whatever
    /// names there are.
    pub fn prefers_exact(&self) -> bool {
        self.is_quoted || !Glob::is_pattern(&self.text)
    }

    /// Lists the positions of the names that it matches.
    pub fn matches(&self, names: &[&str]) -> Vec<usize> {
        let glob = Glob::new(&self.text);
        let is_exact = self.prefers_exact() && names.contains(&self.text.as_str());
        (0..names.len())
            .filter(|&at| if is_exact { names[at] == self.text } else { glob.matches(names[at]) })
            .collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TagSelector {
    pub tag: String,
    comparator: Comparator,
    /// A shell strips the quotes of `"2"`, so a bare value is compared as the tag's own type.
    text: Tag,
    number: Option<Tag>,
}

impl TagSelector {
    pub fn accepts(&self, tag: &Tag) -> bool {
        let number = self.number.as_ref().filter(|_| matches!(tag, Tag::Number(_)));
        self.comparator.holds(tag, number.unwrap_or(&self.text))
    }
}

impl ValuePath {
    /// Reads a path that is a whole argument. Messages call that `origin`.
    pub fn of_argument(origin: &str, text: &str) -> Result<Self> {
        Self::whole(text, &Span::of_argument(origin, text))
    }

    /// Reads a path that is all of a text, such as a key of `[sweep]`.
    pub fn whole(text: &str, span: &Span) -> Result<Self> {
        let cursor = &mut Cursor::new(text, span);
        let path = Self::parse(cursor)?;
        if cursor.is_done() {
            return Ok(path);
        }
        Err(cursor.here().error("the path should end here").expected("`.`, `[` or nothing"))
    }

    /// Takes a path, and stops before an operator such as `=` or `*=`.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let start = cursor.start();
        let all = cursor.rest();
        let mut segments = vec![key(cursor)?];
        loop {
            if cursor.eat(".") {
                segments.push(key(cursor)?);
            } else if cursor.eat("[") {
                segments.push(bracketed(cursor)?);
                while cursor.eat(",") {
                    segments.push(bracketed(cursor)?);
                }
                if !cursor.eat("]") {
                    let error = cursor.here().error("this bracket is never closed");
                    return Err(error.expected("`]`"));
                }
            } else {
                let text = all[..all.len() - cursor.rest().len()].into();
                return Ok(Self { segments, text, span: cursor.since(start) });
            }
        }
    }
}

fn key(cursor: &mut Cursor<'_>) -> Result<Segment> {
    let start = cursor.start();
    let key = match cursor.string()? {
        Some(text) => KeyPattern { text, is_quoted: true },
        None => {
            let rest = cursor.rest();
            let (mut bare, after) =
                rest.split_at(rest.find(['.', '[', ']', '=']).unwrap_or(rest.len()));
            // In `health*=2` the star belongs to the operator; in `gems.*=2` it is the key.
            if after.starts_with('=') && bare != "*" {
                bare = bare.strip_suffix(['*', '+', '-', '/']).unwrap_or(bare);
            }
            if bare.trim_end().is_empty() {
                let error = cursor.here().error("a key is missing");
                return Err(error.expected("a path such as `monsters.ogre.power`"));
            }
            KeyPattern { text: cursor.take(bare.trim_end().len()).into(), is_quoted: false }
        }
    };
    Ok(Segment { kind: SegmentKind::Key(key), span: cursor.since(start) })
}

fn bracketed(cursor: &mut Cursor<'_>) -> Result<Segment> {
    let start = cursor.start();
    let word = match cursor.string()? {
        Some(text) => text,
        None => cursor.take_while(|c| !"=!<>,]".contains(c)).trim_end().into(),
    };
    let kind = if cursor.rest().trim_start().starts_with(['=', '!', '<', '>']) {
        SegmentKind::Tag(selector(word, cursor)?)
    } else if word == "*" {
        SegmentKind::Index(None)
    } else {
        let refuse = |_| {
            let error = cursor.since(start).error("this is neither an index nor a tag selector");
            error.expected("`[0]`, `[*]` or `[tier=2]`")
        };
        SegmentKind::Index(Some(word.parse().map_err(refuse)?))
    };
    Ok(Segment { kind, span: cursor.since(start) })
}

fn selector(tag: String, cursor: &mut Cursor<'_>) -> Result<TagSelector> {
    let comparator = Comparator::parse(cursor)?;
    let (text, number) = match cursor.string()? {
        Some(text) => (text, None),
        None => {
            let bare = cursor.take_while(|c| c != ',' && c != ']').trim_end();
            (bare.into(), bare.parse().ok().filter(|number: &f64| number.is_finite()))
        }
    };
    Ok(TagSelector { tag, comparator, text: Tag::Text(text), number: number.map(Tag::Number) })
}
