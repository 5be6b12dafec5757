//! Which values a path stands for: their fields, what they are now, and where they were written.
//!
//! This reads the trees and not the validated records, so it also works between two changes of one
//! batch.

use std::slice;

use super::condition::tag_names;
use super::error::{Result, ScenarioError};
use super::glob::Glob;
use super::path::{Key, Segment, SegmentKind, ValuePath};
use super::tree::Node;
use super::wording::{self, quoted};
use super::{Scenario, fighters, settings, tag, validate};
use crate::rules::{Fallback, Field, Kind, Role};

/// One concrete value.
pub(super) struct Located<'a> {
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
pub(super) struct Step {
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

impl Scenario {
    /// Never empty. A glob passes over what it cannot follow, such as `shields[1]` of a hero with
    /// one shield.
    pub(super) fn locate(&self, path: &ValuePath) -> Result<Vec<Located<'_>>> {
        let fields = self.game.fields();
        let mut search = Search::new(path);
        let Some((first @ Segment { kind: SegmentKind::Key(key), .. }, rest)) =
            path.segments.split_first()
        else {
            return Err(path.place.error("a path starts with a key"));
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
                for index in self.choose_listings(path, rest.first())? {
                    search.start(
                        Owner::Matchup(index),
                        &fields.matchup,
                        &self.matchups.listings[index].tree,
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
                .unwrap_or_else(|| path.place.error("this path matches nothing")));
        }
        Ok(search.found)
    }

    fn unknown_start(&self, key: &Key, first: &Segment, path: &ValuePath) -> ScenarioError {
        let error = first.place.error(format!("a path cannot start with {}", quoted(&key.text)));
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
                quoted(&format!("{section}.{}", path.place.text()))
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
            [Segment { kind: SegmentKind::Key(key), place }, rest @ ..] if key.prefers_exact() => {
                (fighters.select(&key.text, Some(role), place)?, rest)
            }
            [Segment { kind: SegmentKind::Key(key), place }, rest @ ..] => {
                (fighters.select_by_glob(&key.text, Some(role), place)?, rest)
            }
            [Segment { kind: SegmentKind::Selector(_), .. }, ..] => {
                (fighters.of_role(Some(role)).collect(), segments)
            }
            _ => {
                return Err(path
                    .place
                    .error("this path names no fighter")
                    .expected("a name, a glob or `[tag=value]`"));
            }
        };
        while let [Segment { kind: SegmentKind::Selector(selector), place }, after @ ..] = rest {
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
                    let error = place.error(format!(
                        "none of these {section} has the tag {}",
                        quoted(&selector.tag)
                    ));
                    error.suggest(
                        &selector.tag,
                        tag_names(chosen.iter().map(|&index| &fighters[index])),
                    )
                } else {
                    let error = place.error(format!("this selector matches none of the {section}"));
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
    fn choose_listings(&self, path: &ValuePath, segment: Option<&Segment>) -> Result<Vec<usize>> {
        let names: Vec<&str> = self
            .matchups
            .listings
            .iter()
            .map(|listing| listing.name.as_deref().unwrap_or(""))
            .collect();
        let chosen = match segment.map(|segment| &segment.kind) {
            Some(SegmentKind::Key(key)) => key.matches(&names),
            Some(SegmentKind::Index(index)) => indices(*index, names.len()).collect(),
            _ => Vec::new(),
        };
        if chosen.is_empty() {
            let place = segment.map_or(&path.place, |segment| &segment.place);
            let error = place
                .error("this names no [[matchups]] entry")
                .expected(format!("a name, or an index below {}", names.len()));
            return Err(
                error.suggest(place.text(), names.into_iter().filter(|name| !name.is_empty()))
            );
        }
        Ok(chosen)
    }
}

/// A walk down the fields and the tree together.
struct Search<'a, 'p> {
    path: &'p ValuePath,
    owner: Owner,
    steps: Vec<Step>,
    found: Vec<Located<'a>>,
    /// The first dead end, which is the error if nothing is found.
    miss: Option<ScenarioError>,
}

impl<'a, 'p> Search<'a, 'p> {
    fn new(path: &'p ValuePath) -> Self {
        Self { path, owner: Owner::Settings, steps: Vec::new(), found: Vec::new(), miss: None }
    }

    fn start(&mut self, owner: Owner, fields: &'a [Field], table: &Node, segments: &[Segment]) {
        self.owner = owner;
        self.in_table(fields, table, &Node::empty_table(), segments);
    }

    fn missed(&mut self, error: impl FnOnce() -> ScenarioError) {
        self.miss.get_or_insert_with(error);
    }

