//! Formulas as a scenario holds them: text that starts with `=`, parsed once however often it is worked out.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use crate::engine::contract::{Field, Kind, Number};
use crate::language::formula::{CompileError, Formula, Remedy};
use crate::scenario::model::validate;
use crate::scenario::source::{Cursor, Item, Member, Node, Result, ScenarioError, Span, quoted};

/// Gives the text of a value that is meant as a formula.
pub(crate) fn formula_text(node: &Node) -> Option<&str> {
    node.as_text().filter(|text| Formula::is_meant(text))
}

/// Tells whether a tree may hold a formula. A label that starts with `=` passes for one.
pub(crate) fn may_hold_formula(node: &Node) -> bool {
    match &node.item {
        Item::List(items) => items.iter().any(may_hold_formula),
        Item::Table(table) => table.values().any(may_hold_formula),
        _ => formula_text(node).is_some(),
    }
}

/// Refuses a key that a formula could not read as a name. `kind` says what it names.
pub(crate) fn check_name(name: &str, node: &Node, kind: &str) -> Result<()> {
    let read = Formula::parse(&format!("= {name}"));
    let is_readable = read.is_ok_and(|it| matches!(it.names(), [only] if only.text == name));
    if is_readable && !name.contains('.') {
        return Ok(());
    }
    let error = node.key_span.error(format!("no formula could read {}", quoted(name)));
    Err(error.help(format!(
        "a {kind}'s name has letters, digits and `_`, and is no roll such as `d6` or word such as `if`"
    )))
}

/// Gives a formula on one line, without its `=` and its comments.
pub(crate) fn expression(formula: &str) -> String {
    let lines = formula.trim_start()[1..].lines().filter_map(|line| line.split('#').next());
    Vec::from_iter(lines.map(str::trim).filter(|line| !line.is_empty())).join(" ")
}

/// All the copies of a scenario share these.
#[derive(Clone, Default)]
pub(super) struct ParsedFormulas(Arc<RwLock<HashMap<String, Arc<Formula>>>>);

impl ParsedFormulas {
    pub fn of(&self, node: &Node) -> Result<Arc<Formula>> {
        let text = node.as_text().unwrap_or_default();
        if let Some(formula) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(text) {
            return Ok(formula.clone());
        }
        let formula = Arc::new(Formula::parse(text).map_err(|error| located(*error, node, ""))?);
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(text.into(), formula.clone());
        Ok(formula)
    }
}

/// Spans a range of a formula's text, or all of it if it was written with escapes.
pub(crate) fn span_within(node: &Node, range: &Range<usize>) -> Span {
    let (text, written) = (node.as_text().unwrap_or_default(), node.span.text());
    // A roster's cell may have an apostrophe in front.
    let guard = written.strip_suffix(text).map_or(0, str::len);
    let span = node.span.part(guard..written.len());
    let mut cursor = Cursor::new(text, &span);
    cursor.take(range.end);
    cursor.since(range.start)
}

/// Points an error of the language at the formula's place. `context` starts its message.
pub(crate) fn located(error: CompileError, node: &Node, context: &str) -> ScenarioError {
    let located = span_within(node, &error.span).error(format!("{context}{}", error.problem));
    match error.remedy {
        Remedy::Advice(advice) => located.help(advice),
        Remedy::OneOf(names) => {
            let written = &node.as_text().unwrap_or_default()[error.span];
            located.suggest(written, names.iter().map(String::as_str))
        }
    }
}

/// Gives the number for a formula, from the way to it and the bounds of its field.
type Evaluate<'a> = dyn FnMut(&[Member], &Node, Number) -> Result<f64> + 'a;

/// Puts a number in the place of each formula in a table's numeric fields. All else is left to the validator.
pub(super) fn replace_formulas(
    table: &mut Node,
    fields: &[Field],
    members: &mut Vec<Member>,
    evaluate: &mut Evaluate<'_>,
) -> Result<()> {
    let Item::Table(table) = &mut table.item else { return Ok(()) };
    for field in fields {
        if table.get(&field.name).is_some_and(may_hold_formula) {
            let node = &mut Arc::make_mut(table)[&field.name];
            replace_within(node, &field.kind, Member::Key(field.name.clone()), members, evaluate)?;
        }
    }
    Ok(())
}

fn replace_within(
    node: &mut Node,
    kind: &Kind,
    member: Member,
    members: &mut Vec<Member>,
    evaluate: &mut Evaluate<'_>,
) -> Result<()> {
    members.push(member);
    if let Some(bounds) = bare_kind(kind).number().filter(|_| formula_text(node).is_some()) {
        node.item = Item::Float(evaluate(members, node, bounds)?);
    }
    match (kind, &mut node.item) {
        (Kind::Table { fields, .. }, _) => replace_formulas(node, fields, members, evaluate)?,
        (Kind::Map(kind), Item::Table(table)) => {
            for (key, node) in Arc::make_mut(table).iter_mut() {
                replace_within(node, kind, Member::Key(key.clone()), members, evaluate)?;
            }
        }
        (Kind::List { item, .. }, Item::List(items)) => {
            for (index, node) in Arc::make_mut(items).iter_mut().enumerate() {
                replace_within(node, item, Member::Index(index), members, evaluate)?;
            }
        }
        _ => {}
    }
    members.pop();
    Ok(())
}

/// Gives the kind of a bare value, which may stand for a table.
fn bare_kind(kind: &Kind) -> &Kind {
    validate::shorthand_field(kind).map_or(kind, |field| &field.kind)
}
