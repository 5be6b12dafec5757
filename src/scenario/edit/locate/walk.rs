//! The rest of a path, once its owner is known: a walk down the fields and the tree together.

use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::edit::path::{Segment, SegmentKind};
use crate::scenario::model::curves::is_free;
use crate::scenario::model::entry_keys::OWN_SETTINGS;
use crate::scenario::model::{Glob, Model, Owner, parties, tag, validate};
use crate::scenario::source::{Member, Node, ScenarioError, Span, join_members, quoted, wording};

/// One value that a path matches.
#[derive(Clone)]
pub(crate) struct Located<'a> {
    pub owner: Owner,
    /// These lead from the owner's table to the value. There is at least one.
    pub steps: Vec<PathStep>,
    /// The value is this field, or an item of it.
    pub field: &'a Field,
    pub kind: &'a Kind,
    /// An inherited value has its span in an ancestor, and a default has none. It is `None` if there is no value at
    /// all.
    pub current: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct PathStep {
    pub member: Member,
    /// An owner that lacks the table or list writes this first. It is a full copy of a list or a default, which would
    /// be replaced whole, and empty for a table that merges with its parent's.
    pub container: Node,
    /// It is true for a key of the designer's choosing that its table does not have yet.
    pub is_new: bool,
}

impl Located<'_> {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.steps.iter().map(|step| &step.member)
    }

    /// Gives what tells this value from every other of the scenario.
    pub fn address(&self) -> (Owner, Vec<Member>) {
        (self.owner, self.members().cloned().collect())
    }

    /// Spells the path that matches this value alone.
    pub fn path(&self, model: &Model) -> String {
        join_members(&model.path_to(self.owner), self.members())
    }

    /// Tells whether it may be written as `"10M"`. A setting may, at the top or in a `[[matchups]]` entry.
    pub fn is_count(&self) -> bool {
        match self.owner {
            Owner::Matchup(_) => OWN_SETTINGS.contains(&self.field.name.as_str()),
            owner => owner == Owner::Settings,
        }
    }

    pub fn is_tag(&self) -> bool {
        std::ptr::eq(self.field, &*tag::FIELD)
    }
}

pub(super) struct PathWalk<'a> {
    /// This is the span of the whole path.
    span: Span,
    owner: Owner,
    steps: Vec<PathStep>,
    /// With this, a path that ends at a list or a table goes on to every value within it.
    pub goes_to_leaves: bool,
    pub found: Vec<Located<'a>>,
    /// The first dead end is the error if nothing is found.
    pub miss: Option<ScenarioError>,
}

impl<'a> PathWalk<'a> {
    pub fn new(span: Span) -> Self {
        let (steps, found) = (Vec::new(), Vec::new());
        Self { span, owner: Owner::Settings, steps, goes_to_leaves: false, found, miss: None }
    }

    pub fn start(&mut self, owner: Owner, fields: &'a [Field], table: &Node, segments: &[Segment]) {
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
        let [Segment { kind: SegmentKind::Key(key), span }, rest @ ..] = segments else {
            let span = segments.first().map_or(&self.span, |segment| &segment.span).clone();
            let remedy = || format!("add {}", wording::choices(&names));
            return self.missed(|| span.error("the path needs a field here").help(remedy()));
        };
        let matches = key.matches(&names);
        if matches.is_empty() {
            let owner = self.steps.is_empty().then_some(self.owner);
            self.missed(|| no_such_field(&key.text, span, fields, owner));
        }
        for field in matches.into_iter().map(|at| &fields[at]) {
            let member = Member::Key(field.name.clone());
            let step = PathStep { member, container: container.clone(), is_new: false };
            let is_default = table.get(&field.name).is_none();
            self.visit(step, field, &field.kind, effective(field, fields, table), is_default, rest);
        }
    }

