//! What a graph says about itself: where it can break down, and what `explain` and `replay` show of it.

use super::Lowering;
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, Effect, FALSE, Id, TRUE, ZERO};
use crate::language::syntax::tree::{Expr, Span, Type};

pub(crate) struct Hazard {
    pub trouble: Trouble,
    pub span: Span,
    pub actor: Side,
}

#[derive(Clone, Copy)]
pub(crate) enum Trouble {
    NotFinite,
    Division,
    NoRow,
    EmptyRange,
    DiceCount,
    DiceSides,
    NegativeCount,
}

pub(crate) struct Note {
    pub subject: Subject,
    pub actor: Side,
    /// The innermost stage or action.
    pub action: String,
}

/// What a note's two values are.
pub(crate) enum Subject {
    /// A name was read here.
    Read(Span, Type),
    /// A `let` or a state was given the value of this formula.
    Value {
        name: String,
        formula: Span,
        gives: Type,
    },
    Initiative(Span),
    Condition(Span),
    Roll(Span),
    /// The roll, and the share that it had to stay below.
    Chance,
    /// The amount, and whether it is critical.
    Blow,
    Miss,
    Damage(Side),
    Heal(Side),
    /// The end of a stage or an action.
    Close,
}

impl Lowering<'_> {
    pub(super) fn note(&mut self, subject: impl FnOnce() -> Subject, values: [Id; 2]) {
        if self.notes.is_some() {
            self.note_where(TRUE, subject(), values);
        }
    }

    pub(super) fn note_value(&mut self, name: impl FnOnce() -> String, value: Id, formula: &Expr) {
        self.note(
            || Subject::Value { name: name(), formula: formula.span.clone(), gives: formula.gives },
            [value, ZERO],
        );
    }

    pub(super) fn note_where(&mut self, condition: Id, subject: Subject, [first, second]: [Id; 2]) {
        let reached = self.reached();
        let Some(notes) = &mut self.notes else { return };
        let mask = self.graph.and(reached, condition);
        if mask != FALSE {
            let [first, second, hero, foe] =
                [first, second, self.slots[0], self.slots[1]].map(|id| self.graph.widen(id));
            self.graph.effect(
                Effect::Note(notes.len()),
                &[mask, first, second, hero, foe],
                Bounds::NOTHING,
            );
            notes.push(Note { subject, actor: self.actor, action: self.action.into() });
        }
    }
}
