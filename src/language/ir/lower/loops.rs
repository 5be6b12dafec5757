//! Lowers loops. A short one is written out, so that what differs from pass to pass folds. Any other is played pass by
//! pass, for the vectors in which a fight still plays it.

use std::collections::BTreeSet;

use super::{Limit, Lowering, RuntimeProblem, SlotBounds, Write};
use crate::language::ir::graph::{Bounds, Flow, NodeId, Op, SideEffect, TRUE, ZERO};
use crate::language::ir::keys::PathPart;
use crate::language::syntax::tree::{Expr, ExprKind, MAX_PASSES, Type};

/// A loop whose every pass is played is written out if that makes no more operations than this, in all its copies.
const MOST_WRITTEN_OUT: usize = 2000;
/// This is the same for a loop whose last passes may not be played.
const MOST_WRITTEN_OUT_IN_VAIN: usize = 40;
/// Once a phase has this many operations, no further loop is written out.
const MOST_OPERATIONS: usize = 10_000;

pub(super) struct Loop<'c> {
    pub passes: usize,
    /// This counts the operations of one pass.
    pub size: usize,
    /// Whether a lane that skips a pass skips all later ones, and may well do so.
    pub ends_early: bool,
    /// Whether a pass can change the fight, and so starts only while it goes on.
    pub has_effects: bool,
    pub carried: &'c [Carried],
}

/// A variable that a loop changes.
#[derive(Clone, Copy)]
pub(super) enum Carried {
    /// Its bounds are inferred, as those of this slot.
    Number { variable: usize, slot: usize },
    /// It is known to stay within these bounds.
    Bounded { variable: usize, bounds: Bounds },
}

/// One pass, or in a loop that is not written out, any pass.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub number: NodeId,
    pub in_path: PathPart,
}

impl<'a> Lowering<'a> {
    /// `due` gives the lanes that play a pass, and a value for `body`.
    pub(super) fn lower_loop(
        &mut self,
        plan: &Loop<'_>,
        due: impl Fn(&mut Self, Pass) -> [NodeId; 2],
        mut body: impl FnMut(&mut Self, Pass, NodeId),
    ) {
        let mut play = |this: &mut Self, pass: Pass| {
            let [is_due, value] = due(this, pass);
            let mut enter = |this: &mut Self| {
                if let PathPart::Pass(of) = pass.in_path {
                    let reached = this.reached();
                    this.graph.flow(Flow::Enter { of, is_last: plan.ends_early }, reached);
                }
                body(this, pass, value);
                ZERO
            };
            this.when(
                is_due,
                |this| if plan.has_effects { this.if_going_on(enter) } else { enter(this) },
            );
        };
        let limit = if plan.ends_early { MOST_WRITTEN_OUT_IN_VAIN } else { MOST_WRITTEN_OUT };
        let is_short = plan.passes <= 1 || self.has_room(plan.passes * plan.size, limit);
        if !is_short && !self.values.is_written_out {
            return self.play_pass_by_pass(plan, &mut play);
        }
        self.has_long_loops |= !is_short && plan.ends_early;
        self.copied(plan.passes, |this| {
            for pass in 0..plan.passes {
                let number = this.graph.constant(pass as f64);
                play(this, Pass { number, in_path: PathPart::Fixed(pass) });
            }
        });
    }

    fn has_room(&self, operations: usize, limit: usize) -> bool {
        operations <= limit
            && self.copies.saturating_mul(operations) <= MOST_WRITTEN_OUT
            && self.operations < MOST_OPERATIONS
    }

    fn copied(&mut self, copies: usize, lower: impl FnOnce(&mut Self)) {
        let outer = self.copies;
        self.copies = outer.saturating_mul(copies);
        lower(self);
        self.copies = outer;
    }

