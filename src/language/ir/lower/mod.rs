//! From the tree to a graph, for one matchup: calls and repeats are written out, and conditions become masks.

mod branches;
mod effects;
mod functions;
mod notes;

use self::branches::Guard;
pub(crate) use self::notes::{Hazard, Note, Subject, Trouble};
use super::graph::{Bounds, Effect, FALSE, Graph, Id, Op, TRUE, ZERO};
use super::values::Values;
use crate::engine::{MAX_ROUNDS, Side};
use crate::language::syntax::tree::{Expr, Form, Routine, Rules, Stage, Who};

/// What is played once before the first round, or what is played in every round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Opening,
    Round,
}

pub(crate) struct Lowered {
    pub graph: Graph,
    /// What each slot holds before and after.
    pub slots: Vec<[Id; 2]>,
    pub hazards: Vec<Hazard>,
    pub notes: Vec<Note>,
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
        guard: Guard::OPEN,
        masks: Vec::new(),
        attempts: Vec::new(),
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
    guard: Guard,
    /// What each block around the code in hand adds to the guard, from the outermost.
    masks: Vec<Id>,
    /// Every blow and miss so far.
    attempts: Vec<Id>,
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
    locals: Vec<(Id, usize)>,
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
        let play = |this: &mut Self| {
            let value = this.enter(routine, Vec::new());
            if stage == Stage::Initiative {
                this.note(|| Subject::Initiative(routine.body.span.clone()), [value, ZERO]);
                this.note(|| Subject::Close, [ZERO; 2]);
            }
            value
        };
        self.when(when, |this| this.start(play)).unwrap_or(ZERO)
    }

    fn enter(&mut self, routine: &'a Routine, mut arguments: Vec<Id>) -> Id {
        arguments.resize(routine.locals.len(), ZERO);
        let play = |this: &mut Self| {
            let locals = arguments.into_iter().map(|value| (value, this.masks.len())).collect();
            this.expr(&routine.body, &mut Frame { routine, locals })
        };
        if !routine.acts {
            return play(self);
        }
        let outer = std::mem::replace(&mut self.action, &routine.name);
        self.start(|this| {
            play(this);
            this.note(|| Subject::Close, [ZERO; 2]);
            ZERO
        });
        self.action = outer;
        ZERO
    }

    fn side(&self, who: Who) -> Side {
        if who == Who::Own { self.actor } else { self.actor.other() }
    }

    fn expr(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Id {
        match (expr.form, expr.parts.as_slice()) {
            (Form::Block, parts) => parts.iter().fold(ZERO, |_, part| self.expr(part, frame)),
            (Form::If, _) => self.choice(expr, frame),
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
            (Form::Repeat(most), _) => self.repeat(most, expr, frame),
            _ => {
                let parts: Vec<Id> = expr.parts.iter().map(|part| self.expr(part, frame)).collect();
                self.operation(expr, parts, frame)
            }
        }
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
        let (held, depth) = &mut frame.locals[local];
        if expr.form == Form::Let(local) {
            *depth = self.masks.len();
        }
        let here = self.masks[*depth..].iter().fold(TRUE, |all, &mask| self.graph.and(all, mask));
        *held = self.graph.select(here, value, *held);
        self.note_value(|| frame.routine.locals[local].clone(), value, &expr.parts[0]);
        ZERO
    }

    /// Ends the run if a lane that gets here meets the condition.
    fn fail_if(&mut self, condition: Id, trouble: Trouble, witness: Id, expr: &Expr) {
        let reached = self.reached();
        let failing = self.graph.and(reached, condition);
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
            self.guard.conditions = FALSE;
        }
    }
}
