//! Lowers `if`, `and`, `or` and `repeat` to masks, which say what lanes reach the current code.

use super::{Frame, Limit, Lowering, TraceKind};
use crate::language::ir::graph::{FALSE, NodeId, Op, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, Type};

/// A lane reaches the current code if both masks hold in it.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// All the enclosing conditions of the rules file hold.
    pub conditions: NodeId,
    /// Both fighters stood when the innermost stage, action or pass started. A fallen fighter never rises, so the
    /// same is then true of the outer ones, and code that tests who stands now can ignore this mask.
    pub started: NodeId,
}

/// One side of an `if`.
#[derive(Clone, Copy)]
struct Branch {
    condition: NodeId,
    value: Option<NodeId>,
    /// This is the branch's first blow or miss.
    attempt: Option<NodeId>,
    keeps_healths: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn reached(&mut self) -> NodeId {
        self.graph.and(self.guard.started, self.guard.conditions)
    }

    pub(super) fn both_stand(&mut self) -> NodeId {
        self.graph.both_positive(self.slots[0], self.slots[1])
    }

    /// Lowers code for the lanes in which a condition holds. Gives `None` if it never can.
    pub(super) fn when(
        &mut self,
        holds: NodeId,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> Option<NodeId> {
        let conditions = self.graph.and(self.guard.conditions, holds);
        self.within(Guard { conditions, ..self.guard }, holds, lower)
    }

    /// Lowers code that starts only if both fighters stand, and then runs to its end.
    pub(super) fn if_both_stand(&mut self, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let started = self.both_stand();
        self.within(Guard { started, ..self.guard }, started, lower).unwrap_or(ZERO)
    }

    fn within(
        &mut self,
        guard: Guard,
        mask: NodeId,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> Option<NodeId> {
        let outer = std::mem::replace(&mut self.guard, guard);
        self.masks.push(mask);
        let value = (guard.conditions != FALSE).then(|| lower(self));
        self.masks.pop();
        self.guard = outer;
        value
    }

    pub(super) fn if_else(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> NodeId {
        let holds = self.expr(&expr.parts[0], frame);
        self.trace(|| TraceKind::Condition(expr.parts[0].span.clone()), [holds, ZERO]);
        let fails = self.graph.not(holds);
        let then = self.branch(holds, &expr.parts[1], frame);
        let otherwise = self.branch(fails, &expr.parts[2], frame);
        self.join_attempts(then, otherwise);
        self.join_attempts(otherwise, then);
        match (then.value, otherwise.value) {
            _ if expr.ty == Type::Nothing => ZERO,
            (Some(then), Some(otherwise)) => self.graph.select(holds, then, otherwise),
            (then, otherwise) => then.or(otherwise).unwrap_or(ZERO),
        }
    }

    fn branch(&mut self, condition: NodeId, body: &'a Expr, frame: &mut Frame<'a>) -> Branch {
        let (earlier, healths) = (self.attempts.len(), [self.slots[0], self.slots[1]]);
        let value = self.when(condition, |this| this.expr(body, frame));
        let attempt = self.attempts.get(earlier).copied();
        Branch { condition, value, attempt, keeps_healths: self.slots[..2] == healths }
    }

    /// Where one branch always hits and the other always misses, the blow counts the misses too, which saves an
    /// instruction.
    fn join_attempts(&mut self, hits: Branch, misses: Branch) {
        let (Some(blow), Some(miss)) = (hits.attempt, misses.attempt) else { return };
        let outer = self.guard.conditions;
        let [of_blow, of_miss] =
            [hits, misses].map(|branch| self.graph.and(outer, branch.condition));
        let [guard, target, actor, amount, critical, lands] = self.graph[blow].inputs;
        if self.graph[blow].op == Op::Effect(SideEffect::Blow(self.actor))
            && (guard, lands) == (of_blow, TRUE)
            && self.graph[miss].op == Op::Effect(SideEffect::Miss(self.actor))
            && self.graph[miss].inputs[0] == of_miss
            && misses.keeps_healths
        {
            self.graph.nodes[blow.0].inputs =
                [outer, target, actor, amount, critical, hits.condition];
            self.graph.nodes[miss.0] = self.graph[ZERO];
        }
    }

    pub(super) fn repeat(&mut self, most: usize, expr: &'a Expr, frame: &mut Frame<'a>) -> NodeId {
        let count = self.expr(&expr.parts[0], frame);
        let (count, body) = (self.graph.floor(count), &expr.parts[1]);
        for pass in 0..most {
            let passes_done = self.graph.constant(pass as f64);
            let is_due = self.graph.less(passes_done, count);
            self.path.push(pass);
            self.when(is_due, |this| {
                if frame.routine.has_effects {
                    this.if_both_stand(|this| this.expr(body, frame))
                } else {
                    this.expr(body, frame)
                }
            });
            self.path.pop();
        }
        let would_go_on = if frame.routine.has_effects { self.both_stand() } else { TRUE };
        self.watch(Limit::Passes(most), count, &expr.parts[0], would_go_on);
        ZERO
    }
}
