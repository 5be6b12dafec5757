//! Values that are worked out: variables, formulas and gear.
//!
//! A table's formulas become numbers (`formulas`, `evaluation`), its items are added (`gear`), and the one validator
//! then reads it as if it had been written so. The written tree keeps its formulas, so a change can work it out again.

mod evaluation;
mod formulas;
mod gear;
mod items;
mod variables;
mod workings;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use evaluation::{FighterContext, Subject};
pub(crate) use formulas::{
    check_name, expression, formula_text, located, may_hold_formula, span_within,
};
pub(crate) use items::{GEAR, Items, item_fields};

use super::{roles, validate};
use crate::engine::contract::{ExplanationStep, Field, Fields, Record, Value};
use crate::scenario::source::{KeyPath, Member, Node, Result};
use evaluation::Evaluation;
use formulas::ParsedFormulas;
use gear::Gearing;
use variables::Variables;
use workings::Workings;

/// All that formulas and `gear` can refer to. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Curves {
    pub variables: Variables,
    pub items: Items,
    formulas: ParsedFormulas,
}

/// What a table's values were worked out from. A table of plain values has nothing here.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Option<Arc<SourceIndices>>);

#[derive(Debug)]
struct SourceIndices {
    variables: Vec<usize>,
    gear: Vec<usize>,
}

impl Sources {
    pub const PLAIN: Self = Self(None);

    pub fn are_plain(&self) -> bool {
        self.0.is_none()
    }

    pub fn include_any(&self, variables: &BTreeSet<usize>) -> bool {
        self.0.as_deref().is_some_and(|own| own.variables.iter().any(|it| variables.contains(it)))
    }

    pub fn gear(&self) -> &[usize] {
        self.0.as_deref().map_or(&[], |own| &own.gear)
    }
}

/// Tells whether a key such as `gear` has its usual meaning, which a field of that name takes from it.
pub(crate) fn is_free(key: &str, fields: &[Field]) -> bool {
    fields.iter().all(|field| field.name != key)
}

/// Lists the fields that a roster's columns may name, for a key of `[rosters]`. A column of `gear` counts only where
/// there are items, since it may otherwise be the designer's own note.
pub(crate) fn roster_fields(section: &str, game: &Fields, root: &Node) -> Option<Vec<Field>> {
    if section == "items" {
        return Some(item_fields(game));
    }
    let fields = roles::fields(game, roles::of_section(section)?);
    let has_items = root.get("items").or_else(|| root.get("rosters")?.get("items")).is_some();
    let gear = (has_items && is_free("gear", fields)).then_some(&*GEAR);
    Some(fields.iter().chain(gear).cloned().collect())
}

impl Curves {
    pub fn read(root: &Node, game: &Fields) -> Result<Self> {
        let (variables, formulas) = (Variables::declared(root)?, ParsedFormulas::default());
        let mut curves = Self { variables, items: Items::read(root, game, &formulas)?, formulas };
        curves.validate_variables()?;
        Ok(curves)
    }

    /// Works the variables out from their tree, and lists those that this changes.
    pub fn validate_variables(&mut self) -> Result<BTreeSet<usize>> {
        let old = &self.variables.values;
        let (new, _) = self.record(self.variables_subject(), &[])?;
        let is_changed = |&index: &usize| old.0.get_index(index) != new.0.get_index(index);
        let changed = (0..new.0.len()).filter(is_changed).collect();
        self.variables.values = new.into();
        Ok(changed)
    }

    pub fn variables_subject(&self) -> Subject<'_> {
        let Variables { tree, fields, .. } = &self.variables;
        Subject { tree, fields, fighter: None, key_path: KeyPath::Top("variables") }
    }

    pub fn validate_item(&mut self, index: usize, game: &Fields) -> Result<()> {
        self.items.validate(index, game, &self.formulas)
    }

    /// Lists a variable and all that are worked out from it.
    pub fn with_followers(&self, name: &str) -> BTreeSet<usize> {
        let (Variables { tree, values, .. }, mut found) = (&self.variables, BTreeSet::new());
        let mut waiting = vec![name];
        while let Some(name) = waiting.pop() {
            if values.0.get_index_of(name).is_some_and(|index| found.insert(index)) {
                let reads_it = |node: &Node| {
                    let formula = formula_text(node).and_then(|_| self.formulas.of(node).ok());
                    formula.is_some_and(|it| it.names().iter().any(|read| read.text == name))
                };
                let all = tree.as_table().into_iter().flatten();
                waiting.extend(all.filter(|(_, node)| reads_it(node)).map(|(key, _)| key.as_str()));
            }
        }
        found
    }

    /// Validates a table whose numbers may be formulas. `other_keys` are the caller's to read.
    pub fn record(&self, subject: Subject<'_>, other_keys: &[&str]) -> Result<(Record, Sources)> {
        let Subject { tree, fields, key_path, .. } = subject;
        validate::check_keys(tree.table(key_path)?, fields, other_keys, key_path)?;
        let Some(workings) = self.work_out(subject)? else {
            return Ok((validate::values(tree, fields, key_path)?, Sources::default()));
        };
        workings.check_bounds()?;
        let Workings { tree, gear, evaluation, .. } = workings;
        let sources = SourceIndices { variables: Vec::from_iter(evaluation.variables_read), gear };
        Ok((validate::values(&tree, fields, key_path)?, Sources(Some(sources.into()))))
    }

    /// Gives the number at `members` of a table, before any item is added to it.
    pub fn number_before_gear(&self, subject: Subject<'_>, members: &[Member]) -> Option<f64> {
        let workings = self.work_out(subject).ok()?;
        workings.as_ref().and_then(|workings| workings.base(members)).or_else(|| {
            let tree = workings.as_ref().map_or(subject.tree, |workings| &workings.tree);
            let values = validate::values(tree, subject.fields, subject.key_path).ok()?;
            let values = Node::from(&Value::Table(values));
            members.iter().try_fold(&values, |node, member| member.of(node))?.as_number()
        })
    }

    /// Gives the lines that `explain` shows for a table, if it has formulas or gear.
    pub fn steps(&self, subject: Subject<'_>) -> Option<Vec<ExplanationStep>> {
        Some(self.work_out(subject).ok()??.steps())
    }

    /// Gives `None` for a table without formulas or gear.
    fn work_out<'a>(&'a self, subject: Subject<'a>) -> Result<Option<Workings<'a>>> {
        let Self { variables, items, formulas } = self;
        let takes_gear = || subject.fighter.is_some() && is_free("gear", subject.fields);
        let gear = subject.tree.get("gear").filter(|_| takes_gear());
        if gear.is_none() && !may_hold_formula(subject.tree) {
            return Ok(None);
        }
        let gear = gear.map_or(Ok(Vec::new()), |gear| items.listed_in(gear, subject.key_path))?;
        let mut evaluation = Evaluation::new(subject, variables, formulas);
        let mut tree = evaluation.tree()?;
        if gear.is_empty() && evaluation.results.is_empty() {
            return Ok(None);
        }
        let sums = Gearing::add(&mut tree, &gear, items, &mut evaluation)?;
        Ok(Some(Workings { tree, gear, evaluation, sums, items }))
    }
}
