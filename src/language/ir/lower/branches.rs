//! Lowers `if`, `and` and `or` to masks, which say what lanes reach the current code.

use super::{Lowering, TraceKind};
use crate::language::ir::graph::{FALSE, NodeId, Op, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, Type};

/// A lane reaches the current code if both masks hold in it.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// All the enclosing conditions hold. If the rules track who stands, `started` is among them.
    pub conditions: NodeId,
    /// The fight went on when the innermost stage, action or pass started. A fight that is over stays so, and so the
    /// same is then true of the outer ones, and code that tests who stands now can ignore this mask.
    pub started: NodeId,
    /// No condition of the rules file that can change encloses the code within its stage.
    pub is_certain: bool,
}

impl Guard {
    pub const OPEN: Self = Self { conditions: TRUE, started: TRUE, is_certain: true };
}

/// One side of an `if`.
#[derive(Clone, Copy)]
struct Branch {
    condition: NodeId,
    value: Option<NodeId>,
    /// This is the branch's first blow or miss.
    attempt: Option<NodeId>,
    /// Nothing in the branch depends on that attempt, so it could as well come later.
    ends_with_attempt: bool,
    health_changes: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn reached(&mut self) -> NodeId {
        let Guard { conditions, started, .. } = self.guard;
        if self.values.usage.tracks_standing {
            conditions
        } else {
            self.graph.and(started, conditions)
        }
    }

