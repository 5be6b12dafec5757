//! Single numbers of a scenario, for the analyses that turn them: which ones a path matches, a copy
//! with other values, and the matchups that each reaches.

use std::sync::Arc;

use super::draft;
use super::locate::{Located, Member, Owner, Step};
use super::path::ValuePath;
use crate::engine::contract::{Kind, Number};
use crate::scenario::Scenario;
use crate::scenario::model::{decimal, fighters, settings, validate};
use crate::scenario::source::{Item, Node, Result, ScenarioError, Span, quoted, wording};

/// One concrete number. It also fits any copy that [`Scenario::with_numbers`] makes.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// With no glob or selector left, as `--set` would take it.
    pub path: String,
    pub owner: Owner,
    /// What its field allows.
    pub bounds: Number,
    pub value: f64,
    /// Where the value was written: for an inherited one in an ancestor, and for a default nowhere.
    pub span: Span,
    steps: Vec<Step>,
}

impl Parameter {
    /// The keys and indices from the owner's table to the value.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.steps.iter().map(|step| &step.member)
    }

    /// The path from the owner's table: `gems.jade`.
    pub fn name(&self) -> String {
        spelt(String::new(), self.members())
    }

    pub fn is_called(&self, name_or_path: &str) -> bool {
        self.path == name_or_path || self.name() == name_or_path
    }

    /// The value after so many steps, as worked out by hand.
    pub fn moved_by(&self, steps: f64, step: f64) -> f64 {
        decimal::stepped(self.value, steps, step)
    }
}

impl Scenario {
    /// The numbers that a path matches; never none. A glob passes over what is no number.
    pub(crate) fn parameters(&self, path: &ValuePath) -> Result<Vec<Parameter>> {
        let matches = self.locate(path)?;
        let parameters: Vec<Parameter> =
            matches.iter().filter_map(|located| self.parameter(located)).collect();
        if parameters.is_empty() { Err(no_number(path, &matches[0])) } else { Ok(parameters) }
    }

    /// Every number of one fighter or of the constants, at any depth, in the order of their fields.
    pub(crate) fn parameters_of(&self, owner: Owner) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        self.gather(&format!("{}.*", self.owner_path(owner)), &mut parameters);
        parameters
    }

    fn gather(&self, glob: &str, parameters: &mut Vec<Parameter>) {
        let path = ValuePath::of_flag("a path", glob);
        for located in path.and_then(|path| self.locate(&path)).unwrap_or_default() {
            let path = self.path_of(&located);
            match located.kind {
                Kind::List { .. } => self.gather(&format!("{path}[*]"), parameters),
                Kind::Table { .. } | Kind::Map(_) if located.current.is_some() => {
                    self.gather(&format!("{path}.*"), parameters)
                }
                _ => parameters.extend(self.parameter(&located)),
            }
        }
    }

    fn parameter(&self, located: &Located<'_>) -> Option<Parameter> {
        let (Some(bounds), Some(current)) = (located.kind.number(), &located.current) else {
            return None;
        };
        Some(Parameter {
            path: self.path_of(located),
            owner: located.owner,
            bounds,
            value: validate::in_unit(&settings::counted(current), bounds.unit)?,
            span: current.span.clone(),
            steps: located.steps.clone(),
        })
    }

    /// A copy with these values, validated like a file. Each is written into its owner's own table,
    /// so it reaches the fighters that inherit it and are not given one of their own.
    pub(crate) fn with_numbers<'k>(
        &self,
        values: impl IntoIterator<Item = (&'k Parameter, f64)>,
    ) -> Result<Self> {
        self.overwritten(values.into_iter().map(|(parameter, value)| {
            (parameter.owner, &parameter.steps[..], Node::unwritten(Item::Float(value)))
        }))
    }

    /// The positions in [`Self::matchups`] of the matchups that a change of this number reaches.
    pub(crate) fn reach(&self, parameter: &Parameter) -> Vec<usize> {
        let mut is_reached = vec![false; self.fighters.len()];
        if let Owner::Fighter(first) = parameter.owner {
            for child in self.fighters.with_descendants([first]) {
                is_reached[child] = child == first
                    || self.fighters.parent(child).is_some_and(|parent| is_reached[parent])
                        && !draft::overrides(&self.fighters[child].own, &parameter.steps);
            }
        }
        let matchups = self.matchups().iter().enumerate();
        let reached = matchups.filter(|(_, matchup)| match parameter.owner {
            Owner::Settings | Owner::Constants => true,
            Owner::Fighter(_) => {
                is_reached[matchup.hero] || matchup.foes.iter().any(|&foe| is_reached[foe])
            }
            Owner::Matchup(index) => {
                Arc::ptr_eq(&matchup.options, &self.matchups.entries[index].options)
            }
        });
        reached.map(|(position, _)| position).collect()
    }

    pub(crate) fn path_of(&self, located: &Located<'_>) -> String {
        spelt(self.owner_path(located.owner), located.steps.iter().map(|step| &step.member))
    }

    pub(crate) fn owner_path(&self, owner: Owner) -> String {
        match owner {
            Owner::Settings => String::new(),
            Owner::Constants => "constants".into(),
            Owner::Fighter(index) => {
                let entry = &self.fighters[index];
                spelt(fighters::section(entry.role).into(), [&Member::Key(entry.name.clone())])
            }
            Owner::Matchup(index) => format!("matchups[{index}]"),
        }
    }
}

/// A path that goes on by these members. Unlike a message, it never shortens a name.
pub(crate) fn spelt<'a>(mut path: String, members: impl IntoIterator<Item = &'a Member>) -> String {
    for member in members {
        let dot = if path.is_empty() { "" } else { "." };
        path += &match member {
            Member::Index(index) => format!("[{index}]"),
            Member::Key(key) if wording::key(key) == *key => format!("{dot}{key}"),
            Member::Key(key) => format!("{dot}{}", serde_json::Value::from(key.as_str())),
        };
    }
    path
}

/// The error for a path that had to lead to a number, given the first value that it did find.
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
