//! The values that decide a scenario's fights, beside the trees that they were read from.

use std::sync::Arc;

use super::curves::{Curves, Sources, Subject};
use super::own_metrics::OwnMetrics;
use super::playable::MatchupCheck;
use super::{Entrant, Entrants, Fighters, Groups, Matchups, Settings, entry_keys, roles, validate};
use crate::engine::contract::{Game, Record};
use crate::scenario::source::{KeyPath, Member, Node, Result, join_key, join_members};

/// A clone shares nearly all of it, so a changed copy is cheap.
#[derive(Clone)]
pub(crate) struct Model {
    pub game: Arc<dyn Game>,
    pub settings: Settings,
    pub settings_tree: Node,
    pub curves: Curves,
    pub constants: Constants,
    pub fighters: Fighters,
    pub groups: Groups,
    pub matchups: Matchups,
    pub own_metrics: Arc<OwnMetrics>,
}

/// A part of a scenario that has a tree of its own and is validated as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Owner {
    Settings,
    Variables,
    Item(usize),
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
            Owner::Variables => &self.curves.variables.tree,
            Owner::Item(index) => &self.curves.items.all[index].tree,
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
            Owner::Variables => &mut self.curves.variables.tree,
            Owner::Item(index) => &mut self.curves.items.get_mut(index).tree,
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
            Owner::Variables => vec![key("variables")],
            Owner::Item(index) => vec![key("items"), key(&self.curves.items.all[index].name)],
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

    /// Gives the table that an owner's formulas are worked out in, and what they last read.
    pub fn subject(&self, owner: Owner) -> Option<(Subject<'_>, &Sources)> {
        let game = &*self.game;
        Some(match owner {
            Owner::Variables => (self.curves.variables_subject(), &Sources::PLAIN),
            Owner::Constants => {
                (Constants::subject(&self.constants.tree, game), &self.constants.sources)
            }
            Owner::Fighter(index) => (
                self.fighters[index].subject(game, &self.constants.values),
                &self.fighters[index].sources,
            ),
            Owner::Matchup(index) => {
                let entry = &self.matchups.entries[index];
                (entry_keys::subject(&entry.tree, index, &self.matchups.fields), &entry.sources)
            }
            _ => return None,
        })
    }

    /// Lists the owners whose values were worked out from sources for which `is_reached` holds.
    pub fn worked_out_from(&self, is_reached: impl Fn(&Sources) -> bool) -> Vec<Owner> {
        let fighters =
            self.fighters.iter().enumerate().map(|(at, it)| (Owner::Fighter(at), &it.sources));
        let entries = self.matchups.entries.iter().enumerate();
        let entries = entries.map(|(at, it)| (Owner::Matchup(at), &it.sources));
        let all = fighters.chain(entries).chain([(Owner::Constants, &self.constants.sources)]);
        all.filter(|(_, sources)| is_reached(sources)).map(|(owner, _)| owner).collect()
    }

    /// Tells whether it has any variable, item, template or formula.
    pub fn has_curves(&self) -> bool {
        !(self.curves.variables.fields.is_empty()
            && self.curves.items.all.is_empty()
            && self.fighters.templates().is_empty()
            && self.worked_out_from(|sources| !sources.are_plain()).is_empty())
    }

    /// Spells an owner's path. A `[[matchups]]` entry goes by its name, if it has one that no other shares.
    pub fn path_to(&self, owner: Owner) -> String {
        let entries = &self.matchups.entries;
        if let Owner::Matchup(index) = owner
            && let Some(name) = &entries[index].name
            && entries.iter().filter(|other| other.name.as_ref() == Some(name)).count() == 1
        {
            return join_key("matchups", name);
        }
        join_members("", &self.members_to(owner))
    }
}

#[derive(Clone)]
pub(crate) struct Constants {
    pub tree: Node,
    pub values: Arc<Record>,
    pub sources: Sources,
}

impl Constants {
    fn subject<'a>(tree: &'a Node, game: &'a dyn Game) -> Subject<'a> {
        let (fields, key_path) = (&game.fields().constants, KeyPath::Top("constants"));
        Subject { tree, fields, fighter: None, key_path }
    }

    pub fn read(tree: Node, game: &dyn Game, curves: &Curves) -> Result<Self> {
        let subject = Self::subject(&tree, game);
        let (values, sources) = curves.record(subject, &[])?;
        game.check_constants(&values)
            .map_err(|invalid| validate::locate_error(invalid, &tree, subject.key_path))?;
        Ok(Self { tree, values: Arc::new(values), sources })
    }
}
