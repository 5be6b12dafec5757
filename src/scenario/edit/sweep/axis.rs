//! One dimension of a sweep: a path's values, and those of the paths that move with it.

use std::collections::HashSet;
use std::sync::Arc;

use super::series::{RANGE_KEYS, Series, SweepValue};
use crate::engine::contract::{Kind, Unit};
use crate::scenario::edit::change::Operation;
use crate::scenario::edit::locate::{Located, locate};
use crate::scenario::edit::parameter::no_number;
use crate::scenario::edit::{ValuePath, change};
use crate::scenario::model::{EntrantKind, Model, numbers};
use crate::scenario::source::{Cursor, Item, Node, Result, Span, quoted};

#[derive(Clone)]
pub(super) struct SweepAxis {
    /// The axis's own path comes first. All have the same number of values, and at least one.
    pub paths: Vec<SweptPath>,
}

#[derive(Clone)]
pub(super) struct SweptPath {
    pub path: ValuePath,
    pub operation: Operation,
    /// This is its key and its column: the path, followed by any operator but `=`.
    pub name: String,
    pub series: Series,
    pub is_tag: bool,
    /// The unit decides what `"25%"` means. Only a field of numbers has one.
    unit: Option<Unit>,
    /// A count may be written as `"10M"`.
    is_count: bool,
    holds_text: bool,
}

impl SweepAxis {
    /// Reads `PATH=FROM:TO:STEP`, `PATH=A,B,C`, or `PATH=` and what `[sweep]` would take. `*=`, `+=` or `-=` may stand
    /// for `=`.
    pub fn of_argument(origin: &str, text: &str, model: &Model) -> Result<Self> {
        let whole = Span::of_argument(origin, text);
        let cursor = &mut Cursor::new(text, &whole);
        let path = ValuePath::parse(cursor)?;
        let malformed = |span: Span, problem| {
            let error = span.error(problem).expected("PATH=FROM:TO:STEP or PATH=A,B,C");
            error.help("for example: monsters.ogre.power=300:500:50")
        };
        let Some(operation) = Operation::parse(cursor) else {
            return Err(malformed(cursor.here(), "a sweep needs a path, `=` and its values"));
        };
        let start = cursor.start();
        let rest = cursor.rest().trim_end();
        let span = whole.part(start..start + rest.len());
        let node = if rest.starts_with(['[', '{']) {
            change::operand(span)?
        } else if rest.contains(':') && !rest.contains(',') {
            let parts = change::operands(cursor, ":")?;
            if parts.len() != RANGE_KEYS.len() {
                return Err(malformed(span, "a range has three parts"));
            }
            let range = RANGE_KEYS.map(String::from).into_iter().zip(parts).collect();
            Node::new(Item::Table(Arc::new(range)), span)
        } else {
            Node::new(Item::List(change::operands(cursor, ",")?.into()), span)
        };
        Self::of((path, operation), &node, model)
    }

    pub fn of(key: (ValuePath, Operation), node: &Node, model: &Model) -> Result<Self> {
        let mut paths = vec![SweptPath::read(key, node, &["with"], model)?];
        let followers = node.get("with").map(|with| with.table("with")).transpose()?;
        for (key, node) in followers.into_iter().flatten() {
            let swept = SweptPath::read(swept_key(key, node)?, node, &[], model)?;
            let (own, needed) = (swept.series.len(), paths[0].series.len());
            if own != needed {
                let leader = quoted(&paths[0].path.text);
                let error =
                    node.span.error(format!("{} needs a value for each of {leader}", quoted(key)));
                return Err(error.expected(format!("{needed}, not {own}")));
            }
            paths.push(swept);
        }
        let mut axis = Self { paths };
        axis.drop_repeats();
        Ok(axis)
    }

