//! How each value came from its formula and its gear, for `explain` and for errors.

use indexmap::IndexMap;

use super::evaluation::{Evaluation, FormulaResult};
use super::formulas::{expression, formula_text};
use super::gear::Sum;
use super::items::Items;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::{ExplanationStep, Number, Unit};
use crate::scenario::model::Tag;
use crate::scenario::source::{Member, Node, Result, join_members, wording};

/// One table, worked out.
pub(super) struct Workings<'a> {
    /// This has a number for each formula, and the gear added.
    pub tree: Node,
    pub gear: Vec<usize>,
    pub evaluation: Evaluation<'a>,
    pub sums: IndexMap<Vec<Member>, Sum>,
    pub items: &'a Items,
}

impl Workings<'_> {
    /// Gives a value before any gear, if a formula or an item has a part in it.
    pub fn base(&self, members: &[Member]) -> Option<f64> {
        let of_formula = || Some(self.evaluation.results.get(members)?.value);
        self.sums.get(members).map(|sum| sum.base).or_else(of_formula)
    }

    /// Lists each value that was worked out, with its bounds.
    fn totals(&self) -> impl Iterator<Item = (&Vec<Member>, Number, f64)> {
        let formulas =
            self.evaluation.results.iter().filter(|(at, _)| !self.sums.contains_key(*at));
        let formulas = formulas.map(|(at, result)| (at, result.bounds, result.value));
        formulas.chain(self.sums.iter().map(|(at, sum)| (at, sum.bounds, sum.total)))
    }

    /// The validator would refuse the same values, but could not say where they came from.
    pub fn check_bounds(&self) -> Result<()> {
        let is_outside =
            |(_, bounds, total): &(_, Number, f64)| !(bounds.min..=bounds.max).contains(total);
        let Some((members, bounds, total)) = self.totals().find(is_outside) else { return Ok(()) };
        let node = members.iter().try_fold(&self.tree, |node, member| member.of(node));
        let problem =
            format!("`{}` comes to {}", self.evaluation.path(members), wording::number(total));
        let working = self.working(members);
        let words = Vec::from_iter(working.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let read = self
            .names_read()
            .filter(|step| step.label.split_once('.').is_some_and(|(_, it)| words.contains(&it)))
            .map(|step| format!("{} is {}", step.label, CompactNumber(step.value)));
        let read = Some(Vec::from_iter(read).join(", ")).filter(|read| !read.is_empty());
        let given = read.map(|read| format!(", where {read}")).unwrap_or_default();
        let error =
            node.unwrap_or(&self.tree).span.error(problem).expected(wording::range(&bounds));
        Err(error.help(format!("it is {working}{given}")).help(
            "change these numbers, or hold a formula within bounds with `clamp(x, low, high)`",
        ))
    }

    /// Gives a line for each number that the formulas read, and then for each value.
    pub fn steps(&self) -> Vec<ExplanationStep> {
        let values = self.totals().map(|(members, bounds, value)| {
            let label = join_members("", members);
            ExplanationStep { label, formula: self.working(members), value, unit: bounds.unit }
        });
        self.names_read().chain(values).collect()
    }

    fn names_read(&self) -> impl Iterator<Item = ExplanationStep> {
        let Evaluation { subject, variables, tags_read, variables_read, .. } = &self.evaluation;
        let tags =
            tags_read.iter().filter_map(|&index| match subject.tags()?.get_index(index)? {
                (name, Tag::Number(value)) => Some((format!("tags.{name}"), *value, Unit::Plain)),
                (_, Tag::Text(_)) => None,
            });
        let variables = variables_read.iter().filter_map(|&index| {
            let (field, value) = (&variables.fields[index], variables.values.0[index].as_number()?);
            Some((format!("variables.{}", field.name), value, field.kind.number()?.unit))
        });
        let step =
            |(label, value, unit)| ExplanationStep { label, formula: String::new(), value, unit };
        tags.chain(variables).map(step)
    }

    /// Spells a value as `400 * growth`, or with gear as `560 (400 * growth) + 30 (plate)`.
    fn working(&self, members: &[Member]) -> String {
        let written =
            |FormulaResult { formula, .. }: &FormulaResult| formula_text(formula).map(expression);
        let formula = self.evaluation.results.get(members).and_then(written);
        let Some(sum) = self.sums.get(members) else { return formula.unwrap_or_default() };
        let shown = |value: f64| match sum.bounds.unit {
            Unit::Share => format!("{}%", CompactNumber(value * 100.0)),
            _ => CompactNumber(value).to_string(),
        };
        let mut text = shown(sum.base) + &formula.map(|it| format!(" ({it})")).unwrap_or_default();
        for addend in &sum.addends {
            let sign = if addend.value < 0.0 { '-' } else { '+' };
            let (size, item) = (shown(addend.value.abs()), &self.items.all[addend.item].name);
            let formula = formula_text(&addend.written).map(|it| format!(": {}", expression(it)));
            text += &format!(" {sign} {size} ({item}{})", formula.unwrap_or_default());
        }
        text
    }
}
