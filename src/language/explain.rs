//! The working behind a matchup, read off the very graph that is played.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::ir::graph::{Graph, NodeId, Op, SideEffect};
use super::ir::lower::{TraceKind, TracePoint};
use super::syntax::error::quoted;
use super::syntax::tree::{Rules, TextRange, Type, one_line};
use super::vm::compiled::CompiledRules;
use super::vm::replay::shown;
use crate::engine::contract::{ExplanationSection, ExplanationStep, Unit};
use crate::engine::{MAX_HEALTH, Side};

pub(super) fn explain(compiled: &CompiledRules) -> Vec<ExplanationSection> {
    let mut sections: [IndexMap<String, Vec<ExplanationStep>>; 2] = Default::default();
    let mut seen = HashSet::new();
    for lowered in compiled.lower_traced() {
        let mut reader = TraceReader {
            rules: &compiled.file.rules,
            graph: &lowered.graph,
            known: BTreeMap::new(),
        };
        for node in &lowered.graph.nodes {
            let Op::Effect(SideEffect::Trace(note)) = node.op else { continue };
            let TracePoint { subject, actor, action } = &lowered.traces[note];
            // An action that is played again with the same values is shown once.
            let steps = reader.steps(subject, node.inputs[1]);
            let line = |step: &ExplanationStep| {
                (step.label.clone(), step.formula.clone(), step.value.to_bits())
            };
            let lines: Vec<_> = steps.iter().map(line).collect();
            if !steps.is_empty() && seen.insert((*actor, action.clone(), lines)) {
                sections[*actor as usize].entry(action.clone()).or_default().extend(steps);
            }
        }
    }
    let titled = |(side, actions): (Side, IndexMap<String, Vec<ExplanationStep>>)| {
        let name = &compiled.values.of(side).name;
        actions.into_iter().map(move |(action, steps)| ExplanationSection {
            title: format!("{name}, {action}"),
            steps,
        })
    };
    Side::BOTH.into_iter().zip(sections).flat_map(titled).collect()
}

struct TraceReader<'a> {
    rules: &'a Rules,
    graph: &'a Graph,
    /// The names that were last read with a fixed value, by where they start.
    known: BTreeMap<usize, (usize, String)>,
}

impl TraceReader<'_> {
    fn steps(&mut self, subject: &TraceKind, value: NodeId) -> Vec<ExplanationStep> {
        match subject {
            TraceKind::Read(span, ty) => {
                match self.graph.value(value).map(|value| (value, shown(value, *ty))) {
                    Some((..0.0, text)) if *ty == Type::Number => {
                        self.known.insert(span.start, (span.end, format!("({text})")))
                    }
                    Some((_, text)) => self.known.insert(span.start, (span.end, text)),
                    None => self.known.remove(&span.start),
                };
                Vec::new()
            }
            TraceKind::Value { name, formula, ty: Type::Flag } => self.chance(name, value, formula),
            TraceKind::Value { name, formula, .. } => self.size(name, value, self.formula(formula)),
            TraceKind::Initiative(body) => {
                self.size("initiative", value, self.formula(&(body.start + 1..body.end - 1)))
            }
            // A condition that is only a name has had its line.
            TraceKind::Condition(span)
                if self.rules.excerpt(span).contains([' ', '(', '<', '>']) =>
            {
                self.chance(
                    &format!("if {}", quoted(&self.rules.excerpt(span)).trim_matches('`')),
                    value,
                    span,
                )
            }
            TraceKind::Blow => self.size("hit", value, String::new()),
            TraceKind::Damage(_) => self.size("damage", value, String::new()),
            TraceKind::Heal(_) => self.size("heal", value, String::new()),
            _ => Vec::new(),
        }
    }

    fn chance(&self, label: &str, condition: NodeId, formula: &TextRange) -> Vec<ExplanationStep> {
        // Rolls come in steps of 2^-32, whose last digits would only hide that 55% was meant.
        let share = self.graph.probability(condition).map(|share| libm::round(share * 1e9) / 1e9);
        Vec::from_iter(share.map(|value| ExplanationStep {
            label: label.into(),
            formula: self.formula(formula),
            value,
            unit: Unit::Share,
        }))
    }

    /// A fixed value, or the bounds of one that is rolled.
    fn size(&self, label: &str, value: NodeId, formula: String) -> Vec<ExplanationStep> {
        let (node, step) = (self.graph[value], |label, value, formula| ExplanationStep {
            label,
            formula,
            value,
            unit: Unit::Plain,
        });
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

    /// A formula with the value of each fixed name in its place.
    fn formula(&self, formula: &TextRange) -> String {
        let (mut text, mut copied) = (String::new(), formula.start);
        for (&start, (end, value)) in self.known.range(formula.clone()) {
            text.extend([&self.rules.text[copied..start], value]);
            copied = *end;
        }
        one_line(&(text + &self.rules.text[copied..formula.end]))
    }
}
