//! Lowers what changes a health.
//!
//! In a duel whose healths alone say who stands, each health is a plain value that an instruction maps to the next.
//! Otherwise a lane chooses its target, and the instruction changes that fighter's column and who stands.

use super::{Lowering, TraceKind};
use crate::engine::Side;
use crate::language::ir::graph::{
    Bounds, Columns, CreditKind, FALSE, NodeId, Op, SideEffect, TRUE, ZERO,
};
use crate::language::ir::slots::Slots;
use crate::language::syntax::tree::{Expr, ExprKind};

impl Lowering<'_> {
    pub(super) fn duel_healths(&mut self) -> [NodeId; 2] {
        [0, 1].map(|fighter| self.load(Slots::HEALTH + fighter))
    }

    /// Gives the side of a fighter in a duel, if the rules do not track who stands.
    fn duellist(&self, who: NodeId) -> Option<Side> {
        (!self.values.usage.tracks_standing)
            .then(|| self.values.side_of(self.graph[who].bounds.low as usize))
    }

    fn set_duel_health(&mut self, side: Side, health: NodeId) {
        self.health_changes += usize::from(self.duel_healths()[side as usize] != health);
        self.set(Slots::HEALTH + side as usize, health);
    }

    /// Gives the lanes in which a blow at a fighter would count. Only a trace needs to know.
    fn can_be_struck(&mut self, who: NodeId) -> NodeId {
        if self.traces.is_none() {
            return FALSE;
        }
        let (goes_on, stands) = (self.goes_on(), self.stands_if_going_on(who));
        self.graph.and(goes_on, stands)
    }

    pub(super) fn hit(&mut self, who: NodeId, amount: NodeId, is_critical: NodeId) -> NodeId {
        let (amount, counts) = (self.amount(amount), self.can_be_struck(who));
        let removed =
            if let (Some(target), Some(actor)) = (self.duellist(who), self.duellist(self.actor)) {
                let healths = self.duel_healths();
                let (before, other) = (healths[target as usize], healths[target.other() as usize]);
                let inputs = [self.guard.conditions, before, other, amount, is_critical, TRUE];
                let full = self.values.full_health(target as usize);
                let blow = SideEffect::Blow { side: actor, point: self.credit_point() };
                let after = self.graph.health_effect(blow, &inputs, full);
                self.set_duel_health(target, after);
                self.attempts.push(after);
                self.change(before, after, amount)
            } else {
                let removed = self.strike(true, [who, amount, is_critical, TRUE]);
                self.attempts.push(removed);
                removed
            };
        self.trace_on(who, counts, TraceKind::Blow, [amount, is_critical]);
        removed
    }

    pub(super) fn miss(&mut self, who: NodeId) {
        let counts = self.can_be_struck(who);
        let attempt = if let Some(actor) = self.duellist(self.actor) {
            let [hero, foe] = self.duel_healths();
            let miss = SideEffect::Miss { side: actor, point: self.credit_point() };
            self.graph.effect(miss, &[self.guard.conditions, hero, foe])
        } else {
            self.strike(true, [who, ZERO, FALSE, FALSE])
        };
        self.attempts.push(attempt);
        self.trace_on(who, counts, TraceKind::Miss, [ZERO; 2]);
    }

    pub(super) fn damage(&mut self, who: NodeId, amount: NodeId) -> NodeId {
        let (amount, counts) = (self.amount(amount), self.can_be_struck(who));
        let removed = if let Some(target) = self.duellist(who) {
            let healths = self.duel_healths();
            let (before, other) = (healths[target as usize], healths[target.other() as usize]);
            let after = self.graph.damage(target, [self.guard.conditions, before, other, amount]);
            self.set_duel_health(target, after);
            let removed = self.change(before, after, amount);
            self.credit(CreditKind::Damage, [who, removed, after]);
            removed
        } else if amount == ZERO {
            ZERO
        } else {
            self.strike(false, [who, amount, FALSE, TRUE])
        };
        self.trace_on(who, counts, TraceKind::Damage, [amount, ZERO]);
        removed
    }

    fn strike(&mut self, is_blow: bool, [who, amount, is_critical, lands]: [NodeId; 4]) -> NodeId {
        let (slots, can_fell) = (&self.values.slots, !self.is_together);
        // A miss asks nothing, since the loads would keep the blow before it from being joined with another.
        let is_allowed = lands != FALSE && self.is_known_to_stand(who);
        let (reads_ending, point) = (self.values.usage.has_endings, self.credit_point());
        let strike = SideEffect::Strike { is_blow, can_fell, is_allowed, reads_ending, point };
        let healths = Columns::new(Slots::HEALTH, self.graph[who].bounds.indices());
        let most = self.in_columns(healths).high.min(self.graph[amount].bounds.high);
        self.flush(slots.ending()..slots.order());
        let inputs = [self.guard.conditions, who, self.actor, amount, is_critical, lands];
        let removed = self.graph.health_effect(strike, &inputs, most);
        if lands != FALSE {
            self.health_changes += 1;
            self.memory.forget(healths.slots());
            if can_fell {
                self.memory.forget(slots.standing(Side::Hero)..slots.order());
            }
        }
        removed
    }

    pub(super) fn heal(&mut self, who: NodeId, amount: NodeId) -> NodeId {
        let amount = self.amount(amount);
        if amount == ZERO {
            return ZERO;
        }
        let (stands, restored) = if let Some(target) = self.duellist(who) {
            let (before, full) =
                (self.duel_healths()[target as usize], self.values.full_health(target as usize));
            let inputs = [self.reached(), before, self.graph.constant(full), amount];
            let after = self.graph.health_effect(SideEffect::Heal(target), &inputs, full);
            self.set_duel_health(target, after);
            (self.graph.less(ZERO, before), self.change(after, before, amount))
        } else {
            let stands = self.stands(who);
            (stands, self.restore(stands, who, amount))
        };
        self.credit(CreditKind::Heal, [who, restored, ZERO]);
        self.trace_on(who, stands, TraceKind::Heal, [amount, ZERO]);
        restored
    }

    pub(super) fn revive(&mut self, who: NodeId, amount: NodeId) -> NodeId {
        let (amount, stands) = (self.amount(amount), self.stands(who));
        let has_fallen = self.graph.not(stands);
        let is_allowed = if self.is_after_fight() { TRUE } else { self.goes_on() };
        let is_due = self.graph.and(is_allowed, has_fallen);
        let restored = self.restore(is_due, who, amount);
        let (reached, has_health) = (self.reached(), self.graph.less(ZERO, restored));
        let rises = self.graph.and(reached, has_health);
        for side in Side::BOTH {
            let (standing, bit) = (self.standing()[side as usize], self.bit(side, who));
            let standing = self.include([standing, rises, bit]);
            self.set(self.values.slots.standing(side), standing);
        }
        self.credit(CreditKind::Heal, [who, restored, ZERO]);
        self.trace_on(who, has_health, TraceKind::Revival, [amount, ZERO]);
        restored
    }

    /// Raises a health where a condition holds, up to its maximum, and gives by how much.
    fn restore(&mut self, condition: NodeId, who: NodeId, amount: NodeId) -> NodeId {
        let [before, full] =
            [Slots::HEALTH, self.values.slots.max_health()].map(|base| self.load_member(base, who));
        let missing = self.graph.subtract(full, before);
        let fits = self.graph.clamp(missing, ZERO, amount);
        // The sum stays within the maximum, which its terms' bounds do not show.
        let bounds = Bounds::whole(0.0, self.graph[full].bounds.high);
        let after = self.graph.read(Op::Add, &[before, fits], bounds, false);
        self.change_health(condition, who, [after, fits], true);
        self.graph.select(condition, fits, ZERO)
    }

    fn change_health(
        &mut self,
        condition: NodeId,
        who: NodeId,
        [after, change]: [NodeId; 2],
        is_healing: bool,
    ) {
        let reached = self.reached();
        let mask = self.graph.and(reached, condition);
        self.set_member(mask, Slots::HEALTH, who, after);
        let mut sides = [false; 2];
        self.values
            .sides_of(self.graph[who].bounds.indices())
            .for_each(|side| sides[side as usize] = true);
        self.graph
            .effect(SideEffect::Regain { sides, is_healing }, &[mask, who, self.actor, change]);
        self.health_changes += 1;
    }

    /// Sets a health or its maximum.
    pub(super) fn set_health(&mut self, who: NodeId, value: NodeId, expr: &Expr) {
        let (maximums, amount) = (self.values.slots.max_health(), self.amount(value));
        let [before, full] = [Slots::HEALTH, maximums].map(|base| self.load_member(base, who));
        let (goes_on, stands) = (self.goes_on(), self.stands(who));
        let is_due = self.graph.and(goes_on, stands);
        let (name, shown, after) = if expr.kind == ExprKind::SetHealth {
            let after = self.graph.min(amount, full);
            ("self.health", after, after)
        } else {
            let (reached, one) = (self.reached(), self.graph.constant(1.0));
            let (mask, maximum) = (self.graph.and(reached, is_due), self.graph.max(amount, one));
            self.set_member(mask, maximums, who, maximum);
            let (is_hurt, kept) = (self.graph.less(before, full), self.graph.min(before, maximum));
            ("self.max_health", maximum, self.graph.select(is_hurt, kept, maximum))
        };
        let change = self.graph.subtract(after, before);
        self.change_health(is_due, who, [after, change], false);
        if !self.is_together {
            self.count_standing();
        }
        self.trace_value(name, shown, &expr.parts[1]);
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
