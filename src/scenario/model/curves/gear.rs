//! Adding each item's numbers to a fighter's.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::evaluation::{Evaluation, Subject, table_of};
use super::formulas::formula_text;
use super::items::Items;
use super::variables::LARGEST;
use crate::engine::contract::{Field, FieldDefault, Kind, Number, Value};
use crate::scenario::model::{decimal, numbers, validate};
use crate::scenario::source::{
    Item, KeyPath, Member, Node, Result, ScenarioError, join_members, quoted,
};

/// One value of a fighter that its items add to.
pub(super) struct Sum {
    pub bounds: Number,
    pub base: f64,
    pub addends: Vec<Addend>,
    pub total: f64,
}

pub(super) struct Addend {
    pub item: usize,
    pub written: Node,
    pub value: f64,
}

/// An item, and what it says of one field or table.
type Part<'a> = (usize, &'a Node);

pub(super) struct Gearing<'a, 'b> {
    evaluation: &'a mut Evaluation<'b>,
    items: &'a Items,
    members: Vec<Member>,
    sums: IndexMap<Vec<Member>, Sum>,
    /// The fighter leaves these fields out, so the game must derive their values before anything is added.
    underived: Vec<&'b Field>,
}

impl<'a, 'b> Gearing<'a, 'b> {
    /// Adds the items to a fighter's table, which holds no formula any more.
    pub fn add(
        tree: &mut Node,
        gear: &[usize],
        items: &'a Items,
        evaluation: &'a mut Evaluation<'b>,
    ) -> Result<IndexMap<Vec<Member>, Sum>> {
        let fields = evaluation.subject.fields;
        let parts = Vec::from_iter(gear.iter().map(|&it| (it, &items.all[it].tree)));
        let (members, sums, underived) = Default::default();
        let mut gearing = Self { evaluation, items, members, sums, underived };
        gearing.add_to_table(tree, fields, &parts)?;
        // Derived stats read those before them, except for health, which comes first. A second pass settles it.
        for field in gearing.underived.repeat(2) {
            gearing.add_to_derived(tree, field, &parts_at(&parts, &field.name))?;
        }
        Ok(gearing.sums)
    }

