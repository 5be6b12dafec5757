//! The columns that tell one matchup's rows from another's.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entrant::side_key;
use super::{Entrant, Entrants, Matchup, Model, Tag, tag_names};
use crate::engine::Side;
use crate::scenario::source::{Result, Span, quoted};

/// The columns are `hero`, `foe`, `matchup` if any has a name, and one for each tag of each side.
///
/// Filters do not change the columns, so that a matchup's row is the same alone or among the others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyColumns {
    columns: Vec<String>,
    /// This tells for each column whether a tag in any of its cells is text.
    pub holds_text: Arc<[bool]>,
    has_names: bool,
    /// These are the names of each side's tags.
    tags: [Vec<String>; 2],
}

impl KeyColumns {
    pub fn of(model: &Model) -> Self {
        let (matchups, entrants) = (&model.matchups.all, model.entrants());
        let mut with_text = BTreeSet::new();
        let tags_of = |side: Side| -> Vec<String> {
            let named = matchups.iter().flat_map(|matchup| matchup.side(side).iter().copied());
            // Unlike `collect`, `extend` does not first gather every repeat in a list.
            let mut tagged = BTreeSet::<Entrant>::new();
            tagged.extend(named.filter(|&entrant| !entrants.tags(entrant).is_empty()));
            let names = tag_names(tagged.iter().map(|&entrant| entrants.tags(entrant)));
            let lists = Vec::from_iter(matchups.iter().filter(|it| it.side(side).len() > 1));
            for name in &names {
                let is_text = |tag: Option<&Tag>| matches!(tag, Some(Tag::Text(_)));
                if tagged.iter().any(|&it| is_text(entrants.tags(it).get(*name)))
                    || lists.iter().any(|it| is_text(tag_of(entrants, it, side, name).as_ref()))
                {
                    with_text.insert(tag_column(side, name));
                }
            }
            names.into_iter().map(String::from).collect()
        };
        let tags = Side::BOTH.map(tags_of);
        let has_names = matchups.iter().any(|matchup| matchup.name.is_some());
        Self::new(has_names, tags, |column| with_text.contains(column))
    }

    /// Gives the columns that serve the matchups of both.
    pub fn joined(&self, other: &Self) -> Self {
        let tags = [0, 1].map(|side| {
            let (own, others) = (&self.tags[side], &other.tags[side]);
            own.iter().chain(others.iter().filter(|tag| !own.contains(tag))).cloned().collect()
        });
        let all =
            || [self, other].into_iter().flat_map(|it| it.columns.iter().zip(&*it.holds_text));
        let holds_text = |column: &String| all().any(|(name, &text)| text && name == column);
        Self::new(self.has_names || other.has_names, tags, holds_text)
    }

    fn new(has_names: bool, tags: [Vec<String>; 2], holds_text: impl Fn(&String) -> bool) -> Self {
        let mut columns = vec!["hero".to_owned(), "foe".to_owned()];
        columns.extend(has_names.then(|| "matchup".to_owned()));
        for (side, names) in Side::BOTH.into_iter().zip(&tags) {
            columns.extend(names.iter().map(|name| tag_column(side, name)));
        }
        let holds_text = columns.iter().map(holds_text).collect();
        Self { columns, holds_text, has_names, tags }
    }

    /// Finds a column to group by, whose name was written at `span`.
    pub fn position(&self, name: &str, span: &Span) -> Result<usize> {
        self.columns.iter().position(|column| column == name).ok_or_else(|| {
            let error = span.error(format!("no matchup has {} to group by", quoted(name)));
            match self.columns.iter().find(|it| it.split_once('.').is_some_and(|it| it.1 == name)) {
                Some(meant) => error.help(format!("did you mean {}?", quoted(meant))),
                None => error.suggest(name, self.columns.iter().map(String::as_str)),
            }
        })
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Gives a cell for each column, which is `None` for a missing name or tag.
    pub fn cells(&self, entrants: Entrants<'_>, matchup: &Matchup) -> Vec<Option<Tag>> {
        let names = Side::BOTH.map(|side| entrants.joined_name(matchup.side(side)));
        let mut cells = Vec::from(names.map(Tag::Text).map(Some));
        cells.extend(
            self.has_names.then(|| matchup.name.as_deref().map(|name| Tag::Text(name.into()))),
        );
        for (side, names) in Side::BOTH.into_iter().zip(&self.tags) {
            cells.extend(names.iter().map(|name| tag_of(entrants, matchup, side, name)));
        }
        cells
    }
}

pub(super) fn tag_column(side: Side, tag: &str) -> String {
    format!("{}.{tag}", side_key(side))
}

/// Gives one side's tag: the one that a list's members share, or else all their tags, joined as their names are.
pub(super) fn tag_of(
    entrants: Entrants<'_>,
    matchup: &Matchup,
    side: Side,
    name: &str,
) -> Option<Tag> {
    let tags = matchup.side(side).iter().filter_map(|&entrant| entrants.tags(entrant).get(name));
    let tags = Vec::from_iter(tags);
    let &first = tags.first()?;
    if tags.iter().all(|&tag| tag == first) {
        return Some(first.clone());
    }
    Some(Tag::Text(tags.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ")))
}
