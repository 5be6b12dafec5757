//! Watches the limits that a value may pass, so that none of them cuts in silence.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Lowering;
use crate::engine::MAX_HEALTH;
use crate::engine::contract::Warning;
use crate::language::ir::graph::{FALSE, NodeId, SideEffect, TRUE};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::error::quoted;
use crate::language::syntax::tree::{Expr, Rules, TextRange};

#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// This is the number after `at most`.
    Passes(usize),
    /// A counter grows by at most [`MAX_HEALTH`] at a time.
    CounterStep,
}

pub(crate) struct WatchedLimit {
    limit: Limit,
    /// This is the formula whose value is limited.
    span: TextRange,
    /// Each fighter has the largest value that was cut with it as `self`, or 0. It is no part of a tally, since fights
    /// that went the same way must have equal tallies.
    largest: Vec<AtomicU64>,
}

impl Lowering<'_> {
    /// Notes the value wherever it passes the limit and `matters` holds. A fixed value that is under no condition of
    /// the rules is noted at once.
    pub(super) fn watch(&mut self, limit: Limit, value: NodeId, formula: &Expr, matters: NodeId) {
        let most = self.graph.constant(match limit {
            Limit::Passes(most) => most as f64,
            Limit::CounterStep => MAX_HEALTH.into(),
        });
        let is_past = self.graph.less(most, value);
        if is_past == FALSE {
            return;
        }
        let is_certain = is_past == TRUE && self.guard.is_certain;
        let known = self.graph.value(value).filter(|_| is_certain);
        if known.is_none() {
            let reached = self.reached();
            let cuts = [is_past, matters].into_iter().fold(reached, |a, b| self.graph.and(a, b));
            let value = self.graph.widen(value);
            self.graph.effect(SideEffect::Cut(self.limits.len()), &[cuts, value, self.actor]);
        }
        let actor = self.graph[self.actor].bounds.indices().start;
        let first = |fighter| known.filter(|_| fighter == actor).unwrap_or(0.0) as u64;
        let largest = (0..self.values.fighters.len()).map(first).map(AtomicU64::new).collect();
        self.limits.push(WatchedLimit { limit, span: formula.span.clone(), largest });
    }
}

impl WatchedLimit {
    pub fn note(&self, actor: usize, value: f64) {
        // Reading first keeps the threads from taking turns at a value that has stopped growing.
        if value as u64 > self.largest[actor].load(Ordering::Relaxed) {
            self.largest[actor].fetch_max(value as u64, Ordering::Relaxed);
        }
    }

    pub fn warning(&self, rules: &Rules, values: &MatchupValues) -> Option<Warning> {
        let cuts = self.largest.iter().map(|largest| largest.load(Ordering::Relaxed)).enumerate();
        let (actor, largest) =
            cuts.rev().max_by_key(|&(_, largest)| largest).filter(|cut| cut.1 > 0)?;
        let (limit, remedy) = match self.limit {
            Limit::Passes(most) => (
                format!("its `repeat` stops at {most}"),
                format!(
                    "Raise `at most {most}`, or if the limit is meant, hold the count with `min(..., {most})`."
                ),
            ),
            Limit::CounterStep => (
                format!("a counter grows by at most {MAX_HEALTH} at a time"),
                "Count in larger units, such as thousands.".into(),
            ),
        };
        let (place, code) = (rules.place(&self.span), quoted(&rules.excerpt(&self.span)));
        let (foe, actor) =
            (values.side_name(values.side_of(actor).other()), &values.fighters[actor].name);
        Some(Warning {
            // The padding sorts the topics by their place.
            topic: format!("limit at {:06}", self.span.start),
            severity: largest.try_into().unwrap_or(i64::MAX),
            fighter: Some(actor.clone()),
            problem: format!(
                "{place}: {code} reaches {largest} for {actor} against {foe}, but {limit}"
            ),
            remedy,
        })
    }
}