    /// Goes in the order of the fields, since a default follows the final values of those before it.
    fn add_to_table(
        &mut self,
        table: &mut Node,
        fields: &'b [Field],
        parts: &[Part<'_>],
    ) -> Result<()> {
        for &(item, part) in parts {
            for (key, node) in part.as_table().into_iter().flatten() {
                let is_label = self.members.is_empty() && key == "tags";
                if !is_label && fields.iter().all(|field| field.name != *key) {
                    self.members.push(Member::Key(key.clone()));
                    return Err(self.nothing_to_add_to((item, node)));
                }
            }
        }
        for (index, field) in fields.iter().enumerate() {
            let parts = parts_at(parts, &field.name);
            if parts.is_empty() {
                continue;
            }
            let written = table.get(&field.name).cloned();
            let is_absent = matches!(field.default, FieldDefault::Absent(_));
            let base = match (written, &field.kind) {
                (None, _) if is_absent && self.members.is_empty() => {
                    self.underived.push(field);
                    continue;
                }
                (None, _) if is_absent => None,
                (None, Kind::Number(_)) if field.default.value().is_some() => {
                    field.default.value().map(Node::from)
                }
                (None, Kind::Number(_)) => {
                    let path = self.evaluation.path(&self.members);
                    let earlier = validate::values(table, &fields[..=index], KeyPath::Top(&path))?;
                    earlier.0.get(&field.name).map(Node::from)
                }
                (written, Kind::Number(_)) => written,
                (written, kind) => Some(table_of(written.as_ref(), kind, Some(field))),
            };
            self.add_at(table, &field.name, base, &field.kind, &parts)?;
        }
        Ok(())
    }

    fn add_to_derived(
        &mut self,
        tree: &mut Node,
        field: &'b Field,
        parts: &[Part<'_>],
    ) -> Result<()> {
        let Subject { fields, key_path, fighter, .. } = self.evaluation.subject;
        if let Item::Table(table) = &mut tree.item {
            Arc::make_mut(table).shift_remove(&field.name);
        }
        let values = validate::values(tree, fields, key_path)?;
        let derived = fighter.map(|it| it.game.derived_values(&values, it.constants));
        let base = derived.and_then(|derived| derived.0.get(&field.name).map(Node::from));
        self.add_at(tree, &field.name, base, &field.kind, parts)
    }

    /// An entry that the fighter lacks starts from nothing.
    fn add_to_map(&mut self, map: &mut Node, kind: &'b Kind, parts: &[Part<'_>]) -> Result<()> {
        let tables = parts.iter().filter_map(|(_, part)| part.as_table());
        for key in tables.flat_map(|table| table.keys()).collect::<IndexSet<_>>() {
            let base = match kind {
                Kind::Number(_) => {
                    map.get(key).cloned().unwrap_or_else(|| Node::from(&Value::Number(0.0)))
                }
                _ => table_of(map.get(key), kind, None),
            };
            self.add_at(map, key, Some(base), kind, &parts_at(parts, key))?;
        }
        Ok(())
    }

    fn add_at(
        &mut self,
        table: &mut Node,
        key: &str,
        base: Option<Node>,
        kind: &'b Kind,
        parts: &[Part<'_>],
    ) -> Result<()> {
        self.members.push(Member::Key(key.into()));
        let mut node = base.ok_or_else(|| self.nothing_to_add_to(parts[0]))?;
        match kind {
            Kind::Number(bounds) => node = self.sum(node, *bounds, parts)?,
            Kind::Table { fields, .. } => self.add_to_table(&mut node, fields, parts)?,
            Kind::Map(kind) => self.add_to_map(&mut node, kind, parts)?,
            _ => return Err(self.nothing_to_add_to(parts[0])),
        }
        // What is no table stays as it is, for the validator to refuse.
        if let Item::Table(table) = &mut table.item {
            Arc::make_mut(table).insert(key.into(), node);
        }
        self.members.pop();
        Ok(())
    }

    fn sum(&mut self, node: Node, bounds: Number, parts: &[Part<'_>]) -> Result<Node> {
        let path = self.evaluation.path(&self.members);
        let any_size = Number { min: -LARGEST, max: LARGEST, ..bounds };
        // Only the total must be within bounds. The second reading puts those bounds in the error.
        let base = numbers::read(&node, &any_size, KeyPath::Top(&path))
            .or_else(|_| numbers::read(&node, &bounds, KeyPath::Top(&path)))?;
        let mut sum = Sum { bounds, base, addends: Vec::new(), total: base };
        for &(item, written) in parts {
            let value = match formula_text(written) {
                Some(_) => self.evaluation.value_of(written, bounds, &self.members)?,
                None => numbers::read(written, &any_size, KeyPath::Top(&path))?,
            };
            sum.total = decimal::sum(sum.total, value);
            sum.addends.push(Addend { item, written: written.clone(), value });
        }
        let total = Item::Float(sum.total);
        self.sums.insert(self.members.clone(), sum);
        let place = if node.span.is_written() { &node } else { parts[0].1 };
        Ok(Node { item: total, ..place.clone() })
    }

    fn nothing_to_add_to(&self, (item, node): Part<'_>) -> ScenarioError {
        let (fighter, field) = (self.evaluation.subject.key_path, join_members("", &self.members));
        let item = quoted(&self.items.all[item].name);
        let error = node
            .key_span
            .error(format!("`{fighter}` has no number `{field}` for {item} to add to"));
        error.help(format!(
            "take {item} out of its `gear`, or give it that number if the game allows"
        ))
    }
}

fn parts_at<'a>(parts: &[Part<'a>], key: &str) -> Vec<Part<'a>> {
    parts.iter().filter_map(|&(item, part)| Some((item, part.get(key)?))).collect()
}
