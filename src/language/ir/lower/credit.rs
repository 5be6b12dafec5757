//! Credit points, which say what each stage and action did. Only the graph for sampled fights has them.

use super::Lowering;
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, ZERO};
use crate::language::ir::slots::Slots;

pub(crate) struct CreditPoint {
    pub kind: CreditKind,
    /// This names the innermost stage or action.
    pub action: String,
    /// An action is used when it is called. A stage is played regardless, so there each effect counts instead.
    pub is_a_use: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CreditKind {
    Call,
    Blow,
    Miss,
    Damage,
    Heal,
}

impl Lowering<'_> {
    /// Marks what happens to a target where a condition holds. It takes the change of health, and whether it is critical.
    pub(super) fn credit(
        &mut self,
        target: NodeId,
        condition: NodeId,
        kind: CreditKind,
        [change, critical]: [NodeId; 2],
    ) {
        let Some(point) = self.credits.as_ref().map(Vec::len) else { return };
        let reached = self.reached();
        let mask = self.graph.and(reached, condition);
        let is_stage = self.rules.stages.as_flattened().contains(&Some(self.frame.routine));
        if mask == FALSE || is_stage && kind == CreditKind::Call {
            return;
        }
        let can_kill = matches!(kind, CreditKind::Blow | CreditKind::Damage);
        let left = if can_kill { self.load_member(Slots::HEALTH, target) } else { ZERO };
        self.graph
            .effect(SideEffect::Credit(point), &[mask, self.actor, target, change, critical, left]);
        let (action, is_a_use) = (self.action.into(), is_stage || kind == CreditKind::Call);
        self.credits.get_or_insert_default().push(CreditPoint { kind, action, is_a_use });
    }
}
