//! Single numbers of a scenario, for the commands that vary them: which ones a path matches, a copy with other values,
//! and the matchups that each reaches.

use super::locate::{Located, PathStep, leaves, locate};
use super::{ValuePath, draft};
use crate::engine::contract::{Kind, Number};
use crate::scenario::model::{Entrant, Matchup, Model, Owner, decimal, numbers};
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
    pub value: f64,
    /// An inherited value has its span in an ancestor, and a default has none.
    pub span: Span,
    steps: Vec<PathStep>,
}

impl Parameter {
    /// Finds at least one number that a path matches. A glob passes over what is no number.
    pub fn matching(model: &Model, path: &ValuePath) -> Result<Vec<Self>> {
        let matches = locate(model, path)?;
        let numbers: Vec<_> = matches.iter().filter_map(|found| Self::of(model, found)).collect();
        if numbers.is_empty() { Err(no_number(path, &matches[0])) } else { Ok(numbers) }
    }

    /// Lists every number of one owner, at any depth, in the order of their fields.
    pub fn all_of(model: &Model, owner: Owner) -> Vec<Self> {
        leaves(model, owner).iter().filter_map(|found| Self::of(model, found)).collect()
    }

    fn of(model: &Model, located: &Located<'_>) -> Option<Self> {
        let (bounds, current) = (located.kind.number()?, located.current.as_ref()?);
        Some(Self {
            path: located.path(model),
            owner: located.owner,
            bounds,
            value: numbers::in_unit(&numbers::counted(current), bounds.unit)?,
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
        self.path == name_or_path || self.name() == name_or_path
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
        self.members().try_fold(model.tree(self.owner), |node, member| member.of(node)).is_some()
    }

    /// Lists the positions of the kept matchups that a change of this number reaches.
    pub fn reach(&self, model: &Model) -> Vec<usize> {
        let Model { fighters, matchups, .. } = model;
        let mut is_reached = vec![false; fighters.len()];
        if let Owner::Fighter(first) = self.owner {
            for child in fighters.with_descendants([first]) {
                is_reached[child] = child == first
                    || fighters.parent(child).is_some_and(|parent| is_reached[parent])
                        && !draft::overrides(&fighters[child].own, &self.steps);
            }
        }
        let is_reached = model.entrants().or_holding(|entrant| match entrant {
            Entrant::Fighter(index) => is_reached[index],
            Entrant::Group(_) => self.owner == entrant.into(),
        });
        let reaches = |matchup: &Matchup| match self.owner {
            Owner::Settings | Owner::Constants => true,
            Owner::Fighter(_) | Owner::Group(_) => matchup.entrants().any(&is_reached),
            Owner::Matchup(index) => matchup.entry == index,
        };
        (0..matchups.kept.len()).filter(|&position| reaches(&matchups.kept[position])).collect()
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

/// Explains why a path led to no number, from the first value that it did find.
pub(crate) fn no_number(path: &ValuePath, located: &Located<'_>) -> ScenarioError {
    let error = |problem: &str| path.span.error(format!("{} {problem}", quoted(&path.text)));
    match located.kind {
        _ if located.field.name == "tags" => error("is a tag, not a number of the game"),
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
