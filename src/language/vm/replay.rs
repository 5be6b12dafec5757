//! Turns the trace points that the watched lane passes into events for `replay`.

use std::mem;

use super::compiled::CompiledRules;
use crate::engine::{Effect, Event};
use crate::language::ir::lower::{TraceKind, TracePoint};
use crate::language::syntax::tree::Type;

pub(super) struct EventRecorder<'a> {
    compiled: &'a CompiledRules,
    round: u32,
    health: Vec<u32>,
    /// The rolls and named values since the last event become the stages of the next one.
    stages: Vec<String>,
    /// This is the latest point and its actor.
    latest: Option<(&'a TracePoint, usize)>,
    watcher: &'a mut dyn FnMut(Event),
}

/// What the watched lane holds at a trace point.
pub(super) struct Watched {
    pub values: [f64; 2],
    pub actor: usize,
    pub target: usize,
    pub health: Vec<u32>,
}

impl<'a> EventRecorder<'a> {
    pub fn new(
        compiled: &'a CompiledRules,
        round: u32,
        health: Vec<u32>,
        watcher: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self { compiled, round, health, stages: Vec::new(), latest: None, watcher }
    }

    pub fn record(&mut self, point: &'a TracePoint, watched: Watched) {
        let Watched { values: [first, second], actor, target, health } = watched;
        self.latest = Some((point, actor));
        let before = mem::replace(&mut self.health, health);
        let change = before[target].abs_diff(self.health[target]);
        let effect = match point.kind {
            TraceKind::Blow => {
                Effect::Blow { amount: first as u32, removed: change, critical: second != 0.0 }
            }
            TraceKind::Miss => Effect::Miss,
            TraceKind::Damage | TraceKind::Heal if first == 0.0 => return,
            TraceKind::Damage => Effect::Damage { removed: change },
            TraceKind::Heal | TraceKind::Revival => Effect::Heal { restored: change },
            TraceKind::End => return self.flush(),
            ref kind => return self.stages.extend(self.stage(kind, first, second)),
        };
        self.emit(point, [actor, target], effect);
    }

    fn stage(&self, kind: &TraceKind, first: f64, second: f64) -> Option<String> {
        Some(match kind {
            TraceKind::Value(name, _, ty) => {
                format!("{name} = {}", self.compiled.shown(*ty, first))
            }
            TraceKind::Ending(name) => format!("{name}() ends the fight"),
            TraceKind::Roll(span) => {
                let code = self.compiled.rules.excerpt(span);
                let name = match code.split_once('(') {
                    Some((function, dice)) if function.trim() == "roll" => {
                        dice.trim_end_matches(')')
                    }
                    Some((function, _)) => function.trim(),
                    None => &code,
                };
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
    pub fn flush(&mut self) {
        if let Some((point, actor)) = self.latest.filter(|_| !self.stages.is_empty()) {
            self.emit(point, [actor; 2], Effect::Other);
        }
    }

    fn emit(&mut self, point: &TracePoint, [actor, target]: [usize; 2], effect: Effect) {
        (self.watcher)(Event {
            round: self.round,
            actor,
            target,
            action: point.action.clone(),
            stages: mem::take(&mut self.stages),
            effect,
            health: self.health.clone(),
        });
    }
}
