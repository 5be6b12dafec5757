//! A matchup as its game is given it: one fight, or an attempt at several in a row.

use super::entry_keys::{attempt_rules, swaps_seats};
use super::expansion::{Course, Definition, Expansion, is_gauntlet};
use crate::engine::contract::{
    Attempt, CompiledMatchup, Fighter, Game, InvalidValues, LineUp, Record, Role, Setup,
};
use crate::engine::{BothSeats, Side};

pub(crate) enum Contest<'a> {
    Fight(Setup<'a>),
    Attempt(Attempt<'a>),
}

/// Why a game cannot play a contest.
pub(crate) enum Refusal<'a> {
    /// A side has more than the `most` fighters. `stage` names the foes if they are those of an attempt.
    TooMany {
        side: Side,
        stage: Option<String>,
        size: usize,
        most: usize,
    },
    MonsterAsHero(&'a str),
    /// These are the names of a hero and a foe who do not go together.
    Pair([&'a str; 2]),
    /// The paths are keys of the `[[matchups]]` entry.
    Entry(InvalidValues),
}

impl<'a> Contest<'a> {
    /// Each side comes with what looks up the names within it. Gives `None` if a group is not valid.
    pub fn new<E: Expansion<'a>>(
        [(hero, hero_names), (foe, foe_names)]: [(Vec<Definition<'a>>, E); 2],
        constants: &'a Record,
        options: &'a Record,
    ) -> Option<Self> {
        let heroes = hero_names.fighters_in(&hero)?;
        if !is_gauntlet(&foe) && options.get("in_a_row").is_none() {
            let foes = foe_names.fighters_in(&foe)?;
            return Some(Self::Fight(Setup { constants, heroes, foes, options }));
        }
        let Course { line_ups, stages } = foe_names.course_of(&foe)?;
        let line_up = |(names, foes): (Vec<&str>, _)| LineUp {
            name: names.join(" + "),
            setup: Setup { constants, heroes: heroes.clone(), foes, options },
        };
        let line_ups = line_ups.into_iter().map(line_up).collect();
        Some(Self::Attempt(Attempt { line_ups, stages, rules: attempt_rules(options) }))
    }

    /// Lists the fights that it may have, which are at least one.
    pub fn setups(&self) -> impl Iterator<Item = &Setup<'a>> {
        let (fight, line_ups) = match self {
            Self::Fight(setup) => (Some(setup), &[][..]),
            Self::Attempt(attempt) => (None, &attempt.line_ups[..]),
        };
        fight.into_iter().chain(line_ups.iter().map(|line_up| &line_up.setup))
    }

    /// Counts the most fights that it can have.
    pub fn most_fights(&self, game: &dyn Game) -> f64 {
        let Self::Attempt(Attempt { line_ups, stages, rules }) = self else { return 1.0 };
        let timing = game.timing(&line_ups[0].setup);
        rules.most_fights(stages.len(), timing.round_seconds)
    }

    /// Compiles a contest that has passed [`Self::check`].
    pub fn compile(&self, game: &dyn Game) -> Box<dyn CompiledMatchup> {
        match self {
            Self::Fight(setup) if swaps_seats(setup.options) => {
                Box::new(BothSeats::compile(game, setup))
            }
            Self::Fight(setup) => game.compile(setup),
            Self::Attempt(attempt) => attempt.compile(game),
        }
    }

    /// Takes fighters and constants that are each valid alone.
    pub fn check(&self, game: &dyn Game) -> Result<(), Refusal<'a>> {
        match self {
            Self::Fight(setup) => {
                check_fight(setup, None, game)?;
                check_single(setup.options).map_err(Refusal::Entry)?;
                if swaps_seats(setup.options) { check_swapped(setup, game) } else { Ok(()) }
            }
            Self::Attempt(attempt) if swaps_seats(attempt.line_ups[0].setup.options) => {
                let reason = "in fights in a row only the hero's side goes on from fight to fight";
                Err(cannot_swap(reason))
            }
            Self::Attempt(attempt) => {
                for LineUp { name, setup } in &attempt.line_ups {
                    check_fight(setup, Some(name), game)?;
                }
                attempt.check(game).map_err(Refusal::Entry)
            }
        }
    }
}

fn check_fight<'a>(
    setup: &Setup<'a>,
    stage: Option<&str>,
    game: &dyn Game,
) -> Result<(), Refusal<'a>> {
    let (Setup { heroes, foes, constants, .. }, limits) = (setup, game.fields().sides);
    for (side, stage, size, most) in [
        (Side::Hero, None, heroes.len(), limits.max_heroes),
        (Side::Foe, stage, foes.len(), limits.max_foes),
    ] {
        if size > most {
            return Err(Refusal::TooMany { side, stage: stage.map(String::from), size, most });
        }
    }
    for hero in distinct(heroes) {
        if hero.role == Role::Monster && !limits.monsters_as_heroes {
            return Err(Refusal::MonsterAsHero(hero.name));
        }
        for foe in distinct(foes) {
            let checked = game.check_pair([hero, foe], constants);
            checked.map_err(|_| Refusal::Pair([hero.name, foe.name]))?;
        }
    }
    Ok(())
}

fn check_swapped<'a>(setup: &Setup<'a>, game: &dyn Game) -> Result<(), Refusal<'a>> {
    let (swapped, name) = (setup.swapped(), game.name());
    check_fight(&swapped, None, game).map_err(|refusal| match refusal {
        Refusal::TooMany { size, most, .. } => {
            cannot_swap(&format!("{name} has room for {most} in the hero's seat, not {size}"))
        }
        Refusal::MonsterAsHero(_) => {
            cannot_swap(&format!("{name} plays no monster in the hero's seat"))
        }
        other => other,
    })?;
    match [setup, &swapped].map(|it| game.timing(it).round_seconds) {
        [Some(own), Some(other)] if own != other => Err(cannot_swap(&format!(
            "a round of {name} follows the hero's speed, and rounds of {own} and {other} seconds do not add up"
        ))),
        _ => Ok(()),
    }
}

fn cannot_swap(reason: &str) -> Refusal<'static> {
    Refusal::Entry(InvalidValues {
        paths: vec!["seats".into()],
        problem: format!("the seats cannot be swapped: {reason}"),
        remedy: "leave `seats` out of this entry; a round robin's tiers count both orders anyway"
            .into(),
    })
}

/// Refuses the keys that would do nothing in a single fight.
fn check_single(options: &Record) -> Result<(), InvalidValues> {
    let Some(key) = ["between", "on_death"].into_iter().find(|key| options.get(key).is_some())
    else {
        return Ok(());
    };
    Err(InvalidValues {
        paths: vec![key.into()],
        problem: format!("`{key}` is for fights in a row, and there is only one fight"),
        remedy: "add `in_a_row = { times = 20 }`, or name a gauntlet as the `foe`".into(),
    })
}

/// Passes over a fighter who is the same as the one before.
fn distinct<'a>(side: &[Fighter<'a>]) -> impl Iterator<Item = Fighter<'a>> {
    side.chunk_by(|a, b| a.name == b.name).map(|alike| alike[0])
}
