//! The sliders: one for each entry of `[tune]`, and one for any other number that a search finds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::draft::{Draft, parameter};
use crate::commands::CommandError;
use crate::engine::contract::{Number, Unit};
use crate::scenario::{Domain, Parameter, Roundness, Scenario, SearchVariable, VariableKind};

/// A list has this many sliders, besides those that have been moved.
const MOST_LISTED: usize = 40;

/// A scenario without `[tune]` opens with sliders for this many of the first numbers that it states.
const EXAMPLES: usize = 8;

/// A track has at least this many steps, unless its numbers are whole.
const FEWEST_STEPS: f64 = 50.0;

/// The sliders of one saved scenario.
pub(super) struct Sliders {
    tunable: IndexMap<String, SearchVariable>,
    examples: Vec<String>,
    /// These are the names of all, in the order in which a search lists them.
    names: OnceLock<IndexSet<String>>,
    /// Between these two numbers, a tunable value keeps the targets of the saved scenario.
    pub safe: HashMap<String, [f64; 2]>,
}

#[derive(Serialize)]
pub(super) struct SliderList {
    sliders: Vec<Slider>,
    /// This many further ones match.
    more: usize,
}

#[derive(Serialize)]
struct Slider {
    name: String,
    kind: VariableKind,
    value: f64,
    saved: f64,
    min: f64,
    max: f64,
    step: f64,
    safe: Option<[f64; 2]>,
    /// It moves this many values of the scenario.
    values: usize,
    is_formula: bool,
}

impl Sliders {
    pub fn of(saved: &Scenario) -> Self {
        // Loading has refused a `[tune]` that does not resolve.
        let variables = saved.variables("", &[]).unwrap_or_default().into_iter();
        let tunable: IndexMap<_, _> = variables.map(|it| (it.name.clone(), it)).collect();
        let stated = saved.all_parameters().filter(|it| it.is_own(&saved.model) && !it.is_formula);
        let count = if tunable.is_empty() { EXAMPLES } else { 0 };
        let examples = stated.take(count).map(|it| it.path).collect();
        Self { tunable, examples, names: OnceLock::new(), safe: HashMap::new() }
    }

    pub fn has_tunable(&self) -> bool {
        !self.tunable.is_empty()
    }

    /// Lists the values that a slider sets at a number. With `None` it takes them back.
    pub fn values(&self, name: &str, at: Option<f64>) -> Vec<(String, Option<f64>)> {
        let Some(variable) = self.tunable.get(name) else { return vec![(name.into(), at)] };
        let values = variable.values(at.unwrap_or(variable.origin));
        values.map(|(parameter, value)| (parameter.path.clone(), at.map(|_| value))).collect()
    }

    /// Lists those whose names have all the words. Without any, it lists those that were `moved` and those of `[tune]`.
    pub fn list(&self, words: &str, moved: &IndexSet<String>, draft: &Draft) -> SliderList {
        let words = Vec::from_iter(words.split_whitespace().map(str::to_lowercase));
        let (names, more) =
            if words.is_empty() { self.usual(moved) } else { self.search(&words, &draft.saved) };
        let sliders = names.into_iter().filter_map(|name| self.slider(name, draft).ok());
        SliderList { sliders: sliders.collect(), more }
    }

