//! Lowers the tree to a graph for one matchup: calls are inlined, repeats are unrolled, and conditions become masks.

mod branches;
mod checks;
mod effects;
mod functions;
mod limits;
mod trace;

use self::branches::Guard;
pub(crate) use self::checks::RuntimeCheck;
use self::checks::RuntimeProblem;
use self::limits::Limit;
pub(crate) use self::limits::WatchedLimit;
pub(crate) use self::trace::{TraceKind, TracePoint};
use super::graph::{Bounds, FALSE, Graph, NodeId, Op, TRUE, ZERO};
use super::values::MatchupValues;
use crate::engine::Side;
use crate::language::syntax::tree::{Expr, ExprKind, Routine, Rules, Stage};

/// The opening is played once, before the first round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Opening,
    Round,
}

pub(crate) struct Lowered {
    pub graph: Graph,
    /// This holds each slot's value before and after the phase.
    pub slots: Vec<[NodeId; 2]>,
    pub checks: Vec<RuntimeCheck>,
    pub limits: Vec<WatchedLimit>,
    pub traces: Vec<TracePoint>,
}

impl Lowered {
    pub fn bounds_after(&self) -> Vec<Bounds> {
        self.slots.iter().map(|&[_, after]| self.graph[after].bounds).collect()
    }
}

/// Slots hold what lasts from round to round: each side's health, then each state for each side.
pub(crate) fn state_slot(state: usize, side: Side) -> usize {
    2 + 2 * state + side as usize
}

pub(crate) fn counter_slot(counter: usize, side: Side) -> usize {
    2 * counter + side as usize
}

/// `slots` are the bounds of each slot before the phase. Only `explain` and `replay` need trace points.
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
        limits: Vec::new(),
        traces: is_traced.then(Vec::new),
        guard: Guard { conditions: TRUE, started: TRUE },
        turn_order: TRUE,
        masks: Vec::new(),
        attempts: Vec::new(),
        actor: Side::Hero,
        action: "",
        path: Vec::new(),
    };
    match phase {
        Phase::Opening => _ = lowering.for_both_sides(Stage::Start),
        Phase::Round => lowering.round(),
    }
    let Lowering { graph, slots, checks, limits, traces, .. } = lowering;
    let slots = before.into_iter().zip(slots).map(Into::into).collect();
    Lowered { graph, slots, checks, limits, traces: traces.unwrap_or_default() }
}

struct Lowering<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    graph: Graph,
    slots: Vec<NodeId>,
    checks: Vec<RuntimeCheck>,
    limits: Vec<WatchedLimit>,
    traces: Option<Vec<TracePoint>>,
    guard: Guard,
    /// The current stage is lowered for the lanes in which this holds, before any condition of the rules.
    turn_order: NodeId,
    /// This holds the mask that each enclosing block adds to the guard, outermost first.
    masks: Vec<NodeId>,
    /// This holds every blow and miss so far, for `join_attempts`.
    attempts: Vec<NodeId>,
    actor: Side,
    /// This names the innermost stage or action.
    action: &'a str,
    /// A roll's key is this path and the roll's own site. The path lists the actor, the stage, and each enclosing
    /// call and pass of a repeat.
    path: Vec<usize>,
}

/// One call of a routine.
struct Frame<'a> {
    routine: &'a Routine,
    /// Each local has its value, and the number of masks that were open at its `let`.
    locals: Vec<(NodeId, usize)>,
}

impl<'a> Lowering<'a> {
    /// Each lane needs its own turn order, so the hero's turn is lowered twice: before the foe's for the lanes in which
    /// the hero leads, and after it for the others.
    fn round(&mut self) {
        let [hero, foe] = self.for_both_sides(Stage::Initiative);
        let foe_leads = self.graph.less(hero, foe);
        let hero_leads = self.graph.not(foe_leads);
        for (side, when) in [(Side::Hero, hero_leads), (Side::Foe, TRUE), (Side::Hero, foe_leads)] {
            self.stage(Stage::Turn, side, when);
        }
        self.for_both_sides(Stage::End);
    }

