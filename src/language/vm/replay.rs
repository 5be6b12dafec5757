//! What happened in the watched lane, in words for `replay`.

use std::mem;

use super::bytecode::Bytecode;
use super::compiled::CompiledRules;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{Effect, Event, Observer, Side};
use crate::language::ir::lower::{TraceKind, TracePoint};
use crate::language::syntax::tree::Type;

pub(crate) struct EventRecorder<'a> {
    compiled: &'a CompiledRules,
    program: &'a Bytecode,
    round: u32,
    health: Vec<u32>,
    /// The rolls and named values since the last event, and the note of the latest.
    stages: Vec<String>,
    latest: Option<&'a TracePoint>,
}

impl<'a> EventRecorder<'a> {
    pub fn new(
        compiled: &'a CompiledRules,
        program: &'a Bytecode,
        round: u32,
        health: Vec<u32>,
    ) -> Self {
        Self { compiled, program, round, health, stages: Vec::new(), latest: None }
    }

    pub fn note(
        &mut self,
        note: usize,
        [first, second, hero, foe]: [f64; 4],
        observer: &mut impl Observer,
    ) {
        let note = &self.program.traces[note];
        self.latest = Some(note);
        let before = mem::replace(&mut self.health, vec![hero as u32, foe as u32]);
        let change = |side: Side| before[side as usize].abs_diff(self.health[side as usize]);
        let opponent = note.actor.other();
        let (target, effect) = match &note.subject {
            TraceKind::Read(..) | TraceKind::Condition(_) => return,
            TraceKind::Value { name, ty, .. } => {
                return self.stages.push(format!("{name} = {}", shown(first, *ty)));
            }
            TraceKind::Initiative(_) => {
                return self.stages.push(format!("initiative = {}", shown(first, Type::Number)));
            }
            TraceKind::Roll(span) => {
                let code = self.compiled.file.rules.excerpt(span);
                let name = code.split('(').next().unwrap_or_default();
                return self.stages.push(format!(
                    "{} rolls {}",
                    name.trim(),
                    shown(first, Type::Number)
                ));
            }
            TraceKind::Chance => {
                let sign = if first < second { '<' } else { '≥' };
                return self.stages.push(format!(
                    "chance {:.2} {sign} {}%",
                    first * 100.0,
                    CompactNumber(second.clamp(0.0, 1.0) * 100.0 + 0.0)
                ));
            }
            TraceKind::Close => return self.flush(observer),
            TraceKind::Blow => (
                opponent,
                Effect::Blow {
                    amount: first as u32,
                    removed: change(opponent),
                    critical: second != 0.0,
                },
            ),
            TraceKind::Miss => (opponent, Effect::Miss),
            TraceKind::Damage(_) | TraceKind::Heal(_) if first == 0.0 => return,
            &TraceKind::Damage(target) => (target, Effect::Damage { removed: change(target) }),
            &TraceKind::Heal(target) => (target, Effect::Heal { restored: change(target) }),
        };
        self.tell(note, target, effect, observer);
    }

    /// Tells what has led to no event.
    pub fn flush(&mut self, observer: &mut impl Observer) {
        if let Some(note) = self.latest.filter(|_| !self.stages.is_empty()) {
            self.tell(note, note.actor, Effect::Other, observer);
        }
    }

    fn tell(
        &mut self,
        note: &TracePoint,
        target: Side,
        effect: Effect,
        observer: &mut impl Observer,
    ) {
        observer.note(Event {
            round: self.round,
            actor: note.actor as usize,
            target: target as usize,
            action: note.action.clone(),
            stages: mem::take(&mut self.stages),
            effect,
            health: self.health.clone(),
        });
    }
}

pub(crate) fn shown(value: f64, of: Type) -> String {
    // Adding zero turns -0.0 into the zero that everyone means.
    if of == Type::Flag {
        (value != 0.0).to_string()
    } else {
        CompactNumber(value + 0.0).to_string()
    }
}
