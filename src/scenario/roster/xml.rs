//! Enough of XML to read a workbook, without copying.
//!
//! A large sheet is millions of tiny elements. This goes over each tag once, attributes and all,
//! and can start anywhere in a document, so that threads can share one.

use std::borrow::Cow;
use std::ops::Range;

use super::archive::damaged;

const MAX_DEPTH: usize = 256;

pub(super) struct Xml<'a> {
    text: &'a str,
    at: usize,
    /// The names of the elements that have started and not ended.
    open: Vec<&'a str>,
    /// Whether the last of those is written `<name/>`.
    is_empty: bool,
    /// The names in the last start tag, and where their values are.
    attributes: Vec<(&'a [u8], Range<usize>)>,
}

pub(super) enum XmlEvent<'a> {
    Start(&'a str),
    End,
    Text(Cow<'a, str>),
}

/// An element that has started.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub name: &'a str,
    /// Where its tag is in the text.
    pub start: usize,
    depth: usize,
}

impl<'a> Element<'a> {
    /// Its name without a prefix.
    pub fn local_name(&self) -> &'a str {
        let colon = self.name.bytes().position(|byte| byte == b':');
        colon.map_or(self.name, |colon| &self.name[colon + 1..])
    }
}

impl<'a> Xml<'a> {
    /// A document, read up to its outermost element.
    pub fn open(text: &'a str) -> Result<(Self, Element<'a>), String> {
        let mut xml = Self::at(text, 0);
        let root = xml.next_sibling().ok_or_else(|| xml.fault())?;
        Ok((xml, root))
    }

    /// A part of a document, from a tag on.
    pub fn at(text: &'a str, at: usize) -> Self {
        Self { text, at, open: Vec::new(), is_empty: false, attributes: Vec::new() }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// Goes on from the end of the element that has just started, or of a later one beside it.
    pub fn leap_to(&mut self, end: usize) {
        self.open.pop();
        (self.at, self.is_empty) = (end, false);
    }

    /// The element that starts next, unless one ends first or the text is broken.
    pub fn next_sibling(&mut self) -> Option<Element<'a>> {
        loop {
            let start = self.at;
            match self.event().ok()? {
                XmlEvent::Start(name) => {
                    return Some(Element { name, start, depth: self.open.len() });
                }
                XmlEvent::End => return None,
                XmlEvent::Text(_) => {}
            }
        }
    }

    /// The next element to start at any depth within `parent`. `None` once that has ended.
    #[inline(always)]
    pub fn next_within(&mut self, parent: Element<'_>) -> Result<Option<Element<'a>>, String> {
        while self.open.len() >= parent.depth {
            let start = self.at;
            if let XmlEvent::Start(name) = self.event()? {
                return Ok(Some(Element { name, start, depth: self.open.len() }));
            }
        }
        Ok(None)
    }

    /// Reads to the end of the innermost open element.
    pub fn skip(&mut self) -> Result<(), String> {
        let depth = self.open.len();
        while self.open.len() >= depth {
            self.event()?;
        }
        Ok(())
    }

    /// The same, giving the text on the way.
    #[inline(always)]
    pub fn text(&mut self) -> Result<Cow<'a, str>, String> {
        let (depth, mut text) = (self.open.len(), Cow::Borrowed(""));
        while self.open.len() >= depth {
            if let XmlEvent::Text(piece) = self.event()? {
                append(&mut text, piece);
            }
        }
        Ok(text)
    }

