//! Refusing the matchups that their game cannot play, at the place where each was written.

use super::contest::Refusal;
use super::entrant::side_key;
use super::expansion::MAX_MEMBERS;
use super::{Entrant, Entrants, Matchup, validate};
use crate::engine::Side;
use crate::engine::contract::{Game, Record};
use crate::scenario::source::{KeyPath, Node, Result, ScenarioError, quoted};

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
        let Self { game, constants, entrants, matchup, entry } = *self;
        match matchup.contest(entrants, constants).check(game) {
            Ok(()) => Ok(()),
            Err(Refusal::TooMany { side, stage, size, most }) => {
                let name = stage.unwrap_or_else(|| entrants.joined_name(matchup.side(side)));
                Err(self.too_many(side, &name, size, most))
            }
            Err(Refusal::MonsterAsHero(name)) => {
                let (name, game) = (quoted(name), game.name());
                let problem = format!(
                    "{name} is one of the monsters, and {game} has none on the hero's side"
                );
                Err(self.error(Side::Hero, problem).help("name it in `foe`, or write it as a hero"))
            }
            Err(Refusal::Pair(names)) => {
                let position =
                    |name| entrants.fighters.position(name).expect("it is the scenario's");
                let [hero, foe] = names.map(|name| &entrants.fighters[position(name)]);
                hero.check_foe(foe, game, constants)
            }
            Err(Refusal::Entry(mut invalid)) => {
                let [hero, foe] =
                    Side::BOTH.map(|side| quoted(&entrants.joined_name(matchup.side(side))));
                invalid.problem = format!("for {hero} against {foe}, {}", invalid.problem);
                let key_path = KeyPath::Index(&KeyPath::Top("matchups"), matchup.entry);
                Err(validate::locate_error(invalid, entry, key_path))
            }
        }
    }

    fn too_many(&self, side: Side, name: &str, size: usize, most: usize) -> ScenarioError {
        let limit = if most == 1 { "only one".into() } else { format!("at most {most}") };
        let (name, game, key) = (quoted(name), self.game.name(), side_key(side));
        let problem =
            format!("{name} is {size} fighters, and {game} plays {limit} on the {key}'s side");
        self.error(side, problem).help(match (most, side) {
            (1, Side::Hero) => "to play them one at a time, write a glob or an entry for each".into(),
            (1, Side::Foe) => "to meet them one after another, make each a stage of a gauntlet; to meet them apart, write a glob".into(),
            (MAX_MEMBERS, _) => "take some out, or let one fighter stand for several".into(),
            _ => format!("take some out; a rules file plays up to {MAX_MEMBERS} a side"),
        })
    }

    /// Points at one side of the entry, and at the group that it names.
    fn error(&self, side: Side, problem: String) -> ScenarioError {
        let place = self.entry.get(side_key(side)).unwrap_or(self.entry);
        let error = place.span.error(problem);
        match self.matchup.side(side)[..] {
            [Entrant::Group(index)] => {
                error.also(&self.entrants.groups[index].tree.key_span, "defined here")
            }
            _ => error,
        }
    }
}
