//! From the tree to a graph, for one matchup: calls and repeats are written out, and conditions become masks.

mod branches;
mod effects;
mod functions;
mod trace;

use self::branches::Guard;
pub(crate) use self::trace::{RuntimeCheck, RuntimeProblem, TraceKind, TracePoint};
use super::graph::{Bounds, FALSE, Graph, NodeId, Op, SideEffect, TRUE, ZERO};
use super::values::MatchupValues;
use crate::engine::{MAX_ROUNDS, Side};
use crate::language::syntax::tree::{Expr, ExprKind, Routine, Rules, Stage, Who};

/// What is played once before the first round, or what is played in every round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Opening,
    Round,
}

pub(crate) struct Lowered {
    pub graph: Graph,
    /// What each slot holds before and after.
    pub slots: Vec<[NodeId; 2]>,
    pub checks: Vec<RuntimeCheck>,
    pub traces: Vec<TracePoint>,
}

/// Slots hold what lasts from round to round: each side's health, then each state for each side.
pub(crate) fn state_slot(state: usize, side: Side) -> usize {
    2 + 2 * state + side as usize
}

pub(crate) fn counter_slot(counter: usize, side: Side) -> usize {
    2 * counter + side as usize
}

/// `slots` are the bounds of what each slot holds beforehand. Notes are for `explain` and `replay`.
pub(crate) fn lower(
    rules: &Rules,
    values: &MatchupValues,
    phase: Phase,
    slots: &[Bounds],
    is_traced: bool,
) -> Lowered {
    let mut graph = Graph::new();
    let load =
        |(slot, &bounds)| graph.varying(Op::Load(slot), bounds, slot >= state_slot(0, Side::Hero));
    let before: Vec<NodeId> = slots.iter().enumerate().map(load).collect();
    let mut lowering = Lowering {
        rules,
        values,
        graph,
        slots: before.clone(),
        checks: Vec::new(),
        traces: is_traced.then(Vec::new),
        guard: Guard::OPEN,
        masks: Vec::new(),
        attempts: Vec::new(),
        actor: Side::Hero,
        action: "",
        path: Vec::new(),
    };
    match phase {
        Phase::Opening => Side::BOTH.map(|side| lowering.stage(Stage::Start, side, TRUE)),
        Phase::Round => lowering.round(),
    };
    let Lowering { graph, slots, checks, traces, .. } = lowering;
    let slots = before.into_iter().zip(slots).map(Into::into).collect();
    Lowered { graph, slots, checks, traces: traces.unwrap_or_default() }
}

struct Lowering<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    graph: Graph,
    slots: Vec<NodeId>,
    checks: Vec<RuntimeCheck>,
    traces: Option<Vec<TracePoint>>,
    guard: Guard,
    /// What each block around the code in hand adds to the guard, from the outermost.
    masks: Vec<NodeId>,
    /// Every blow and miss so far.
    attempts: Vec<NodeId>,
    actor: Side,
    /// The innermost stage or action.
    action: &'a str,
    /// The actor, the stage, and each call and pass on the way here: a roll's key, but for its own site.
    path: Vec<usize>,
}

/// One call of a routine.
struct Frame<'a> {
    routine: &'a Routine,
    /// Each local's value, and how many masks there were where it was named.
    locals: Vec<(NodeId, usize)>,
}

impl<'a> Lowering<'a> {
    fn round(&mut self) -> [NodeId; 2] {
        let [hero, foe] = Side::BOTH.map(|side| self.stage(Stage::Initiative, side, TRUE));
        let foe_leads = self.graph.less(hero, foe);
        let hero_leads = self.graph.not(foe_leads);
        for (side, when) in [(Side::Hero, hero_leads), (Side::Foe, TRUE), (Side::Hero, foe_leads)] {
            self.stage(Stage::Turn, side, when);
        }
        Side::BOTH.map(|side| self.stage(Stage::End, side, TRUE))
    }

    fn stage(&mut self, stage: Stage, actor: Side, when: NodeId) -> NodeId {
        let Some(routine) = self.rules.stage(stage, self.values.of(actor).role) else {
            return ZERO;
        };
        (self.actor, self.action, self.path) =
            (actor, stage.name(), vec![actor as usize, stage as usize]);
        let play = |this: &mut Self| {
            let value = this.enter(routine, Vec::new());
            if stage == Stage::Initiative {
                this.trace(|| TraceKind::Initiative(routine.body.span.clone()), [value, ZERO]);
                this.trace(|| TraceKind::Close, [ZERO; 2]);
            }
            value
        };
        self.when(when, |this| this.if_both_stand(play)).unwrap_or(ZERO)
    }

