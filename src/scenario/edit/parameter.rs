//! Single numbers of a scenario, for the commands that vary them: which ones a path matches, a copy with other values,
//! and the matchups that each reaches.

use std::collections::BTreeSet;

use super::locate::{Located, PathStep, leaves, locate};
use super::worked_out::{as_numbers, follows_curves};
use super::{ValuePath, draft};
use crate::engine::contract::{Kind, Number};
use crate::scenario::model::curves::formula_text;
use crate::scenario::model::{Matchup, Model, Owner, decimal, numbers};
use crate::scenario::source::{
    Item, Member, Node, Result, ScenarioError, Span, join_members, quoted,
};

/// One concrete number. It also fits any copy that [`with_numbers`] makes.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// It has no glob or selector left, so a change can name this number by it.
    pub path: String,
    pub owner: Owner,
    /// These are the values that its field allows.
    pub bounds: Number,
    /// Any gear is added to this.
    pub value: f64,
    pub is_formula: bool,
    /// An inherited value has its span in an ancestor, and a default has none.
    pub span: Span,
    steps: Vec<PathStep>,
}

impl Parameter {
    /// Finds at least one number that a path matches. A glob passes over what is no number.
    pub fn matching(model: &Model, path: &ValuePath) -> Result<Vec<Self>> {
        let matches = locate(model, path)?;
        let numbers: Vec<_> = matches.iter().flat_map(|found| Self::at(model, found)).collect();
        if numbers.is_empty() { Err(no_number(path, &matches[0])) } else { Ok(numbers) }
    }

    /// Lists every number of one owner, at any depth, in the order of their fields.
    pub fn all_of(model: &Model, owner: Owner) -> Vec<Self> {
        leaves(model, owner).iter().flat_map(|found| Self::at(model, found)).collect()
    }

    /// A template's formula is a number for each of its fighters.
    fn at(model: &Model, located: &Located<'_>) -> Vec<Self> {
        let is_default = follows_curves(model, located);
        let is_formula = !is_default && holds_formula(located);
        if !is_formula && !is_default {
            return Vec::from_iter(Self::of(model, located, false));
        }
        as_numbers(model, located).iter().filter_map(|it| Self::of(model, it, is_formula)).collect()
    }

    fn of(model: &Model, located: &Located<'_>, is_formula: bool) -> Option<Self> {
        let (bounds, current) = (located.kind.number()?, located.current.as_ref()?);
        Some(Self {
            path: located.path(model),
            owner: located.owner,
            bounds,
            value: numbers::in_unit(&numbers::counted(current), bounds.unit)?,
            is_formula,
            span: current.span.clone(),
            steps: located.steps.clone(),
        })
    }

