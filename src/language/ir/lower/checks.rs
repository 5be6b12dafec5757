//! Run-time checks, for the errors that a value's bounds cannot rule out.

use super::Lowering;
use crate::engine::Side;
use crate::language::ir::graph::{FALSE, NOT_FINITE, NodeId, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, TextRange};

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
            self.checks.push(RuntimeCheck { problem, span: expr.span.clone(), actor: self.actor });
        }
        if condition == TRUE {
            self.guard.conditions = FALSE;
        }
    }

    /// Checks that a value is finite. A quotient comes with its divisor, so that a division by zero can be named.
    pub(super) fn finite(&mut self, value: NodeId, divisor: Option<NodeId>, expr: &Expr) -> NodeId {
        let problem = divisor.map_or(RuntimeProblem::NotFinite, |_| RuntimeProblem::Division);
        let is_not_finite = self.graph.not_finite(value);
        self.fail_if(is_not_finite, problem, divisor.unwrap_or(ZERO), expr);
        if value == NOT_FINITE { ZERO } else { value }
    }
}
