//! Trace points, which mark the values that `explain` and `replay` show. A graph for a normal run has none.

use std::fmt::Display;

use super::Lowering;
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE, ZERO};
use crate::language::ir::slots::Slots;
use crate::language::syntax::tree::{Expr, TextRange, Type};

pub(crate) struct TracePoint {
    pub kind: TraceKind,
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
    Damage,
    Heal,
    Revival,
    /// The rules ended the fight with a call of this function.
    Ending(&'static str),
    /// A stage or an action ended, or is about to call another.
    End,
}

impl Lowering<'_> {
    pub(super) fn trace(&mut self, kind: impl FnOnce() -> TraceKind, values: [NodeId; 2]) {
        if self.traces.is_some() {
            self.trace_on(self.actor, TRUE, kind(), values);
        }
    }

    /// A set has no value to show, and a local that the parser made up has no name.
    pub(super) fn trace_value(&mut self, name: impl Display, value: NodeId, formula: &Expr) {
        let Some(name) = self.traces.as_ref().map(|_| name.to_string()) else { return };
        if formula.ty != Type::Set && !name.is_empty() {
            self.trace(|| TraceKind::Value(name, formula.span.clone(), formula.ty), [value, ZERO]);
        }
    }

    /// Marks what happens to a target where a condition holds.
    pub(super) fn trace_on(
        &mut self,
        target: NodeId,
        condition: NodeId,
        kind: TraceKind,
        values: [NodeId; 2],
    ) {
        let Some(point) = self.traces.as_ref().map(Vec::len) else { return };
        let reached = self.reached();
        let mask = self.graph.and(reached, condition);
        if mask != FALSE {
            // An event shows every health as its column has it.
            self.flush(Slots::HEALTH..self.values.slots.max_health());
            let [first, second] = values.map(|id| self.graph.widen(id));
            self.graph.effect(SideEffect::Trace(point), &[mask, first, second, self.actor, target]);
            self.traces
                .get_or_insert_default()
                .push(TracePoint { kind, action: self.action.into() });
        }
    }
}
