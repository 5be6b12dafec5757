//! The rest of a path, once its owner is known: a walk down the fields and the tree together.

use super::located::{Located, PathStep};
use crate::engine::contract::{Field, FieldDefault, Kind};
use crate::scenario::edit::path::{Segment, SegmentKind};
use crate::scenario::model::{Glob, Owner, validate};
use crate::scenario::source::{Member, Node, ScenarioError, Span, Table, quoted, wording};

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
            let error = || span.error(format!("no field here matches {}", quoted(&key.text)));
            let has_tags = matches!(self.owner, Owner::Fighter(_)) && self.steps.is_empty();
            let known = names.iter().copied().chain(has_tags.then_some("tags"));
            self.missed(|| validate::with_nested_names(error(), &key.text, fields, known));
        }
        for field in matches.into_iter().map(|at| &fields[at]) {
            let step = PathStep {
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
            Kind::List { .. } => Some([Segment::any_index()]),
            Kind::Table { .. } | Kind::Map(_) if current.is_some() => Some([Segment::any_key()]),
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
            (Kind::Table { fields, .. }, _) => self.in_table(fields, &node, &container, segments),
            (Kind::Map(item), SegmentKind::Key(key)) => {
                let keys = node.as_table().into_iter().flat_map(Table::keys);
                let names: Vec<&str> = keys.map(String::as_str).collect();
                let mut chosen: Vec<&str> =
                    key.matches(&names).into_iter().map(|at| names[at]).collect();
                if chosen.is_empty() && !Glob::is_pattern(&key.text) {
                    chosen.push(&key.text);
                }
                for name in chosen {
                    let step = PathStep {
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
                    self.missed(|| {
                        let error = segment
                            .span
                            .error(format!("`{name}` has no such item: it is {}", node.summary()));
                        error.help("items count from 0; to add one, set the whole list")
                    });
                }
                for index in indices(*index, items.len()) {
                    let step = PathStep {
                        member: Member::Index(index),
                        container: node.clone(),
                        is_new: false,
                    };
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
