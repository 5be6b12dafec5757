//! Run-time checks, for the errors that a value's bounds cannot rule out.

use super::Lowering;
use crate::engine::contract::{Field, Kind};
use crate::engine::{RuntimeError, Side};
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::error::quoted;
use crate::language::syntax::tree::{Expr, MAX_DICE, Rules, TextRange, Type};

const MAX_VALUES: usize = 24;

pub(crate) struct RuntimeCheck {
    problem: RuntimeProblem,
    span: TextRange,
    actor: Side,
    /// This is set if it fails whatever the rolls and states, wherever it is reached.
    pub always_fails: bool,
}

#[derive(Clone, Copy)]
pub(super) enum RuntimeProblem {
    NotFinite,
    Division,
    NoRow,
    EmptyRange,
    DiceCount,
    DiceSides,
    NegativeCount,
}

impl Lowering<'_> {
    /// Ends the run if a lane that gets here meets the condition. The message quotes `operand`.
    pub(super) fn fail_if(
        &mut self,
        condition: NodeId,
        problem: RuntimeProblem,
        operand: NodeId,
        expr: &Expr,
    ) {
        let reached = self.reached();
        let failing = self.graph.and(reached, condition);
        if failing != FALSE {
            let operand = self.graph.widen(operand);
            self.graph.effect(SideEffect::Check(self.checks.len()), &[failing, operand]);
            let (span, always_fails) = (expr.span.clone(), condition == TRUE);
            self.checks.push(RuntimeCheck { problem, span, actor: self.actor, always_fails });
        }
        if condition == TRUE {
            self.guard.conditions = FALSE;
        }
    }
}

impl RuntimeCheck {
    #[cold]
    pub fn error(&self, rules: &Rules, values: &MatchupValues, operand: f64) -> RuntimeError {
        let number = Type::Number.format(operand);
        let (problem, remedy) = match self.problem {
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
        let (code, actor) = (quoted(&rules.excerpt(&self.span)), &values.of(self.actor).name);
        // A sweep or the tuner may have chosen these, and replaying the fight needs them.
        let constants = list("constants", &rules.names.constants, &values.constants);
        let stats =
            values.fighters.each_ref().map(|it| list(&it.name, &rules.names.stats, &it.stats));
        let [hero, foe] = Side::BOTH.map(|side| values.of(side).name.clone());
        let place = rules.place(&self.span);
        let problem = format!("{place}: {code} {problem}, with {actor} as `self`");
        let remedy = format!("The values were:\n{constants}{}{remedy}", stats.concat());
        RuntimeError { problem, remedy, hero, foe }
    }
}

fn list(owner: &str, fields: &[Field], values: &[f64]) -> String {
    let pair = |(field, &value): (&Field, &f64)| match field.kind {
        Kind::Flag => format!("{} = {}", field.name, Type::Flag.format(value)),
        _ => format!("{} = {value}", field.name),
    };
    let pairs: Vec<String> = fields.iter().zip(values).take(MAX_VALUES).map(pair).collect();
    let more = if fields.len() > MAX_VALUES { ", ..." } else { "" };
    let line = format!("  {owner}: {}{more}\n", pairs.join(", "));
    if pairs.is_empty() { String::new() } else { line }
}
