//! The working behind a matchup, read off the very graph that is played.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::ir::graph::{Effect, Graph, Id, Op};
use super::ir::lower::{Note, Subject};
use super::syntax::error::quoted;
use super::syntax::tree::{Rules, Span, Type, one_line};
use super::vm::compiled::Script;
use super::vm::replay::shown;
use crate::engine::contract::{ExplanationSection, ExplanationStep, Unit};
use crate::engine::{MAX_HEALTH, Side};

pub(super) fn explain(script: &Script) -> Vec<ExplanationSection> {
    let mut sections: [IndexMap<String, Vec<ExplanationStep>>; 2] = Default::default();
    let mut seen = HashSet::new();
    for lowered in script.lower_with_notes() {
        let mut reader =
            Reader { rules: &script.file.rules, graph: &lowered.graph, known: BTreeMap::new() };
        for node in &lowered.graph.nodes {
            let Op::Effect(Effect::Note(note)) = node.op else { continue };
            let Note { subject, actor, action } = &lowered.notes[note];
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
        let name = &script.values.of(side).name;
        actions.into_iter().map(move |(action, steps)| ExplanationSection {
            title: format!("{name}, {action}"),
            steps,
        })
    };
    Side::BOTH.into_iter().zip(sections).flat_map(titled).collect()
}

struct Reader<'a> {
    rules: &'a Rules,
    graph: &'a Graph,
    /// The names that were last read with a fixed value, by where they start.
    known: BTreeMap<usize, (usize, String)>,
}

impl Reader<'_> {
    fn steps(&mut self, subject: &Subject, value: Id) -> Vec<ExplanationStep> {
        match subject {
            Subject::Read(span, gives) => {
                match self.graph.value(value).map(|value| (value, shown(value, *gives))) {
                    Some((..0.0, text)) if *gives == Type::Number => {
                        self.known.insert(span.start, (span.end, format!("({text})")))
                    }
                    Some((_, text)) => self.known.insert(span.start, (span.end, text)),
                    None => self.known.remove(&span.start),
                };
                Vec::new()
            }
            Subject::Value { name, formula, gives: Type::Flag } => {
                self.chance(name, value, formula)
            }
            Subject::Value { name, formula, .. } => self.size(name, value, self.formula(formula)),
            Subject::Initiative(body) => {
                self.size("initiative", value, self.formula(&(body.start + 1..body.end - 1)))
            }
            // A condition that is only a name has had its line.
            Subject::Condition(span) if self.rules.excerpt(span).contains([' ', '(', '<', '>']) => {
                self.chance(
                    &format!("if {}", quoted(&self.rules.excerpt(span)).trim_matches('`')),
                    value,
                    span,
                )
            }
            Subject::Blow => self.size("hit", value, String::new()),
            Subject::Damage(_) => self.size("damage", value, String::new()),
            Subject::Heal(_) => self.size("heal", value, String::new()),
            _ => Vec::new(),
        }
    }

    fn chance(&self, label: &str, condition: Id, formula: &Span) -> Vec<ExplanationStep> {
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
    fn size(&self, label: &str, value: Id, formula: String) -> Vec<ExplanationStep> {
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
    fn formula(&self, formula: &Span) -> String {
        let (mut text, mut copied) = (String::new(), formula.start);
        for (&start, (end, value)) in self.known.range(formula.clone()) {
            text.extend([&self.rules.text[copied..start], value]);
            copied = *end;
        }
        one_line(&(text + &self.rules.text[copied..formula.end]))
    }
}