    /// An attribute of the element that started last, as it is written: for numbers and keywords.
    #[inline(always)]
    pub fn raw(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| *key == name.as_bytes())?;
        self.text.get(value.clone())
    }

    /// The same, for one whose prefix is the writer's choice.
    pub fn raw_by_local_name(&self, name: &str) -> Option<&'a str> {
        let is_named =
            |key: &[u8]| key.rsplit(|&byte| byte == b':').next() == Some(name.as_bytes());
        let (_, value) = self.attributes.iter().find(|(key, _)| is_named(key))?;
        self.text.get(value.clone())
    }

    /// An attribute of the element that started last.
    pub fn attribute(&self, name: &str) -> Result<Option<Cow<'a, str>>, String> {
        self.raw(name).map(unescaped).transpose()
    }

    #[inline(always)]
    pub fn event(&mut self) -> Result<XmlEvent<'a>, String> {
        if std::mem::take(&mut self.is_empty) {
            self.open.pop();
            return Ok(XmlEvent::End);
        }
        match self.text.as_bytes()[self.at..] {
            [b'<', b'/', ..] => self.end_tag().map(|()| XmlEvent::End).ok_or_else(|| self.fault()),
            [b'<', b'!' | b'?', ..] => self.aside().map(|text| XmlEvent::Text(text.into())),
            [b'<', ..] => self.start_tag().map(XmlEvent::Start).ok_or_else(|| self.fault()),
            _ => {
                let (bytes, start) = (self.text.as_bytes(), self.at);
                let is_special = |word| equal(word, b'<') | equal(word, b'&') | equal(word, b'\r');
                self.at = find(bytes, start, is_special).ok_or_else(|| self.fault())?;
                if bytes[self.at] == b'<' {
                    return Ok(XmlEvent::Text(self.text[start..self.at].into()));
                }
                self.at =
                    find(bytes, start, |word| equal(word, b'<')).ok_or_else(|| self.fault())?;
                unescaped(&self.text[start..self.at]).map(XmlEvent::Text)
            }
        }
    }

    fn start_tag(&mut self) -> Option<&'a str> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut at = find(bytes, self.at + 1, |word| {
            equal(word, b'>') | equal(word, b'/') | below(word, b'!')
        })?;
        let name = text.get(self.at + 1..at)?;
        self.open.push(name);
        self.attributes.clear();
        loop {
            at = after_spaces(bytes, at);
            match bytes[at..] {
                [b'>', ..] => break,
                [b'/', b'>', ..] => (self.is_empty, at) = (true, at + 1),
                _ => {
                    let sign = find(bytes, at, |word| equal(word, b'=') | equal(word, b'>'))?;
                    let start = after_spaces(bytes, sign + 1);
                    let (b'=', &quote @ (b'"' | b'\'')) = (bytes[sign], bytes.get(start)?) else {
                        return None;
                    };
                    let end = find(bytes, start + 1, |word| equal(word, quote))?;
                    self.attributes.push((bytes[at..sign].trim_ascii_end(), start + 1..end));
                    at = end + 1;
                }
            }
        }
        self.at = at + 1;
        (self.open.len() <= MAX_DEPTH).then_some(name)
    }

    #[inline(always)]
    fn end_tag(&mut self) -> Option<()> {
        let (name, bytes) = (self.open.pop()?.as_bytes(), self.text.as_bytes());
        let end = self.at + 2 + name.len();
        let is_same = match (name, bytes.get(self.at + 2..end)?) {
            // Most of Excel's names are one letter, for which a call to compare them is slow.
            ([letter], [written]) => letter == written,
            (name, written) => name == written,
        };
        let end = after_spaces(bytes, end);
        (is_same && bytes.get(end) == Some(&b'>')).then(|| self.at = end + 1)
    }

    /// A comment or a declaration, which gives no text, or a stretch of unescaped text.
    #[cold]
    fn aside(&mut self) -> Result<&'a str, String> {
        let rest = &self.text[self.at..];
        let kinds = [("<![CDATA[", "]]>"), ("<!--", "-->"), ("<?", "?>"), ("<!", ">")];
        let split = |(start, end)| Some((end, rest.strip_prefix(start)?.split_once(end)));
        let Some((end, Some((inside, after)))) = kinds.into_iter().find_map(split) else {
            return Err(self.fault());
        };
        self.at = self.text.len() - after.len();
        Ok(if end == "]]>" { inside } else { "" })
    }

    #[cold]
    fn fault(&self) -> String {
        damaged(format_args!("its XML is broken or cut short, near byte {}", self.at))
    }
}

/// The first byte from `at` on that `marks` picks, by setting its top bit, out of eight at a time.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, marks: impl Fn(u64) -> u64) -> Option<usize> {
    while let Some(word) = bytes.get(at..)?.first_chunk() {
        match marks(u64::from_le_bytes(*word)) {
            0 => at += 8,
            marked => return Some(at + marked.trailing_zeros() as usize / 8),
        }
    }
    (at..bytes.len()).find(|&at| marks(bytes[at].into()) & 0x80 != 0)
}

/// Marks the first byte that is less than an ASCII character, and perhaps later ones.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(u64::from_le_bytes([limit; 8])) & !word & u64::from_le_bytes([0x80; 8])
}

#[inline(always)]
fn equal(word: u64, byte: u8) -> u64 {
    below(word ^ u64::from_le_bytes([byte; 8]), 1)
}

#[inline(always)]
fn after_spaces(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ') {
        at += 1;
    }
    at
}

/// Joins two texts, without a copy if the first is empty.
#[inline]
pub(super) fn append<'a>(text: &mut Cow<'a, str>, piece: Cow<'a, str>) {
    if text.is_empty() { *text = piece } else { text.to_mut().push_str(&piece) }
}

fn unescaped(raw: &str) -> Result<Cow<'_, str>, String> {
    if raw.contains('\r') {
        return Ok(unescaped(&raw.replace("\r\n", "\n").replace('\r', "\n"))?.into_owned().into());
    }
    let Some((first, rest)) = raw.split_once('&') else { return Ok(raw.into()) };
    let mut text = String::from(first);
    for piece in rest.split('&') {
        let known = piece.split_once(';').and_then(|(name, after)| Some((entity(name)?, after)));
        let (character, after) = known.ok_or_else(|| damaged("its XML has a stray `&`"))?;
        text.push(character);
        text += after;
    }
    Ok(text.into())
}

fn entity(name: &str) -> Option<char> {
    let named = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];
    let Some(number) = name.strip_prefix('#') else {
        return named
            .into_iter()
            .find_map(|(known, character)| (known == name).then_some(character));
    };
    let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