    fn play_pass_by_pass(&mut self, plan: &Loop<'_>, play: &mut dyn FnMut(&mut Self, Pass)) {
        let (all_slots, temporaries) = (0..self.values.slots.order(), self.temporaries);
        self.flush(all_slots.clone());
        let slots = Vec::from_iter(plan.carried.iter().map(|&carried| self.slot_for(carried)));
        self.store_carried(plan.carried, &slots);
        if plan.has_effects {
            self.memory.forget(all_slots.clone());
        }
        let (held, mergeable, attempts) =
            (self.memory.snapshot(), self.graph.mergeable(), self.attempts.len());
        let of = self.graph.loops.len();
        self.graph.loops.push(plan.passes);
        self.passes.push(plan.passes);
        self.graph.flow(Flow::Start(of), TRUE);
        self.load_carried(plan.carried, &slots);
        let number = self.graph.varying(Op::Pass(of), Bounds::of_indices(0..plan.passes), false);
        play(self, Pass { number, in_path: PathPart::Pass(of) });
        self.flush(all_slots);
        self.store_carried(plan.carried, &slots);
        self.graph.flow(Flow::End(of), TRUE);
        self.passes.pop();
        self.graph.forget_since(mergeable);
        self.memory.restore(held);
        // A blow that is played in many passes cannot stand for a miss outside them.
        self.attempts[attempts..].fill(ZERO);
        self.load_carried(plan.carried, &slots);
        self.temporaries = temporaries;
    }

    /// Gives the slot that carries a variable, and its bounds there.
    fn slot_for(&mut self, carried: Carried) -> (usize, Bounds) {
        match carried {
            Carried::Number { variable, slot } => {
                let first = self.graph[self.variables[variable].value].bounds;
                (slot, self.memory.bounds.during[slot].join(first).join(SlotBounds::LEAST_LOCAL))
            }
            Carried::Bounded { bounds, .. } => {
                self.temporaries += 1;
                (self.values.slots.temporary(self.temporaries - 1), bounds)
            }
        }
    }

    fn store_carried(&mut self, carried: &[Carried], slots: &[(usize, Bounds)]) {
        for (&carried, &(slot, bounds)) in carried.iter().zip(slots) {
            let variable = self.variables[carried.variable()];
            if let Carried::Number { .. } = carried {
                let (value, times) = (variable.value, self.times_since(variable.loops));
                self.memory.writes.push(Write { slots: slot..slot + 1, value, times });
            }
            if bounds.low != bounds.high {
                let value =
                    if bounds.wide { self.graph.widen(variable.value) } else { variable.value };
                self.graph.effect(SideEffect::Store(slot), &[TRUE, value]);
            }
        }
    }

    fn load_carried(&mut self, carried: &[Carried], slots: &[(usize, Bounds)]) {
        for (&carried, &(slot, bounds)) in carried.iter().zip(slots) {
            let is_loose = matches!(carried, Carried::Number { .. });
            self.variables[carried.variable()].value =
                self.graph.read(Op::Load(slot), &[], bounds, is_loose);
        }
    }

    /// Lowers a pass for each of some fighters, in order. Neighbours of one side and role share a loop, in which that
    /// much is fixed. `due` gives the lanes that play a fighter's pass.
    pub(super) fn each_fighter(
        &mut self,
        fighters: &[usize],
        plan: &Loop<'_>,
        due: impl Fn(&mut Self, NodeId) -> NodeId,
        mut body: impl FnMut(&mut Self, NodeId),
    ) {
        let values = self.values;
        let kind = |fighter: usize| (values.side_of(fighter), values.fighters[fighter].role);
        let mut runs = Vec::from_iter(fighters.chunk_by(|&one, &other| kind(one) == kind(other)));
        let is_pair = fighters.len() <= 2 && self.copies == 1;
        if !is_pair && !self.has_room(runs.len() * plan.size, MOST_WRITTEN_OUT) {
            runs = vec![fighters];
        } else if is_pair || self.has_room(fighters.len() * plan.size, MOST_WRITTEN_OUT) {
            runs = fighters.chunks(1).collect();
        }
        self.copied(runs.len(), |this| {
            for run in runs {
                let due = |this: &mut Self, pass: Pass| {
                    let who = this.graph.table(pass.number, |pass| run[pass] as f64);
                    [due(this, who), who]
                };
                this.lower_loop(&Loop { passes: run.len(), ..*plan }, due, |this, _, who| {
                    body(this, who)
                });
            }
        });
    }

