//! Which values a path stands for: their fields, what they are now, and where they were written.
//!
//! This reads the trees and not the validated records, so it also works between two changes of one
//! batch.

mod search;

use std::slice;

use super::path::{Key, Segment, SegmentKind, ValuePath};
use crate::engine::contract::{Field, Kind, Role};
use crate::scenario::Scenario;
use crate::scenario::model::condition::tag_names;
use crate::scenario::model::{fighters, settings, tag};
use crate::scenario::source::{Node, Result, ScenarioError, quoted, wording};
use search::{Search, indices};

/// One concrete value.
pub(crate) struct Located<'a> {
    pub owner: Owner,
    /// From the owner's table to the value; at least one.
    pub steps: Vec<Step>,
    /// The field that it is, or is an item of.
    pub field: &'a Field,
    pub kind: &'a Kind,
    /// Its place says where it was written, which for an inherited value is in an ancestor and for
    /// a default is nowhere. `None` if it has no value at all.
    pub current: Option<Node>,
}

/// A part of a scenario that has a tree of its own and is validated as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Owner {
    Settings,
    Constants,
    Fighter(usize),
    Matchup(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub member: Member,
    /// What the owner must write before it can write this member, if it does not yet have the table
    /// or list: a copy of one that is a default or would be replaced whole, and nothing of one that
    /// would merge.
    pub container: Node,
    /// Whether it is a key of the designer's choosing that its table does not have yet.
    pub is_new: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Key(String),
    Index(usize),
}

impl Member {
    pub fn of<'a>(&self, container: &'a Node) -> Option<&'a Node> {
        match self {
            Self::Key(key) => container.get(key),
            Self::Index(index) => container.as_list()?.get(*index),
        }
    }
}

