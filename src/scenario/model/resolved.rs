//! The values that decide a scenario's fights, beside the trees that they were read from.

use std::sync::Arc;

use super::playable::MatchupCheck;
use super::{Entrant, Entrants, Fighters, Groups, Matchups, Settings, roles, validate};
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
    pub groups: Groups,
    pub matchups: Matchups,
}

/// A part of a scenario that has a tree of its own and is validated as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Owner {
    Settings,
    Constants,
    Fighter(usize),
    Group(usize),
    /// The index is that of a `[[matchups]]` entry.
    Matchup(usize),
}

impl From<Entrant> for Owner {
    fn from(entrant: Entrant) -> Self {
        match entrant {
            Entrant::Fighter(index) => Self::Fighter(index),
            Entrant::Group(index) => Self::Group(index),
        }
    }
}

impl Model {
    pub fn entrants(&self) -> Entrants<'_> {
        Entrants { fighters: &self.fighters, groups: &self.groups }
    }

    /// Validates the matchups that have an entrant for which `is_due` holds, at any depth.
    pub fn check_matchups(&self, is_due: impl Fn(Entrant) -> bool) -> Result<()> {
        let (game, constants, entrants) = (&*self.game, &*self.constants.values, self.entrants());
        let is_due = entrants.or_holding(is_due);
        for matchup in self.matchups.all.iter().filter(|matchup| matchup.entrants().any(&is_due)) {
            let entry = &self.matchups.entries[matchup.entry].tree;
            MatchupCheck { game, constants, entrants, matchup, entry }.run()?;
        }
        Ok(())
    }

    /// Gives an owner's own table, without what it inherits.
    pub fn tree(&self, owner: Owner) -> &Node {
        match owner {
            Owner::Settings => &self.settings_tree,
            Owner::Constants => &self.constants.tree,
            Owner::Fighter(index) => &self.fighters[index].own,
            Owner::Group(index) => &self.groups[index].tree,
            Owner::Matchup(index) => &self.matchups.entries[index].tree,
        }
    }

    /// The validated values do not follow a change to the tree.
    pub fn tree_mut(&mut self, owner: Owner) -> &mut Node {
        match owner {
            Owner::Settings => &mut self.settings_tree,
            Owner::Constants => &mut self.constants.tree,
            Owner::Fighter(index) => &mut self.fighters.get_mut(index).own,
            Owner::Group(index) => &mut self.groups.get_mut(index).tree,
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
            Owner::Group(index) => {
                let group = &self.groups[index];
                vec![key(group.kind.section()), key(&group.name)]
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
