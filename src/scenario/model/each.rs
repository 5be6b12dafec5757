//! `each`: a template, and the fighters that it makes.
//!
//! A made fighter is one that extends its template and has the values as its tags. The template itself never fights.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use super::curves::is_free;
use super::family::FighterTable;
use super::glob::composed;
use super::{decimal, roles, validate};
use crate::engine::contract::{Fields, rounding};
use crate::scenario::source::{
    Item, KeyPath, MAX_DEPTH, Node, Result, ScenarioError, Table, quoted, wording,
};

/// All the templates of a scenario may make this many fighters.
const MAX_MADE: usize = 10_000;

const FORMS: &str = "a range such as { from = 1, to = 6 }, or a list such as [\"fire\", \"ice\"]";

/// The name and the own table of each fighter that a template makes, by the template's place among the written tables.
#[derive(Default)]
pub(super) struct MadeFighters {
    of_template: HashMap<usize, Vec<(String, Node)>>,
    /// These written tables have a made fighter's name, and have become part of it.
    absorbed: Vec<usize>,
}

impl MadeFighters {
    pub fn of(written: &[FighterTable<'_>], fields: &Fields) -> Result<Self> {
        let mut made = Self::default();
        if written.iter().all(|table| table.own.get("each").is_none()) {
            return Ok(made);
        }
        let by_name: HashMap<_, _> =
            written.iter().enumerate().map(|(index, it)| (composed(it.name), index)).collect();
        let mut room = MAX_MADE;
        for (index, template) in written.iter().enumerate() {
            let parent = |table: &&FighterTable<'_>| {
                Some(&written[*by_name.get(&*composed(table.own.get("extends")?.as_text()?))?])
            };
            let lineage = successors(Some(template), parent).take(MAX_DEPTH + 1);
            let each = lineage
                .filter_map(|it| it.own.get("each").cloned())
                .reduce(|own, base| own.over(&base));
            let Some(each) = each.filter(|_| is_free("each", roles::fields(fields, template.role)))
            else {
                continue;
            };
            check_tags(template.own, &each)?;
            let mut fighters = fighters_of(template, &each, room)?;
            room -= fighters.len();
            for (name, own) in &mut fighters {
                let same_name = by_name.get(&*composed(name)).copied();
                if let Some(other) = same_name.filter(|&it| only_adds(&written[it], template)) {
                    *own = written[other].own.over(own);
                    made.absorbed.push(other);
                }
            }
            made.of_template.insert(index, fighters);
        }
        made.absorbed.sort_unstable();
        Ok(made)
    }

    /// Puts the made fighters in the place of their templates, and the templates last. Gives also the fighters of
    /// each template.
    pub fn arrange<'a>(
        &'a self,
        written: Vec<FighterTable<'a>>,
    ) -> (Vec<FighterTable<'a>>, Vec<Range<usize>>) {
        let (mut tables, mut templates, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        for (index, table) in written.into_iter().enumerate() {
            if let Some(made) = self.of_template.get(&index) {
                ranges.push(tables.len()..tables.len() + made.len());
                tables.extend(made.iter().map(|(name, own)| FighterTable { name, own, ..table }));
                templates.push(table);
            } else if self.absorbed.binary_search(&index).is_err() {
                tables.push(table);
            }
        }
        tables.extend(templates);
        (tables, ranges)
    }
}

/// Any other table or row of a made fighter's name is a second fighter, and is refused as one.
fn only_adds(table: &FighterTable<'_>, template: &FighterTable<'_>) -> bool {
    let stands_alone = ["extends", "each"].iter().any(|key| table.own.get(key).is_some());
    table.role == template.role && !stands_alone && table.own.span.cell().is_none()
}

/// Refuses a template's own tag that `each` would hide in all its fighters.
pub(super) fn check_tags(template: &Node, each: &Node) -> Result<()> {
    let mut tags = template.get("tags").and_then(Node::as_table).into_iter().flatten();
    let Some((name, tag)) = tags.find(|(name, _)| each.get(name).is_some()) else { return Ok(()) };
    let error = tag.span.error(format!("`each` gives the tag {} its values", quoted(name)));
    let remedy =
        "remove the tag; for one fighter with a tag of its own, extend one that `each` made";
    Err(error.also(&each.span, "here").help(remedy))
}