    /// Lists what the body of a `repeat` or a `for` changes of the variables outside it.
    pub(super) fn carried_by(&mut self, body: &Expr) -> Vec<Carried> {
        let (mut assigned, mut defined) = (Vec::new(), BTreeSet::new());
        list_locals(body, &mut assigned, &mut defined);
        // Inserting also drops the second assignment to a local.
        assigned.retain(|&(local, _)| defined.insert(local));
        let carry = |(local, ty): (usize, Type)| {
            let variable = self.frame.first_local + local;
            let bounds = match ty {
                Type::Number => return self.carried_number(variable, local),
                Type::Word(choice) => {
                    Bounds::of_indices(0..self.rules.names.choices[choice].words.len())
                }
                Type::Fighter => self.anyone_or_nobody(),
                _ => Bounds::CONDITION,
            };
            Carried::Bounded { variable, bounds }
        };
        let mut carried = Vec::from_iter(assigned.into_iter().map(carry));
        if let Some(variable) = self.foe.filter(|_| !self.frame.is_formula) {
            carried.push(Carried::Bounded { variable, bounds: self.foe_bounds() });
        }
        carried
    }

    pub(super) fn carried_number(&self, variable: usize, local: usize) -> Carried {
        Carried::Number { variable, slot: self.values.slots.local(self.frame.routine, local) }
    }

    pub(super) fn repeat(&mut self, most: Option<usize>, expr: &'a Expr) -> NodeId {
        let count = self.expr(&expr.parts[0]);
        let (count, body) =
            (self.per_entry(&[count], |this, it| this.graph.floor(it[0])), &expr.parts[1]);
        if most.is_none() {
            let limit = self.graph.constant(MAX_PASSES as f64);
            let is_past = self.graph.less(limit, count);
            self.fail_if(is_past, RuntimeProblem::Passes, count, &expr.parts[0]);
        }
        let Bounds { low, high, .. } = self.graph[count].bounds;
        let (passes, has_effects) =
            (most.unwrap_or(MAX_PASSES).min(high as usize), !self.frame.is_formula);
        let carried = self.carried_by(body);
        let ends_early = (low as usize) < passes || passes * body.size > MOST_WRITTEN_OUT;
        let plan = Loop { passes, size: body.size, ends_early, has_effects, carried: &carried };
        let due = |this: &mut Self, pass: Pass| [this.graph.less(pass.number, count), ZERO];
        self.lower_loop(&plan, due, |this, pass, _| {
            this.path.parts.push(pass.in_path);
            this.play_pass(expr);
            this.path.parts.pop();
        });
        if let Some(most) = most {
            let would_go_on =
                if has_effects && !self.is_after_fight() { self.goes_on() } else { TRUE };
            self.watch(Limit::Passes(most), count, &expr.parts[0], would_go_on);
        }
        ZERO
    }

    /// Lowers the body of a `repeat` or a `for`.
    pub(super) fn play_pass(&mut self, of: &'a Expr) {
        if !self.frame.is_formula {
            self.replace_fallen_foe(Some(of));
        }
        self.expr(&of.parts[1]);
    }
}

impl Carried {
    pub fn variable(self) -> usize {
        let (Self::Number { variable, .. } | Self::Bounded { variable, .. }) = self;
        variable
    }
}

fn list_locals(expr: &Expr, assigned: &mut Vec<(usize, Type)>, defined: &mut BTreeSet<usize>) {
    use ExprKind::*;
    match expr.kind {
        SetLocal(local) => assigned.push((local, expr.parts[0].ty)),
        Let(local) | For(local) | Where(local) | Sum(local) | Lowest(local) | Highest(local) => {
            defined.insert(local);
        }
        _ => {}
    }
    expr.parts.iter().for_each(|part| list_locals(part, assigned, defined));
}
