//! Reading `[metrics]`, and finding what each name in a formula means.

use indexmap::{IndexMap, IndexSet};

use super::vocabulary::Vocabulary;
use crate::engine::Side;
use crate::language::formula::{Formula, Name, Use};
use crate::metrics::Metric;
use crate::scenario::model::curves::{formula_text, located, span_within};
use crate::scenario::source::{Node, Result, Span, quoted};

const MAX_METRICS: usize = 200;

#[derive(Default)]
pub(crate) struct OwnMetrics {
    /// They are in written order.
    pub(super) definitions: IndexMap<String, Definition>,
    /// These are the game's metrics that any formula reads.
    pub(super) parts: IndexMap<String, Metric>,
    /// Each comes with the first place that reads it.
    pub(super) givens: IndexMap<Given, Span>,
}

pub(super) struct Definition {
    pub formula: Formula,
    /// There is one for each use of a name in the formula.
    pub operands: Vec<Operand>,
    /// These own metrics are worked out in this order, and the last is this one.
    pub steps: IndexSet<usize>,
    /// These are the parts that any of those read.
    pub parts: IndexSet<usize>,
    node: Node,
}

/// Each holds an index into one of the lists of [`OwnMetrics`].
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Own(usize),
    Part(usize),
    Given(usize),
}

/// A number that a matchup has before any fight.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Given {
    /// With a `word`, it is 1 if the tag is that text and 0 if not.
    Tag {
        side: Side,
        name: String,
        word: Option<String>,
    },
    Variable(String),
}

impl OwnMetrics {
    pub(super) fn read(tree: &Node, known: &Vocabulary<'_>) -> Result<Self> {
        let table = tree.table("metrics")?;
        if table.len() > MAX_METRICS {
            let problem = format!("there are more than the limit of {MAX_METRICS} own metrics");
            return Err(tree.key_span.error(problem).help("work out the rest from summary.csv"));
        }
        let names: IndexSet<&str> = table.keys().map(String::as_str).collect();
        let mut all = Self::default();
        for (name, node) in table {
            known.check_free(name, node, &names)?;
            let Some(text) = formula_text(node) else {
                let expected = "a formula in quotes, such as \"= hero.xp_needed / xp_per_hour\"";
                return Err(node.mismatch(format!("metrics.{name}"), expected));
            };
            let formula = Formula::parse(text).map_err(|error| located(*error, node, ""))?;
            let operands =
                formula.names().iter().map(|used| all.operand(used, node, &names, known));
            let operands = operands.collect::<Result<_>>()?;
            let (steps, parts) = Default::default();
            let definition = Definition { formula, operands, steps, parts, node: node.clone() };
            all.definitions.insert(name.clone(), definition);
        }
        (0..names.len()).try_for_each(|index| all.order(index, &mut Vec::new()))?;
        Ok(all)
    }

    pub fn metrics(&self) -> impl Iterator<Item = Metric> {
        self.definitions.keys().map(|name| Metric::own(name))
    }

    /// Gives each metric's name and its formula as written.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.definitions.iter().map(|(name, it)| (name.as_str(), it.formula.text()))
    }

    /// Lists the variables that the formulas name.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.givens.keys().filter_map(|given| match given {
            Given::Variable(name) => Some(name.as_str()),
            Given::Tag { .. } => None,
        })
    }

    /// Lists the own metrics that the one of this name is worked out from, itself included. A game's metric has none.
    pub(super) fn steps_of(&self, metric: &str) -> impl Iterator<Item = (&String, &Definition)> {
        let steps = self.definitions.get(metric).into_iter().flat_map(|it| &it.steps);
        steps.filter_map(|&step| self.definitions.get_index(step))
    }

    /// Lists the tags and variables that those read.
    pub(super) fn givens_of(&self, metric: &str) -> impl Iterator<Item = &Given> {
        let operands = self.steps_of(metric).flat_map(|(_, step)| &step.operands);
        operands.filter_map(|operand| match *operand {
            Operand::Given(given) => Some(self.givens.get_index(given)?.0),
            _ => None,
        })
    }

    fn operand(
        &mut self,
        used: &Name,
        node: &Node,
        own: &IndexSet<&str>,
        known: &Vocabulary<'_>,
    ) -> Result<Operand> {
        let (name, span) = (used.text.as_str(), span_within(node, &used.span));
        let word = if let Use::Word(word) = &used.used_as { Some(word.clone()) } else { None };
        let metric = known.metrics.iter().find(|metric| metric.name == name);
        let given = match (name.split_once('.'), metric) {
            (Some(("hero", tag)), _) => Given::Tag { side: Side::Hero, name: tag.into(), word },
            (Some(("foe", tag)), _) => Given::Tag { side: Side::Foe, name: tag.into(), word },
            _ if word.is_some() => {
                let error = span.error(format!("{} is not text", quoted(name)));
                return Err(error.help("only a tag can be, as in hero.build == 'tank'"));
            }
            (_, Some(_)) if known.variables.contains(&name) => {
                let error = span.error(format!("{} is both a metric and a variable", quoted(name)));
                return Err(error.help("rename the variable"));
            }
            (_, Some(metric)) => {
                refuse_count(metric, &span)?;
                return Ok(Operand::Part(self.parts.insert_full(name.into(), metric.clone()).0));
            }
            _ if known.variables.contains(&name) => Given::Variable(name.into()),
            _ => {
                return own
                    .get_index_of(name)
                    .map(Operand::Own)
                    .ok_or_else(|| known.unknown(name, &span, own));
            }
        };
        let entry = self.givens.entry(given);
        let index = entry.index();
        entry.or_insert(span);
        Ok(Operand::Given(index))
    }

    /// Fills in a definition's steps and parts. `readers` are the definitions that wait for it, the outermost first.
    fn order(&mut self, index: usize, readers: &mut Vec<usize>) -> Result<()> {
        if let Some(start) = readers.iter().position(|&reader| reader == index) {
            let names = readers[start..].iter().chain([&index]);
            let names = Vec::from_iter(names.map(|&at| quoted(&self.definitions.keys()[at])));
            let problem = format!("this metric depends on itself: {}", names.join(" reads "));
            let error = self.definitions[index].node.span.error(problem);
            return Err(error.help("write one of them without the next"));
        }
        if !self.definitions[index].steps.is_empty() {
            return Ok(());
        }
        let (mut steps, mut parts) = (IndexSet::new(), IndexSet::new());
        readers.push(index);
        for operand in self.definitions[index].operands.clone() {
            match operand {
                Operand::Own(other) => {
                    self.order(other, readers)?;
                    steps.extend(self.definitions[other].steps.iter().copied());
                    parts.extend(self.definitions[other].parts.iter().copied());
                }
                Operand::Part(part) => drop(parts.insert(part)),
                Operand::Given(_) => {}
            }
        }
        readers.pop();
        steps.insert(index);
        let definition = &mut self.definitions[index];
        (definition.steps, definition.parts) = (steps, parts);
        Ok(())
    }
}

fn refuse_count(metric: &Metric, span: &Span) -> Result<()> {
    let Some(instead) = Metric::target_instead(&metric.name) else { return Ok(()) };
    let problem = format!("`{}` describes only the fights that were played", metric.name);
    Err(span.error(problem).help(format!("use `{instead}`")))
}
