//! `[tune]` and `--vary`: which values may change, within which bounds, and which move together.

mod domain;
mod variable;

use std::sync::Arc;

use serde_json::{Value, json};

pub(crate) use domain::{Domain, Roundness};
pub(crate) use variable::{SearchVariable, VariableKind};

use super::locate::Member;
use super::path::ValuePath;
use super::{change, parameter};
use crate::scenario::model::validate::{self, KeyPath};
use crate::scenario::schema::{PERCENTAGE, closed};
use crate::scenario::source::{Cursor, Item, Node, Result, Span, quoted};

const KEYS: [&str; 7] = ["min", "max", "scale", "offset", "step", "shared", "with"];
const FORMS: &str = "{ min = ..., max = ... }, { scale = [0.7, 1.3] } or { offset = [-2, 2] }";

/// The section, as far as it can be read without the values that it names.
#[derive(Clone)]
pub(crate) struct Tuning {
    rules: Arc<[Rule]>,
    tree: Option<Node>,
    /// The start of the scenario's own file, the only one that `--write` edits.
    pub file: Span,
}

/// One entry. Its numbers stay as written, since the field decides what `"25%"` means.
#[derive(Clone)]
struct Rule {
    path: ValuePath,
    motion: VariableKind,
    ends: [Node; 2],
    step: Option<Node>,
    is_shared: bool,
    /// Other fields of the same fighter.
    with: Vec<Node>,
    span: Span,
}

impl Tuning {
    pub fn read(root: &Node) -> Result<Self> {
        let (tree, mut rules) = (root.get("tune").cloned(), Vec::new());
        for (path, node) in
            tree.as_ref().map(|tree| tree.table("tune")).transpose()?.into_iter().flatten()
        {
            gather(path, node, &mut rules)?;
        }
        Ok(Self { rules: rules.into(), tree, file: root.span.clone() })
    }

    pub fn save(&self, root: &mut Value) {
        if let Some(tree) = &self.tree {
            root["tune"] = tree.to_json();
        }
    }
}

/// TOML reads a path without quotes as tables within tables, which is undone here.
fn gather(path: &str, node: &Node, rules: &mut Vec<Rule>) -> Result<()> {
    match node.as_table() {
        Some(table)
            if !table.is_empty() && table.values().all(|inner| inner.as_table().is_some()) =>
        {
            table.iter().try_for_each(|(key, inner)| {
                gather(&parameter::spelt(path.into(), [&Member::Key(key.clone())]), inner, rules)
            })
        }
        _ => Rule::read(path, node).map(|rule| rules.push(rule)),
    }
}

impl Rule {
    fn read(path: &str, node: &Node) -> Result<Self> {
        let no_bounds =
            || node.span.error(format!("{} has no bounds", quoted(path))).expected(FORMS);
        node.as_table().ok_or_else(no_bounds)?;
        validate::record(node, &[], &KEYS, KeyPath::Top(path))?;
        let (motion, ends) = match ["min", "max", "scale", "offset"].map(|key| node.get(key)) {
            [Some(min), Some(max), None, None] => (VariableKind::Value, [min.clone(), max.clone()]),
            [None, None, Some(scale), None] => (VariableKind::Scale, pair(scale, "scale")?),
            [None, None, None, Some(offset)] => (VariableKind::Offset, pair(offset, "offset")?),
            [None, None, None, None] => return Err(no_bounds()),
            [_, _, None, None] => {
                let error = node.span.error(format!("{} needs both `min` and `max`", quoted(path)));
                return Err(error.help("the search looks at the whole range, so it must end"));
            }
            _ => {
                let error = node.span.error(format!("{} has two kinds of bounds", quoted(path)));
                return Err(error.expected(format!("one of {FORMS}")));
            }
        };
        let is_shared = match node.get("shared") {
            Some(Node { item: Item::Flag(flag), .. }) => *flag,
            Some(other) => return Err(other.mismatch("shared", "`true` or `false`")),
            None => false,
        };
        let with = node.get("with").map_or(Ok(&[][..]), |with| {
            with.as_list().ok_or_else(|| with.mismatch("with", "a list of fields: [\"speed\"]"))
        })?;
        Ok(Self {
            path: ValuePath::whole(path, &node.key_span)?,
            motion,
            ends,
            step: node.get("step").cloned(),
            is_shared,
            with: with.into(),
            span: node.span.clone(),
        })
    }

    /// `PATH=MIN:MAX` or `PATH=MIN:MAX:STEP`.
    fn of_flag(text: &str) -> Result<Self> {
        let whole = Span::of_flag("--vary", text);
        let cursor = &mut Cursor::new(text, &whole);
        let path = ValuePath::parse(cursor)?;
        let mut numbers = Vec::new();
        while cursor.eat(if numbers.is_empty() { "=" } else { ":" }) {
            let start = cursor.start();
            cursor.take(cursor.rest().split(':').next().unwrap_or_default().trim_end().len());
            numbers.push(change::operand(cursor.since(start))?);
        }
        let (ends, step) = match &numbers[..] {
            [min, max] => ([min.clone(), max.clone()], None),
            [min, max, step] => ([min.clone(), max.clone()], Some(step.clone())),
            _ => {
                let error = whole.error("--vary needs a path and two bounds");
                return Err(error
                    .expected("PATH=MIN:MAX")
                    .help("for example: monsters.ogre.power=100:900"));
            }
        };
        let (motion, span) = (VariableKind::Value, whole.clone());
        Ok(Self { path, motion, ends, step, is_shared: false, with: Vec::new(), span })
    }
}

fn pair(node: &Node, key: &str) -> Result<[Node; 2]> {
    match node.as_list() {
        Some([low, high]) => Ok([low.clone(), high.clone()]),
        _ => Err(node.mismatch(key, "a list of two numbers: the least and the most")),
    }
}

pub(crate) fn tune_schema() -> Value {
    let number = |description: &str| json!({ "description": description, "type": ["number", "string"], "pattern": PERCENTAGE });
    let pair = |description: &str| {
        let items = number("The least, then the most");
        json!({ "description": description, "type": "array", "items": items, "minItems": 2, "maxItems": 2 })
    };
    let mut rule = closed(json!({
        "min": number("The least that the value may become"),
        "max": number("The most that the value may become"),
        "scale": pair("The value may be multiplied by a factor between these two"),
        "offset": pair("An amount between these two may be added to the value"),
        "step": number("Results are multiples of this"),
        "shared": { "description": "One value, factor or amount serves all that the path matches", "type": "boolean" },
        "with": { "description": "Other fields of the same fighter that move with it", "type": "array", "items": { "type": "string" } },
    }));
    rule["oneOf"] = json!([{ "required": ["min", "max"] }, { "required": ["scale"] }, { "required": ["offset"] }]);
    json!({
        "description": "What `tune` may change: bounds for each path, which goes in quotes",
        "type": "object",
        "additionalProperties": rule,
    })
}
