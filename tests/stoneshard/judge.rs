//! Putting the product's fights before the twin.

use fightlab::MatchupResult;

use crate::sheet::Sheet;
use crate::support::{self, Deeds, Figures, Outcome, Sample, metric};
use crate::twin::{Fight, Rules, Twin};

pub const REST_METRICS: [&str; 2] = ["rest_turns_mean", "energy_rest_turns_mean"];

/// A scenario of one hero and one monster, each given by its fields. `rest` holds any top-level keys.
pub fn duel(hero: &str, foe: &str, rest: &str) -> String {
    format!("{rest}\n[heroes.hero]\n{}\n[monsters.foe]\n{}\n", lines(hero), lines(foe))
}

/// Fields may be set apart by semicolons.
fn lines(fields: &str) -> String {
    fields.replace(';', "\n")
}

pub fn whole(scenario: &str, fights: u64) -> String {
    format!("rules = 'stoneshard'\nfights = {fights}\n{}", lines(scenario))
}

#[track_caller]
pub fn play(scenario: &str, fights: u64) -> MatchupResult {
    support::play(&whole(scenario, fights))
}

/// Where the product's `result` differs from as many of the twin's fights of a scenario.
pub fn disagreements(result: &MatchupResult, scenario: &str, rules: impl Rules) -> Vec<String> {
    let sheet = Sheet::read(&lines(scenario));
    let mut twin = Twin::new(&sheet, 1, rules);
    let (mut sample, can_rest) = (Sample::new(sheet.fighters()[0].health as u64), twin.can_rest());
    expect_own_metrics(&mut sample, &sheet, can_rest);
    sample.expect_empty("ttk_seconds_mean");
    for _ in 0..metric(result, "fights") as u64 {
        let fight = twin.fight(|side, blow| sample.add_blow(side, blow as u64));
        let figures = figures(&fight);
        let rests = (0..2).filter(|&pool| can_rest[pool]);
        let rests = rests.map(|pool| (fight.rest_turns[pool], figures.wins()));
        sample.add(&figures, [(fight.deeds[1].damage, 1)].into_iter().chain(rests));
    }
    sample.disagreements(result)
}

/// Declares the pain, and then each of [`REST_METRICS`] that is defined.
pub fn expect_own_metrics(sample: &mut Sample, sheet: &Sheet, can_rest: [bool; 2]) {
    let pain_resistance = sheet.fighters()[0].resistances.get("pain").unwrap_or(&0.0);
    sample.expect_ratio("pain_mean", 1.0 - pain_resistance / 100.0);
    for (name, is_defined) in REST_METRICS.into_iter().zip(can_rest) {
        if is_defined {
            sample.expect_ratio(name, 1.0);
        } else {
            sample.expect_empty(name);
        }
    }
}

pub fn figures(fight: &Fight) -> Figures {
    Figures {
        outcome: Outcome::of(fight.hero_health, fight.won),
        rounds: fight.rounds.into(),
        health_left: fight.hero_health as u64,
        foe_health: fight.foe_health,
        survivors: [u64::from(fight.hero_health > 0), fight.foes_alive],
        deeds: fight.deeds.map(|it| Deeds {
            attempts: it.swings,
            hits: it.hits,
            crits: it.crits,
            damage: it.damage,
        }),
    }
}
