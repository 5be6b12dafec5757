//! Grouping the values to weigh by their matchups, and ranking each group with its exchange rates.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::outcome::{Response, Weight, WeightRanking};
use super::steps::{Experiment, StepSearch, Variant};
use crate::commands::{Context, MatchupNames};
use crate::engine::contract::Unit;
use crate::engine::{Interrupted, Side, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Entrant, KeyColumns, Owner, Parameter, Scenario, ScenarioError, ValuePath};
use crate::stats::paired::Difference;

/// Unless told otherwise, exchange rates are in the stat that players count in, if the game has it.
const USUAL_UNITS: [&str; 2] = ["str", "strength"];

/// Failing that, they prefer a unit whose margin is at most this part of its weight.
const LOOSEST_UNIT: f64 = 0.25;

/// Some values to weigh in one matchup, or in the mean of several.
#[derive(Default)]
pub(super) struct WeightGroup {
    /// These are indices into the scenario's matchups.
    pub matchups: Vec<usize>,
    pub values: Vec<WeighedValue>,
}

impl WeightGroup {
    /// A mean needs the same fights in all its matchups, so they play the fewest that any of them asks for.
    pub fn fights(&self, scenario: &Scenario) -> u64 {
        let fights = self.matchups.iter().map(|&at| scenario.most_fights([at]));
        fights.min().expect("a group has matchups")
    }
}

#[derive(Clone)]
pub(super) struct WeighedValue {
    pub parameter: Parameter,
    /// This side stays as it is, even where it extends the fighter whose value moves.
    pub held: Option<Side>,
}

/// Makes a group for each matchup, or with `by_hero` for each hero, and leaves out those with nothing to weigh.
pub(super) fn weight_groups(
    scenario: &Scenario,
    subjects: &[String],
    by_hero: bool,
    context: &Context,
) -> Result<Vec<WeightGroup>, ScenarioError> {
    let mut values_at = vec![Vec::new(); scenario.matchups().len()];
    let mut of_owner = HashMap::new();
    for subject in subjects {
        if !["hero", "foe", "constants"].contains(&subject.as_str()) {
            for parameter in parameters_at(scenario, subject, context)? {
                for at in parameter.reach(&scenario.model) {
                    values_at[at].push(WeighedValue { parameter: parameter.clone(), held: None });
                }
            }
            continue;
        }
        for (matchup, values) in scenario.matchups().iter().zip(&mut values_at) {
            let fighters = |side: &[Entrant]| {
                scenario.entrants().fighters_of(side).into_iter().map(Owner::Fighter).collect()
            };
            let (owners, held): (Vec<Owner>, _) = match subject.as_str() {
                "hero" => (fighters(&matchup.hero), Some(Side::Foe)),
                "foe" => (fighters(&matchup.foe), Some(Side::Hero)),
                _ => (vec![Owner::Constants], None),
            };
            for owner in owners {
                let own = of_owner
                    .entry(owner)
                    .or_insert_with(|| Parameter::all_of(&scenario.model, owner));
                values
                    .extend(own.iter().cloned().map(|parameter| WeighedValue { parameter, held }));
            }
        }
    }

    let mut groups: IndexMap<usize, WeightGroup> = IndexMap::new();
    let (mut seen, mut first_of_hero) = (HashSet::new(), HashMap::new());
    for (at, mut values) in values_at.into_iter().enumerate() {
        let hero = &scenario.matchups()[at].hero;
        let key = if by_hero { *first_of_hero.entry(hero).or_insert(at) } else { at };
        values.retain(|value| seen.insert((key, value.parameter.path.clone())));
        let group = groups.entry(key).or_default();
        group.matchups.push(at);
        group.values.extend(values);
    }
    Ok(groups.into_values().filter(|group| !group.values.is_empty()).collect())
}

fn parameters_at(
    scenario: &Scenario,
    text: &str,
    context: &Context,
) -> Result<Vec<Parameter>, ScenarioError> {
    let [of, hero, foe] = ["of", "hero", "foe"].map(|name| context.option(name));
    let path = ValuePath::of_argument(&of, text)?;
    let parameters = scenario.parameters(&path).map_err(|error| match text.contains('.') {
        true => error,
        false => error.help(format!("{of} takes `hero`, `foe`, `constants` or a path")),
    })?;
    if parameters.iter().any(Parameter::is_setting) {
        return Err(path.span.error(format!("`{text}` is a setting, not a value of the game")));
    }
    if parameters.iter().all(|parameter| parameter.reach(&scenario.model).is_empty()) {
        let help = format!("name a fighter that takes part, or widen {hero} and {foe}");
        return Err(path.span.error("this path reaches none of the matchups").help(help));
    }
    Ok(parameters)
}

