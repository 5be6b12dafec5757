//! Putting a duel before the product, as a library and as a program, and before the twin.

use fightlab::MatchupResult;

use crate::support::{self, Deeds, Figures, Outcome, Project, Row, Sample};
use crate::twin::duel::{Duel, Sheet, merge, table};
use crate::twin::{Fight, Twin};

impl Duel {
    /// A copy with changes such as `hero.luck = 30, constants.dash.sp = 0, max_rounds = 5`.
    pub fn with(&self, changes: &str) -> Self {
        let mut duel = self.clone();
        for (key, value) in table(changes) {
            match (key.as_str(), value.as_table()) {
                ("hero", Some(changes)) => merge(&mut duel.hero, changes),
                ("foe", Some(changes)) => merge(&mut duel.foe, changes),
                ("constants", Some(changes)) => merge(&mut duel.constants, changes),
                ("max_rounds", _) => duel.max_rounds = value.try_into().unwrap(),
                _ => panic!("a duel has no {key}"),
            }
        }
        duel
    }
}

#[track_caller]
pub fn play(duel: &Duel, fights: u64) -> MatchupResult {
    support::play(&duel.to_toml(fights, 1))
}

/// The twin's fights of a duel.
pub fn sample(duel: &Duel, fights: u64, seed: u64) -> Sample {
    let mut twin = Twin::new(duel, seed);
    let mut sample = Sample::new(twin.hero_health() as u64);
    sample.expect_ratio("ttk_seconds_mean", 0.001);
    let attack_ms = Sheet(&duel.hero).whole("attack_ms") as u64;
    for _ in 0..fights {
        let fight = twin.fight(|side, blow| sample.add_blow(side, blow as u64));
        let figures = figures(&fight);
        sample.add(&figures, [(figures.rounds * attack_ms * figures.wins(), figures.wins())]);
    }
    sample
}

pub fn figures(fight: &Fight) -> Figures {
    Figures {
        outcome: Outcome::of(fight.sides[0].health, fight.sides[1].health == 0),
        rounds: fight.rounds as u64,
        health_left: fight.sides[0].health as u64,
        foe_health: [fight.sides[1].health as u64, fight.foe_full_health as u64],
        survivors: [0, 1].map(|side| u64::from(fight.sides[side].health > 0)),
        deeds: fight.sides.each_ref().map(|side| Deeds {
            attempts: side.attempts,
            hits: side.hits,
            crits: side.crits,
            damage: side.damage,
        }),
    }
}

/// The events of one fight.
#[track_caller]
pub fn replay(duel: &Duel, fight: u64) -> Vec<Row> {
    Project::with(&duel.to_toml(fight + 1, 1)).table(&format!("replay --fight {fight}"))
}

/// What follows `prefix` in the first of an event's stages that starts with it.
pub fn stage<'a>(event: &'a Row, prefix: &str) -> Option<&'a str> {
    event["rolls"].split("; ").find_map(|stage| stage.strip_prefix(prefix))
}
