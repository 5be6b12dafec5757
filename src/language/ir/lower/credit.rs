//! Credit points, which say what each stage and action did. Only the graph for sampled fights has them.

use super::Lowering;
use crate::language::ir::graph::{CreditKind, FALSE, NodeId, SideEffect, ZERO};

/// This names the innermost stage or action.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct CreditPoint {
    pub action: String,
    pub is_stage: bool,
}

impl Lowering<'_> {
    /// Gives the point of the current code. Without credits all code has the same, so that its blows can be joined.
    pub(super) fn credit_point(&mut self) -> usize {
        let is_stage = self.is_in_stage();
        self.credits.as_mut().map_or(0, |points| {
            points.insert_full(CreditPoint { action: self.action.into(), is_stage }).0
        })
    }

    /// Takes the target, the change in its health, and the health left.
    pub(super) fn credit(&mut self, kind: CreditKind, [target, change, left]: [NodeId; 3]) {
        let does_nothing =
            if kind == CreditKind::Call { self.is_in_stage() } else { change == ZERO };
        if self.credits.is_none() || does_nothing {
            return;
        }
        let (reached, point) = (self.reached(), self.credit_point());
        if reached != FALSE {
            let inputs = [reached, self.actor, target, change, left];
            self.graph.effect(SideEffect::Credit { point, kind }, &inputs);
        }
    }

    fn is_in_stage(&self) -> bool {
        self.rules.stages.as_flattened().contains(&Some(self.frame.routine))
    }
}
