//! The warnings that need no fight: a value that is never read, and a `repeat` that its limit may cut short.

use std::collections::HashSet;

use super::syntax::error::quoted;
use super::syntax::tree::{Expr, ExprKind, Rules};
use crate::engine::contract::{FieldDefault, Setup, Value, Warning};

/// A warning lists at most this many names.
const MOST_LISTED: usize = 8;

pub(super) struct Lints {
    pub unread: Option<Warning>,
    /// Each is a `repeat`'s count and its limit.
    repeats: Vec<(ExprKind, usize)>,
}

impl Lints {
    pub fn of(rules: &Rules) -> Self {
        let mut walk = Walk::default();
        for &routine in rules.stages.iter().flatten().flatten() {
            walk.routine(rules, routine);
        }
        let of_stats = rules.names.derived_stats.iter().map(|&(_, routine)| routine);
        let states = rules.names.states.iter().chain(&rules.names.fight_states);
        for routine in of_stats.chain(states.map(|state| state.first)) {
            walk.routine(rules, routine);
        }
        Self { unread: walk.unread(rules), repeats: walk.repeats }
    }

    /// Whether it takes compiling a matchup to rule out that a `repeat` is cut.
    pub fn may_cut(&self, rules: &Rules, setup: &Setup<'_>) -> bool {
        self.repeats.iter().any(|&(count, most)| {
            let is_past =
                |value: Option<&Value>| value.and_then(Value::as_number) > Some(most as f64);
            match count {
                ExprKind::Number(count) => count > most as f64,
                ExprKind::Stat(stat, _) => setup.heroes.iter().chain(&setup.foes).any(|fighter| {
                    // A stat that is left to its formula is not in the record.
                    let value = fighter.values.get(&rules.names.stats[stat].name);
                    value.is_none() || is_past(value)
                }),
                _ => true,
            }
        })
    }
}

/// Goes over the code that a stage can reach.
#[derive(Default)]
struct Walk {
    routines: HashSet<usize>,
    stats: HashSet<usize>,
    states: HashSet<usize>,
    repeats: Vec<(ExprKind, usize)>,
}

impl Walk {
    fn routine(&mut self, rules: &Rules, routine: usize) {
        if self.routines.insert(routine) {
            self.expr(rules, &rules.routines[routine].body, None);
        }
    }

    /// `updated` is the state whose new value this is a part of: `self.rage += 1` alone makes no use of `rage`.
    fn expr(&mut self, rules: &Rules, expr: &Expr, updated: Option<usize>) {
        let mut still_updated = None;
        match expr.kind {
            ExprKind::Stat(stat, _) | ExprKind::Has(stat) => _ = self.stats.insert(stat),
            ExprKind::State(state) if updated != Some(state) => _ = self.states.insert(state),
            ExprKind::SetState(state) => still_updated = Some(state),
            ExprKind::Apply(_) => still_updated = updated,
            ExprKind::Call(routine, _) => self.routine(rules, routine),
            ExprKind::Repeat(Some(most)) => self.repeats.push((expr.parts[0].kind, most)),
            _ => {}
        }
        expr.parts.iter().for_each(|part| self.expr(rules, part, still_updated));
    }

    fn unread(&self, rules: &Rules) -> Option<Warning> {
        let names = &rules.names;
        // A stat also counts through a later one that defaults to it.
        let (mut unread, mut defaults) = (Vec::new(), HashSet::new());
        for (index, stat) in names.stats.iter().enumerate().skip(1).rev() {
            if !self.stats.contains(&index) && !defaults.contains(&stat.name) {
                unread.push(("stat", &stat.name));
            } else if let FieldDefault::SameAs(other) = &stat.default {
                defaults.insert(other.to_string());
            }
        }
        let states = names.states.iter().enumerate();
        let states = states.filter(|(index, _)| !self.states.contains(index));
        unread.extend(states.map(|(_, state)| ("state", &state.name)));
        let span = |name: &String| &names.member_spans[name];
        unread.sort_by_key(|&(_, name)| span(name).start);

        let (&(kind, name), others) = unread.split_first()?;
        let place = rules.place(span(name));
        let mut problem = format!("{place}: the {kind} {} is never read", quoted(name));
        for &(kind, name) in others.iter().take(MOST_LISTED - 1) {
            let (line, _) = rules.line_and_column(span(name));
            problem += &format!(", nor the {kind} {} on line {line}", quoted(name));
        }
        if let more @ 1.. = unread.len().saturating_sub(MOST_LISTED) {
            problem += &format!(", nor {more} more");
        }
        let remedy =
            "What is never read changes no fight. Use it in a formula, or remove it.".into();
        Some(Warning { topic: "unread".into(), severity: 0, fighter: None, problem, remedy })
    }
}