    /// Lowers code for the lanes in which a condition holds. Gives `None` if it never can.
    pub(super) fn when(
        &mut self,
        holds: NodeId,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> Option<NodeId> {
        let conditions = self.graph.and(self.guard.conditions, holds);
        let is_certain = self.guard.is_certain && conditions == self.guard.conditions;
        self.within(Guard { conditions, is_certain, ..self.guard }, holds, lower)
    }

    /// Lowers code that starts only while the fight goes on, and then runs to its end.
    pub(super) fn if_going_on(&mut self, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let started = if self.is_after_fight() { self.guard.started } else { self.goes_on() };
        if started == self.guard.started {
            return self.within(self.guard, TRUE, lower).unwrap_or(ZERO);
        }
        let mut guard = Guard { started, ..self.guard };
        if self.values.usage.tracks_standing {
            guard.conditions = self.graph.and(guard.conditions, started);
        }
        self.within(guard, started, lower).unwrap_or(ZERO)
    }

    fn within(
        &mut self,
        guard: Guard,
        mask: NodeId,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> Option<NodeId> {
        let outer = std::mem::replace(&mut self.guard, guard);
        self.masks.push(mask);
        // Only the nodes that come after a mask can skip the vectors in which it fails.
        self.reached();
        let value = (guard.conditions != FALSE).then(|| lower(self));
        self.masks.pop();
        self.guard = outer;
        value
    }

    pub(super) fn if_else(&mut self, expr: &'a Expr) -> NodeId {
        let holds = self.expr(&expr.parts[0]);
        if self.has_workings {
            self.trace(|| TraceKind::Condition(expr.parts[0].span.clone()), [holds, ZERO]);
        }
        let fails = self.graph.not(holds);
        let earlier = self.attempts.len();
        let then = self.branch(holds, &expr.parts[1]);
        let otherwise = self.branch(fails, &expr.parts[2]);
        self.join_attempts(then, otherwise);
        self.join_attempts(otherwise, then);
        if expr.ty == Type::Nothing
            && let Some(joined) = self.join_strikes(then, otherwise)
        {
            self.attempts.splice(earlier.., [joined]);
        }
        match (then.value, otherwise.value) {
            _ if expr.ty == Type::Nothing => ZERO,
            (Some(then), Some(otherwise)) if expr.ty == Type::Set => {
                self.choose_set(holds, then, otherwise)
            }
            (Some(then), Some(otherwise)) => self
                .per_entry(&[holds, then, otherwise], |this, it| {
                    this.graph.select(it[0], it[1], it[2])
                }),
            (then, otherwise) => then.or(otherwise).unwrap_or(ZERO),
        }
    }

    fn branch(&mut self, condition: NodeId, body: &'a Expr) -> Branch {
        let (earlier, changes) = (self.attempts.len(), self.health_changes);
        let value = self.when(condition, |this| this.expr(body));
        let attempt = self.attempts.get(earlier).copied();
        let ends_with_attempt = attempt.is_some_and(|attempt| {
            self.graph.nodes[attempt.0 + 1..].iter().all(|it| {
                !(it.op.reads_columns()
                    || matches!(it.op, Op::Effect(_) | Op::Flow(_))
                    || it.inputs.contains(&attempt))
            })
        });
        let health_changes = self.health_changes - changes;
        Branch { condition, value, attempt, ends_with_attempt, health_changes }
    }

    /// Where both branches end with a strike at the same fighter, one strike after them takes the amount of either.
    fn join_strikes(&mut self, then: Branch, otherwise: Branch) -> Option<NodeId> {
        let (outer, strikes) = (self.guard.conditions, [then.attempt?, otherwise.attempt?]);
        let [first, second] = strikes.map(|strike| self.graph[strike]);
        let (Op::Effect(strike @ SideEffect::Strike { .. }), true) =
            (first.op, is_like_strike(first.op, second.op))
        else {
            return None;
        };
        let masks = [then, otherwise].map(|branch| self.graph.and(outer, branch.condition));
        if [first.inputs[0], second.inputs[0]] != masks
            || first.inputs[1..3] != second.inputs[1..3]
            || !(then.ends_with_attempt && otherwise.ends_with_attempt)
            || (otherwise.health_changes, second.inputs[5] == FALSE) != (1, false)
        {
            return None;
        }
        let mut inputs = first.inputs;
        inputs[0] = outer;
        for (input, other) in inputs.iter_mut().zip(second.inputs).skip(3) {
            *input = self.graph.select(then.condition, *input, other);
        }
        strikes.into_iter().for_each(|strike| self.graph.remove(strike));
        Some(self.graph.health_effect(strike, &inputs, first.bounds.high.max(second.bounds.high)))
    }

    /// Where one branch always hits and the other always misses the same fighter, the blow counts the misses too, which
    /// saves an instruction.
    fn join_attempts(&mut self, hits: Branch, misses: Branch) {
        let (Some(blow), Some(miss)) = (hits.attempt, misses.attempt) else { return };
        let outer = self.guard.conditions;
        let [of_blow, of_miss] =
            [hits, misses].map(|branch| self.graph.and(outer, branch.condition));
        let [guard, target, actor, amount, critical, lands] = self.graph[blow].inputs;
        let is_its_miss = match [blow, miss].map(|attempt| self.graph[attempt].op) {
            [Op::Effect(SideEffect::Blow { side, point }), other] => {
                other == Op::Effect(SideEffect::Miss { side, point })
            }
            [op @ Op::Effect(SideEffect::Strike { .. }), other] => {
                is_like_strike(op, other)
                    && self.graph[miss].inputs[1..] == [target, actor, ZERO, FALSE, FALSE]
            }
            _ => false,
        };
        if is_its_miss
            && (guard, lands) == (of_blow, TRUE)
            && self.graph[miss].inputs[0] == of_miss
            && misses.health_changes == 0
        {
            self.graph.nodes[blow.0].inputs =
                [outer, target, actor, amount, critical, hits.condition];
            self.graph.remove(miss);
        }
    }
}

/// Whether both are strikes that differ at most in what is known of them.
fn is_like_strike(one: Op, other: Op) -> bool {
    let kind = |op| match op {
        Op::Effect(SideEffect::Strike { is_blow, can_fell, point, .. }) => {
            Some((is_blow, can_fell, point))
        }
        _ => None,
    };
    kind(one).is_some() && kind(one) == kind(other)
}
