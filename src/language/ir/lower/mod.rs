//! Lowers the tree to a graph for one matchup. Calls are inlined, conditions become masks, and short loops are written
//! out.
//!
//! A fighter is a number like any other, whose bounds say who it can be. Where that is one fighter, its stats are
//! constants and its states are plain values, so a duel is the case in which all of that folds.

mod branches;
mod checks;
mod credit;
mod effects;
mod fighters;
mod functions;
mod health;
mod limits;
mod loops;
mod memory;
mod rolls;
mod sets;
mod stages;
mod trace;
mod turns;
mod variables;
mod visits;

use std::collections::HashMap;

use indexmap::IndexSet;

use self::branches::Guard;
pub(crate) use self::checks::RuntimeCheck;
use self::checks::RuntimeProblem;
pub(crate) use self::credit::CreditPoint;
use self::limits::Limit;
pub(crate) use self::limits::WatchedLimit;
use self::memory::Memory;
pub(crate) use self::memory::{SlotBounds, Write};
use self::rolls::RollPath;
pub(crate) use self::trace::{TraceKind, TracePoint};
use self::variables::Variable;
use super::graph::{Bounds, CreditKind, FALSE, Graph, NodeId, Op, TRUE, ZERO};
use super::keys::PathPart;
use super::values::MatchupValues;
use crate::language::syntax::tree::{Expr, ExprKind, Routine, Rules, Stage, Type};

/// The opening is played once, before the first round. The finish follows each round, for the fights that it ended.
/// The last phase comes between two fights in a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Opening,
    Round,
    Finish,
    Between,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Opening, Self::Round, Self::Finish, Self::Between];
}

pub(crate) struct Lowered {
    pub graph: Graph,
    pub writes: Vec<Write>,
    /// This holds the bounds of each slot that the phase may have changed, as it ends.
    pub changed: Vec<(usize, Bounds)>,
    pub checks: Vec<RuntimeCheck>,
    pub limits: Vec<WatchedLimit>,
    pub credits: IndexSet<CreditPoint>,
    pub traces: Vec<TracePoint>,
    /// Whether a loop was written out only because [`MatchupValues::is_written_out`] asks for that.
    pub has_long_loops: bool,
}

/// What a graph has besides the fight itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// Sampled fights need these.
    Credits,
    /// `replay` needs these.
    Traces,
    /// `explain` also needs a trace of each name that is read, and of each condition.
    Workings,
}

pub(crate) fn lower(
    rules: &Rules,
    values: &MatchupValues,
    phase: Phase,
    bounds: SlotBounds<'_>,
    detail: Detail,
) -> Lowered {
    let mut lowering = Lowering {
        rules,
        values,
        graph: Graph::new(),
        memory: Memory::new(bounds),
        checks: Vec::new(),
        limits: Vec::new(),
        credits: (detail == Detail::Credits).then(IndexSet::new),
        traces: matches!(detail, Detail::Traces | Detail::Workings).then(Vec::new),
        has_workings: detail == Detail::Workings,
        guard: Guard::OPEN,
        masks: Vec::new(),
        attempts: Vec::new(),
        health_changes: 0,
        actor: ZERO,
        foe: None,
        standing_picks: HashMap::new(),
        action: "",
        path: RollPath::new(ZERO, ZERO, Stage::Start),
        frame: Frame { routine: 0, first_local: 0, is_formula: true },
        variables: Vec::new(),
        passes: Vec::new(),
        temporaries: 0,
        copies: 1,
        operations: 0,
        has_long_loops: false,
        is_together: false,
        phase,
        trial: None,
    };
    lowering.graph.has_plain_bounds = values.has_plain_bounds;
    lowering.stages();
    let changed = lowering.close_memory();
    let Lowering { graph, memory, checks, limits, credits, traces, has_long_loops, .. } = lowering;
    let (credits, traces) = (credits.unwrap_or_default(), traces.unwrap_or_default());
    Lowered {
        graph,
        writes: memory.writes,
        changed,
        checks,
        limits,
        credits,
        traces,
        has_long_loops,
    }
}