    fn enter(&mut self, routine: &'a Routine, mut arguments: Vec<NodeId>) -> NodeId {
        arguments.resize(routine.locals.len(), ZERO);
        let play = |this: &mut Self| {
            let locals = arguments.into_iter().map(|value| (value, this.masks.len())).collect();
            this.expr(&routine.body, &mut Frame { routine, locals })
        };
        if !routine.has_effects {
            return play(self);
        }
        let outer = std::mem::replace(&mut self.action, &routine.name);
        self.if_both_stand(|this| {
            play(this);
            this.trace(|| TraceKind::Close, [ZERO; 2]);
            ZERO
        });
        self.action = outer;
        ZERO
    }

    fn side(&self, who: Who) -> Side {
        if who == Who::Own { self.actor } else { self.actor.other() }
    }

    fn expr(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> NodeId {
        match (expr.kind, expr.parts.as_slice()) {
            (ExprKind::Block, parts) => parts.iter().fold(ZERO, |_, part| self.expr(part, frame)),
            (ExprKind::If, _) => self.if_else(expr, frame),
            (ExprKind::And, [first, second]) => {
                let first = self.expr(first, frame);
                let second = self.when(first, |this| this.expr(second, frame));
                self.graph.and(first, second.unwrap_or(FALSE))
            }
            (ExprKind::Or, [first, second]) => {
                let first = self.expr(first, frame);
                let fails = self.graph.not(first);
                let second = self.when(fails, |this| this.expr(second, frame));
                self.graph.or(first, second.unwrap_or(FALSE))
            }
            (ExprKind::Repeat(most), _) => self.repeat(most, expr, frame),
            _ => {
                let parts: Vec<NodeId> =
                    expr.parts.iter().map(|part| self.expr(part, frame)).collect();
                self.operation(expr, parts, frame)
            }
        }
    }

    /// An expression whose parts are all worked out first.
    fn operation(&mut self, expr: &'a Expr, parts: Vec<NodeId>, frame: &mut Frame<'a>) -> NodeId {
        let read = match expr.kind {
            ExprKind::Number(number) => return self.graph.constant(number),
            ExprKind::Flag(flag) => return if flag { TRUE } else { FALSE },
            ExprKind::Round => {
                return self.graph.varying(Op::Round, Bounds::whole(1.0, MAX_ROUNDS.into()), true);
            }
            ExprKind::Constant(constant) => self.graph.constant(self.values.constants[constant]),
            ExprKind::Stat(who, stat) => {
                self.graph.constant(self.values.of(self.side(who)).stats[stat])
            }
            ExprKind::Local(local) => frame.locals[local].0,
            ExprKind::State(who, state) => self.slots[state_slot(state, self.side(who))],
            ExprKind::Health(who) => self.slots[self.side(who) as usize],
            ExprKind::Apply(function) => return self.apply(function, &parts, expr),
            ExprKind::Lookup(table) => return self.look_up(table, parts[0], expr),
            ExprKind::Roll(roll, site) => return self.roll(roll, site, &parts, expr),
            ExprKind::Call(routine, site) => {
                self.path.push(site.0);
                let value = self.enter(&self.rules.routines[routine], parts);
                self.path.pop();
                return value;
            }
            ExprKind::Let(local) | ExprKind::SetLocal(local) => {
                return self.set_local(local, parts[0], expr, frame);
            }
            _ => return self.effect(expr, &parts),
        };
        self.trace(|| TraceKind::Read(expr.span.clone(), expr.ty), [read, ZERO]);
        read
    }

    fn set_local(
        &mut self,
        local: usize,
        value: NodeId,
        expr: &Expr,
        frame: &mut Frame<'a>,
    ) -> NodeId {
        let (held, depth) = &mut frame.locals[local];
        if expr.kind == ExprKind::Let(local) {
            *depth = self.masks.len();
        }
        let here = self.masks[*depth..].iter().fold(TRUE, |all, &mask| self.graph.and(all, mask));
        *held = self.graph.select(here, value, *held);
        self.trace_value(|| frame.routine.locals[local].clone(), value, &expr.parts[0]);
        ZERO
    }

    /// Ends the run if a lane that gets here meets the condition.
    fn fail_if(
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
            self.graph.effect(
                SideEffect::Check(self.checks.len()),
                &[failing, operand],
                Bounds::NOTHING,
            );
            self.checks.push(RuntimeCheck { problem, span: expr.span.clone(), actor: self.actor });
        }
        if condition == TRUE {
            self.guard.conditions = FALSE;
        }
    }
}
