//! The own metrics of one matchup, which gives their tags and variables their values.

use std::borrow::Cow;
use std::sync::Arc;

use super::definitions::{Definition, Given, Operand, OwnMetrics};
use crate::engine::contract::{CompiledMatchup, Value};
use crate::engine::{Side, Tally};
use crate::language::formula::{Arithmetic, CompileError, Formula, Primitive};
use crate::metrics::Metric;
use crate::scenario::model::key_columns::{KeyColumns, tag_column, tag_of};
use crate::scenario::model::{Matchup, Model, Tag, composed};
use crate::scenario::source::{Result, ScenarioError, Span, join_key, quoted};

#[derive(Clone)]
pub(crate) struct OwnFormulas {
    metrics: Arc<OwnMetrics>,
    /// [`Self::check`] makes sure that none is `None`.
    givens: Vec<Option<f64>>,
}

/// One own metric of one matchup.
#[derive(Clone, Copy)]
pub(crate) struct OwnFormula<'a> {
    all: &'a OwnFormulas,
    definition: &'a Definition,
}

impl OwnFormulas {
    pub fn of(model: &Model, matchup: &Matchup) -> Self {
        let givens = model.own_metrics.givens.keys().map(|given| given.value(model, matchup));
        Self { metrics: model.own_metrics.clone(), givens: givens.collect() }
    }

    /// Refuses a scenario in which some matchup lacks a number for a tag that a formula reads.
    pub fn check(model: &Model) -> Result<()> {
        for (given, span) in &model.own_metrics.givens {
            let mut all = model.matchups.all.iter();
            if let Given::Tag { side, name, .. } = given
                && let Some(matchup) = all.find(|matchup| given.value(model, matchup).is_none())
            {
                return Err(no_number(model, matchup, *side, name, span));
            }
        }
        Ok(())
    }

    /// Lists the paths of the formulas, variables and tags that decide a metric of a matchup, beside its fights.
    pub fn paths_read(model: &Model, matchup: &Matchup, metric: &str) -> Vec<String> {
        // A metric that was removed has no steps, but its formula is still why it changed.
        let steps = model.own_metrics.steps_of(metric).map(|(name, _)| name.as_str());
        let mut paths = Vec::from_iter(steps.chain([metric]).map(|it| join_key("metrics", it)));
        for given in model.own_metrics.givens_of(metric) {
            match given {
                Given::Variable(name) => paths.push(join_key("variables", name)),
                Given::Tag { side, name, .. } => {
                    let owners = matchup.side(*side).iter().map(|&it| model.path_to(it.into()));
                    paths.extend(owners.map(|owner| join_key(&join_key(&owner, "tags"), name)));
                }
            }
        }
        paths
    }

    /// Gives any metric's value over the fights of a tally, or `None` where it is undefined.
    pub fn take(
        &self,
        metric: &Metric,
        tally: &Tally,
        compiled: &dyn CompiledMatchup,
    ) -> Option<f64> {
        let Some(formula) = self.formula(metric) else { return metric.take(tally, compiled) };
        formula.evaluate(&Vec::from_iter(formula.parts().map(|part| part.take(tally, compiled))))
    }

    /// Lists these metrics, and after them any further parts of the own ones.
    pub fn with_parts<'a>(&self, metrics: &'a [Metric]) -> Cow<'a, [Metric]> {
        let mut all = Cow::Borrowed(metrics);
        for part in metrics.iter().filter_map(|it| self.formula(it)).flat_map(OwnFormula::parts) {
            if all.iter().all(|metric| metric.name != part.name) {
                all.to_mut().push(part.clone());
            }
        }
        all
    }

    /// Replaces the figure of each own metric with what `derive` makes of its parts' figures. `metrics` come from
    /// [`Self::with_parts`], and there is a figure for each.
    pub fn derive<F>(
        &self,
        metrics: &[Metric],
        figures: &mut [F],
        derive: impl Fn(OwnFormula<'_>, &[&F]) -> F,
    ) {
        let position = |part: &Metric| metrics.iter().position(|metric| metric.name == part.name);
        for (index, metric) in metrics.iter().enumerate() {
            if let Some(formula) = self.formula(metric) {
                let figure = |part| &figures[position(part).expect("the parts are listed")];
                figures[index] = derive(formula, &Vec::from_iter(formula.parts().map(figure)));
            }
        }
    }

    fn formula(&self, metric: &Metric) -> Option<OwnFormula<'_>> {
        Some(OwnFormula { all: self, definition: self.metrics.definitions.get(&metric.name)? })
    }

    /// Lists what differs in `after`, each with its name and its two values. Changed formulas are one difference, since
    /// they read each other.
    pub(in crate::scenario) fn differences(
        &self,
        after: &Self,
    ) -> Vec<(String, [Option<Value>; 2])> {
        let sides = [self, after];
        if !Arc::ptr_eq(&self.metrics, &after.metrics) {
            let texts = |name| sides.map(|side| side.text_of(name));
            let names = sides.iter().flat_map(|side| side.metrics.definitions.keys());
            let mut changed = names.filter(|name| texts(name)[0] != texts(name)[1]);
            if let Some(name) = changed.next() {
                let is_alone = changed.all(|other| other == name);
                let path = format!("metrics.{name}{}", if is_alone { "" } else { " and others" });
                return vec![(path, texts(name).map(|text| text.map(|it| Value::Text(it.into()))))];
            }
        }
        let difference = |given: &Given| {
            let [before, after] = sides.map(|side| side.given(given));
            (before != after)
                .then(|| (given.name(), [before, after].map(|it| it.map(Value::Number))))
        };
        self.metrics.givens.keys().filter_map(difference).collect()
    }

    /// Tells whether both work a metric out alike, from the same numbers.
    pub fn agree_on(&self, metric: &Metric, other: &Self) -> bool {
        let [own, others] = [self, other].map(|side| {
            let steps = side.metrics.steps_of(&metric.name).map(|(_, step)| step.formula.text());
            let givens = side.metrics.givens_of(&metric.name).map(|given| side.given(given));
            (Vec::from_iter(steps), Vec::from_iter(givens))
        });
        own == others
    }

    /// Takes one of the [differences](Self::differences) from `after`.
    pub(in crate::scenario) fn with_difference(&self, name: &str, after: &Self) -> Self {
        let mut givens = self.metrics.givens.keys().enumerate();
        let Some((index, given)) = givens.find(|(_, given)| given.name() == name) else {
            return after.clone();
        };
        let mut mixed = self.clone();
        mixed.givens[index] = after.given(given);
        mixed
    }

    fn text_of(&self, name: &str) -> Option<&str> {
        Some(self.metrics.definitions.get(name)?.formula.text())
    }

    fn given(&self, given: &Given) -> Option<f64> {
        self.givens[self.metrics.givens.get_index_of(given)?]
    }
}

