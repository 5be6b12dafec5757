//! New values into the scenario's own file, and a list of those that belong to other files.

mod edits;
mod encoding;
mod splice;

pub(crate) use edits::Edit;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::locate::{Member, Owner};
use super::parameter::Parameter;
use crate::engine::contract::Unit;
use crate::scenario::Scenario;
use crate::scenario::model::fighters;
use crate::scenario::source::{Document, Node, Result, ScenarioError, SourceKind, Span, from_toml};
use encoding::saved_alike;
use splice::Splice;

pub(crate) struct Rewrite {
    /// How many values the new text holds.
    pub written: usize,
    /// Those that came from another file, each with that file and the line to change or add to.
    pub elsewhere: Vec<(Edit, PathBuf, usize)>,
    old: Span,
    new: String,
}

impl Rewrite {
    /// The new text, saved the way these bytes were; `None` if they are no longer the scenario that
    /// was loaded.
    pub fn bytes(&self, on_disk: &[u8]) -> Option<Vec<u8>> {
        saved_alike(on_disk, &self.old.source()?.text, &self.new)
    }
}

impl Scenario {
    /// The scenario's own file with these edits. Nothing is written.
    pub(crate) fn rewrite(&self, edits: &[Edit]) -> Result<Rewrite> {
        let old = self.tuning.file.clone();
        let (mut here, mut elsewhere) = (Vec::new(), Vec::new());
        for edit in edits {
            match self.foreign_span(&edit.parameter) {
                Some(span) => elsewhere.push((edit.clone(), file_of(&span).into(), line_of(&span))),
                None => here.push(edit),
            }
        }
        let mut new = old.source().map(|source| source.text.clone()).unwrap_or_default();
        if !here.is_empty() {
            let tuned = self.with_numbers(here.iter().map(|edit| (&edit.parameter, edit.value)))?;
            new = tuned.spliced(new, &here)?;
            let reloaded = Document::with_bases(
                &Span::of(SourceKind::File(file_of(&old).into()), new.clone()),
                Vec::new(),
            )
            .and_then(|document| Self::read(document, &crate::games::built_in()));
            if !reloaded.is_ok_and(|reloaded| reloaded.has_all_the_values_of(&tuned)) {
                let problem = format!("cannot fit the new values into {}", file_of(&old).display());
                return Err(
                    ScenarioError::new(problem).help("nothing was changed; copy them in by hand")
                );
            }
        }
        Ok(Rewrite { written: here.len(), elsewhere, old, new })
    }

    /// Whether a new value would go into the scenario's own file.
    pub(crate) fn can_rewrite(&self, parameter: &Parameter) -> bool {
        self.foreign_span(parameter).is_none()
    }

    /// The text with the values that this scenario has at these edits.
    fn spliced(&self, mut text: String, edits: &[&Edit]) -> Result<String> {
        let parse = |text: &str| from_toml::document(&Span::of(SourceKind::Text, text.into()));
        let (root, mut numbers, mut missing) = (parse(&text)?, Vec::new(), Vec::new());
        for edit in edits {
            let members = self.members_from_root(&edit.parameter);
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
                .map(|(parameter, members)| self.addition(&text, &root, parameter, members));
            splice::apply(splices.collect(), &mut text);
        }
        Ok(text)
    }

    /// What gives the file, whose text and tree these are, a value that it lacks.
    fn addition(
        &self,
        text: &str,
        root: &Node,
        parameter: &Parameter,
        members: &[Member],
    ) -> Splice {
        let in_file = splice::nodes_along(root, members);
        let owner_depth = members.len() - parameter.members().count();
        let tuned = splice::nodes_along(self.own_tree(parameter.owner), &members[owner_depth..]);
        // A list, or a table that stands for a default or a bare word, is written whole.
        let is_whole = |depth: usize| {
            let node = tuned[depth - owner_depth];
            match in_file.get(depth) {
                Some(written) => written.as_table().is_none() && written.as_list().is_none(),
                None => {
                    node.as_table().is_none_or(|table| table.len() > 1 && !node.span.is_written())
                }
            }
        };
        let depth = (owner_depth + 1..members.len())
            .find(|&depth| is_whole(depth))
            .unwrap_or(members.len());
        splice::put(text, root, &members[..depth], tuned[depth - owner_depth])
    }

    /// Where a value belongs, unless that is the scenario's own TOML file: where it was written, or
    /// for a default or an inherited value where its owner was.
    fn foreign_span(&self, parameter: &Parameter) -> Option<Span> {
        let file = &self.tuning.file;
        let is_toml =
            file.source().is_some_and(|source| !source.text.trim_start().starts_with('{'));
        let owner = if parameter.owner == Owner::Constants {
            file
        } else {
            &self.own_tree(parameter.owner).span
        };
        let own = self.is_own(parameter).then_some(&parameter.span);
        let mut spans = own.into_iter().chain([owner]).filter(|span| span.is_written());
        spans.find(|span| !is_toml || file_of(span) != file_of(file)).cloned()
    }

    fn members_from_root(&self, parameter: &Parameter) -> Vec<Member> {
        let key = |key: &str| Member::Key(key.into());
        let owner = match parameter.owner {
            Owner::Settings => Vec::new(),
            Owner::Constants => vec![key("constants")],
            Owner::Fighter(index) => {
                let entry = &self.fighters[index];
                vec![key(fighters::section(entry.role)), key(&entry.name)]
            }
            Owner::Matchup(index) => vec![key("matchups"), Member::Index(index)],
        };
        owner.into_iter().chain(parameter.members().cloned()).collect()
    }
}

fn file_of(span: &Span) -> &Path {
    match span.source().map(|source| &source.kind) {
        Some(SourceKind::File(path)) => path,
        Some(SourceKind::Sheet(sheet)) => &sheet.path,
        _ => Path::new(""),
    }
}

/// In a roster, the row.
fn line_of(span: &Span) -> usize {
    if let Some((_, cell)) = span.cell() {
        return cell.row as usize + 1;
    }
    let before = span.source().and_then(|source| source.text.get(..span.range().start));
    1 + before.unwrap_or_default().matches('\n').count()
}