struct Lowering<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    graph: Graph,
    memory: Memory<'a>,
    checks: Vec<RuntimeCheck>,
    limits: Vec<WatchedLimit>,
    credits: Option<IndexSet<CreditPoint>>,
    traces: Option<Vec<TracePoint>>,
    has_workings: bool,
    guard: Guard,
    /// This holds the mask that each enclosing block adds to the guard, outermost first.
    masks: Vec<NodeId>,
    /// These two hold every blow and miss so far, and count the changes to any health, for `join_attempts`.
    attempts: Vec<NodeId>,
    health_changes: usize,
    /// This is `self`.
    actor: NodeId,
    /// This is the variable that holds `foe`, if the stage or `as` block reads that.
    foe: Option<usize>,
    /// Each of these fighters stands for as long as `goes_on` gives the node beside it.
    standing_picks: HashMap<NodeId, NodeId>,
    /// This names the innermost stage or action.
    action: &'a str,
    path: RollPath,
    frame: Frame,
    variables: Vec<Variable>,
    /// Each enclosing loop that is not written out has its most passes.
    passes: Vec<usize>,
    /// This counts the temporary slots that those loops use.
    temporaries: usize,
    /// The enclosing loops write the current code out this many times.
    copies: usize,
    /// This counts the expressions lowered so far, which trace points do not change.
    operations: usize,
    has_long_loops: bool,
    is_together: bool,
    phase: Phase,
    /// While a formula is tried on constants, this says whether a check has failed.
    trial: Option<bool>,
}

/// One call of a routine.
#[derive(Clone, Copy)]
struct Frame {
    routine: usize,
    /// This is the variable of the routine's local 0.
    first_local: usize,
    /// The current code cannot change the fight.
    is_formula: bool,
}

