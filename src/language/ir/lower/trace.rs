//! Trace points, which mark the values that `explain` and `replay` show. A graph for a normal run has none.

use std::fmt::Display;

use super::Lowering;
use crate::engine::Side;
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, TextRange, Type};

pub(crate) struct TracePoint {
    pub kind: TraceKind,
    pub actor: Side,
    /// This names the innermost stage or action.
    pub action: String,
}

/// Says what happened at a trace point, and so what its two values mean.
pub(crate) enum TraceKind {
    /// A name was read here.
    Read(TextRange, Type),
    /// A `let`, a state or the initiative was given the value of this formula.
    Value(String, TextRange, Type),
    Condition(TextRange),
    Roll(TextRange),
    /// The values are the roll, and the share that it had to stay below.
    Chance,
    /// The values are the amount, and whether it is critical.
    Blow,
    Miss,
    Damage(Side),
    Heal(Side),
    /// A stage or an action ended, or is about to call another.
    End,
}

impl Lowering<'_> {
    pub(super) fn trace(&mut self, kind: impl FnOnce() -> TraceKind, values: [NodeId; 2]) {
        if self.traces.is_some() {
            self.trace_where(TRUE, kind(), values);
        }
    }

    pub(super) fn trace_value(&mut self, name: impl Display, value: NodeId, formula: &Expr) {
        let (formula, ty) = (formula.span.clone(), formula.ty);
        self.trace(|| TraceKind::Value(name.to_string(), formula, ty), [value, ZERO]);
    }

    pub(super) fn trace_where(&mut self, condition: NodeId, kind: TraceKind, values: [NodeId; 2]) {
        let reached = self.reached();
        let Some(traces) = &mut self.traces else { return };
        let mask = self.graph.and(reached, condition);
        if mask != FALSE {
            let [first, second, hero, foe] =
                [values[0], values[1], self.slots[0], self.slots[1]].map(|id| self.graph.widen(id));
            self.graph.effect(SideEffect::Trace(traces.len()), &[mask, first, second, hero, foe]);
            traces.push(TracePoint { kind, actor: self.actor, action: self.action.into() });
        }
    }
}
