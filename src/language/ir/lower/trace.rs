//! What a graph says about itself: where it can break down, and what `explain` and `replay` show of it.

use super::Lowering;
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, FALSE, NodeId, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, TextRange, Type};

pub(crate) struct RuntimeCheck {
    pub problem: RuntimeProblem,
    pub span: TextRange,
    pub actor: Side,
}

#[derive(Clone, Copy)]
pub(crate) enum RuntimeProblem {
    NotFinite,
    Division,
    NoRow,
    EmptyRange,
    DiceCount,
    DiceSides,
    NegativeCount,
}

pub(crate) struct TracePoint {
    pub subject: TraceKind,
    pub actor: Side,
    /// The innermost stage or action.
    pub action: String,
}

/// What a note's two values are.
pub(crate) enum TraceKind {
    /// A name was read here.
    Read(TextRange, Type),
    /// A `let` or a state was given the value of this formula.
    Value {
        name: String,
        formula: TextRange,
        ty: Type,
    },
    Initiative(TextRange),
    Condition(TextRange),
    Roll(TextRange),
    /// The roll, and the share that it had to stay below.
    Chance,
    /// The amount, and whether it is critical.
    Blow,
    Miss,
    Damage(Side),
    Heal(Side),
    /// The end of a stage or an action.
    Close,
}

impl Lowering<'_> {
    pub(super) fn trace(&mut self, subject: impl FnOnce() -> TraceKind, values: [NodeId; 2]) {
        if self.traces.is_some() {
            self.trace_where(TRUE, subject(), values);
        }
    }

    pub(super) fn trace_value(
        &mut self,
        name: impl FnOnce() -> String,
        value: NodeId,
        formula: &Expr,
    ) {
        self.trace(
            || TraceKind::Value { name: name(), formula: formula.span.clone(), ty: formula.ty },
            [value, ZERO],
        );
    }

    pub(super) fn trace_where(
        &mut self,
        condition: NodeId,
        subject: TraceKind,
        [first, second]: [NodeId; 2],
    ) {
        let reached = self.reached();
        let Some(traces) = &mut self.traces else { return };
        let mask = self.graph.and(reached, condition);
        if mask != FALSE {
            let [first, second, hero, foe] =
                [first, second, self.slots[0], self.slots[1]].map(|id| self.graph.widen(id));
            self.graph.effect(
                SideEffect::Trace(traces.len()),
                &[mask, first, second, hero, foe],
                Bounds::NOTHING,
            );
            traces.push(TracePoint { subject, actor: self.actor, action: self.action.into() });
        }
    }
}
