//! Which value of a fighter a column's heading names, in any case or spacing.

use std::sync::LazyLock;

use indexmap::IndexMap;

use crate::engine::contract::{Field, Kind};
use crate::scenario::model::{composed, tag};
use crate::scenario::source::{Member, join_members};

static EXTENDS: LazyLock<Field> = LazyLock::new(|| Field::new("extends", Kind::Text, ""));

/// A value of a fighter.
#[derive(Clone)]
pub(in crate::scenario) struct Destination {
    pub members: Vec<Member>,
    pub kind: Kind,
    /// Its path holds a name of the designer's own, such as that of a drop or a tag.
    pub is_in_map: bool,
}

impl Destination {
    pub fn path(&self) -> String {
        join_members("", &self.members)
    }

    pub fn is_in(&self, field: &str) -> bool {
        matches!(&self.members[0], Member::Key(key) if key == field)
    }
}

/// A text with only its letters and digits, in lower case.
pub(super) fn folded(text: &str) -> String {
    composed(text).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A role's fields, and the two that every fighter has.
pub(super) fn with_common(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    fields.iter().chain([&*EXTENDS, &*tag::FIELD])
}

pub(super) fn resolve(heading: &str, fields: &[Field]) -> Option<Destination> {
    among(heading, with_common(fields))
}

pub(super) fn tag(name: &str) -> Option<Destination> {
    resolve(&format!("tags.{name}"), &[]).filter(|target| target.members.len() > 1)
}

/// Gives the rest of a path that leads into another, such as `.jade` or `[0]`.
pub(super) fn inside<'p>(path: &'p str, outer: &str) -> Option<&'p str> {
    path.strip_prefix(outer).filter(|rest| rest.starts_with(['.', '[']))
}

fn among<'a>(text: &str, fields: impl Iterator<Item = &'a Field>) -> Option<Destination> {
    let matches = fields.filter_map(|field| {
        let rest = after(text, &field.name)?;
        let is_capitalised = text[..text.len() - rest.len()].contains(char::is_uppercase);
        let mut target = within(rest, &field.kind, is_capitalised)?;
        target.members.insert(0, Member::Key(field.name.clone()));
        Some(target)
    });
    // `block power` is the field of that name before it is the `power` in `block`.
    matches.min_by_key(|target| target.members.len())
}

/// The rest of a text that starts with this name.
fn after<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    name.chars().filter(|c| c.is_alphanumeric()).try_fold(text, |rest, wanted| {
        let mut rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric()).chars();
        rest.next()?.to_lowercase().eq(wanted.to_lowercase()).then_some(rest.as_str())
    })
}

fn within(rest: &str, kind: &Kind, is_capitalised: bool) -> Option<Destination> {
    if !rest.contains(char::is_alphanumeric) {
        return Some(Destination { members: Vec::new(), kind: kind.clone(), is_in_map: false });
    }
    let (member, item, rest) = match kind {
        Kind::Table { fields, .. } => return among(rest, fields.iter()),
        Kind::List { item, max_len, .. } => {
            let (index, rest) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
            (Member::Index(index.trim().parse().ok().filter(|index| index < max_len)?), item, rest)
        }
        Kind::Map(item) => {
            let rest = rest.strip_prefix(['.', ' ', '_', ':'])?.trim_start_matches(['.', ' ']);
            let (key, rest) = match **item {
                Kind::Table { .. } => rest.split_once('.').unwrap_or((rest, "")),
                _ => (rest, ""),
            };
            let key =
                composed(key.trim_matches([' ', '"', '%']).trim_end_matches("(%)").trim_end());
            // The designer's own name keeps its case, unless the whole heading was capitalised.
            (Member::Key(if is_capitalised { key.to_lowercase() } else { key.into() }), item, rest)
        }
        _ => return None,
    };
    let mut target = within(rest, item, is_capitalised)?;
    target.members.insert(0, member);
    target.is_in_map |= matches!(kind, Kind::Map(_));
    Some(target)
}

/// The dotted path of every value with a fixed name, tables included.
pub(super) fn paths<'a>(fields: impl Iterator<Item = &'a Field>) -> IndexMap<String, &'a Field> {
    let mut all = IndexMap::new();
    for field in fields {
        all.insert(field.name.clone(), field);
        if let Kind::Table { fields, .. } = &field.kind {
            let inner = paths(fields.iter()).into_iter();
            all.extend(inner.map(|(path, inner)| (format!("{}.{path}", field.name), inner)));
        }
    }
    all
}

/// The one of these paths that a heading, which names none, was probably meant to name.
pub(super) fn lookalike<'p>(heading: &str, paths: &[&'p str]) -> Option<&'p str> {
    const LONGEST_HEADING: usize = 200;
    if heading.len() > LONGEST_HEADING {
        return None;
    }
    let written = folded(heading);
    let words: Vec<String> = heading.split(|c: char| !c.is_alphanumeric()).map(folded).collect();
    let first_key = heading.split_once(['.', '[']).map(|(key, _)| folded(key));
    let last_key = |path: &str| folded(path.rsplit('.').next().unwrap_or(path));
    let homes = paths.iter().filter(|path| last_key(path) == written).count();
    let resembles = |path: &str| {
        let name = folded(path);
        let abbreviates = name.len().min(written.len()) >= 3
            && (written.starts_with(&name) || !path.contains('.') && name.starts_with(&written));
        is_typo(&written, &name)
            || abbreviates
            || words.contains(&name)
            || first_key.as_ref().is_some_and(|key| is_typo(key, &name))
            || homes == 1 && last_key(path) == written
    };
    let distance = |path: &&str| strsim::osa_distance(&written, &folded(path));
    paths.iter().copied().filter(|path| resembles(path)).min_by_key(distance)
}

/// Short names get less leeway: `HP` is no misspelt `xp`.
fn is_typo(written: &str, name: &str) -> bool {
    let typos = strsim::osa_distance(written, name);
    match name.chars().count() {
        0..=2 => written.chars().rev().eq(name.chars()) || written == name,
        3 => typos <= 1 && written.chars().next() == name.chars().next(),
        4..=6 => typos <= 1,
        _ => typos <= 2,
    }
}