    /// Gives the names to list without a search, and how many are left out.
    fn usual<'a>(&'a self, moved: &'a IndexSet<String>) -> (Vec<&'a String>, usize) {
        let is_listed = |&(at, name): &(usize, &String)| at < MOST_LISTED || moved.contains(name);
        let tunable = Vec::from_iter(self.tunable.keys().enumerate().filter(is_listed));
        let more = self.tunable.len() - tunable.len();
        let was_found =
            |name: &&String| !self.tunable.contains_key(*name) && !self.examples.contains(name);
        let tunable = tunable.into_iter().map(|(_, name)| name);
        (moved.iter().filter(was_found).chain(tunable).chain(&self.examples).collect(), more)
    }

    /// Gives the best names that have all these lower-case words, and how many are left out.
    fn search(&self, words: &[String], saved: &Scenario) -> (Vec<&String>, usize) {
        let all = self.names.get_or_init(|| {
            let paths = saved.all_parameters().map(|parameter| parameter.path);
            self.tunable.keys().cloned().chain(paths).collect()
        });
        let mut names = Vec::from_iter(all.iter().filter(|name| {
            let name = name.to_lowercase();
            words.iter().all(|word| name.contains(word))
        }));
        // Whoever types `str` means that stat rather than `str_divisor`.
        let is_a_word = |part: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(part));
        names.sort_by_cached_key(|name| Reverse(name.split('.').filter(is_a_word).count()));
        let more = names.len().saturating_sub(MOST_LISTED);
        names.truncate(MOST_LISTED);
        (names, more)
    }

    fn slider(&self, name: &str, draft: &Draft) -> Result<Slider, CommandError> {
        let variable = self.tunable.get(name);
        let lead = match variable.and_then(lead_of) {
            Some(lead) => lead.clone(),
            None => parameter(&draft.saved, name)?,
        };
        let now = parameter(&draft.shown, &lead.path)?.value;
        let domain = variable.map_or_else(|| usual_domain(&lead), |variable| variable.domain);
        let at = |value| variable.map_or(value, |variable| position(variable, &lead, value));
        let (value, saved) = (at(now), at(lead.value));
        let (min, max, step) = track(domain, [value.min(saved), value.max(saved)]);
        Ok(Slider {
            name: name.into(),
            kind: variable.map_or(VariableKind::Value, |variable| variable.kind),
            value,
            saved,
            min,
            max,
            step,
            safe: self.safe.get(name).copied(),
            values: variable.map_or(1, |variable| variable.parameters().count()),
            is_formula: lead.is_formula,
        })
    }
}

/// Picks the value that tells a variable's number best. Of those that share a factor, rounding moves the largest least.
fn lead_of(variable: &SearchVariable) -> Option<&Parameter> {
    match variable.kind {
        VariableKind::Scale => {
            variable.parameters().max_by(|a, b| a.value.abs().total_cmp(&b.value.abs()))
        }
        _ => variable.parameters().next(),
    }
}

/// Finds the roundest number at which a variable gives its `lead` this value.
fn position(variable: &SearchVariable, lead: &Parameter, value: f64) -> f64 {
    let number = match variable.kind {
        VariableKind::Value => return value,
        _ if value == lead.value => return variable.origin,
        VariableKind::Scale if lead.value != 0.0 => value / lead.value,
        _ => variable.origin + value - lead.value,
    };
    let gives_it =
        |&at: &f64| variable.values(at).any(|(it, to)| it.path == lead.path && to == value);
    let rounded = Roundness::ALL.map(|roundness| variable.domain.round(number, roundness));
    rounded.into_iter().find(gives_it).unwrap_or(rounded[Roundness::ThreeDigits as usize])
}

/// A value without bounds in `[tune]` goes from nothing to twice its size.
fn usual_domain(parameter: &Parameter) -> Domain {
    let (Number { min, max, whole, unit }, value) = (parameter.bounds, parameter.value);
    let reach = match unit {
        _ if value != 0.0 => value.abs().max(if whole { 5.0 } else { 0.0 }),
        Unit::Share => 1.0,
        _ => 100.0,
    };
    let (min, max) = (min.max(value - reach), max.min(value + reach));
    Domain { min, max, whole, step: None, small: f64::MIN_POSITIVE }
}

/// Gives the ends and the step of a track of round numbers. It keeps within the domain, unless `least` or `most` do not.
fn track(domain: Domain, [least, most]: [f64; 2]) -> (f64, f64, f64) {
    let power = ((domain.max - domain.min).max(1e-9) / FEWEST_STEPS).log10().floor();
    // Reading the text gives the very double that a designer's 0.001 is.
    let round: f64 = format!("1e{power}").parse().unwrap_or(1.0);
    let step = domain.step.unwrap_or(if domain.whole { round.max(1.0) } else { round });
    let stepped = Domain { step: Some(step), ..domain };
    let any = Roundness::Finest;
    (stepped.ceil(domain.min.min(least), any), stepped.floor(domain.max.max(most), any), step)
}
