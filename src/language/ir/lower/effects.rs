//! Lowers the statements that change a fight: blows, damage, heals, states and counters.

use super::{Limit, Lowering, RuntimeProblem, TraceKind, counter_slot, state_slot};
use crate::engine::{MAX_HEALTH, Side};
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, ExprKind};

impl Lowering<'_> {
    pub(super) fn effect(&mut self, expr: &Expr, parts: &[NodeId]) -> NodeId {
        let reached = self.reached();
        match expr.kind {
            _ if reached == FALSE => {}
            ExprKind::Hit => return self.hit(parts[0], parts[1]),
            ExprKind::Damage => return self.damage(self.side(expr), parts[0]),
            ExprKind::Heal => return self.heal(reached, self.side(expr), parts[0]),
            ExprKind::Miss => {
                let fighting = self.both_stand();
                let inputs = [self.guard.conditions, self.slots[0], self.slots[1]];
                self.attempts.push(self.graph.effect(SideEffect::Miss(self.actor), &inputs));
                self.trace_where(fighting, TraceKind::Miss, [ZERO; 2]);
            }
            ExprKind::SetState(state) => {
                let slot = state_slot(state, self.side(expr));
                self.slots[slot] = self.graph.select(reached, parts[0], self.slots[slot]);
                let state = &self.rules.names.states[state].name;
                self.trace_value(
                    format_args!("{}.{state}", self.rules.excerpt(&expr.parts[0].span)),
                    parts[0],
                    &expr.parts[1],
                );
            }
            ExprKind::AddToCounter(counter) => {
                let is_negative = self.graph.less(parts[0], ZERO);
                self.fail_if(is_negative, RuntimeProblem::NegativeCount, parts[0], expr);
                self.watch(Limit::CounterStep, parts[0], &expr.parts[1], TRUE);
                let (slot, amount) =
                    (counter_slot(counter, self.side(expr)), self.amount(parts[0]));
                self.graph.effect(SideEffect::Count(slot), &[reached, amount]);
            }
            kind => unimplemented!("{kind:?} is not lowered yet"),
        }
        ZERO
    }

    fn hit(&mut self, amount: NodeId, is_critical: NodeId) -> NodeId {
        let (target, amount, fighting) =
            (self.actor.other(), self.amount(amount), self.both_stand());
        let (before, own) = (self.slots[target as usize], self.slots[self.actor as usize]);
        let inputs = [self.guard.conditions, before, own, amount, is_critical, TRUE];
        let full = self.values.full_health(target);
        let after = self.graph.health_effect(SideEffect::Blow(self.actor), &inputs, full);
        self.slots[target as usize] = after;
        self.attempts.push(after);
        self.trace_where(fighting, TraceKind::Blow, [amount, is_critical]);
        self.change(before, after, amount)
    }

    fn damage(&mut self, target: Side, amount: NodeId) -> NodeId {
        let (amount, fighting) = (self.amount(amount), self.both_stand());
        let (before, other) = (self.slots[target as usize], self.slots[target.other() as usize]);
        let after = self.graph.damage(target, [self.guard.conditions, before, other, amount]);
        self.slots[target as usize] = after;
        self.trace_where(fighting, TraceKind::Damage(target), [amount, ZERO]);
        self.change(before, after, amount)
    }

    fn heal(&mut self, reached: NodeId, target: Side, amount: NodeId) -> NodeId {
        let (amount, before) = (self.amount(amount), self.slots[target as usize]);
        if amount == ZERO {
            return ZERO;
        }
        let (stands, full) = (self.graph.less(ZERO, before), self.values.full_health(target));
        let inputs = [reached, before, self.graph.constant(full), amount];
        let after = self.graph.health_effect(SideEffect::Heal(target), &inputs, full);
        self.slots[target as usize] = after;
        self.trace_where(stands, TraceKind::Heal(target), [amount, ZERO]);
        self.change(after, before, amount)
    }

    fn amount(&mut self, value: NodeId) -> NodeId {
        let most = self.graph.constant(MAX_HEALTH.into());
        let held = self.graph.clamp(value, ZERO, most);
        self.graph.round(held)
    }

    /// Gives how much a health really changed, which is at most the amount.
    fn change(&mut self, higher: NodeId, lower: NodeId, amount: NodeId) -> NodeId {
        if higher == lower {
            return ZERO;
        }
        let change = self.graph.subtract(higher, lower);
        self.graph.restrict(change, 0.0, self.graph[amount].bounds.high);
        change
    }
}
