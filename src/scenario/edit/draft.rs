//! Applies changes to a scenario's trees, then validates again only what they reached.

use std::collections::{BTreeSet, HashMap};
use std::iter::successors;
use std::mem::discriminant;
use std::sync::Arc;

use super::change::{Change, Operation};
use super::locate::{Located, PathStep, locate};
use super::worked_out::{as_numbers, follows_curves};
use crate::scenario::model::own_metrics::OwnFormulas;
use crate::scenario::model::{
    Constants, Entrant, Entrants, Model, Owner, Settings, entry_keys, nesting,
};
use crate::scenario::source::{Member, Node, Result, Span};

/// Gives a copy with the changes made in order. Only the outcome has to be valid.
pub(crate) fn changed(model: &Model, changes: &[Change]) -> Result<Model> {
    let mut draft = Draft::of(model);
    for change in changes {
        draft.write_all(draft.plan(change)?.into_iter(), &change.path.span)?;
    }
    draft.finish()
}

/// A model whose trees have been changed, but not yet validated again.
pub(super) struct Draft {
    model: Model,
    stale: BTreeSet<Owner>,
    retagged: bool,
}

impl Draft {
    pub fn of(model: &Model) -> Self {
        Self { model: model.clone(), stale: BTreeSet::new(), retagged: false }
    }

    pub fn write_all(
        &mut self,
        writes: impl Iterator<Item = (Owner, impl AsRef<[PathStep]>, Node)>,
        path: &Span,
    ) -> Result<()> {
        let mut fighters = Vec::new();
        for (owner, steps, value) in writes {
            let steps = steps.as_ref();
            write(self.model.tree_mut(owner), steps, value, path);
            self.stale.insert(owner);
            self.retagged |= matches!(owner, Owner::Fighter(_) | Owner::Group(_))
                && matches!(&steps[0].member, Member::Key(key) if key == "tags");
            if let Owner::Fighter(index) = owner {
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
        let mut matches = locate(&self.model, &change.path)?;
        if change.operation != Operation::Replace {
            matches = self.with_present_defaults(matches)?;
        }
        let mut writes = Vec::new();
        for located in &matches {
            writes.extend(change.applied_to(located)?.map(|value| (located, value)));
        }
        if writes.is_empty() {
            return Err(change.nothing_to_adjust(&matches[0]));
        }
        let planned: HashMap<_, _> =
            writes.iter().map(|(located, value)| (located.address(), value)).collect();
        // A fighter that will inherit the right value writes nothing, and so still follows its parent afterwards.
        let inherits = |located: &Located<'_>, value: &Node| {
            let planned_for = |ancestor| planned.get(&(ancestor, located.address().1));
            self.inherited_from(located).find_map(planned_for).is_some_and(|inherited| {
                change.operation == Operation::Replace || inherited.as_number() == value.as_number()
            })
        };
        let needed = writes.iter().filter(|(located, value)| !inherits(located, value));
        Ok(needed.map(|(at, value)| (at.owner, at.steps.clone(), value.clone())).collect())
    }

    /// Lists the ancestors whose value would reach this one, nearest first.
    fn inherited_from(&self, located: &Located<'_>) -> impl Iterator<Item = Owner> {
        let (fighters, steps) = (&self.model.fighters, &located.steps);
        let parent = move |owner: &Owner| match *owner {
            Owner::Fighter(child) if !overrides(&fighters[child].own, steps) => {
                fighters.parent(child).map(Owner::Fighter)
            }
            _ => None,
        };
        successors(Some(located.owner), parent).skip(1)
    }

    /// A default that follows a formula or gear is adjusted from what it comes to after the earlier changes.
    fn with_present_defaults<'a>(&self, matches: Vec<Located<'a>>) -> Result<Vec<Located<'a>>> {
        if !matches.iter().any(|located| follows_curves(&self.model, located)) {
            return Ok(matches);
        }
        let mut model = self.model.clone();
        model.curves.validate_variables()?;
        let present = |located: Located<'a>| {
            let numbers = follows_curves(&model, &located).then(|| as_numbers(&model, &located));
            numbers.filter(|numbers| !numbers.is_empty()).unwrap_or_else(|| vec![located])
        };
        Ok(matches.into_iter().flat_map(present).collect())
    }

    /// Validates the changed variables and items, and marks all that was worked out from them.
    fn follow_curves(&mut self) -> Result<()> {
        let Self { model, stale, .. } = self;
        let mut variables = BTreeSet::new();
        let changed = Vec::from_iter(stale.range(Owner::Variables..Owner::Constants));
        for &&owner in &changed {
            match owner {
                Owner::Item(index) => model.curves.validate_item(index, model.game.fields())?,
                _ => variables = model.curves.validate_variables()?,
            }
        }
        if !changed.is_empty() {
            let is_stale = |&item: &usize| stale.contains(&Owner::Item(item));
            let reached = model
                .worked_out_from(|it| it.include_any(&variables) || it.gear().iter().any(is_stale));
            stale.extend(reached);
        }
        // An item may add to a stat that the rules derive from a constant.
        if stale.contains(&Owner::Constants) {
            stale.extend(model.worked_out_from(|sources| !sources.gear().is_empty()));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Model> {
        self.follow_curves()?;
        let Self { mut model, stale, retagged } = self;
        let game = &*model.game;
        let mut must_pair = retagged && model.matchups.depend_on_tags();
        let mut groups = Vec::new();
        // Owners sort so that the constants come before the fighters that are checked against them.
        for &owner in &stale {
            match owner {
                Owner::Settings => model.settings = Settings::read(&model.settings_tree)?,
                Owner::Constants => {
                    model.constants =
                        Constants::read(model.constants.tree.clone(), game, &model.curves)?
                }
                Owner::Variables | Owner::Item(_) => {}
                Owner::Fighter(index) if model.fighters.is_template(index) => {}
                Owner::Fighter(index) => {
                    model.fighters.get_mut(index).validate(
                        game,
                        &model.constants.values,
                        &model.curves,
                    )?;
                    model.fighters[index].check(game, &model.constants.values)?;
                }
                Owner::Group(index) => groups.push(index),
                Owner::Matchup(index) => {
                    let entry = &mut Arc::make_mut(&mut model.matchups.entries)[index];
                    (entry.options, entry.sources) = entry_keys::read(
                        &entry.tree,
                        index,
                        &model.matchups.fields,
                        &model.curves,
                    )?;
                    must_pair = true;
                }
            }
        }
        let has_new_constants = stale.contains(&Owner::Constants);
        if has_new_constants {
            model.fighters.iter().try_for_each(|it| it.check(game, &model.constants.values))?;
        }
        if !groups.is_empty() {
            nesting::read_again(&mut model.groups, groups, &model.fighters)?;
        }
        if must_pair {
            model.matchups.pair(Entrants { fighters: &model.fighters, groups: &model.groups })?;
        }
        let is_stale = |entrant: Entrant| stale.contains(&entrant.into());
        model.check_matchups(|entrant| must_pair || has_new_constants || is_stale(entrant))?;
        if retagged || must_pair {
            OwnFormulas::check(&model)?;
        }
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
    write(step.member.place_in(node), rest, value, path);
}
