//! Refusing the matchups that their game cannot play.

use super::expansion::MAX_MEMBERS;
use super::selector::SIDE_KEYS;
use super::{Entrant, Entrants, Matchup};
use crate::engine::Side;
use crate::engine::contract::{Game, Record, Role, SideLimits};
use crate::scenario::source::{Node, Result, ScenarioError, quoted};

/// One matchup, and all that it takes to say what is wrong with it.
pub(super) struct MatchupCheck<'a> {
    pub game: &'a dyn Game,
    pub constants: &'a Record,
    pub entrants: Entrants<'a>,
    pub matchup: &'a Matchup,
    /// This is the table of its `[[matchups]]` entry.
    pub entry: &'a Node,
}

impl MatchupCheck<'_> {
    pub fn run(&self) -> Result<()> {
        let (fighters, matchup) = (self.entrants.fighters, self.matchup);
        let [heroes, foes] = Side::BOTH.map(|side| self.entrants.members(matchup.side(side)));
        self.check_size(Side::Hero, heroes.len())?;
        self.check_size(Side::Foe, foes.len())?;
        for &hero in distinct(&heroes) {
            self.check_role(hero)?;
            for &foe in distinct(&foes) {
                fighters[hero].check_foe(&fighters[foe], self.game, self.constants)?;
            }
        }
        Ok(())
    }

    fn check_role(&self, hero: usize) -> Result<()> {
        let fighter = &self.entrants.fighters[hero];
        if fighter.role == Role::Hero || self.game.fields().sides.monsters_as_heroes {
            return Ok(());
        }
        let (name, game) = (quoted(&fighter.name), self.game.name());
        let problem =
            format!("{name} is one of the monsters, and {game} has none on the hero's side");
        Err(self.error(Side::Hero, problem).help("name it in `foe`, or write it as a hero"))
    }

    fn check_size(&self, side: Side, size: usize) -> Result<()> {
        let SideLimits { max_heroes, max_foes, .. } = self.game.fields().sides;
        let (most, place) = match side {
            Side::Hero => (max_heroes, "the hero's side"),
            Side::Foe => (max_foes, "the foe's side"),
        };
        if size <= most {
            return Ok(());
        }
        let name = quoted(&self.entrants.joined_name(self.matchup.side(side)));
        let limit = if most == 1 { "only one".into() } else { format!("at most {most}") };
        let game = self.game.name();
        let problem = format!("{name} is {size} fighters, and {game} plays {limit} on {place}");
        Err(self.error(side, problem).help(match most {
            1 => "to meet them one at a time, write a glob or an entry for each".into(),
            MAX_MEMBERS => "take some out, or let one fighter stand for several".into(),
            _ => format!("take some out; a rules file plays up to {MAX_MEMBERS} a side"),
        }))
    }

    /// Points at one side of the entry, and at the group that it names.
    fn error(&self, side: Side, problem: String) -> ScenarioError {
        let error =
            self.entry.get(SIDE_KEYS[side as usize]).unwrap_or(self.entry).span.error(problem);
        match self.matchup.side(side)[..] {
            [Entrant::Group(index)] => {
                error.also(&self.entrants.groups[index].tree.key_span, "defined here")
            }
            _ => error,
        }
    }
}

/// Passes over repeats. A side is short, so this is quicker than a set.
fn distinct(members: &[usize]) -> impl Iterator<Item = &usize> {
    members.iter().enumerate().filter(|&(at, it)| !members[..at].contains(it)).map(|(_, it)| it)
}
