//! Run-time checks, for the errors that a value's bounds cannot rule out.

use super::Lowering;
use crate::engine::contract::{DiceExpression, Field, Kind};
use crate::engine::{RuntimeError, Side};
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::error::quoted;
use crate::language::syntax::tree::{Expr, MAX_DICE, MAX_PASSES, MAX_POOL, Rules, TextRange, Type};

/// A message lists at most this many values of each owner, and this many fighters besides `self`.
const MAX_VALUES: usize = 24;
const MAX_OTHERS: usize = 6;

pub(crate) struct RuntimeCheck {
    problem: RuntimeProblem,
    span: TextRange,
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
    Nobody,
    NoFoe,
    Passes,
    Pool,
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
        if let Some(has_failed) = &mut self.trial {
            *has_failed |= condition != FALSE;
            return;
        }
        let reached = self.reached();
        let failing = self.graph.and(reached, condition);
        if failing != FALSE {
            let operand = self.graph.widen(operand);
            self.graph
                .effect(SideEffect::Check(self.checks.len()), &[failing, operand, self.actor]);
            let (span, always_fails) = (expr.span.clone(), condition == TRUE);
            self.checks.push(RuntimeCheck { problem, span, always_fails });
        }
        if condition == TRUE {
            self.guard.conditions = FALSE;
        }
    }
}

impl RuntimeCheck {
    #[cold]
    pub fn error(
        &self,
        rules: &Rules,
        values: &MatchupValues,
        actor: usize,
        operand: f64,
    ) -> RuntimeError {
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
            RuntimeProblem::Nobody => (
                "is nobody".into(),
                "Test it with `exists(...)` first, or name another fighter after it with `or`.",
            ),
            RuntimeProblem::NoFoe => (
                "needs a `foe`, but `target` gave nobody".into(),
                "End `target` with `or first(foes)`, or test `exists(foe)` first.",
            ),
            RuntimeProblem::Passes => (
                format!("asks for {number} passes, and the limit is {MAX_PASSES}"),
                "Give the `repeat` a limit of its own with `at most`, or hold the count with `min`.",
            ),
            RuntimeProblem::Pool => (
                format!("has a pool of {number}, and the limit is 0 to {MAX_POOL}"),
                "Hold the count with `clamp`.",
            ),
        };
        let (code, name) = (quoted(&rules.excerpt(&self.span)), &values.fighters[actor].name);
        // A sweep or the tuner may have chosen these, and replaying the fight needs them.
        let mut lists = list("constants", &rules.names.constants, &values.shared.constants);
        let mut others = 0;
        for (index, fighter) in values.fighters.iter().enumerate() {
            let side = values.members(values.side_of(index));
            let is_new =
                values.fighters[side.start..index].iter().all(|it| it.name != fighter.name);
            others += usize::from(is_new && fighter.name != *name);
            if is_new && (fighter.name == *name || others <= MAX_OTHERS) {
                lists += &list(&fighter.name, &rules.names.stats, &fighter.own.stats);
            }
        }
        let [hero, foe] = Side::BOTH.map(|side| values.side_name(side));
        let place = rules.place(&self.span);
        let problem = format!("{place}: {code} {problem}, with {name} as `self`");
        let remedy = format!("The values were:\n{lists}{remedy}");
        RuntimeError { problem, remedy, hero, foe }
    }
}

fn list(owner: &str, fields: &[Field], values: &[Vec<f64>]) -> String {
    let pair = |(field, entries): (&Field, &Vec<f64>)| {
        format!("{} = {}", field.name, shown(&field.kind, entries))
    };
    let pairs: Vec<String> = fields.iter().zip(values).take(MAX_VALUES).map(pair).collect();
    let more = if fields.len() > MAX_VALUES { ", ..." } else { "" };
    let line = format!("  {owner}: {}{more}\n", pairs.join(", "));
    if pairs.is_empty() { String::new() } else { line }
}

fn shown(kind: &Kind, entries: &[f64]) -> String {
    match (kind, entries) {
        (Kind::Flag, &[holds]) => Type::Flag.format(holds),
        (Kind::Choice(words), &[word]) => words[word as usize].clone(),
        (Kind::Dice, &[count, faces, bonus]) => {
            DiceExpression { count: count as u32, faces: faces as u32, bonus: bonus as i64 }
                .to_string()
        }
        (Kind::List { item, .. }, _) => {
            let held = (0..entries.len()).filter(|&word| entries[word] != 0.0);
            format!("[{}]", Vec::from_iter(held.map(|word| shown(item, &[word as f64]))).join(", "))
        }
        _ => entries.iter().map(f64::to_string).collect(),
    }
}