impl<'a> Lowering<'a> {
    fn routine(&self) -> &'a Routine {
        &self.rules.routines[self.frame.routine]
    }

    /// Lowers a routine's body. An action starts with `prepare`, and only while the fight goes on.
    fn enter(&mut self, index: usize, arguments: &[NodeId], prepare: fn(&mut Self)) -> NodeId {
        let routine = &self.rules.routines[index];
        let play = |this: &mut Self| {
            let first_local = this.variables.len();
            for local in 0..routine.locals.len() {
                this.push_variable(arguments.get(local).copied().unwrap_or(ZERO));
            }
            let frame = Frame { routine: index, first_local, is_formula: !routine.has_effects };
            let outer = std::mem::replace(&mut this.frame, frame);
            if routine.has_effects {
                this.credit(CreditKind::Call, [this.actor, ZERO, ZERO]);
            }
            let value = this.expr(&routine.body);
            this.frame = outer;
            this.variables.truncate(first_local);
            value
        };
        if !routine.has_effects {
            return play(self);
        }
        // What the caller has done so far must not be shown under the name of this action.
        self.trace(|| TraceKind::End, [ZERO; 2]);
        let outer = std::mem::replace(&mut self.action, &routine.name);
        self.if_going_on(|this| {
            prepare(this);
            play(this);
            this.trace(|| TraceKind::End, [ZERO; 2]);
            ZERO
        });
        self.action = outer;
        ZERO
    }

    fn expr(&mut self, expr: &'a Expr) -> NodeId {
        self.operations += 1;
        match (expr.kind, expr.parts.as_slice()) {
            (ExprKind::Block, parts) => parts.iter().fold(ZERO, |_, part| self.expr(part)),
            (ExprKind::If, _) => self.if_else(expr),
            (ExprKind::And, [first, second]) => {
                let first = self.expr(first);
                let second = self.when(first, |this| this.expr(second));
                self.graph.and(first, second.unwrap_or(FALSE))
            }
            (ExprKind::Or, [first, second]) => {
                let first = self.expr(first);
                let fails = self.graph.not(first);
                let second = self.when(fails, |this| this.expr(second));
                self.graph.or(first, second.unwrap_or(FALSE))
            }
            (ExprKind::OrElse, [first, second]) => {
                let first = self.expr(first);
                let is_nobody = self.is_nobody(first);
                let second = self.when(is_nobody, |this| this.expr(second));
                second.map_or(first, |second| self.or_else(first, second))
            }
            (ExprKind::Repeat(most), _) => self.repeat(most, expr),
            (ExprKind::For(local), _) => self.for_each(local, expr),
            (ExprKind::As(site), _) => self.play_as(site, expr),
            (ExprKind::Together, [body]) => self.together(body),
            (ExprKind::Where(local), _) => self.filter(local, expr),
            (ExprKind::Sum(local), _) => self.sum(local, expr),
            (ExprKind::Lowest(local), _) => self.best(local, expr, false),
            (ExprKind::Highest(local), _) => self.best(local, expr, true),
            _ => {
                let parts = Vec::from_iter(expr.parts.iter().map(|part| self.expr(part)));
                self.operation(expr, &parts)
            }
        }
    }

    /// Lowers an expression whose parts have all been evaluated.
    fn operation(&mut self, expr: &'a Expr, parts: &[NodeId]) -> NodeId {
        use ExprKind::*;
        let read = match expr.kind {
            Number(number) => return self.graph.constant(number),
            Flag(flag) => return if flag { TRUE } else { FALSE },
            Round if self.phase == Phase::Between => {
                return self.load(self.values.slots.after_fight()[1]);
            }
            Round => {
                let rounds = Bounds::whole(1.0, self.values.last_round.into());
                return self.graph.varying(Op::Round, rounds, true);
            }
            Constant(constant, entry) => self
                .graph
                .constant(in_lanes(expr.ty, self.values.shared.constants[constant][entry])),
            Local(local) => self.variables[self.frame.first_local + local].value,
            FightState(state) => self.load(self.values.slots.fight_state(state)),
            Stat(..) | State(_) | Health | MaxHealth | Position | Has(_) => {
                self.member(expr, parts)
            }
            Won | Lost => return self.has_won_or_lost(expr.kind == Won),
            Own => return self.actor,
            Foe => {
                return self.variables[self.foe.expect("`foe` is chosen where it is read")].value;
            }
            Exists | Same => return self.compare_fighters(parts),
            Members(group) => return self.group(group),
            First => return self.first(parts[0]),
            Count => return self.size(parts[0]),
            Pick(site) => return self.pick(parts[0], site, expr),
            Apply(function) => {
                return self.per_entry(parts, |this, parts| this.apply(function, parts, expr));
            }
            Lookup(table) => {
                return self.per_entry(parts, |this, key| this.look_up(table, key[0], expr));
            }
            Chart(chart) => return self.per_entry(parts, |this, words| this.cell(chart, words)),
            Roll(roll, site) => return self.roll(roll, site, parts, expr),
            Call(routine, site) => {
                self.path.parts.push(PathPart::Fixed(site.0));
                let value = self.enter(routine, parts, |this| this.replace_fallen_foe(None));
                self.path.parts.pop();
                return value;
            }
            Let(local) | SetLocal(local) => {
                if expr.kind == Let(local) {
                    self.define_local(local, parts[0]);
                } else {
                    self.assign(self.frame.first_local + local, parts[0]);
                }
                self.trace_value(&self.routine().locals[local], parts[0], &expr.parts[0]);
                return ZERO;
            }
            _ => return self.effect(expr, parts),
        };
        if self.has_workings && matches!(expr.ty, Type::Number | Type::Flag | Type::Word(_)) {
            self.trace(|| TraceKind::Read(expr.span.clone(), expr.ty), [read, ZERO]);
        }
        read
    }
}

/// A condition that holds is 1 among a matchup's values, and -1 in a lane.
pub(crate) fn in_lanes(ty: Type, value: f64) -> f64 {
    if ty == Type::Flag { 0.0 - value } else { value }
}