impl<'a> OwnFormula<'a> {
    pub fn parts(self) -> impl Iterator<Item = &'a Metric> {
        self.definition.parts.iter().map(move |&part| &self.all.metrics.parts[part])
    }

    /// Works it out from a number for each part. `None` stands for what is undefined.
    pub fn evaluate<N: Clone>(self, parts: &[Option<N>]) -> Option<N>
    where
        Option<N>: Arithmetic,
    {
        let Definition { steps, parts: part_indices, .. } = self.definition;
        let mut results: Vec<Option<N>> = Vec::with_capacity(steps.len());
        for &step in steps {
            let Definition { formula, operands, .. } = &self.all.metrics.definitions[step];
            let value_of = |name: usize| match operands[name] {
                Operand::Own(other) => results[steps.get_index_of(&other)?].clone(),
                Operand::Part(part) => parts[part_indices.get_index_of(&part)?].clone(),
                Operand::Given(given) => Option::<N>::number(self.all.givens[given]?),
            };
            results.push(formula.evaluate(&value_of).ok().flatten());
        }
        results.pop()?
    }

    /// Gives how fast it changes with each part, at these values of theirs.
    pub fn slopes(self, parts: &[Option<f64>]) -> Vec<f64> {
        let slope = |index: usize| {
            let value = parts[index]?;
            let (step, mut moved) = (1e-6 * value.abs().max(1e-6), parts.to_vec());
            let [below, above] = [-step, step].map(|step| {
                moved[index] = Some(value + step);
                self.evaluate(&moved)
            });
            Some((above? - below?) / (2.0 * step))
        };
        (0..parts.len()).map(|index| slope(index).unwrap_or(0.0)).collect()
    }
}

/// Whatever is worked out from an undefined number is undefined, but a branch that is not taken does no harm.
impl Arithmetic for Option<f64> {
    fn number(value: f64) -> Self {
        Some(value)
    }

    fn apply(function: Primitive, parts: &[Self]) -> Option<Self> {
        let parts: Option<Vec<f64>> = parts.iter().copied().collect();
        Some(parts.and_then(|parts| f64::apply(function, &parts)))
    }

    fn choose(
        condition: Self,
        mut branch: impl FnMut(bool) -> Result<Self, Box<CompileError>>,
    ) -> Result<Self, Box<CompileError>> {
        condition.map_or(Ok(None), |condition| branch(condition != 0.0))
    }
}

impl Given {
    fn name(&self) -> String {
        match self {
            Self::Tag { side, name, word: None } => tag_column(*side, name),
            Self::Tag { side, name, word: Some(word) } => {
                format!("{} == '{word}'", tag_column(*side, name))
            }
            Self::Variable(name) => format!("variables.{name}"),
        }
    }

    fn value(&self, model: &Model, matchup: &Matchup) -> Option<f64> {
        let (side, name, word) = match self {
            Self::Tag { side, name, word } => (*side, name, word),
            Self::Variable(name) => return Some(model.curves.variables.values.number(name)),
        };
        match (tag_of(model.entrants(), matchup, side, name)?, word) {
            (Tag::Number(number), None) => Some(number),
            (Tag::Text(_), None) => None,
            (tag, Some(word)) => Some((composed(&tag.to_string()) == composed(word)).into()),
        }
    }
}

fn no_number(
    model: &Model,
    matchup: &Matchup,
    side: Side,
    tag: &str,
    span: &Span,
) -> ScenarioError {
    let (title, name) = (quoted(&matchup.title(model.entrants())), tag_column(side, tag));
    if let Some(text) = tag_of(model.entrants(), matchup, side, tag).map(|it| it.to_string()) {
        let problem = format!("`{name}` is the text {} in {title}, not a number", quoted(&text));
        let remedy = if Formula::is_meant(&text) {
            "a tag takes no formula, so write it in this one, as in `100 * hero.level`"
        } else {
            "make the tag one number, without quotes"
        };
        return span.error(problem).help(remedy);
    }
    let columns = KeyColumns::of(model);
    let error = span.error(format!("{title} has no tag `{name}`"));
    let error = error.help(format!("give that side one, as in tags = {{ {tag} = 1 }}"));
    if columns.columns().contains(&name) {
        return error;
    }
    error.suggest(&name, columns.columns().iter().map(String::as_str).filter(|it| it.contains('.')))
}