    fn for_both_sides(&mut self, stage: Stage) -> [NodeId; 2] {
        Side::BOTH.map(|side| self.stage(stage, side, TRUE))
    }

    fn stage(&mut self, stage: Stage, actor: Side, when: NodeId) -> NodeId {
        let Some(routine) = self.rules.stage(stage, self.values.of(actor).role) else {
            return ZERO;
        };
        (self.actor, self.action, self.path) =
            (actor, stage.name(), vec![actor as usize, stage as usize]);
        self.turn_order = when;
        let play = |this: &mut Self| {
            let value = this.enter(routine, Vec::new());
            if stage == Stage::Initiative {
                let formula = routine.body.span.start + 1..routine.body.span.end - 1;
                let kind = || TraceKind::Value(stage.name().into(), formula, routine.body.ty);
                this.trace(kind, [value, ZERO]);
                this.trace(|| TraceKind::End, [ZERO; 2]);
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
        // What the caller has done so far must not be shown under the name of this action.
        self.trace(|| TraceKind::End, [ZERO; 2]);
        let outer = std::mem::replace(&mut self.action, &routine.name);
        self.if_both_stand(|this| {
            play(this);
            this.trace(|| TraceKind::End, [ZERO; 2]);
            ZERO
        });
        self.action = outer;
        ZERO
    }

    /// Gives the side of the fighter that is an expression's first part.
    fn side(&self, expr: &Expr) -> Side {
        match expr.parts[0].kind {
            ExprKind::Own => self.actor,
            ExprKind::Foe => self.actor.other(),
            kind => unimplemented!("{kind:?} is not lowered yet"),
        }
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
            (ExprKind::Repeat(most), _) => self.repeat(most.unwrap_or(8), expr, frame),
            _ => {
                let parts = expr.parts.iter().map(|part| self.expr(part, frame)).collect();
                self.operation(expr, parts, frame)
            }
        }
    }

    /// Lowers an expression whose parts have all been evaluated.
    fn operation(&mut self, expr: &'a Expr, parts: Vec<NodeId>, frame: &mut Frame<'a>) -> NodeId {
        let read = match expr.kind {
            ExprKind::Number(number) => return self.graph.constant(number),
            ExprKind::Flag(flag) => return if flag { TRUE } else { FALSE },
            ExprKind::Round => {
                let rounds = Bounds::whole(1.0, self.values.last_round.into());
                return self.graph.varying(Op::Round, rounds, true);
            }
            ExprKind::Constant(constant, _) => self.graph.constant(self.values.constants[constant]),
            ExprKind::Stat(stat, _) => {
                self.graph.constant(self.values.of(self.side(expr)).stats[stat])
            }
            ExprKind::Local(local) => frame.locals[local].0,
            ExprKind::State(state) => self.slots[state_slot(state, self.side(expr))],
            ExprKind::Health => self.slots[self.side(expr) as usize],
            ExprKind::MaxHealth => self.graph.constant(self.values.full_health(self.side(expr))),
            ExprKind::Own | ExprKind::Foe => return ZERO,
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
                let (held, depth) = &mut frame.locals[local];
                if expr.kind == ExprKind::Let(local) {
                    *depth = self.masks.len();
                }
                // An assignment applies only under the conditions that were opened since the `let`.
                let masks = self.masks[*depth..].iter();
                let here = masks.fold(TRUE, |all, &mask| self.graph.and(all, mask));
                *held = self.graph.select(here, parts[0], *held);
                self.trace_value(&frame.routine.locals[local], parts[0], &expr.parts[0]);
                return ZERO;
            }
            _ => return self.effect(expr, &parts[1..]),
        };
        self.trace(|| TraceKind::Read(expr.span.clone(), expr.ty), [read, ZERO]);
        read
    }
}
