//! One entry of `[tune]`, or an argument that stands for one.

use crate::scenario::edit::parameter::is_a_formula;
use crate::scenario::edit::{Parameter, ValuePath, change};
use crate::scenario::model::{Model, validate};
use crate::scenario::source::{Cursor, Item, KeyPath, Node, Result, Span, quoted};

const KEYS: [&str; 7] = ["min", "max", "scale", "offset", "step", "shared", "with"];
const FORMS: &str = "{ min = ..., max = ... }, { scale = [0.7, 1.3] } or { offset = [-2, 2] }";

/// Tells whether a variable's number is the value itself, a factor or an amount to add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VariableKind {
    Value,
    Scale,
    Offset,
}

/// One entry. Its numbers stay as written, since the field decides what `"25%"` means.
#[derive(Clone)]
pub(super) struct TuneEntry {
    pub path: ValuePath,
    pub kind: VariableKind,
    pub ends: [Node; 2],
    pub step: Option<Node>,
    pub is_shared: bool,
    /// These other fields of the same fighter move with the value.
    pub with: Vec<Node>,
    pub span: Span,
}

/// Holds a value that an entry matches, and then those that its `with` names.
pub(super) type LinkedValues = Vec<Parameter>;

impl TuneEntry {
    pub fn read(path: &str, node: &Node) -> Result<Self> {
        let no_bounds =
            || node.span.error(format!("{} has no bounds", quoted(path))).expected(FORMS);
        node.as_table().ok_or_else(no_bounds)?;
        validate::record(node, &[], &KEYS, KeyPath::Top(path))?;
        let (kind, ends) = match ["min", "max", "scale", "offset"].map(|key| node.get(key)) {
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
            kind,
            ends,
            step: node.get("step").cloned(),
            is_shared,
            with: with.into(),
            span: node.span.clone(),
        })
    }

    /// Reads `PATH=MIN:MAX` or `PATH=MIN:MAX:STEP`.
    pub fn of_argument(origin: &str, text: &str) -> Result<Self> {
        let whole = Span::of_argument(origin, text);
        let cursor = &mut Cursor::new(text, &whole);
        let path = ValuePath::parse(cursor)?;
        let numbers = if cursor.eat("=") { change::operands(cursor, ":")? } else { Vec::new() };
        let (ends, step) = match &numbers[..] {
            [min, max] => ([min.clone(), max.clone()], None),
            [min, max, step] => ([min.clone(), max.clone()], Some(step.clone())),
            _ => {
                let error = whole.error(format!("{origin} needs a path and two bounds"));
                let example = "for example: monsters.ogre.power=100:900";
                return Err(error.expected("PATH=MIN:MAX").help(example));
            }
        };
        let (kind, span) = (VariableKind::Value, whole.clone());
        Ok(Self { path, kind, ends, step, is_shared: false, with: Vec::new(), span })
    }

    /// Finds the values that it may change.
    pub fn matches(&self, model: &Model) -> Result<Vec<LinkedValues>> {
        let mut parameters = tunable(model, &self.path)?;
        let error =
            |problem: &str| self.path.span.error(format!("{} {problem}", quoted(&self.path.text)));
        if parameters.iter().any(Parameter::is_setting) {
            return Err(error("is a setting of the run, not a value of the game"));
        }
        if self.kind == VariableKind::Scale {
            parameters.retain(|parameter| parameter.value != 0.0);
            if parameters.is_empty() {
                let error = error("is 0, which no scale can change");
                return Err(error.help("use `offset`, or `min` and `max`"));
            }
        }
        let linked = |lead: Parameter| {
            let (owner, mut linked) = (model.path_to(lead.owner), vec![lead]);
            for field in &self.with {
                let path = format!("{owner}.{}", field.text("with")?);
                linked.extend(tunable(model, &ValuePath::whole(&path, &field.span)?)?);
            }
            Ok(linked)
        };
        parameters.into_iter().map(linked).collect()
    }
}

/// A glob passes over formulas, since a tuned number would replace them.
fn tunable(model: &Model, path: &ValuePath) -> Result<Vec<Parameter>> {
    let mut parameters = Parameter::matching(model, path)?;
    parameters.retain(|parameter| !parameter.is_formula);
    if parameters.is_empty() { Err(is_a_formula(path)) } else { Ok(parameters) }
}

fn pair(node: &Node, key: &str) -> Result<[Node; 2]> {
    match node.as_list() {
        Some([low, high]) => Ok([low.clone(), high.clone()]),
        _ => Err(node.mismatch(key, "a list of two numbers: the least and the most")),
    }
}
