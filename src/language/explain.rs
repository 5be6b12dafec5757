//! Explains a matchup from the trace points of its graph, so that the figures are those that are played.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::ir::graph::{Graph, NodeId, Op, SideEffect};
use super::ir::lower::{TraceKind, TracePoint};
use super::ir::values::MatchupValues;
use super::syntax::error::quoted;
use super::syntax::tree::{Rules, TextRange, Type, one_line};
use super::vm::compiled::CompiledRules;
use crate::engine::MAX_HEALTH;
use crate::engine::contract::{ExplanationSection, ExplanationStep, Unit};

pub(super) fn explain(compiled: &CompiledRules) -> Vec<ExplanationSection> {
    let mut sections: [IndexMap<String, Vec<ExplanationStep>>; 2] = Default::default();
    let mut seen = HashSet::new();
    // Only a plain roll's chances can be read from the graph, and a fine roll has the same.
    let values = MatchupValues { fine_rolls: HashSet::new(), ..compiled.values.clone() };
    for lowered in compiled.lower_traced(&values) {
        let mut reader =
            TraceReader { rules: &compiled.rules, graph: &lowered.graph, known: BTreeMap::new() };
        for node in &lowered.graph.nodes {
            let Op::Effect(SideEffect::Trace(point)) = node.op else { continue };
            let TracePoint { kind, actor, action } = &lowered.traces[point];
            // An action that is played again with the same values is shown once.
            let steps = reader.steps(kind, node.inputs[1]);
            if !steps.is_empty() && seen.insert(format!("{actor:?} {action} {steps:?}")) {
                sections[*actor as usize].entry(action.clone()).or_default().extend(steps);
            }
        }
    }
    let mut titled = Vec::new();
    for (fighter, actions) in compiled.values.fighters.iter().zip(sections) {
        for (action, steps) in actions {
            titled.push(ExplanationSection { title: format!("{}, {action}", fighter.name), steps });
        }
    }
    titled
}

struct TraceReader<'a> {
    rules: &'a Rules,
    graph: &'a Graph,
    /// For each name that was last read with a fixed value, this maps its start to its end and that value.
    known: BTreeMap<usize, (usize, String)>,
}

impl TraceReader<'_> {
    fn steps(&mut self, kind: &TraceKind, value: NodeId) -> Vec<ExplanationStep> {
        match kind {
            TraceKind::Read(span, ty) => {
                match self.graph.value(value).map(|value| (value, ty.format(value))) {
                    Some((..0.0, text)) if *ty == Type::Number => {
                        self.known.insert(span.start, (span.end, format!("({text})")))
                    }
                    Some((_, text)) => self.known.insert(span.start, (span.end, text)),
                    None => self.known.remove(&span.start),
                };
                Vec::new()
            }
            TraceKind::Value(name, formula, Type::Flag) => self.chance(name, value, formula),
            TraceKind::Value(name, formula, _) => self.range(name, value, self.substitute(formula)),
            TraceKind::Condition(span) => {
                let code = self.rules.excerpt(span);
                // A condition that is only a name was shown where it was defined.
                if !code.contains([' ', '(', '<', '>']) {
                    return Vec::new();
                }
                self.chance(&format!("if {}", quoted(&code).trim_matches('`')), value, span)
            }
            TraceKind::Blow => self.range("hit", value, String::new()),
            TraceKind::Damage(_) => self.range("damage", value, String::new()),
            TraceKind::Heal(_) => self.range("heal", value, String::new()),
            _ => Vec::new(),
        }
    }

    fn chance(&self, label: &str, condition: NodeId, formula: &TextRange) -> Vec<ExplanationStep> {
        // Probabilities are multiples of 2^-32, so 55% would otherwise show stray last digits.
        let share = self.graph.probability(condition).map(|share| libm::round(share * 1e9) / 1e9);
        let Some(value) = share else { return Vec::new() };
        let (label, formula) = (label.into(), self.substitute(formula));
        vec![ExplanationStep { label, formula, value, unit: Unit::Share }]
    }

    /// Shows a fixed value, or the bounds of a rolled one. Bounds that may be far from what occurs are left out.
    fn range(&self, label: &str, value: NodeId, formula: String) -> Vec<ExplanationStep> {
        let node = self.graph[value];
        let step =
            |label, value, formula| ExplanationStep { label, formula, value, unit: Unit::Plain };
        let (low, high) = (node.bounds.low + 0.0, node.bounds.high + 0.0);
        if low == high {
            vec![step(label.into(), low, formula)]
        } else if node.is_loose || node.bounds.size() >= MAX_HEALTH.into() {
            Vec::new()
        } else {
            vec![
                step(format!("{label}, at least"), low, formula),
                step(format!("{label}, at most"), high, String::new()),
            ]
        }
    }

    /// Writes out a formula with each fixed name replaced by its value.
    fn substitute(&self, formula: &TextRange) -> String {
        let (mut text, mut copied) = (String::new(), formula.start);
        for (&start, (end, value)) in self.known.range(formula.clone()) {
            text.extend([&self.rules.text[copied..start], value]);
            copied = *end;
        }
        one_line(&(text + &self.rules.text[copied..formula.end]))
    }
}
