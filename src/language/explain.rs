//! Explains a matchup from the trace points of its graph, so that the figures are those that are played.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::ir::graph::{Graph, NodeId, Op, SideEffect};
use super::ir::lower::{Detail, TraceKind, TracePoint};
use super::ir::values::MatchupValues;
use super::syntax::error::quoted;
use super::syntax::tree::{TextRange, Type, one_line};
use super::vm::compiled::CompiledRules;
use crate::engine::contract::{ExplanationSection, ExplanationStep, Unit};
use crate::engine::{MAX_HEALTH, Side};

/// The steps of each stage and action, in the order in which they are played.
type Actions = IndexMap<String, Vec<ExplanationStep>>;

/// The steps of one action against each foe.
type ByFoe = Vec<(usize, Vec<ExplanationStep>)>;

/// Explains each member against each foe. Members of one side that have the same name are alike, and shown once.
pub(super) fn explain(compiled: &CompiledRules) -> Vec<ExplanationSection> {
    let values = &compiled.values;
    let name = |fighter: usize| &values.fighters[fighter].name;
    let [heroes, foes] = Side::BOTH.map(|side| {
        let mut names = HashSet::new();
        Vec::from_iter(values.members(side).filter(|&fighter| names.insert(name(fighter))))
    });
    let mut by_actor = BTreeMap::<usize, IndexMap<String, ByFoe>>::new();
    for pair in heroes.iter().flat_map(|&hero| foes.iter().map(move |&foe| [hero, foe])) {
        for (side, actions) in explain_pair(compiled, pair).into_iter().enumerate() {
            for (action, steps) in actions {
                let of_actor = by_actor.entry(pair[side]).or_default();
                of_actor.entry(action).or_default().push((pair[1 - side], steps));
            }
        }
    }
    let mut sections = Vec::new();
    for (actor, actions) in by_actor {
        let opponents = if actor < values.heroes { foes.len() } else { heroes.len() };
        for (action, mut against) in actions {
            let is_alike = against.len() == opponents
                && against.iter().all(|(_, steps)| *steps == against[0].1);
            against.truncate(if is_alike { 1 } else { opponents });
            for (foe, steps) in against {
                let whom = if is_alike { String::new() } else { format!(" against {}", name(foe)) };
                let title = format!("{}{whom}, {action}", name(actor));
                sections.push(ExplanationSection { title, steps });
            }
        }
    }
    sections
}

/// Gives the actions of a hero and of a foe, when each has the other as its `foe`.
fn explain_pair(compiled: &CompiledRules, pair: [usize; 2]) -> [Actions; 2] {
    let (mut sections, mut seen) = (<[Actions; 2]>::default(), HashSet::new());
    // Only a plain roll's chances can be read from the graph, and a fine roll has the same.
    let values = MatchupValues {
        fine_rolls: HashSet::new(),
        fine_places: HashSet::new(),
        is_written_out: compiled.values.usage.is_classic,
        pair: Some(pair),
        ..compiled.values.clone()
    };
    for lowered in compiled.lower_with(Detail::Workings, &values) {
        let graph = &lowered.graph;
        let mut reader = TraceReader { compiled, graph, known: BTreeMap::new() };
        for node in &graph.nodes {
            let Op::Effect(SideEffect::Trace(point)) = node.op else { continue };
            let TracePoint { kind, action } = &lowered.traces[point];
            let steps = reader.steps(kind, node.inputs[1]);
            let is_actor = |fighter: usize| graph.value(node.inputs[3]) == Some(fighter as f64);
            let Some(side) = pair.into_iter().position(is_actor) else { continue };
            // An action that is played again with the same values is shown once.
            let key =
                |it: &ExplanationStep| (it.label.clone(), it.formula.clone(), it.value.to_bits());
            if !steps.is_empty()
                && seen.insert((side, action.clone(), Vec::from_iter(steps.iter().map(key))))
            {
                sections[side].entry(action.clone()).or_default().extend(steps);
            }
        }
    }
    sections
}

struct TraceReader<'a> {
    compiled: &'a CompiledRules,
    graph: &'a Graph,
    /// For each name that was last read with a fixed value, this maps its start to its end and that value.
    known: BTreeMap<usize, (usize, String)>,
}

impl TraceReader<'_> {
    fn steps(&mut self, kind: &TraceKind, value: NodeId) -> Vec<ExplanationStep> {
        match kind {
            TraceKind::Read(span, ty) => {
                match self.fixed_text(value, *ty) {
                    Some(text) => self.known.insert(span.start, (span.end, text)),
                    None => self.known.remove(&span.start),
                };
                Vec::new()
            }
            TraceKind::Value(name, formula, Type::Flag) => self.chance(name, value, formula),
            TraceKind::Value(name, formula, Type::Number) => {
                self.range(name, value, self.substitute(formula))
            }
            TraceKind::Condition(span) => {
                let code = self.compiled.rules.excerpt(span);
                // A condition that is only a name was shown where it was defined.
                if !code.contains([' ', '(', '<', '>']) {
                    return Vec::new();
                }
                self.chance(&format!("if {}", quoted(&code).trim_matches('`')), value, span)
            }
            TraceKind::Blow => self.range("hit", value, String::new()),
            TraceKind::Damage => self.range("damage", value, String::new()),
            TraceKind::Heal => self.range("heal", value, String::new()),
            TraceKind::Revival => self.range("revive", value, String::new()),
            _ => Vec::new(),
        }
    }

    /// Writes a fixed value as it would stand in a formula.
    fn fixed_text(&self, node: NodeId, ty: Type) -> Option<String> {
        let value = self.graph.value(node)?;
        let text = self.compiled.shown(ty, value);
        Some(if ty == Type::Number && value < 0.0 { format!("({text})") } else { text })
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
        let source = &self.compiled.rules.text;
        let (mut text, mut copied) = (String::new(), formula.start);
        for (&start, (end, value)) in self.known.range(formula.clone()) {
            text.extend([&source[copied..start], value]);
            copied = *end;
        }
        one_line(&(text + &source[copied..formula.end]))
    }
}