    /// Lists the keys and indices from the owner's table to the value.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.steps.iter().map(|step| &step.member)
    }

    /// Gives the path from the owner's table, such as `gems.jade`.
    pub fn name(&self) -> String {
        join_members("", self.members())
    }

    pub fn is_called(&self, name_or_path: &str) -> bool {
        let name = self.name();
        let is_by_index = |index| format!("matchups[{index}].{name}") == name_or_path;
        self.path == name_or_path
            || name == name_or_path
            || matches!(self.owner, Owner::Matchup(index) if is_by_index(index))
    }

    /// Tells whether it says how the run is played, and so is no value of the game.
    pub fn is_setting(&self) -> bool {
        match self.owner {
            Owner::Matchup(_) => self.name() == "fights",
            owner => owner == Owner::Settings,
        }
    }

    /// Gives the value after so many steps, in decimal arithmetic.
    pub fn moved_by(&self, steps: f64, step: f64) -> f64 {
        decimal::stepped(self.value, steps, step)
    }

    /// Tells whether its owner's own table holds it, so that no other value moves it.
    pub fn is_own(&self, model: &Model) -> bool {
        model.tree(self.owner).at(self.members()).is_some()
    }

    /// Lists the positions of the kept matchups that a change of this number reaches.
    pub fn reach(&self, model: &Model) -> Vec<usize> {
        let (owners, kept) = (self.owners_reached(model), &model.matchups.kept);
        let is_everywhere = owners.contains(&Owner::Settings)
            || owners.contains(&Owner::Constants)
            || self.reaches_an_own_metric(model);
        let is_reached = model.entrants().or_holding(|entrant| owners.contains(&entrant.into()));
        let reaches = |matchup: &Matchup| {
            is_everywhere
                || owners.contains(&Owner::Matchup(matchup.entry))
                || matchup.entrants().any(&is_reached)
        };
        (0..kept.len()).filter(|&position| reaches(&kept[position])).collect()
    }

    fn reaches_an_own_metric(&self, model: &Model) -> bool {
        if self.owner != Owner::Variables {
            return false;
        }
        let (moved, all) =
            (model.curves.with_followers(&self.name()), &model.curves.variables.values);
        let mut read = model.own_metrics.variables().filter_map(|name| all.0.get_index_of(name));
        read.any(|variable| moved.contains(&variable))
    }

    /// Finds the owners whose values may change with this number.
    fn owners_reached(&self, model: &Model) -> BTreeSet<Owner> {
        let (fighters, mut owners) = (&model.fighters, BTreeSet::from([self.owner]));
        match self.owner {
            Owner::Variables => {
                let variables = model.curves.with_followers(&self.name());
                owners.extend(model.worked_out_from(|sources| sources.include_any(&variables)));
            }
            Owner::Item(item) => {
                owners.extend(model.worked_out_from(|sources| sources.gear().contains(&item)))
            }
            Owner::Fighter(first) => {
                for child in fighters.with_descendants([first]) {
                    let parent = fighters.parent(child).map(Owner::Fighter);
                    if parent.is_some_and(|parent| owners.contains(&parent))
                        && !draft::overrides(&fighters[child].own, &self.steps)
                    {
                        owners.insert(Owner::Fighter(child));
                    }
                }
            }
            _ => {}
        }
        owners
    }
}

/// Gives a copy with these values, validated like a file. Each is written into its owner's own
/// table, so it reaches the fighters that inherit it and are not given one of their own.
pub(crate) fn with_numbers<'a>(
    model: &Model,
    values: impl IntoIterator<Item = (&'a Parameter, f64)>,
) -> Result<Model> {
    let writes = values.into_iter().map(|(parameter, value)| {
        (parameter.owner, &parameter.steps[..], Node::unwritten(Item::Float(value)))
    });
    let mut draft = draft::Draft::of(model);
    draft.write_all(writes, &Span::default())?;
    draft.finish()
}

fn holds_formula(located: &Located<'_>) -> bool {
    located.kind.number().is_some() && located.current.as_ref().and_then(formula_text).is_some()
}

/// Refuses to vary a formula, whose place a number would take.
pub(crate) fn is_a_formula(path: &ValuePath) -> ScenarioError {
    let error = path.span.error(format!("{} is a formula, not a number", quoted(&path.text)));
    error.help("put the number that may change in [variables], use it in the formula, and name `variables.NAME` here")
}

/// Explains why a path led to no number, from the first value that it did find.
pub(crate) fn no_number(path: &ValuePath, located: &Located<'_>) -> ScenarioError {
    let error = |problem: &str| path.span.error(format!("{} {problem}", quoted(&path.text)));
    match located.kind {
        _ if located.is_tag() => error("is a tag, not a number of the game"),
        _ if holds_formula(located) => is_a_formula(path),
        Kind::Number(_) => error("has no value to start from").help("give it one in the scenario"),
        Kind::List { .. } => {
            error("is a list, not a number").help("end the path with `[0]`, or `[*]` for each item")
        }
        Kind::Table { shorthand: None, .. } | Kind::Map(_) => {
            error("is a table, not a number").help("end the path with a key, or `.*` for each")
        }
        Kind::Dice => error("is dice, not a number"),
        Kind::Flag => error("is `true` or `false`, not a number"),
        Kind::Text | Kind::Choice(_) | Kind::Table { .. } => error("is text, not a number"),
    }
}
