//! Stoneshard against its twin.

#[allow(dead_code, unused_imports, reason = "shared with the tests, which use all of it")]
#[path = "../../tests/stoneshard"]
mod oracle {
    pub mod sheet;
    pub mod twin;
}

use toml::{Table, Value};

use self::oracle::sheet::Sheet;
use self::oracle::twin::{All, Twin};
use crate::race;

/// A new character with a sword and a board shield.
const NEWCOMER: &str = "
    health = 100
    accuracy = 80
    fumble = 20
    crit = 1
    counter = 1
    dodge = 1
    block = 10
    block_power = 8
    shield = true
    main_hand = { type = 'sword', damage = { slashing = 21 } }
";

pub fn duel() {
    against_twin("newcomer", &["wolf"], 1);
}

pub fn pack() {
    against_twin("newcomer", &["goon", "goon", "goon"], 1);
}

/// Distance, a skill, medicine, blocks on both sides, bleeding, daze and stun.
pub fn pack_with_skills() {
    against_twin("shield_fighter", &["goon", "goon", "sidekick"], 5);
}

/// Two hands, a skill with Dual Wielding Training, a stance, a trigger and frequent counters.
pub fn duel_with_skills() {
    against_twin("dual_wielder", &["wolf"], 5);
}

fn against_twin(hero: &str, foes: &[&str], distance: u32) {
    let mut scenario: Table =
        include_str!("../../scenarios/stoneshard/builds.toml").parse().unwrap();
    // They name matchups that are replaced below.
    scenario.remove("targets");
    let heroes = scenario["heroes"].as_table_mut().unwrap();
    heroes.insert("newcomer".into(), Value::Table(NEWCOMER.parse().unwrap()));
    heroes.retain(|name, _| name == hero);
    scenario.extend(
        format!("matchups = [{{ foe = {foes:?}, distance = {distance} }}]")
            .parse::<Table>()
            .unwrap(),
    );
    let text = scenario.to_string();
    let sheet = Sheet::read(&text);
    race::against_twin(&text, |seed, fights| {
        let mut twin = Twin::new(&sheet, seed, All);
        (0..fights).for_each(|_| _ = std::hint::black_box(twin.fight(|_, _| ())));
    });
}
