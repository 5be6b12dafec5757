//! One matchup, and what it is known by.

use std::fmt;
use std::sync::Arc;

use super::{Fighters, composed};
use crate::engine::contract::Record;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matchup {
    pub name: Option<Arc<str>>,
    /// This is an index into the scenario's fighters, as is each of `foes`.
    pub hero: usize,
    pub foes: Vec<usize>,
    /// These are the values of the game's own matchup keys.
    pub options: Arc<Record>,
}

/// Identifies a matchup across scenarios. Tags are no part of it, so that relabelling a fighter
/// loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MatchupKey {
    pub hero: String,
    /// A pack reads `wolf + wolf`, and one fighter of that name reads `"wolf + wolf"`.
    pub foe: String,
    /// It is empty for a matchup without a name.
    pub name: String,
}

impl Matchup {
    /// These give a matchup's hero and its foes.
    pub const SIDES: [fn(&Self) -> &[usize]; 2] =
        [|it| std::slice::from_ref(&it.hero), |it| &it.foes];

    /// Lists the hero and then the foes.
    pub fn fighters(&self) -> impl Iterator<Item = usize> {
        [self.hero].into_iter().chain(self.foes.iter().copied())
    }

    pub fn key(&self, fighters: &Fighters) -> MatchupKey {
        let foes: Vec<_> = self.foes.iter().map(|&foe| as_member(&fighters[foe].name)).collect();
        MatchupKey {
            hero: composed(&fighters[self.hero].name).into(),
            foe: composed(&foes.join(" + ")).into(),
            name: composed(self.name.as_deref().unwrap_or_default()).into(),
        }
    }

    /// Gives `knight vs ogre`, followed by the matchup's name if it has one.
    pub fn title(&self, fighters: &Fighters) -> String {
        let name = self.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{} vs {}{name}", fighters[self.hero].name, fighters.joined_name(&self.foes))
    }
}

/// Quotes a name that could be read as several members of a pack, or as a quoted name.
fn as_member(name: &str) -> String {
    if format!(" {name} ").contains(" + ") || name.starts_with('"') {
        format!("\"{}\"", name.replace('"', "\"\""))
    } else {
        name.into()
    }
}

impl fmt::Display for MatchupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} vs {}", self.hero, self.foe)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " ({})", self.name) }
    }
}
