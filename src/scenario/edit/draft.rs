//! Applies changes to a scenario's trees, then validates again only what they reached.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;
use std::sync::Arc;

use super::change::{Change, Operation};
use super::locate::{Located, PathStep, locate};
use crate::scenario::model::{Constants, Model, Owner, Settings, matchups};
use crate::scenario::source::{Item, Member, Node, Result, Span};

/// Gives a copy with the changes made in order. Only the outcome has to be valid.
pub(crate) fn changed(model: &Model, changes: &[Change]) -> Result<Model> {
    let mut draft = Draft::of(model);
    for change in changes {
        draft.write_all(draft.plan(change)?.into_iter(), &change.path.span)?;
    }
    draft.finish()
}

/// Gives a copy with each value written into its owner's own table.
pub(crate) fn overwritten<'a>(
    model: &Model,
    writes: impl Iterator<Item = (Owner, &'a [PathStep], Node)>,
) -> Result<Model> {
    let mut draft = Draft::of(model);
    draft.write_all(writes, &Span::default())?;
    draft.finish()
}

/// A model whose trees have been changed, but not yet validated again.
struct Draft {
    model: Model,
    stale: BTreeSet<Owner>,
    retagged: bool,
}

impl Draft {
    fn of(model: &Model) -> Self {
        Self { model: model.clone(), stale: BTreeSet::new(), retagged: false }
    }

    fn write_all(
        &mut self,
        writes: impl Iterator<Item = (Owner, impl AsRef<[PathStep]>, Node)>,
        path: &Span,
    ) -> Result<()> {
        let mut fighters = Vec::new();
        for (owner, steps, value) in writes {
            let steps = steps.as_ref();
            write(self.model.tree_mut(owner), steps, value, path);
            self.stale.insert(owner);
            if let Owner::Fighter(index) = owner {
                self.retagged |= matches!(&steps[0].member, Member::Key(key) if key == "tags");
                fighters.push(index);
            }
        }
        for index in self.model.fighters.with_descendants(fighters) {
            self.model.fighters.inherit(index)?;
            self.stale.insert(Owner::Fighter(index));
        }
        Ok(())
    }

    /// Works out every new value before any is written, so that none is adjusted twice.
    fn plan(&self, change: &Change) -> Result<Vec<(Owner, Vec<PathStep>, Node)>> {
        let matches = locate(&self.model, &change.path)?;
        let mut writes = Vec::new();
        for located in &matches {
            writes.extend(change.applied_to(located)?.map(|value| (located, value)));
        }
        if writes.is_empty() {
            return Err(change.nothing_to_adjust(&matches[0]));
        }
        let planned: HashMap<_, _> =
            writes.iter().map(|(located, value)| (located.address(), value)).collect();
        // A fighter that will inherit the right value writes nothing, and so still follows its
        // parent afterwards.
        let inherits = |located: &Located<'_>, value: &Node| {
            let (Owner::Fighter(mut child), fighters) = (located.owner, &self.model.fighters)
            else {
                return false;
            };
            while let Some(parent) =
                fighters.parent(child).filter(|_| !overrides(&fighters[child].own, &located.steps))
            {
                if let Some(inherited) = planned.get(&(Owner::Fighter(parent), located.address().1))
                {
                    return change.operation == Operation::Replace
                        || inherited.as_number() == value.as_number();
                }
                child = parent;
            }
            false
        };
        let needed = writes.iter().filter(|(located, value)| !inherits(located, value));
        Ok(needed
            .map(|(located, value)| (located.owner, located.steps.clone(), value.clone()))
            .collect())
    }

    fn finish(self) -> Result<Model> {
        let Self { mut model, stale, retagged } = self;
        let game = &*model.game;
        let mut must_pair = retagged && model.matchups.depend_on_tags();
        // Owners sort so that the constants come before the fighters that are checked against them.
        for &owner in &stale {
            match owner {
                Owner::Settings => model.settings = Settings::read(&model.settings_tree)?,
                Owner::Constants => {
                    model.constants = Constants::read(model.constants.tree.clone(), game)?
                }
                Owner::Fighter(index) => {
                    model.fighters.get_mut(index).validate(game)?;
                    model.fighters[index].check(game, &model.constants.values)?;
                }
                Owner::Matchup(index) => {
                    let entry = &mut Arc::make_mut(&mut model.matchups.entries)[index];
                    entry.options = matchups::options(&entry.tree, index, game)?;
                    must_pair = true;
                }
            }
        }
        if stale.contains(&Owner::Constants) {
            model
                .fighters
                .iter()
                .try_for_each(|entry| entry.check(game, &model.constants.values))?;
        }
        if must_pair {
            model.matchups.pair(&model.fighters)?;
        }
        let all_are_due = must_pair || stale.contains(&Owner::Constants);
        let mut is_due = vec![all_are_due; model.fighters.len()];
        for owner in stale {
            if let Owner::Fighter(index) = owner {
                is_due[index] = true;
            }
        }
        model.check_pairs(|index| is_due[index])?;
        Ok(model)
    }
}

/// Tells whether a fighter's own table hides what its parent has at these steps.
pub(crate) fn overrides(own: &Node, steps: &[PathStep]) -> bool {
    let end = steps.iter().try_fold(own, |node, step| match (node.as_table(), &step.member) {
        (Some(table), Member::Key(key)) => table.get(key),
        _ => Some(node),
    });
    end.is_some()
}

/// Puts a value into a tree, with any table or list on the way that the tree lacks. Those count as
/// written at `path`.
fn write(node: &mut Node, steps: &[PathStep], value: Node, path: &Span) {
    let Some((step, rest)) = steps.split_first() else {
        *node = value;
        return;
    };
    if discriminant(&node.item) != discriminant(&step.container.item) {
        *node = Node::new(step.container.item.clone(), path.clone());
    }
    let member = match (&mut node.item, &step.member) {
        (Item::Table(table), Member::Key(key)) => {
            Arc::make_mut(table).get_or_insert_with(key, || Node::unwritten(Item::Flag(false)))
        }
        (Item::List(items), Member::Index(index)) => &mut Arc::make_mut(items)[*index],
        _ => unreachable!("a step's container is of the kind that its member needs"),
    };
    write(member, rest, value, path);
}
