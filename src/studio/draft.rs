//! The saved scenario, the changes that have not been saved, and their history.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::commands::CommandError;
use crate::scenario::{Edit, Parameter, Scenario, ValuePath};

/// Undo goes back this many steps.
const MOST_STEPS: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct UnsavedChange {
    pub path: String,
    pub value: f64,
    /// The files had this number when the change was made. It is `None` where they left the value to follow others.
    pub over: Option<f64>,
}

pub(super) struct Draft {
    pub saved: Scenario,
    /// This is what `run --set` makes of the saved scenario and the changes.
    pub shown: Scenario,
    pub changes: Vec<UnsavedChange>,
    /// These are the same changes, with their values as the saved scenario has them.
    pub edits: Vec<Edit>,
    pub undo: Vec<Vec<UnsavedChange>>,
    pub redo: Vec<Vec<UnsavedChange>>,
    /// The last step of the history came from the drag with this number.
    drag: Option<u64>,
}

impl Draft {
    pub fn new(saved: Scenario) -> Self {
        let (changes, edits, undo, redo) = Default::default();
        Self { shown: saved.clone(), saved, changes, edits, undo, redo, drag: None }
    }

    /// Adds changes, or with `None` takes them back. All the calls of one `drag` make one step of the history.
    pub fn set(
        &mut self,
        values: Vec<(String, Option<f64>)>,
        drag: Option<u64>,
    ) -> Result<(), CommandError> {
        let by_path = |change: &UnsavedChange| (change.path.clone(), change.clone());
        let mut changes: IndexMap<_, _> = self.changes.iter().map(by_path).collect();
        for (path, value) in values {
            match value {
                None => drop(changes.shift_remove(&path)),
                Some(value) => {
                    let over = self.written(&parameter(&self.saved, &path)?);
                    changes.insert(path.clone(), UnsavedChange { path, value, over });
                }
            }
        }
        let before = self.changes.clone();
        self.apply(&Vec::from_iter(changes.into_values()))?;
        if before != self.changes && (drag.is_none() || drag != self.drag) {
            self.remember(before);
            self.drag = drag;
        }
        Ok(())
    }

    /// Takes changes from an earlier studio, as one step. Gives the paths of those that no longer fit.
    pub fn restore(&mut self, changes: &[UnsavedChange]) -> Vec<String> {
        self.remember(self.changes.clone());
        self.apply_what_fits(changes)
    }

    /// Goes a step back or forward in the history, and gives the paths of its changes that no longer fit.
    pub fn step(&mut self, is_back: bool) -> Vec<String> {
        let (undo, redo) = (&mut self.undo, &mut self.redo);
        let (from, to) = if is_back { (undo, redo) } else { (redo, undo) };
        let Some(changes) = from.pop() else { return Vec::new() };
        to.push(self.changes.clone());
        self.drag = None;
        self.apply_what_fits(&changes)
    }

    /// Keeps the changes over a new save, and gives the paths of those that no longer fit.
    pub fn reload(&mut self, saved: Scenario) -> Vec<String> {
        self.saved = saved;
        let changes = self.changes.clone();
        let misfits = self.apply_what_fits(&changes);
        // Undo brings them back once the file has room for them again.
        if !misfits.is_empty() {
            self.remember(changes);
        }
        misfits
    }

    /// Tells for each change whether its value has been edited in the files since it was made.
    pub fn conflicts(&self) -> impl Iterator<Item = bool> {
        let both = self.changes.iter().zip(&self.edits);
        both.map(|(change, edit)| change.over != self.written(&edit.parameter))
    }

    fn written(&self, parameter: &Parameter) -> Option<f64> {
        parameter.is_own(&self.saved.model).then_some(parameter.value)
    }

    fn remember(&mut self, changes: Vec<UnsavedChange>) {
        (self.redo, self.drag) = (Vec::new(), None);
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS - 1));
        self.undo.push(changes);
    }

    /// Keeps only the changes that make a difference. After an error the draft is as it was.
    fn apply(&mut self, changes: &[UnsavedChange]) -> Result<(), CommandError> {
        let parameters = changes.iter().map(|change| parameter(&self.saved, &change.path));
        let parameters = parameters.collect::<Result<Vec<_>, _>>()?;
        let values = parameters.iter().zip(changes.iter().map(|change| change.value));
        let edits = self.saved.fewest_edits(&Vec::from_iter(values))?;
        let text = |edit: &Edit| format!("{}={}", edit.parameter.path, edit.value);
        let mut shown = self.saved.clone();
        shown.apply_changes("the change", &Vec::from_iter(edits.iter().map(text)))?;
        let by_path: HashMap<_, _> = changes.iter().map(|it| (&it.path, it)).collect();
        self.changes = edits.iter().map(|edit| by_path[&edit.parameter.path].clone()).collect();
        (self.shown, self.edits) = (shown, edits);
        Ok(())
    }

    fn apply_what_fits(&mut self, changes: &[UnsavedChange]) -> Vec<String> {
        let mut misfits = Vec::new();
        if self.apply(changes).is_err() {
            (self.shown, self.changes, self.edits) = (self.saved.clone(), Vec::new(), Vec::new());
            self.add_what_fits(changes, &mut misfits);
        }
        misfits
    }

    /// Halves the changes, since one at a time would be slow for the thousands that tuning can make.
    fn add_what_fits(&mut self, changes: &[UnsavedChange], misfits: &mut Vec<String>) {
        match changes {
            _ if self.apply(&[&self.changes, changes].concat()).is_ok() => {}
            [] => {}
            [only] => misfits.push(only.path.clone()),
            _ => (changes.chunks(changes.len().div_ceil(2)))
                .for_each(|half| self.add_what_fits(half, misfits)),
        }
    }
}

/// Finds the one number of the game that has this very path.
pub(super) fn parameter(scenario: &Scenario, path: &str) -> Result<Parameter, CommandError> {
    let matches = scenario.parameters(&ValuePath::of_argument("the change", path)?)?;
    let found = matches.into_iter().find(|it| it.path == path && !it.is_setting());
    found.ok_or_else(|| {
        CommandError::Message(format!(
            "`{path}` is not one number of the game\nSearch for the value by a part of its name."
        ))
    })
}
