//! One matchup, and what it is known by.

use std::fmt;
use std::sync::Arc;

use super::contest::Contest;
use super::entrant::{Entrant, EntrantKind, MatchupSide};
use super::entrants::Entrants;
use super::{composed, entry_keys};
use crate::engine::Side;
use crate::engine::contract::Record;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matchup {
    pub name: Option<Arc<str>>,
    pub hero: MatchupSide,
    pub foe: MatchupSide,
    /// This is the index of the `[[matchups]]` entry that first lists it.
    pub entry: usize,
    /// These are the values of that entry: the game's own keys, and the common ones that it sets.
    pub options: Arc<Record>,
}

/// Identifies a matchup across scenarios. It leaves out tags and a party's members, so that it outlasts a change to them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) struct MatchupKey {
    pub hero: String,
    /// A list reads `wolf + wolf`, and one fighter of that name reads `"wolf + wolf"`.
    pub foe: String,
    /// It is empty for a matchup without a name.
    pub name: String,
}

impl Matchup {
    pub fn side(&self, side: Side) -> &MatchupSide {
        if side == Side::Hero { &self.hero } else { &self.foe }
    }

    /// Lists the entrants of the hero's side, and then those of the foe's.
    pub fn entrants(&self) -> impl Iterator<Item = Entrant> {
        self.hero.iter().chain(self.foe.iter()).copied()
    }

    pub fn contest<'a>(&'a self, entrants: Entrants<'a>, constants: &'a Record) -> Contest<'a> {
        let sides = Side::BOTH.map(|side| (entrants.definitions(self.side(side)), entrants));
        Contest::new(sides, constants, &self.options).expect("the groups are valid")
    }

    /// Tells whether it is played as attempts, each of some fights in a row.
    pub fn is_attempt(&self, entrants: Entrants<'_>) -> bool {
        entrants.kind(self.foe[0]) == EntrantKind::GAUNTLET
            || self.options.get("in_a_row").is_some()
    }

    /// Counts the fighters of each side.
    pub fn members(&self, entrants: Entrants<'_>) -> [usize; 2] {
        Side::BOTH.map(|side| match self.side(side) {
            // A run may have a million duels, which need no list.
            MatchupSide::One(Entrant::Fighter(_)) => 1,
            lineup => entrants.members(lineup).len(),
        })
    }

    /// Tells whether no member has figures apart from its side's. The foes of an attempt have none, since they change.
    pub fn is_duel(&self, entrants: Entrants<'_>) -> bool {
        let [heroes, foes] = self.members(entrants);
        heroes == 1 && (foes == 1 || self.is_attempt(entrants))
    }

    /// Tells whether a timeout is an ending that its designer chose, rather than a fight that got stuck.
    pub fn sets_max_rounds(&self) -> bool {
        self.options.get("max_rounds").is_some()
    }

    pub fn swaps_seats(&self) -> bool {
        entry_keys::swaps_seats(&self.options)
    }

    pub fn key(&self, entrants: Entrants<'_>) -> MatchupKey {
        let joined = |side: &[Entrant], member: fn(&str) -> String| {
            Vec::from_iter(side.iter().map(|&it| member(entrants.name(it)))).join(" + ")
        };
        // Stored keys never quote a lone hero's name. So where a list would read like such a name, the list is quoted.
        let hero = match (&self.hero, joined(&self.hero, as_member)) {
            (&MatchupSide::One(hero), _) => entrants.name(hero).into(),
            (list, key) if entrants.position(&key).is_some() => joined(list, in_quotes),
            (_, key) => key,
        };
        MatchupKey {
            hero: composed(&hero).into(),
            foe: composed(&joined(&self.foe, as_member)).into(),
            name: composed(self.name.as_deref().unwrap_or_default()).into(),
        }
    }

    /// Gives `knight vs ogre`, followed by the matchup's name if it has one.
    pub fn title(&self, entrants: Entrants<'_>) -> String {
        let name = self.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let [hero, foe] = Side::BOTH.map(|side| entrants.joined_name(self.side(side)));
        format!("{hero} vs {foe}{name}")
    }
}

/// Quotes a name that could be read as several members of a list, or as a quoted name.
fn as_member(name: &str) -> String {
    if format!(" {name} ").contains(" + ") || name.starts_with('"') {
        in_quotes(name)
    } else {
        name.into()
    }
}

fn in_quotes(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl fmt::Display for MatchupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} vs {}", self.hero, self.foe)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " ({})", self.name) }
    }
}
