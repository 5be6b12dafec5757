//! What a name in `hero` or `foe` stands for, and a side of a matchup as a list of those.

use std::ops::Deref;
use std::sync::Arc;

use super::roles;
use crate::engine::Side;
use crate::engine::contract::Role;

/// Gives the word for a side, as keys, headings and the `side` columns have it.
pub(crate) fn side_key(side: Side) -> &'static str {
    match side {
        Side::Hero => "hero",
        Side::Foe => "foe",
    }
}

/// A fighter or a group, by its index among the scenario's fighters or groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Entrant {
    Fighter(usize),
    Group(usize),
}

/// A group has a name and tags, as a fighter does, but is made of other entrants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroupKind {
    Party,
    Gauntlet,
}

/// Each kind of entrant has a section of its own in a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntrantKind {
    Fighter(Role),
    Group(GroupKind),
}

impl GroupKind {
    pub const ALL: [Self; 2] = [Self::Party, Self::Gauntlet];

    pub fn section(self) -> &'static str {
        match self {
            Self::Party => "parties",
            Self::Gauntlet => "gauntlets",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Party => "party",
            Self::Gauntlet => "gauntlet",
        }
    }
}

impl EntrantKind {
    pub const GAUNTLET: Self = Self::Group(GroupKind::Gauntlet);

    pub fn of_section(key: &str) -> Option<Self> {
        let group = || GroupKind::ALL.into_iter().find(|kind| kind.section() == key);
        roles::of_section(key).map(Self::Fighter).or_else(|| group().map(Self::Group))
    }

    pub fn section(self) -> &'static str {
        match self {
            Self::Fighter(role) => roles::section(role),
            Self::Group(kind) => kind.section(),
        }
    }
}

/// One side of a matchup, as it was named. It stays the same when a party gains or loses members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MatchupSide {
    One(Entrant),
    /// A list of two or more is a party without a name.
    List(Arc<[Entrant]>),
}

impl From<&[Entrant]> for MatchupSide {
    fn from(entrants: &[Entrant]) -> Self {
        match *entrants {
            [one] => Self::One(one),
            _ => Self::List(entrants.into()),
        }
    }
}

impl Deref for MatchupSide {
    type Target = [Entrant];

    fn deref(&self) -> &[Entrant] {
        match self {
            Self::One(entrant) => std::slice::from_ref(entrant),
            Self::List(entrants) => entrants,
        }
    }
}