pub(super) fn rank(
    experiment: &Experiment<'_>,
    group: &WeightGroup,
    unit: Option<&str>,
    columns: &KeyColumns,
    context: &Context,
) -> Result<WeightRanking, Interrupted> {
    let (scenario, base) = (experiment.scenario, &Variant::base(experiment, &group.matchups)?);
    let owner = group.values[0].parameter.owner;
    let has_one_owner = group.values.iter().all(|value| value.parameter.owner == owner);
    let weigh = |&WeighedValue { ref parameter, held }: &WeighedValue| {
        let point = point(parameter);
        let (gain, response) = StepSearch { experiment, base, parameter, held, point }.weigh()?;
        context.advance(1);
        let weight = Weight {
            path: parameter.path.clone(),
            name: if has_one_owner { parameter.name() } else { parameter.path.clone() },
            value: parameter.value,
            point,
            per_point: gain.as_ref().map(|gain| gain.difference_in(experiment.metric)),
            worth: None,
            response,
        };
        Ok::<_, Interrupted>((weight, gain))
    };
    let (mut weights, gains): (Vec<_>, Vec<_>) =
        try_map_in_order(group.values.par_iter(), weigh)?.into_iter().unzip();

    let metric = experiment.metric;
    let unit = choose_unit(&weights, &group.values, unit, metric);
    // Beside a harmful unit, a gain would have a negative worth. So the rates then count points taken off the unit.
    let counts_fewer = unit.is_some_and(|unit| !helps(&weights[unit], metric))
        && weights.iter().any(|weight| helps(weight, metric));
    if let Some(unit) = unit {
        let sign = if counts_fewer { -1.0 } else { 1.0 };
        for (weight, gain) in weights.iter_mut().zip(&gains) {
            let gains = gain.as_ref().zip(gains[unit].as_ref());
            weight.worth = gains.and_then(|(gain, unit)| gain.in_units_of(&unit.over(sign)));
        }
        weights[unit].worth = Some(Difference::exactly(sign));
    }
    weights.sort_by_key(|weight| Reverse(heaviness(weight)));
    let unit_path = unit.map(|unit| &group.values[unit].parameter.path);
    let names = |&at: &usize| MatchupNames::new(scenario, &scenario.matchups()[at], columns);
    Ok(WeightRanking {
        matchups: group.matchups.iter().map(names).collect(),
        value: base.estimate().map(|estimate| estimate.value),
        fighter: match owner {
            Owner::Fighter(index) if has_one_owner => Some(scenario.fighters()[index].name.clone()),
            Owner::Group(index) if has_one_owner => {
                Some(scenario.entrants().name(Entrant::Group(index)).into())
            }
            _ => None,
        },
        unit: weights.iter().position(|weight| Some(&weight.path) == unit_path),
        counts_fewer,
        weights,
    })
}

/// Whether one more point is clearly good for the hero.
fn helps(weight: &Weight, metric: &Metric) -> bool {
    weight.is_clear() && weight.per_point.and_then(|gain| metric.is_gain(gain.value)) == Some(true)
}

/// Finds the value that was asked for, or else one whose every point counts alike, and if possible helps.
fn choose_unit(
    weights: &[Weight],
    values: &[WeighedValue],
    asked: Option<&str>,
    metric: &Metric,
) -> Option<usize> {
    let is_called = |at: usize, name: &str| values[at].parameter.is_called(name);
    let mut clear = (0..weights.len()).filter(|&at| weights[at].is_clear());
    if let Some(name) = asked {
        return clear.find(|&at| is_called(at, name));
    }
    let even = clear.filter(|&at| weights[at].response == Response::Slope);
    let any_helps = even.clone().any(|at| helps(&weights[at], metric));
    let mut even = even.filter(|&at| !any_helps || helps(&weights[at], metric));
    let is_usual = |&at: &usize| USUAL_UNITS.iter().any(|name| is_called(at, name));
    let is_tight = |gain: Difference| gain.margin() < Some(gain.value.abs() * LOOSEST_UNIT);
    let well_known = even.clone().find(|&at| weights[at].per_point.is_some_and(is_tight));
    even.clone().find(is_usual).or(well_known).or(even.next())
}

/// Sizes are never negative, so their bits sort as they do.
fn heaviness(weight: &Weight) -> (u64, u64, bool) {
    let size = |gain: Option<Difference>| gain.map_or(0.0, |gain| gain.value.abs()).to_bits();
    let ahead = if let Response::StepAhead { gain, .. } = weight.response { gain } else { None };
    (size(weight.per_point), size(ahead), weight.response != Response::NoEffect)
}

/// A point is 1, except where that would be a leap: a share moves by a hundredth, and a small factor or
/// duration by a tenth or a hundredth.
fn point(parameter: &Parameter) -> f64 {
    let (bounds, size) = (parameter.bounds, parameter.value.abs());
    let is_counted = !matches!(parameter.owner, Owner::Constants | Owner::Variables)
        && size.fract() == 0.0
        && bounds.max > 10.0;
    match bounds.unit {
        _ if bounds.whole => 1.0,
        Unit::Share => 0.01,
        Unit::Percent => 1.0,
        Unit::Seconds if matches!(parameter.owner, Owner::Matchup(_)) => 1.0,
        Unit::Plain if is_counted => 1.0,
        _ if size >= 10.0 => 1.0,
        _ if size >= 1.0 => 0.1,
        _ => 0.01,
    }
}
