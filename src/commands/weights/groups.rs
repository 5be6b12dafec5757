//! Which values to weigh in which matchups.

use std::collections::HashMap;
use std::slice;

use indexmap::IndexMap;

use crate::commands::Context;
use crate::engine::Side;
use crate::scenario::{Owner, Parameter, Scenario, ScenarioError, ValuePath};

/// Some values to weigh in one matchup, or in the mean of several.
pub(super) struct WeightGroup {
    /// These are indices into the scenario's matchups.
    pub matchups: Vec<usize>,
    pub values: Vec<WeighedValue>,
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
                for at in scenario.reach(&parameter) {
                    values_at[at].push(WeighedValue { parameter: parameter.clone(), held: None });
                }
            }
            continue;
        }
        for (matchup, values) in scenario.matchups().iter().zip(&mut values_at) {
            let fighters = |side: &[usize]| side.iter().copied().map(Owner::Fighter).collect();
            let (owners, held): (Vec<Owner>, _) = match subject.as_str() {
                "hero" => (fighters(slice::from_ref(&matchup.hero)), Some(Side::Foe)),
                "foe" => (fighters(&matchup.foes), Some(Side::Hero)),
                _ => (vec![Owner::Constants], None),
            };
            for owner in owners {
                let own = of_owner.entry(owner).or_insert_with(|| scenario.parameters_of(owner));
                values
                    .extend(own.iter().cloned().map(|parameter| WeighedValue { parameter, held }));
            }
        }
    }

    let mut groups: IndexMap<usize, (Vec<usize>, IndexMap<_, _>)> = IndexMap::new();
    for (at, values) in values_at.into_iter().enumerate() {
        let key = if by_hero { scenario.matchups()[at].hero } else { at };
        let (matchups, by_path) = groups.entry(key).or_default();
        matchups.push(at);
        for value in values {
            by_path.entry(value.parameter.path.clone()).or_insert(value);
        }
    }
    let groups = groups.into_values().filter(|(_, by_path)| !by_path.is_empty());
    Ok(groups
        .map(|(matchups, by_path)| WeightGroup {
            matchups,
            values: by_path.into_values().collect(),
        })
        .collect())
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
    if parameters[0].owner == Owner::Settings {
        return Err(path.span.error(format!("`{text}` is a setting, not a value of the game")));
    }
    if parameters.iter().all(|parameter| scenario.reach(parameter).is_empty()) {
        let error = path.span.error("this path reaches none of the matchups");
        return Err(
            error.help(format!("name a fighter that takes part, or widen {hero} and {foe}"))
        );
    }
    Ok(parameters)
}