    fn in_table(
        &mut self,
        fields: &'a [Field],
        table: &Node,
        container: &Node,
        segments: &[Segment],
    ) {
        let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        let [Segment { kind: SegmentKind::Key(key), place }, rest @ ..] = segments else {
            let place = segments.first().map_or(&self.path.place, |segment| &segment.place);
            return self.missed(|| {
                place
                    .error("the path needs a field here")
                    .help(format!("add {}", wording::choices(&names)))
            });
        };
        let matches = key.matches(&names);
        if matches.is_empty() {
            let error = || place.error(format!("no field here matches {}", quoted(&key.text)));
            let has_tags = matches!(self.owner, Owner::Fighter(_)) && self.steps.is_empty();
            let known = names.iter().copied().chain(has_tags.then_some("tags"));
            self.missed(|| validate::with_nested_names(error(), &key.text, fields, known));
        }
        for field in matches.into_iter().map(|at| &fields[at]) {
            let step = Step {
                member: Member::Key(field.name.clone()),
                container: container.clone(),
                is_new: false,
            };
            let is_default = table.get(&field.name).is_none();
            self.visit(step, field, &field.kind, effective(field, fields, table), is_default, rest);
        }
    }

    fn visit(
        &mut self,
        step: Step,
        field: &'a Field,
        kind: &'a Kind,
        current: Option<Node>,
        is_default: bool,
        segments: &[Segment],
    ) {
        self.steps.push(step);
        if segments.is_empty() {
            self.found.push(Located {
                owner: self.owner,
                steps: self.steps.clone(),
                field,
                kind,
                current,
            });
        } else {
            self.descend(
                field,
                kind,
                current.unwrap_or_else(|| validate::empty(kind)),
                is_default,
                segments,
            );
        }
        self.steps.pop();
    }

    fn descend(
        &mut self,
        field: &'a Field,
        kind: &'a Kind,
        node: Node,
        is_default: bool,
        segments: &[Segment],
    ) {
        let (segment, rest) = (&segments[0], &segments[1..]);
        let container = if is_default { node.clone() } else { Node::empty_table() };
        match (kind, &segment.kind) {
            (Kind::Table { fields, shorthand: Some(key) }, _) if node.as_table().is_none() => {
                let table = validate::spelt_out(&node, key);
                self.in_table(fields, &table, &table, segments);
            }
            (Kind::Table { fields, .. }, _) => self.in_table(fields, &node, &container, segments),
            (Kind::Map(item), SegmentKind::Key(key)) => {
                let names: Vec<&str> = node
                    .as_table()
                    .into_iter()
                    .flat_map(|table| table.keys())
                    .map(String::as_str)
                    .collect();
                let mut chosen: Vec<&str> =
                    key.matches(&names).into_iter().map(|at| names[at]).collect();
                if chosen.is_empty() && !Glob::is_pattern(&key.text) {
                    chosen.push(&key.text);
                }
                for name in chosen {
                    let step = Step {
                        member: Member::Key(name.into()),
                        container: container.clone(),
                        is_new: node.get(name).is_none(),
                    };
                    self.visit(step, field, item, node.get(name).cloned(), false, rest);
                }
            }
            (Kind::List { item, .. }, SegmentKind::Index(index)) => {
                let items = node.as_list().unwrap_or_default();
                if indices(*index, items.len()).is_empty() {
                    let error = || {
                        segment.place.error(format!(
                            "`{}` has no such item: it is {}",
                            field.name,
                            node.summary()
                        ))
                    };
                    self.missed(|| {
                        error().help("items count from 0; to add one, set the whole list")
                    });
                }
                for index in indices(*index, items.len()) {
                    let step = Step {
                        member: Member::Index(index),
                        container: node.clone(),
                        is_new: false,
                    };
                    self.visit(step, field, item, Some(items[index].clone()), false, rest);
                }
            }
            (Kind::List { .. }, _) => self.missed(|| {
                segment
                    .place
                    .error(format!("`{}` is a list", field.name))
                    .expected("an index: `[0]`, or `[*]` for all")
            }),
            _ => self.missed(|| {
                segment.place.error(format!(
                    "`{}` has no such part: it is {}",
                    field.name,
                    wording::kind(kind)
                ))
            }),
        }
    }
}

fn indices(index: Option<usize>, len: usize) -> std::ops::Range<usize> {
    index.map_or(0..len, |index| index..index.saturating_add(1).min(len))
}

/// What is written for a field, or else its default.
fn effective(field: &Field, siblings: &[Field], table: &Node) -> Option<Node> {
    table.get(&field.name).cloned().or_else(|| match &field.fallback {
        Fallback::Value(value) => Some(value.into()),
        Fallback::Empty => Some(validate::empty(&field.kind)),
        Fallback::SameAs(other) => {
            let other = siblings.iter().find(|sibling| sibling.name == *other)?;
            effective(other, siblings, table).map(|node| Node::unwritten(node.item))
        }
        Fallback::Required | Fallback::Absent(_) => None,
    })
}
