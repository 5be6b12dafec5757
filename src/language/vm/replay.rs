//! Turns the trace points that the watched lane passes into events for `replay`.

use std::mem;

use crate::engine::{Effect, Event, Observer, Side};
use crate::language::ir::lower::{TraceKind, TracePoint};
use crate::language::syntax::tree::{Rules, Type};

pub(super) struct EventRecorder<'a> {
    rules: &'a Rules,
    round: u32,
    health: Vec<u32>,
    /// The rolls and named values since the last event become the stages of the next one.
    stages: Vec<String>,
    latest: Option<&'a TracePoint>,
}

impl<'a> EventRecorder<'a> {
    pub fn new(rules: &'a Rules, round: u32, health: Vec<u32>) -> Self {
        Self { rules, round, health, stages: Vec::new(), latest: None }
    }

    /// `inputs` are the point's two values, then the hero's and the foe's health.
    pub fn record(&mut self, point: &'a TracePoint, inputs: [f64; 4], to: &mut impl Observer) {
        let [first, second, hero, foe] = inputs;
        self.latest = Some(point);
        let before = mem::replace(&mut self.health, vec![hero as u32, foe as u32]);
        let change = |side: Side| before[side as usize].abs_diff(self.health[side as usize]);
        let opponent = point.actor.other();
        let (target, effect) = match point.kind {
            TraceKind::Blow => {
                let (amount, critical) = (first as u32, second != 0.0);
                (opponent, Effect::Blow { amount, removed: change(opponent), critical })
            }
            TraceKind::Miss => (opponent, Effect::Miss),
            TraceKind::Damage(_) | TraceKind::Heal(_) if first == 0.0 => return,
            TraceKind::Damage(target) => (target, Effect::Damage { removed: change(target) }),
            TraceKind::Heal(target) => (target, Effect::Heal { restored: change(target) }),
            TraceKind::End => return self.flush(to),
            ref kind => return self.stages.extend(self.stage(kind, first, second)),
        };
        self.emit(point, target, effect, to);
    }

    fn stage(&self, kind: &TraceKind, first: f64, second: f64) -> Option<String> {
        Some(match kind {
            TraceKind::Value(name, _, ty) => format!("{name} = {}", ty.format(first)),
            TraceKind::Roll(span) => {
                let code = self.rules.excerpt(span);
                let name = code.split('(').next().unwrap_or_default().trim();
                format!("{name} rolls {}", Type::Number.format(first))
            }
            TraceKind::Chance => {
                let sign = if first < second { '<' } else { '≥' };
                let percent = Type::Number.format(second.clamp(0.0, 1.0) * 100.0);
                format!("chance {:.2} {sign} {percent}%", first * 100.0)
            }
            _ => return None,
        })
    }

    /// Reports the stages that led to no blow, miss, damage or heal as an event of their own.
    pub fn flush(&mut self, to: &mut impl Observer) {
        if let Some(point) = self.latest.filter(|_| !self.stages.is_empty()) {
            self.emit(point, point.actor, Effect::Other, to);
        }
    }

    fn emit(&mut self, point: &TracePoint, target: Side, effect: Effect, to: &mut impl Observer) {
        to.note(Event {
            round: self.round,
            actor: point.actor as usize,
            target: target as usize,
            action: point.action.clone(),
            stages: mem::take(&mut self.stages),
            effect,
            health: self.health.clone(),
        });
    }
}