/// The last key changes fastest from fighter to fighter.
fn fighters_of(
    template: &FighterTable<'_>,
    each: &Node,
    room: usize,
) -> Result<Vec<(String, Node)>> {
    let keys = each.as_table().filter(|table| !table.is_empty());
    let keys = keys.ok_or_else(|| {
        each.mismatch("each", "tags and their values: { level = { from = 1, to = 6 } }")
    })?;
    let mut made = vec![(template.name.to_owned(), Table::default())];
    for (key, node) in keys {
        let values = values_of(key, node, room / made.len())?;
        let mut longer = Vec::new();
        for (name, tags) in &made {
            for (label, value) in &values {
                let mut tags = tags.clone();
                tags.insert(key.clone(), value.clone());
                longer.push((format!("{name}_{label}"), tags));
            }
        }
        made = longer;
    }
    let node =
        |item| Node { item, span: each.span.clone(), key_span: template.own.key_span.clone() };
    // A new value belongs in the file of its template, which need not be the one that `each` is inherited from.
    let span = if template.own.span.cell().is_some() { &each.span } else { &template.own.span };
    let own = |tags: Table| {
        let keys =
            [("extends", Item::Text(template.name.into())), ("tags", Item::Table(tags.into()))];
        let table = keys.into_iter().map(|(key, item)| (key.to_owned(), node(item))).collect();
        Node { span: span.clone(), ..node(Item::Table(Arc::new(table))) }
    };
    Ok(made.into_iter().map(|(name, tags)| (name, own(tags))).collect())
}

/// Gives each value of one key, after its part of a name.
fn values_of(key: &str, node: &Node, room: usize) -> Result<Vec<(String, Node)>> {
    let key_path = KeyPath::Key(&KeyPath::Top("each"), key);
    let values = match &node.item {
        Item::List(items) if items.len() > room => return Err(too_many(node)),
        Item::List(items) if !items.is_empty() => items.to_vec(),
        Item::Table(_) => range(node, key_path, room)?,
        _ => return Err(node.mismatch(key_path, FORMS)),
    };
    let mut labelled = indexmap::IndexMap::new();
    for value in values {
        let number = value.as_number().filter(|it| it.is_finite()).map(|it| it.to_string());
        let label = number.or_else(|| value.as_text().map(String::from));
        let label = label.ok_or_else(|| value.mismatch(key_path, "a number, or text in quotes"))?;
        if labelled.contains_key(&label) {
            let error = value.span.error(format!("`{key_path}` has {} twice", quoted(&label)));
            return Err(error.help("remove one"));
        }
        labelled.insert(label, value);
    }
    Ok(labelled.into_iter().collect())
}

fn range(node: &Node, key_path: KeyPath<'_>, room: usize) -> Result<Vec<Node>> {
    validate::record(node, &[], &["from", "to", "step"], key_path)?;
    let read = |key: &str, default: Option<f64>| match node.get(key) {
        Some(end) => (end.as_number().filter(|it| it.is_finite()))
            .ok_or_else(|| end.mismatch(KeyPath::Key(&key_path, key), "a number")),
        None => default
            .ok_or_else(|| node.span.error(format!("`{key_path}` needs `{key}`")).expected(FORMS)),
    };
    let (from, to, step) = (read("from", None)?, read("to", None)?, read("step", Some(1.0))?);
    let steps = rounding::floor((to - from) / step);
    if step == 0.0 || steps < 0.0 {
        let [from, to, step] = [from, to, step].map(wording::number);
        let error = node.span.error(format!("steps of {step} never lead from {from} to {to}"));
        return Err(error.help("swap `from` and `to`, or give a `step` that goes that way"));
    }
    if !steps.is_finite() || steps >= room as f64 {
        return Err(too_many(node));
    }
    let value = |nth: usize| {
        Node::new(Item::Float(decimal::stepped(from, nth as f64, step)), node.span.clone())
    };
    Ok((0..=steps as usize).map(value).collect())
}

fn too_many(node: &Node) -> ScenarioError {
    let limit = wording::number(MAX_MADE as f64);
    let error =
        node.span.error(format!("`each` makes more than the limit of {limit} fighters in all"));
    error.help("take fewer values, or a larger `step`")
}