    fn visit(
        &mut self,
        step: PathStep,
        field: &'a Field,
        kind: &'a Kind,
        current: Option<Node>,
        is_default: bool,
        segments: &[Segment],
    ) {
        self.steps.push(step);
        let wildcard = match kind {
            _ if !self.goes_to_leaves || !segments.is_empty() => None,
            Kind::List { .. } => Some([Segment::wildcard(true)]),
            Kind::Table { .. } | Kind::Map(_) if current.is_some() => {
                Some([Segment::wildcard(false)])
            }
            _ => None,
        };
        let segments = wildcard.as_ref().map_or(segments, |wildcard| wildcard);
        if segments.is_empty() {
            let (owner, steps) = (self.owner, self.steps.clone());
            self.found.push(Located { owner, steps, field, kind, current });
        } else {
            let node = current.unwrap_or_else(|| validate::empty(kind));
            self.descend(field, kind, node, is_default, segments);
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
        let (name, segment, rest) = (&field.name, &segments[0], &segments[1..]);
        let container = if is_default { node.clone() } else { Node::empty_table() };
        match (kind, &segment.kind) {
            (Kind::Table { fields, shorthand: Some(key) }, _) if node.as_table().is_none() => {
                let table = validate::expand_shorthand(&node, key);
                self.in_table(fields, &table, &table, segments);
            }
            (Kind::Table { .. }, _)
                if node.as_table().is_none() && matches!(self.owner, Owner::Group(_)) =>
            {
                self.missed(|| {
                    let error = segment
                        .span
                        .error(format!("this stage is {}, not a `one_of`", node.summary()));
                    error.help("stages count from 0; to change this one, set the whole stage")
                })
            }
            (Kind::Table { fields, .. }, _) => self.in_table(fields, &node, &container, segments),
            (Kind::Map(_), _)
                if node.as_list().is_some() && matches!(self.owner, Owner::Group(_)) =>
            {
                self.in_list_of_names(field, kind, node, segments)
            }
            (Kind::Map(item), SegmentKind::Key(key)) => {
                let keys = node.as_table().into_iter().flat_map(|table| table.keys());
                let names: Vec<&str> = keys.map(String::as_str).collect();
                let mut chosen: Vec<&str> =
                    key.matches(&names).into_iter().map(|at| names[at]).collect();
                if chosen.is_empty() && !Glob::is_pattern(&key.text) {
                    chosen.push(&key.text);
                }
                for name in chosen {
                    let (member, is_new) = (Member::Key(name.into()), node.get(name).is_none());
                    let step = PathStep { member, container: container.clone(), is_new };
                    self.visit(step, field, item, node.get(name).cloned(), false, rest);
                }
            }
            (Kind::List { item, .. }, SegmentKind::Index(index)) => {
                let items = node.as_list().unwrap_or_default();
                if indices(*index, items.len()).is_empty() {
                    let problem = || format!("`{name}` has no such item: it is {}", node.summary());
                    let remedy = "items count from 0; to add one, set the whole list";
                    self.missed(|| segment.span.error(problem()).help(remedy));
                }
                for index in indices(*index, items.len()) {
                    let member = Member::Index(index);
                    let step = PathStep { member, container: node.clone(), is_new: false };
                    self.visit(step, field, item, Some(items[index].clone()), false, rest);
                }
            }
            (Kind::List { .. }, _) => self.missed(|| {
                let error = segment.span.error(format!("`{name}` is a list"));
                error.expected("an index: `[0]`, or `[*]` for all")
            }),
            _ => self.missed(|| {
                let kind = wording::kind(kind);
                segment.span.error(format!("`{name}` has no such part: it is {kind}"))
            }),
        }
    }

    /// A group's list of names also stands for the table of their counts, which a change then writes in its place.
    fn in_list_of_names(
        &mut self,
        field: &'a Field,
        kind: &'a Kind,
        names: Node,
        segments: &[Segment],
    ) {
        match (&segments[0].kind, parties::as_counts(&names)) {
            (SegmentKind::Index(_), _) => {
                self.descend(field, &parties::NAMES, names, false, segments)
            }
            (_, Some(counts)) => self.descend(field, kind, counts, true, segments),
            (_, None) => self.missed(|| {
                let problem = "a count would change the order of these members, who are mixed";
                let error = segments[0].span.error(problem).also(&names.span, "listed here");
                error.help("write them as a table of counts, or set the whole list")
            }),
        }
    }
}

/// `owner` is given if these are the fields of its own table, and not of one within it.
fn no_such_field(key: &str, span: &Span, fields: &[Field], owner: Option<Owner>) -> ScenarioError {
    let fixed = |what: &str| {
        let error = span.error(format!("a path cannot change `{key}`"));
        error.help(format!("it decides {what}, so edit it in the scenario's file"))
    };
    match (key, owner) {
        ("each", Some(Owner::Fighter(_))) => fixed("which fighters there are"),
        ("extends", Some(Owner::Fighter(_))) => fixed("what a fighter inherits"),
        _ => {
            let error = span.error(format!("no field here matches {}", quoted(key)));
            let has_tags = matches!(owner, Some(Owner::Fighter(_) | Owner::Group(_)));
            let has_gear = matches!(owner, Some(Owner::Fighter(_))) && is_free("gear", fields);
            let names = fields.iter().map(|field| field.name.as_str());
            let names = names.chain(has_gear.then_some("gear")).chain(has_tags.then_some("tags"));
            validate::with_nested_names(error, key, fields, names)
        }
    }
}

pub(super) fn indices(index: Option<usize>, len: usize) -> std::ops::Range<usize> {
    index.map_or(0..len, |index| index..index.saturating_add(1).min(len))
}

/// Gives what is written for a field, or else its default.
fn effective(field: &Field, siblings: &[Field], table: &Node) -> Option<Node> {
    table.get(&field.name).cloned().or_else(|| match &field.default {
        FieldDefault::Value(value) => Some(value.into()),
        FieldDefault::Empty => Some(validate::empty(&field.kind)),
        FieldDefault::SameAs(other) => {
            let other = siblings.iter().find(|sibling| sibling.name == *other)?;
            effective(other, siblings, table).map(|node| Node::unwritten(node.item))
        }
        FieldDefault::Required | FieldDefault::Absent(_) => None,
    })
}
