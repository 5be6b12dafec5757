//! From the tree to a graph, for one matchup: calls and repeats are written out, and conditions become masks.

mod effects;
mod functions;
mod notes;

pub(super) use self::notes::{Hazard, Note, Subject, Trouble};
use super::graph::{Bounds, Effect, FALSE, Graph, Id, Op, TRUE, ZERO};
use super::tree::{Expr, Form, Routine, Rules, Stage, Type, Who};
use super::values::Values;
use crate::engine::{MAX_ROUNDS, Side};

/// What is played once before the first round, or what is played in every round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Opening,
    Round,
}

pub(super) struct Lowered {
    pub graph: Graph,
    /// What each slot holds before and after.
    pub slots: Vec<[Id; 2]>,
    pub hazards: Vec<Hazard>,
    pub notes: Vec<Note>,
}

/// Slots hold what lasts from round to round: each side's health, then each state for each side.
pub(super) fn state_slot(state: usize, side: Side) -> usize {
    2 + 2 * state + side as usize
}

pub(super) fn counter_slot(counter: usize, side: Side) -> usize {
    2 * counter + side as usize
}

/// `slots` are the bounds of what each slot holds beforehand. Notes are for `explain` and `replay`.
pub(super) fn lower(
    rules: &Rules,
    values: &Values,
    part: Part,
    slots: &[Bounds],
    takes_notes: bool,
) -> Lowered {
    let mut graph = Graph::new();
    let load =
        |(slot, &bounds)| graph.varying(Op::Load(slot), bounds, slot >= state_slot(0, Side::Hero));
    let before: Vec<Id> = slots.iter().enumerate().map(load).collect();
    let mut lowering = Lowering {
        rules,
        values,
        graph,
        slots: before.clone(),
        hazards: Vec::new(),
        notes: takes_notes.then(Vec::new),
        guard: TRUE,
        actor: Side::Hero,
        action: "",
        path: Vec::new(),
    };
    match part {
        Part::Opening => Side::BOTH.map(|side| lowering.stage(Stage::Start, side, TRUE)),
        Part::Round => lowering.round(),
    };
    let Lowering { graph, slots, hazards, notes, .. } = lowering;
    let slots = before.into_iter().zip(slots).map(Into::into).collect();
    Lowered { graph, slots, hazards, notes: notes.unwrap_or_default() }
}

struct Lowering<'a> {
    rules: &'a Rules,
    values: &'a Values,
    graph: Graph,
    slots: Vec<Id>,
    hazards: Vec<Hazard>,
    notes: Option<Vec<Note>>,
    /// The lanes that reach the code in hand.
    guard: Id,
    actor: Side,
    /// The innermost stage or action.
    action: &'a str,
    /// The actor, the stage, and each call and pass on the way here: a roll's key, but for its own site.
    path: Vec<usize>,
}

/// One call of a routine.
struct Frame<'a> {
    routine: &'a Routine,
    /// Each local's value, and the guard under which it was named.
    locals: Vec<(Id, Id)>,
}

impl<'a> Lowering<'a> {
    fn round(&mut self) -> [Id; 2] {
        let [hero, foe] = Side::BOTH.map(|side| self.stage(Stage::Initiative, side, TRUE));
        let foe_leads = self.graph.less(hero, foe);
        let hero_leads = self.graph.not(foe_leads);
        for (side, when) in [(Side::Hero, hero_leads), (Side::Foe, TRUE), (Side::Hero, foe_leads)] {
            self.stage(Stage::Turn, side, when);
        }
        Side::BOTH.map(|side| self.stage(Stage::End, side, TRUE))
    }

    fn stage(&mut self, stage: Stage, actor: Side, when: Id) -> Id {
        let Some(routine) = self.rules.stage(stage, self.values.of(actor).role) else {
            return ZERO;
        };
        (self.actor, self.action, self.path) =
            (actor, stage.name(), vec![actor as usize, stage as usize]);
        let fighting = self.both_stand();
        self.guard = self.graph.and(fighting, when);
        let value = self.enter(routine, Vec::new());
        if stage == Stage::Initiative {
            self.note(|| Subject::Initiative(routine.body.span.clone()), [value, ZERO]);
            self.note(|| Subject::Close, [ZERO; 2]);
        }
        value
    }

    fn enter(&mut self, routine: &'a Routine, arguments: Vec<Id>) -> Id {
        let mut locals: Vec<_> = arguments.into_iter().map(|value| (value, self.guard)).collect();
        locals.resize(routine.locals.len(), (ZERO, FALSE));
        let mut frame = Frame { routine, locals };
        if !routine.acts {
            return self.expr(&routine.body, &mut frame);
        }
        let (outer, fighting) =
            (std::mem::replace(&mut self.action, &routine.name), self.both_stand());
        self.when(fighting, |this| {
            frame.locals.iter_mut().for_each(|local| local.1 = this.guard);
            this.expr(&routine.body, &mut frame);
            this.note(|| Subject::Close, [ZERO; 2]);
            ZERO
        });
        self.action = outer;
        ZERO
    }

    /// Lowers code for the lanes in which a condition holds; `None` if there can be none.
    fn when(&mut self, condition: Id, lower: impl FnOnce(&mut Self) -> Id) -> Option<Id> {
        let outer = self.guard;
        self.guard = self.graph.and(outer, condition);
        let value = (self.guard != FALSE).then(|| lower(self));
        self.guard = outer;
        value
    }

