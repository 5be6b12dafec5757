//! Putting new values into the scenario's own file, and listing those that belong to other files.

pub(crate) mod edits;
mod roster_cells;
mod roster_copy;
mod splice;

pub(crate) use edits::Edit;
pub(in crate::scenario) use roster_cells::row_of;
pub(crate) use roster_copy::{CsvStyle, RosterCopy};

use std::collections::HashSet;
use std::mem::discriminant;
use std::path::PathBuf;

use super::Parameter;
use super::parameter::with_numbers;
use crate::engine::contract::Unit;
use crate::scenario::model::{Model, Owner};
use crate::scenario::roster::RosterLayout;
use crate::scenario::source::encoding::saved_alike;
use crate::scenario::source::{
    Member, Node, Result, ScenarioError, SourceKind, Span, document, from_toml,
};
use splice::Splice;

pub(crate) struct Rewrite {
    /// The new text holds this many of the values.
    pub written: usize,
    /// These values belong to other files. Each comes with that file and the line to change or add to.
    pub elsewhere: Vec<(Edit, PathBuf, usize)>,
    /// These hold those of the values that belong in a roster's cells.
    pub copies: Vec<RosterCopy>,
    old: Span,
    new: String,
}

impl Rewrite {
    /// Encodes the new text as the file on disk is encoded. Gives `None` if that file has changed since it was loaded.
    pub fn bytes(&self, on_disk: &[u8]) -> Option<Vec<u8>> {
        saved_alike(on_disk, &self.old.source()?.text, &self.new)
    }

    /// Makes the edits that belong in the scenario's own file, which starts at `file`. Nothing is
    /// written. `reload` reads the new text, to prove that it holds the new values.
    pub(in crate::scenario) fn new(
        model: &Model,
        file: &Span,
        rosters: &[RosterLayout],
        edits: &[Edit],
        style: CsvStyle,
        reload: impl FnOnce(&Span) -> Result<Model>,
    ) -> Result<Self> {
        let (mut here, mut elsewhere) = (Vec::new(), Vec::new());
        for edit in edits {
            match foreign_span(model, file, rosters, &edit.parameter) {
                Some(span) => elsewhere.push((edit.clone(), span.path().into(), span.line())),
                None => here.push(edit),
            }
        }
        let mut new = file.source().map(|source| source.text.clone()).unwrap_or_default();
        if !here.is_empty() {
            let tuned = with_numbers(model, here.iter().map(|edit| (&edit.parameter, edit.value)))?;
            new = spliced(&tuned, new, &here)?;
            let reloaded = reload(&Span::of(SourceKind::File(file.path().into()), new.clone()));
            if !reloaded.is_ok_and(|reloaded| edits::all_same_values(&reloaded, &tuned)) {
                let problem = format!("cannot fit the new values into {}", file.path().display());
                let error = ScenarioError::new(problem);
                return Err(error.help("nothing was changed; copy them in by hand"));
            }
        }
        let copies = roster_copy::all(model, rosters, edits, style);
        Ok(Self { written: here.len(), elsewhere, copies, old: file.clone(), new })
    }
}

/// Writes the edits into the text. `model` already has the new values.
fn spliced(model: &Model, mut text: String, edits: &[&Edit]) -> Result<String> {
    let parse = |text: &str| from_toml::document(&Span::of(SourceKind::Text, text.into()));
    let (root, mut numbers, mut missing) = (parse(&text)?, Vec::new(), Vec::new());
    for edit in edits {
        let mut members = model.members_to(edit.parameter.owner);
        members.extend(edit.parameter.members().cloned());
        match splice::nodes_along(&root, &members).get(members.len()) {
            Some(old) => {
                let is_share = edit.parameter.bounds.unit == Unit::Share;
                numbers.push(splice::replace_number(old, edit.value, is_share));
            }
            None => missing.push((&edit.parameter, members)),
        }
    }
    splice::apply(numbers, &mut text);

    // A new key may go into a table that the one before it made, but not into another fighter's.
    while !missing.is_empty() {
        let (root, mut owners) = (parse(&text)?, HashSet::new());
        let now;
        (now, missing) = missing.into_iter().partition::<Vec<_>, _>(|(parameter, _)| {
            matches!(parameter.owner, Owner::Fighter(_)) && owners.insert(parameter.owner)
        });
        let now = if now.is_empty() { vec![missing.remove(0)] } else { now };
        let splices = now
            .iter()
            .map(|(parameter, members)| addition(model, &text, &root, parameter, members));
        splice::apply(splices.collect(), &mut text);
    }
    Ok(text)
}

/// Adds a value to a file that lacks it. The file is given as its `text` and its `root`.
fn addition(
    model: &Model,
    text: &str,
    root: &Node,
    parameter: &Parameter,
    members: &[Member],
) -> Splice {
    let in_file = splice::nodes_along(root, members);
    let owner_depth = members.len() - parameter.members().count();
    let tuned = splice::nodes_along(model.tree(parameter.owner), &members[owner_depth..]);
    // A list, or a table that stands for a default or a bare word or a list of names, is written whole.
    let is_whole = |depth: usize| {
        let node = tuned[depth - owner_depth];
        match in_file.get(depth) {
            Some(written) => discriminant(&written.item) != discriminant(&node.item),
            None => node.as_table().is_none_or(|table| table.len() > 1 && !node.span.is_written()),
        }
    };
    let depth =
        (owner_depth + 1..members.len()).find(|&depth| is_whole(depth)).unwrap_or(members.len());
    splice::put(text, root, &members[..depth], tuned[depth - owner_depth])
}

/// Finds where a value belongs, unless that is the scenario's own TOML file. A default or an inherited value belongs
/// where its owner was written.
pub(in crate::scenario) fn foreign_span(
    model: &Model,
    file: &Span,
    rosters: &[RosterLayout],
    parameter: &Parameter,
) -> Option<Span> {
    let is_toml = file.source().is_some_and(|source| !document::is_json(&source.text));
    let is_section = matches!(parameter.owner, Owner::Constants | Owner::Variables);
    let owner = if is_section { file } else { &model.tree(parameter.owner).span };
    let own = parameter.is_own(model).then_some(&parameter.span);
    // A table of a row's name hides the cell, so a new value in the roster would change nothing.
    let is_hidden = owner.cell().is_some() && row_of(model, rosters, parameter).is_none();
    let mut spans =
        own.into_iter().chain((!is_hidden).then_some(owner)).filter(|span| span.is_written());
    spans.find(|span| !is_toml || span.path() != file.path()).cloned()
}
