//! The values that decide a scenario's fights, beside the trees that they were read from.

use std::sync::Arc;

use super::{Fighters, Matchups, Settings, roles, validate};
use crate::engine::contract::{Game, Record};
use crate::scenario::source::{KeyPath, Member, Node, Result, join_members};

/// A clone shares nearly all of it, so a changed copy is cheap.
#[derive(Clone)]
pub(crate) struct Model {
    pub game: Arc<dyn Game>,
    pub settings: Settings,
    pub settings_tree: Node,
    pub constants: Constants,
    pub fighters: Fighters,
    pub matchups: Matchups,
}

/// A part of a scenario that has a tree of its own and is validated as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Owner {
    Settings,
    Constants,
    Fighter(usize),
    /// The index is that of a `[[matchups]]` entry.
    Matchup(usize),
}

impl Model {
    /// Validates each pair of fighters in the matchups that have a fighter for which `is_due` holds.
    pub fn check_pairs(&self, is_due: impl Fn(usize) -> bool) -> Result<()> {
        for matchup in self.matchups.all.iter().filter(|matchup| matchup.fighters().any(&is_due)) {
            let hero = &self.fighters[matchup.hero];
            for &foe in &matchup.foes {
                hero.check_foe(&self.fighters[foe], &*self.game, &self.constants.values)?;
            }
        }
        Ok(())
    }

    /// Gives an owner's own table, without what it inherits.
    pub fn tree(&self, owner: Owner) -> &Node {
        match owner {
            Owner::Settings => &self.settings_tree,
            Owner::Constants => &self.constants.tree,
            Owner::Fighter(index) => &self.fighters[index].own,
            Owner::Matchup(index) => &self.matchups.entries[index].tree,
        }
    }

    /// The validated values do not follow a change to the tree.
    pub fn tree_mut(&mut self, owner: Owner) -> &mut Node {
        match owner {
            Owner::Settings => &mut self.settings_tree,
            Owner::Constants => &mut self.constants.tree,
            Owner::Fighter(index) => &mut self.fighters.get_mut(index).own,
            Owner::Matchup(index) => &mut Arc::make_mut(&mut self.matchups.entries)[index].tree,
        }
    }

    /// Lists the keys and indices from the top of a scenario file to an owner's table.
    pub fn members_to(&self, owner: Owner) -> Vec<Member> {
        let key = |key: &str| Member::Key(key.into());
        match owner {
            Owner::Settings => Vec::new(),
            Owner::Constants => vec![key("constants")],
            Owner::Fighter(index) => {
                let fighter = &self.fighters[index];
                vec![key(roles::section(fighter.role)), key(&fighter.name)]
            }
            Owner::Matchup(index) => vec![key("matchups"), Member::Index(index)],
        }
    }

    pub fn path_to(&self, owner: Owner) -> String {
        join_members("", &self.members_to(owner))
    }
}

#[derive(Clone)]
pub(crate) struct Constants {
    pub tree: Node,
    pub values: Arc<Record>,
}

impl Constants {
    pub fn read(tree: Node, game: &dyn Game) -> Result<Self> {
        let key_path = KeyPath::Top("constants");
        let values = validate::record(&tree, &game.fields().constants, &[], key_path)?;
        game.check_constants(&values)
            .map_err(|invalid| validate::locate_error(invalid, &tree, key_path))?;
        Ok(Self { tree, values: Arc::new(values) })
    }
}