impl Scenario {
    /// Never empty. A glob passes over what it cannot follow, such as `shields[1]` of a hero with
    /// one shield.
    pub(crate) fn locate(&self, path: &ValuePath) -> Result<Vec<Located<'_>>> {
        let fields = self.game.fields();
        let mut search = Search::new(path);
        let Some((first @ Segment { kind: SegmentKind::Key(key), .. }, rest)) =
            path.segments.split_first()
        else {
            return Err(path.span.error("a path starts with a key"));
        };
        match key.text.as_str() {
            "constants" => {
                search.start(Owner::Constants, &fields.constants, &self.constants.tree, rest)
            }
            "heroes" | "monsters" => {
                let role = if key.text == "heroes" { Role::Hero } else { Role::Monster };
                let (chosen, rest) = self.choose_fighters(role, path, rest)?;
                let is_tag = matches!(rest.first(), Some(Segment { kind: SegmentKind::Key(key), .. }) if key.text == "tags");
                let fields = if is_tag {
                    slice::from_ref(&*tag::FIELD)
                } else {
                    fighters::fields(fields, role)
                };
                for index in chosen {
                    search.start(Owner::Fighter(index), fields, &self.fighters[index].merged, rest);
                }
            }
            "matchups" if !fields.matchup.is_empty() => {
                for index in self.choose_entries(path, rest.first())? {
                    search.start(
                        Owner::Matchup(index),
                        &fields.matchup,
                        &self.matchups.entries[index].tree,
                        &rest[1..],
                    );
                }
            }
            name if settings::FIELDS.iter().any(|field| field.name == name) => {
                search.start(
                    Owner::Settings,
                    &settings::FIELDS,
                    &self.settings_tree,
                    &path.segments,
                );
            }
            _ => return Err(self.unknown_start(key, first, path)),
        }
        if search.found.is_empty() {
            return Err(search
                .miss
                .unwrap_or_else(|| path.span.error("this path matches nothing")));
        }
        Ok(search.found)
    }

    fn unknown_start(&self, key: &Key, first: &Segment, path: &ValuePath) -> ScenarioError {
        let error = first.span.error(format!("a path cannot start with {}", quoted(&key.text)));
        let mut in_constants = Search::new(path);
        in_constants.start(
            Owner::Constants,
            &self.game.fields().constants,
            &self.constants.tree,
            &path.segments,
        );
        let is_constant = !in_constants.found.is_empty();
        let fighter_section = self
            .fighters
            .position(&key.text)
            .map(|index| fighters::section(self.fighters[index].role));
        if let Some(section) = fighter_section.or(is_constant.then_some("constants")) {
            return error.help(format!(
                "did you mean {}?",
                quoted(&format!("{section}.{}", path.span.text()))
            ));
        }
        let settings = settings::FIELDS.iter().map(|field| field.name.as_str());
        let matchups = (!self.game.fields().matchup.is_empty()).then_some("matchups");
        error.suggest(
            &key.text,
            ["constants", "heroes", "monsters"].into_iter().chain(matchups).chain(settings),
        )
    }

    /// Follows a name or glob, tag selectors, or both, and hands back the rest of the path.
    fn choose_fighters<'p>(
        &self,
        role: Role,
        path: &ValuePath,
        segments: &'p [Segment],
    ) -> Result<(Vec<usize>, &'p [Segment])> {
        let fighters = &self.fighters;
        let (mut chosen, mut rest) = match segments {
            [Segment { kind: SegmentKind::Key(key), span }, rest @ ..] if key.prefers_exact() => {
                (fighters.select(&key.text, Some(role), span)?, rest)
            }
            [Segment { kind: SegmentKind::Key(key), span }, rest @ ..] => {
                (fighters.select_by_glob(&key.text, Some(role), span)?, rest)
            }
            [Segment { kind: SegmentKind::Selector(_), .. }, ..] => {
                (fighters.of_role(Some(role)).collect(), segments)
            }
            _ => {
                return Err(path
                    .span
                    .error("this path names no fighter")
                    .expected("a name, a glob or `[tag=value]`"));
            }
        };
        while let [Segment { kind: SegmentKind::Selector(selector), span }, after @ ..] = rest {
            let tag = |&index: &usize| fighters[index].tags.get(&selector.tag);
            let accepted: Vec<usize> = chosen
                .iter()
                .filter(|index| tag(index).is_some_and(|tag| selector.accepts(tag)))
                .copied()
                .collect();
            if accepted.is_empty() {
                let section = fighters::section(role);
                let values: indexmap::IndexSet<String> =
                    chosen.iter().filter_map(tag).map(ToString::to_string).collect();
                return Err(if values.is_empty() {
                    let error = span.error(format!(
                        "none of these {section} has the tag {}",
                        quoted(&selector.tag)
                    ));
                    error.suggest(
                        &selector.tag,
                        tag_names(chosen.iter().map(|&index| &fighters[index])),
                    )
                } else {
                    let error = span.error(format!("this selector matches none of the {section}"));
                    error.help(format!(
                        "their {} is {}",
                        quoted(&selector.tag),
                        wording::choices(&Vec::from_iter(values))
                    ))
                });
            }
            (chosen, rest) = (accepted, after);
        }
        Ok((chosen, rest))
    }

    /// `[[matchups]]` entries go by index or by name.
    fn choose_entries(&self, path: &ValuePath, segment: Option<&Segment>) -> Result<Vec<usize>> {
        let names: Vec<&str> = self
            .matchups
            .entries
            .iter()
            .map(|listing| listing.name.as_deref().unwrap_or(""))
            .collect();
        let chosen = match segment.map(|segment| &segment.kind) {
            Some(SegmentKind::Key(key)) => key.matches(&names),
            Some(SegmentKind::Index(index)) => indices(*index, names.len()).collect(),
            _ => Vec::new(),
        };
        if chosen.is_empty() {
            let span = segment.map_or(&path.span, |segment| &segment.span);
            let error = span
                .error("this names no [[matchups]] entry")
                .expected(format!("a name, or an index below {}", names.len()));
            return Err(
                error.suggest(span.text(), names.into_iter().filter(|name| !name.is_empty()))
            );
        }
        Ok(chosen)
    }
}