    /// A point that is listed twice runs once. A range never repeats itself.
    fn drop_repeats(&mut self) {
        if self.paths.iter().any(|swept| matches!(swept.series, Series::Range { .. })) {
            return;
        }
        let mut seen = HashSet::new();
        let texts = |index| self.levels(index).map(|level| level.to_string()).collect::<Vec<_>>();
        let kept: Vec<usize> = (0..self.len()).filter(|&index| seen.insert(texts(index))).collect();
        for swept in &mut self.paths {
            swept.series =
                Series::List(kept.iter().map(|&index| swept.series.node(index)).collect());
        }
    }

    pub fn len(&self) -> usize {
        self.paths[0].series.len()
    }

    pub fn levels(&self, index: usize) -> impl Iterator<Item = SweepValue> {
        self.paths.iter().map(move |swept| swept.level(index))
    }
}

impl SweptPath {
    fn read(
        (path, operation): (ValuePath, Operation),
        node: &Node,
        other_keys: &[&str],
        model: &Model,
    ) -> Result<Self> {
        let (matches, replaces) = (locate(model, &path)?, operation == Operation::Replace);
        // A factor of "110%" is 1.1, whatever the field measures.
        let unit = |located: &Located<'_>| match operation {
            Operation::Multiply => Some(Unit::Share),
            _ => located.kind.number().map(|bounds| bounds.unit),
        };
        // Dice and tags may hold a number or text.
        let range_unit = || {
            let holds_number = |located: &&Located<'_>| {
                let is_text = located.current.as_ref().is_some_and(|node| node.as_text().is_some());
                match located.kind {
                    Kind::Number(_) => true,
                    Kind::Dice => !is_text,
                    Kind::Text => located.is_tag() && !is_text,
                    _ => false,
                }
            };
            let remedy = "a range needs numbers; list any other values";
            match matches.iter().find(|located| replaces && !holds_number(located)) {
                Some(other) => Err(no_number(&path, other).help(remedy)),
                None => Ok(unit(&matches[0]).unwrap_or(Unit::Plain)),
            }
        };
        let is_count = matches[0].is_count();
        let mut swept = Self {
            series: Series::read(node, other_keys, is_count, range_unit)?,
            is_tag: matches.iter().any(Located::is_tag),
            unit: unit(&matches[0]),
            is_count,
            holds_text: false,
            name: format!("{}{}", path.text, if replaces { "" } else { operation.sign() }),
            operation,
            path,
        };
        let listed = if let Series::List(values) = &swept.series { values.len() } else { 0 };
        swept.holds_text = (0..listed).any(|at| matches!(swept.level(at), SweepValue::Text(_)));
        Ok(swept)
    }

    pub fn level(&self, index: usize) -> SweepValue {
        let node = self.series.node(index);
        let node = if self.is_count { numbers::counted(&node) } else { node };
        match SweepValue::of(&node, self.unit) {
            SweepValue::Whole(whole) if self.holds_text => SweepValue::AmongText(whole as f64),
            SweepValue::Number(number) if self.holds_text => SweepValue::AmongText(number),
            level => level,
        }
    }
}

/// Reads a key of `[sweep]`: a path, and perhaps an operator, as in `monsters.*.health*=`.
pub(super) fn swept_key(key: &str, node: &Node) -> Result<(ValuePath, Operation)> {
    let split = |it: &Operation| Some((key.strip_suffix(it.sign())?.trim_end(), *it));
    let (path, operation) =
        Operation::ADJUSTMENTS.iter().find_map(split).unwrap_or((key, Operation::Replace));
    Ok((quoted_path(path, node)?, operation))
}

/// Reads the path in a key. Without quotes, TOML would have made tables of all but its first part.
pub(super) fn quoted_path(key: &str, node: &Node) -> Result<ValuePath> {
    let is_cut_short = ["variables", "constants", "items", "matchups"].contains(&key)
        || EntrantKind::of_section(key).is_some();
    if is_cut_short && node.as_table().is_some() {
        let error = node.key_span.error("a swept path stands in quotes");
        return Err(error
            .help("for example: \"monsters.ogre.power\" = { from = 300, to = 500, step = 50 }"));
    }
    ValuePath::whole(key, &node.key_span)
}
