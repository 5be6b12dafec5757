//! Applies changes to a scenario's trees, then validates again only what they reached.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;
use std::sync::Arc;

use super::change::{Change, Operation};
use super::locate::{Located, Member, Owner, Step};
use crate::scenario::Scenario;
use crate::scenario::model::{Constants, Settings, matchups};
use crate::scenario::source::{Item, Node, Result, Span};

impl Scenario {
    /// A copy with the changes made in order. Only the outcome has to be valid.
    pub(crate) fn changed(&self, changes: &[Change]) -> Result<Self> {
        let mut draft = Draft::of(self);
        changes.iter().try_for_each(|change| draft.apply(change))?;
        draft.finish()
    }

    /// A copy with each value written into its owner's own table.
    pub(crate) fn overwritten<'a>(
        &self,
        writes: impl Iterator<Item = (Owner, &'a [Step], Node)>,
    ) -> Result<Self> {
        let mut draft = Draft::of(self);
        draft.write_all(writes, &Span::default())?;
        draft.finish()
    }
}

/// A scenario whose trees have run ahead of its validated values.
struct Draft {
    scenario: Scenario,
    stale: BTreeSet<Owner>,
    retagged: bool,
}

impl Draft {
    fn of(scenario: &Scenario) -> Self {
        Self { scenario: scenario.clone(), stale: BTreeSet::new(), retagged: false }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        let writes = self.plan(change)?;
        self.write_all(writes.into_iter(), &change.path.span)
    }

    fn write_all(
        &mut self,
        writes: impl Iterator<Item = (Owner, impl AsRef<[Step]>, Node)>,
        path: &Span,
    ) -> Result<()> {
        let mut fighters = Vec::new();
        for (owner, steps, value) in writes {
            let steps = steps.as_ref();
            write(self.tree_mut(owner), steps, value, path);
            self.stale.insert(owner);
            if let Owner::Fighter(index) = owner {
                self.retagged |= matches!(&steps[0].member, Member::Key(key) if key == "tags");
                fighters.push(index);
            }
        }
        for index in self.scenario.fighters.with_descendants(fighters) {
            self.scenario.fighters.inherit(index)?;
            self.stale.insert(Owner::Fighter(index));
        }
        Ok(())
    }

    /// Works out every new value before any is written, so that none is adjusted twice.
    fn plan(&self, change: &Change) -> Result<Vec<(Owner, Vec<Step>, Node)>> {
        let matches = self.scenario.locate(&change.path)?;
        let mut writes = Vec::new();
        for located in &matches {
            writes.extend(change.applied_to(located)?.map(|value| (located, value)));
        }
        if writes.is_empty() {
            return Err(change.nothing_to_adjust(&matches[0]));
        }
        let planned: HashMap<_, _> = writes
            .iter()
            .map(|(located, value)| ((located.owner, members(located)), value))
            .collect();
        // A fighter that will inherit the right value writes nothing, and so still follows its
        // parent afterwards.
        let inherits = |located: &Located<'_>, value: &Node| {
            let (Owner::Fighter(mut child), fighters) = (located.owner, &self.scenario.fighters)
            else {
                return false;
            };
            while let Some(parent) =
                fighters.parent(child).filter(|_| !overrides(&fighters[child].own, &located.steps))
            {
                if let Some(inherited) = planned.get(&(Owner::Fighter(parent), members(located))) {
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

    fn tree_mut(&mut self, owner: Owner) -> &mut Node {
        let scenario = &mut self.scenario;
        match owner {
            Owner::Settings => &mut scenario.settings_tree,
            Owner::Constants => &mut scenario.constants.tree,
            Owner::Fighter(index) => &mut scenario.fighters.get_mut(index).own,
            Owner::Matchup(index) => &mut Arc::make_mut(&mut scenario.matchups.entries)[index].tree,
        }
    }

    fn finish(self) -> Result<Scenario> {
        let Self { mut scenario, stale, retagged } = self;
        let game = &*scenario.game;
        let mut must_pair = retagged && scenario.matchups.read_tags();
        // Owners sort so that the constants come before the fighters that are checked against them.
        for &owner in &stale {
            match owner {
                Owner::Settings => scenario.settings = Settings::read(&scenario.settings_tree)?,
                Owner::Constants => {
                    scenario.constants = Constants::read(scenario.constants.tree.clone(), game)?
                }
                Owner::Fighter(index) => {
                    scenario.fighters.get_mut(index).validate(game)?;
                    scenario.fighters[index].check(game, &scenario.constants.values)?;
                }
                Owner::Matchup(index) => {
                    let listing = &mut Arc::make_mut(&mut scenario.matchups.entries)[index];
                    listing.options = matchups::options(&listing.tree, index, game)?;
                    must_pair = true;
                }
            }
        }
        if stale.contains(&Owner::Constants) {
            scenario
                .fighters
                .iter()
                .try_for_each(|entry| entry.check(game, &scenario.constants.values))?;
        }
        if must_pair {
            scenario.matchups.pair(&scenario.fighters)?;
        }
        let all_are_due = must_pair || stale.contains(&Owner::Constants);
        let mut is_due = vec![all_are_due; scenario.fighters.len()];
        for owner in stale {
            if let Owner::Fighter(index) = owner {
                is_due[index] = true;
            }
        }
        scenario.check_pairs(|index| is_due[index])?;
        Ok(scenario)
    }
}

fn members<'a>(located: &'a Located<'_>) -> Vec<&'a Member> {
    located.steps.iter().map(|step| &step.member).collect()
}

/// Whether a fighter's own table hides what its parent has at these steps.
pub(crate) fn overrides(own: &Node, steps: &[Step]) -> bool {
    let end = steps.iter().try_fold(own, |node, step| match (node.as_table(), &step.member) {
        (Some(table), Member::Key(key)) => table.get(key),
        _ => Some(node),
    });
    end.is_some()
}

/// Puts a value into a tree, with any table or list on the way that the tree lacks. Those count as
/// written at `path`.
fn write(node: &mut Node, steps: &[Step], value: Node, path: &Span) {
    let Some((step, rest)) = steps.split_first() else {
        *node = value;
        return;
    };
    if discriminant(&node.item) != discriminant(&step.container.item) {
        *node = Node::new(step.container.item.clone(), path.clone());
    }
    let member = match (&mut node.item, &step.member) {
        (Item::Table(table), Member::Key(key)) => Arc::make_mut(table)
            .entry(key.clone())
            .or_insert_with(|| Node::unwritten(Item::Flag(false))),
        (Item::List(items), Member::Index(index)) => &mut Arc::make_mut(items)[*index],
        _ => unreachable!("a step's container is of the kind that its member needs"),
    };
    write(member, rest, value, path);
}
