//! Words the error for a run-time check that failed.

use super::compiled::CompiledRules;
use crate::engine::contract::Field;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{RuntimeError, Side};
use crate::language::ir::lower::{RuntimeCheck, RuntimeProblem};
use crate::language::syntax::error::quoted;
use crate::language::syntax::fields::type_of;
use crate::language::syntax::tree::{MAX_DICE, Type};

const MAX_VALUES: usize = 24;

#[cold]
pub(super) fn runtime_error(
    compiled: &CompiledRules,
    check: &RuntimeCheck,
    operand: f64,
) -> RuntimeError {
    let (rules, values) = (&compiled.rules, &compiled.values);
    let number = CompactNumber(operand + 0.0);
    let (problem, remedy) = match check.problem {
        RuntimeProblem::Division if operand == 0.0 => {
            ("divides by zero".into(), "Guard it with `if`, or divide by `max(1, ...)`.")
        }
        RuntimeProblem::Division | RuntimeProblem::NotFinite => (
            "is not a finite number".into(),
            "Look for a root or logarithm of what is not positive, or a value that grows without end.",
        ),
        RuntimeProblem::NoRow => (
            format!("looks up {number}, which is below the table's first key"),
            "Add a row, or raise the key with `max`.",
        ),
        RuntimeProblem::EmptyRange => (
            "has nothing between its low and high end".into(),
            "Put the low end first, or raise the high one with `max`.",
        ),
        RuntimeProblem::DiceCount => (
            format!("rolls {number} dice, and the limit is 0 to {MAX_DICE}"),
            "Hold the count with `clamp`.",
        ),
        RuntimeProblem::DiceSides => {
            (format!("rolls dice with {number} sides"), "Give them at least one, or roll none.")
        }
        RuntimeProblem::NegativeCount => (
            format!("adds {number} to a counter, which can only grow"),
            "Count losses in a counter of their own.",
        ),
    };
    let (line, column) = rules.line_and_column(&check.span);
    let (code, actor) = (quoted(&rules.excerpt(&check.span)), &values.of(check.actor).name);
    // A sweep or the tuner may have chosen these, and replaying the fight needs them.
    let constants = list("constants", &rules.names.constants, &values.constants);
    let stats = values.fighters.each_ref().map(|it| list(&it.name, &rules.names.stats, &it.stats));
    let [hero, foe] = Side::BOTH.map(|side| values.of(side).name.clone());
    let path = &rules.path;
    RuntimeError {
        problem: format!("{path}:{line}:{column}: {code} {problem}, with {actor} as `self`"),
        remedy: format!("The values were:\n{constants}{}{remedy}", stats.concat()),
        hero,
        foe,
    }
}

fn list(owner: &str, fields: &[Field], values: &[f64]) -> String {
    let pair = |(field, &value): (&Field, &f64)| match type_of(field) {
        Type::Number => format!("{} = {value}", field.name),
        other => format!("{} = {}", field.name, other.format(value)),
    };
    let pairs: Vec<String> = fields.iter().zip(values).take(MAX_VALUES).map(pair).collect();
    let more = if fields.len() > MAX_VALUES { ", ..." } else { "" };
    if pairs.is_empty() {
        String::new()
    } else {
        format!("  {owner}: {}{more}\n", pairs.join(", "))
    }
}