    fn both_stand(&mut self) -> Id {
        let weaker = self.graph.min(self.slots[0], self.slots[1]);
        self.graph.less(ZERO, weaker)
    }

    fn side(&self, who: Who) -> Side {
        if who == Who::Own { self.actor } else { self.actor.other() }
    }

    fn expr(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Id {
        match (expr.form, expr.parts.as_slice()) {
            (Form::Block, parts) => parts.iter().fold(ZERO, |_, part| self.expr(part, frame)),
            (Form::If, [condition, then, otherwise]) => {
                let holds = self.expr(condition, frame);
                self.note(|| Subject::Condition(condition.span.clone()), [holds, ZERO]);
                let fails = self.graph.not(holds);
                let then = self.when(holds, |this| this.expr(then, frame));
                match (then, self.when(fails, |this| this.expr(otherwise, frame))) {
                    _ if expr.gives == Type::Nothing => ZERO,
                    (Some(then), Some(otherwise)) => self.graph.select(holds, then, otherwise),
                    (then, otherwise) => then.or(otherwise).unwrap_or(ZERO),
                }
            }
            (Form::And, [first, second]) => {
                let first = self.expr(first, frame);
                let second = self.when(first, |this| this.expr(second, frame));
                self.graph.and(first, second.unwrap_or(FALSE))
            }
            (Form::Or, [first, second]) => {
                let first = self.expr(first, frame);
                let fails = self.graph.not(first);
                let second = self.when(fails, |this| this.expr(second, frame));
                self.graph.or(first, second.unwrap_or(FALSE))
            }
            (Form::Repeat(most), [count, body]) => self.repeat(most, count, body, frame),
            _ => {
                let parts: Vec<Id> = expr.parts.iter().map(|part| self.expr(part, frame)).collect();
                self.operation(expr, parts, frame)
            }
        }
    }

    fn repeat(
        &mut self,
        most: usize,
        count: &'a Expr,
        body: &'a Expr,
        frame: &mut Frame<'a>,
    ) -> Id {
        let count = self.expr(count, frame);
        let count = self.graph.floor(count);
        for pass in 0..most {
            let passes_done = self.graph.constant(pass as f64);
            let mut is_due = self.graph.less(passes_done, count);
            if frame.routine.acts {
                let fighting = self.both_stand();
                is_due = self.graph.and(is_due, fighting);
            }
            self.path.push(pass);
            self.when(is_due, |this| this.expr(body, frame));
            self.path.pop();
        }
        ZERO
    }

    /// An expression whose parts are all worked out first.
    fn operation(&mut self, expr: &'a Expr, parts: Vec<Id>, frame: &mut Frame<'a>) -> Id {
        let read = match expr.form {
            Form::Number(number) => return self.graph.constant(number),
            Form::Flag(flag) => return if flag { TRUE } else { FALSE },
            Form::Round => {
                return self.graph.varying(Op::Round, Bounds::whole(1.0, MAX_ROUNDS.into()), true);
            }
            Form::Constant(constant) => self.graph.constant(self.values.constants[constant]),
            Form::Stat(who, stat) => {
                self.graph.constant(self.values.of(self.side(who)).stats[stat])
            }
            Form::Local(local) => frame.locals[local].0,
            Form::State(who, state) => self.slots[state_slot(state, self.side(who))],
            Form::Health(who) => self.slots[self.side(who) as usize],
            Form::Apply(function) => return self.apply(function, &parts, expr),
            Form::Lookup(table) => return self.look_up(table, parts[0], expr),
            Form::Roll(roll, site) => return self.roll(roll, site, &parts, expr),
            Form::Call(routine, site) => {
                self.path.push(site.0);
                let value = self.enter(&self.rules.routines[routine], parts);
                self.path.pop();
                return value;
            }
            Form::Let(local) | Form::SetLocal(local) => {
                return self.set_local(local, parts[0], expr, frame);
            }
            _ => return self.effect(expr, &parts),
        };
        self.note(|| Subject::Read(expr.span.clone(), expr.gives), [read, ZERO]);
        read
    }

    fn set_local(&mut self, local: usize, value: Id, expr: &Expr, frame: &mut Frame<'a>) -> Id {
        let (held, named_under) = &mut frame.locals[local];
        if expr.form == Form::Let(local) {
            *named_under = self.guard;
        }
        *held = if *named_under == self.guard {
            value
        } else {
            self.graph.select(self.guard, value, *held)
        };
        self.note_value(|| frame.routine.locals[local].clone(), value, &expr.parts[0]);
        ZERO
    }

    /// Ends the run if a lane that gets here meets the condition.
    fn fail_if(&mut self, condition: Id, trouble: Trouble, witness: Id, expr: &Expr) {
        let failing = self.graph.and(self.guard, condition);
        if failing != FALSE {
            let witness = self.graph.widen(witness);
            self.graph.effect(
                Effect::Fail(self.hazards.len()),
                &[failing, witness],
                Bounds::NOTHING,
            );
            self.hazards.push(Hazard { trouble, span: expr.span.clone(), actor: self.actor });
        }
        if condition == TRUE {
            self.guard = FALSE;
        }
    }
}
