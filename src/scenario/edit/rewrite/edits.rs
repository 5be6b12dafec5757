//! Which values must be written out, and which get there by inheriting or by default.

use std::collections::BTreeMap;
use std::iter::{once, successors};

use indexmap::IndexMap;

use crate::engine::contract::Record;
use crate::scenario::edit::Parameter;
use crate::scenario::edit::parameter::with_numbers;
use crate::scenario::model::{Model, Owner, entry_keys};
use crate::scenario::source::{Result, quoted};

/// One value to be written.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub parameter: Parameter,
    pub value: f64,
}

/// Gives a copy with these values written out, so that none of them follows another.
pub(crate) fn pinned(model: &Model, parameters: &[&Parameter]) -> Result<Model> {
    let pinned =
        with_numbers(model, parameters.iter().map(|&parameter| (parameter, parameter.value)))?;
    for (old, new) in model.fighters.iter().zip(pinned.fighters.iter()) {
        let mut fields = old.values.0.iter();
        if let Some((field, _)) = fields.find(|(key, old)| new.values.0.get(*key) != Some(old)) {
            let (name, field) = (quoted(&old.name), quoted(field));
            let problem = format!(
                "{name} has its {field} by default, and would inherit a tuned one in its place"
            );
            let remedy = format!("write {field} for {name}, or let it be tuned too");
            return Err(old.own.key_span.error(problem).help(remedy));
        }
    }
    Ok(pinned)
}

/// Finds the fewest edits that give the scenario in which all these values are written out. One that stays as it is
/// needs an edit if it would follow a changed value, and one that changes needs none if following takes it there.
pub(crate) fn edits(model: &Model, values: &[(&Parameter, f64)]) -> Result<Vec<Edit>> {
    let with = |is_written: &[bool]| {
        let written = values.iter().zip(is_written).filter(|(_, is_written)| **is_written);
        with_numbers(model, written.map(|(&value, _)| value))
    };
    // A group follows nothing, though its table lacks a count that is 0 or that a list stands for.
    let may_follow = |it: &Parameter| !it.is_own(model) && !matches!(it.owner, Owner::Group(_));
    let may_differ = |&(it, value): &(&Parameter, f64)| it.value != value || may_follow(it);
    let mut is_written: Vec<bool> = values.iter().map(may_differ).collect();
    let wanted = with(&is_written)?;
    for omissions in omissions(model, values) {
        let mut without = is_written.clone();
        omissions.iter().flatten().for_each(|&index| without[index] = false);
        let Ok(copy) = with(&without) else { continue };
        for omitted in omissions {
            if same_values(&copy, &wanted, values[omitted[0]].0.owner) {
                omitted.into_iter().for_each(|index| is_written[index] = false);
            }
        }
    }
    let written = values.iter().zip(is_written).filter(|(_, is_written)| *is_written);
    Ok(written.map(|(&(it, value), _)| Edit { parameter: it.clone(), value }).collect())
}

/// Lists, in rounds, the values that might go unwritten: all of an owner's, and then each alone. Those of one round
/// have owners that do not reach each other, so one copy of the scenario tries them all.
fn omissions(
    model: &Model,
    values: &[(&Parameter, f64)],
) -> impl Iterator<Item = Vec<Vec<usize>>> + use<> {
    let mut of_owner: IndexMap<Owner, Vec<usize>> = IndexMap::new();
    for (index, (parameter, _)) in values.iter().enumerate() {
        if !parameter.is_own(model) {
            of_owner.entry(parameter.owner).or_default().push(index);
        }
    }
    let mut rounds: BTreeMap<_, Vec<Vec<usize>>> = BTreeMap::new();
    for (owner, all) in of_owner {
        let fighter = if let Owner::Fighter(index) = owner { Some(index) } else { None };
        let generation = successors(fighter, |&child| model.fighters.parent(child)).count();
        let each = all.iter().map(|&index| vec![index]);
        for (nth, omitted) in once(all.clone()).chain(each).enumerate() {
            rounds.entry((generation, nth)).or_default().push(omitted);
        }
    }
    rounds.into_values()
}

/// Tells whether an owner and its descendants have the same values in both models.
fn same_values(model: &Model, other: &Model, owner: Owner) -> bool {
    match owner {
        Owner::Settings => model.settings == other.settings,
        Owner::Variables => model.curves.variables.values == other.curves.variables.values,
        Owner::Item(index) => {
            model.curves.items.all[index].numbers == other.curves.items.all[index].numbers
        }
        Owner::Constants => model.constants.values == other.constants.values,
        Owner::Fighter(index) => {
            model.fighters.with_descendants([index]).into_iter().all(|child| {
                model.fighters[child].values == other.fighters[child].values
                    || with_derived(model, child) == with_derived(other, child)
            })
        }
        Owner::Group(index) => model.groups[index].values == other.groups[index].values,
        Owner::Matchup(index) => {
            let [own, others] = [model, other].map(|model| {
                let mut options = Record::clone(&model.matchups.entries[index].options);
                // A `between` that holds only its defaults is the same as none.
                let between = entry_keys::attempt_rules(&options).between;
                // A command's own number of fights takes the entries' away, and is no value of the game.
                options.0.retain(|key, _| key != "between" && key != "fights");
                (options, between)
            });
            own == others
        }
    }
}

/// Gives a fighter's values, with those that it leaves to a formula of the rules.
fn with_derived(model: &Model, fighter: usize) -> Record {
    let own = &model.fighters[fighter].values;
    let mut all = model.game.derived_values(own, &model.constants.values);
    all.0.extend(own.0.clone());
    all
}

/// Tells whether all that may be tuned is the same in both models.
pub(crate) fn all_same_values(model: &Model, other: &Model) -> bool {
    let sizes = [model, other].map(|Model { fighters, groups, matchups, curves, .. }| {
        [fighters.len(), groups.len(), matchups.entries.len(), curves.items.all.len()]
    });
    let items = (0..model.curves.items.all.len()).map(Owner::Item);
    let entries = (0..model.matchups.entries.len()).map(Owner::Matchup);
    let mut owners = model
        .entrants()
        .all()
        .map(Owner::from)
        .chain(entries)
        .chain(items)
        .chain([Owner::Variables, Owner::Constants]);
    sizes[0] == sizes[1] && owners.all(|owner| same_values(model, other, owner))
}
