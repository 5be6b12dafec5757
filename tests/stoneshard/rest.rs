//! What follows a won fight, against figures worked out by hand.

use crate::judge::{duel, play, whole};
use crate::support::{Project, metric};

#[test]
fn a_winner_rests_and_its_pain_is_reported() {
    let after = |hero: &str, rest| {
        let hero = format!("main_hand.damage.slashing = 1; resistances.pain = 20; {hero}");
        let result = play(&duel(&hero, "health = 2; main_hand.damage.slashing = 35", rest), 3);
        (result.metric("rest_turns_mean"), metric(&result, "pain_mean"))
    };
    // Four meters of 10, at 20 a turn.
    assert_eq!(after("health = 100", ""), (Some(20.0), 28.0));
    assert_eq!(after("health = 100", "constants.rest.multiplier = 1").0, Some(70.0));
    assert_eq!(
        after("health = 100; health_restoration = 15; healing_efficiency = 120", "").0,
        Some(10.0)
    );
    assert_eq!(after("health = 5000", "").0, Some(5.0));
    assert_eq!(after("health = 100; health_restoration = 0", "").0, None);
}

/// Each cast costs 32 energy and does 1 damage.
const MAGE: &str = "health = 100; skills = [{ kind = 'spell', damage.fire = 1, energy = 32 }]";

fn energy_rest(hero: &str, rest: &str) -> Option<f64> {
    play(&duel(hero, "health = 2", rest), 3).metric("energy_rest_turns_mean")
}

#[test]
fn rest_restores_energy_too() {
    let mage = |fields| format!("{MAGE}; {fields}");
    // 64 energy is 13 meters of 5, which take 32.5 turns at 40 a turn.
    assert_eq!(energy_rest(MAGE, ""), Some(33.0));
    assert_eq!(energy_rest(&mage("healing_efficiency = 300"), ""), Some(33.0));
    assert_eq!(energy_rest(MAGE, "constants.rest.multiplier = 1"), Some(65.0));
    assert_eq!(energy_rest(&mage("health_restoration = 0"), ""), Some(33.0));
    // One meter restores 250.
    assert_eq!(energy_rest(&mage("energy = 5000"), ""), Some(3.0));
    assert_eq!(energy_rest(&mage("energy_restoration = 0"), ""), None);
    assert_eq!(energy_rest("health = 100; main_hand.damage.fire = 1", ""), Some(0.0));
}

#[test]
fn the_turn_of_the_last_kill_restores_no_energy() {
    let mage = format!("{MAGE}; energy_restoration = 100; energy = 200");
    // Two casts and one meter of 10 leave 54 missing, which is 6 meters.
    let slowly = "constants.rest.multiplier = 1";
    assert_eq!(energy_rest(&mage, slowly), Some(6.0));
    // Four casts and three meters leave 98 missing.
    let pack = format!("{slowly}; matchups = [{{ foe = ['foe', 'foe'] }}]");
    assert_eq!(energy_rest(&mage, &pack), Some(10.0));
}

#[test]
fn explain_shows_how_energy_returns_at_rest() {
    let steps = Project::with(&whole(&duel(MAGE, "health = 2", ""), 1)).table("explain");
    let values = ["energy meter filled each turn", "a full energy meter restores"]
        .map(|label| steps.iter().find(|row| row["step"] == label).unwrap()["value"].parse());
    assert_eq!(values, [Ok(40.0), Ok(5.0)]);
}

#[test]
fn a_shard_from_before_the_metric_leaves_it_empty() {
    let project = Project::empty();
    let shard = include_bytes!("../stored/stoneshard/shard.jsonl");
    std::fs::write(project.path("shard.jsonl"), shard).unwrap();
    let rows = project.table("merge shard.jsonl --out out");
    assert_eq!(rows.len(), 32);
    assert!(rows.iter().all(|row| row["energy_rest_turns_mean"].is_empty()));
}
