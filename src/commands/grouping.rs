//! Grouping matchups by some of their key columns, such as `hero.build` and `foe.tier`.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::{Context, MatchupNames};
use crate::scenario::{KeyColumns, ScenarioError, Span, Tag, composed};

/// The key columns that make the groups. With none, all the matchups are one group.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Grouping {
    pub columns: Vec<String>,
    /// For each column, whether a tag in it is text in any matchup.
    #[serde(skip)]
    pub holds_text: Vec<bool>,
    #[serde(skip)]
    positions: Vec<usize>,
}

/// Some matchups, and their figures.
#[derive(Debug, Serialize)]
pub(crate) struct Group<T> {
    /// It has a value for each column. The matchups that lack a tag are a group too.
    pub key: Vec<Option<Tag>>,
    pub matchups: u64,
    pub figures: T,
}

/// Groups while their matchups come in.
pub(super) struct OpenGroups<T>(IndexMap<Vec<Option<String>>, Group<T>>);

impl Grouping {
    /// Gives `None` for no names. The rows are apart by the `given` columns anyway, so naming one adds nothing.
    pub(super) fn new(
        names: &[String],
        key_columns: &KeyColumns,
        given: &[&str],
        context: &Context,
    ) -> Result<Option<Self>, ScenarioError> {
        let columns = names.iter().map(|name| name.trim()).filter(|name| !given.contains(name));
        let columns = Vec::from_iter(IndexSet::<_>::from_iter(columns.map(String::from)));
        let origin = context.option("by");
        let position =
            |name: &String| key_columns.position(name, &Span::of_argument(&origin, name));
        let positions = columns.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        let holds_text = positions.iter().map(|&at| key_columns.holds_text[at]).collect();
        Ok((!names.is_empty()).then_some(Self { columns, holds_text, positions }))
    }
}

impl<T> OpenGroups<T> {
    pub fn new() -> Self {
        Self(IndexMap::new())
    }

    /// Counts a matchup in its group, and gives that group's figures.
    pub fn add(&mut self, by: &Grouping, names: &MatchupNames, empty: impl Fn() -> T) -> &mut T {
        let cells = || by.positions.iter().map(|&at| &names.key[at]);
        let labels = cells().map(|cell| Some(composed(&cell.as_ref()?.to_string()).into_owned()));
        let group = self.0.entry(labels.collect()).or_insert_with(|| Group {
            key: cells().cloned().collect(),
            matchups: 0,
            figures: empty(),
        });
        group.matchups += 1;
        &mut group.figures
    }

    /// Empties it. Column by column, numbers rise, texts follow as they first came, and a missing tag is last.
    pub fn close<U>(&mut self, figures: impl Fn(T) -> U) -> Vec<Group<U>> {
        let (mut texts, mut groups) = (IndexSet::new(), Vec::new());
        for (_, Group { key, matchups, figures: open }) in self.0.drain(..) {
            let place = |(column, cell): (usize, &Option<Tag>)| match cell {
                Some(Tag::Number(number)) => (0, *number),
                Some(Tag::Text(text)) => (1, texts.insert_full((column, text.clone())).0 as f64),
                None => (2, 0.0),
            };
            let places = Vec::from_iter(key.iter().enumerate().map(place));
            groups.push((places, Group { key, matchups, figures: figures(open) }));
        }
        groups.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("tags are finite"));
        groups.into_iter().map(|(_, group)| group).collect()
    }
}
